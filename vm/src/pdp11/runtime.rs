//! The scheduler. Each process in turn runs until it waits or has had its share of steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, NO_PARENT, Target, Wait};
use super::{Errno, Fd, Files, Pid, STDERR, STDIN, STDOUT, System, Written};
use crate::console::{Output, Screen, Teletype, Typed};
use crate::disk::Disk;
use crate::disk::rt11::{self, Name};
use crate::{Fault, Machine, Stop};

/// The steps in one turn.
const SHARE: u64 = 100_000;

pub(super) const INTERRUPT_SIGNAL: u16 = 2;
pub(super) const ALARM_SIGNAL: u16 = 14;

/// A program in its own address space.
pub trait Process: Clone {
    /// About how long a step took on a PDP-11.
    const MICROSECONDS_PER_STEP: u64;

    /// Runs on, taking 1 from `budget` for each step begun. The budget is at least 1.
    fn run(&mut self, system: &mut System<'_>, budget: &mut u64) -> Pause<Self>;

    /// Its name and where it is, for the message about a deadlock.
    fn describe(&self) -> String;
}

/// Why [`Process::run`] returned.
#[derive(Debug)]
pub enum Pause<P> {
    /// The budget ran out, or [`System::has_much_output`].
    BudgetSpent,
    /// A call gave [`Errno::WouldBlock`]. The process is run again when something has changed.
    Blocked,
    /// It reached a place where the host asked it to stop.
    Breakpoint,
    /// It made a child, which the system knows by this number.
    Forked(Pid, Box<P>),
    /// It is over, with this status for its parent. Its descriptors are closed for it.
    Exited(u16),
    /// It cannot go on, and neither can the machine.
    Fault(Fault),
}

/// A PDP-11 with its processes, files and teletype.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runtime<P> {
    pub(super) kernel: Kernel,
    processes: BTreeMap<Pid, P>,
    /// Whose turn it is, and how many steps are left of it.
    turn: (Pid, u64),
    steps: u64,
    fault: Option<Fault>,
}

impl<P: Process> Runtime<P> {
    /// A machine with no process yet.
    pub fn new(files: Files, teletype: Teletype) -> Self {
        Self {
            kernel: Kernel::new(files, teletype),
            processes: BTreeMap::new(),
            turn: (NO_PARENT, 0),
            steps: 0,
            fault: None,
        }
    }

    /// Starts processes as a shell starts `a | b | c`, with the teletype at both ends and as standard error.
    pub fn spawn_pipeline(
        &mut self,
        processes: impl IntoIterator<Item = P>,
    ) -> Result<Vec<Pid>, Errno> {
        let kernel = &mut self.kernel;
        let mut pids: Vec<Pid> = Vec::new();
        for process in processes {
            let pid = kernel.add_task(NO_PARENT)?;
            let standard =
                [(STDIN, Target::Terminal), (STDOUT, Target::Terminal), (STDERR, Target::Errors)];
            for (fd, target) in standard {
                let id = kernel.open(target, true, true);
                kernel.assign(pid, fd, Some(id))?;
            }
            if let Some(&before) = pids.last() {
                let (reading, writing) = kernel.open_pipe();
                kernel.assign(before, STDOUT, Some(writing))?;
                kernel.assign(pid, STDIN, Some(reading))?;
            }
            self.processes.insert(pid, process);
            pids.push(pid);
        }
        Ok(pids)
    }

    /// Copies all that a process writes on a descriptor to [`Output::wire`].
    pub fn tap(&mut self, pid: Pid, fd: Fd) -> Result<(), Errno> {
        self.kernel.open_file(pid, fd).map(|file| file.tapped = true)
    }

    /// Ends the keyboard's file: once what was typed has been read, every read gives 0 bytes.
    pub fn end_input(&mut self) {
        self.kernel.teletype.end_input();
        self.kernel.events += 1;
    }

    /// Stands the clock at some seconds after midnight. Games seed their dice from it.
    pub fn set_time_of_day(&mut self, seconds: u16) {
        self.kernel.time_of_day = seconds.into();
    }

    /// The files, with all that has been written to them.
    pub fn files(&self) -> &Files {
        &self.kernel.files
    }

    /// The files, for the host to add to.
    pub fn files_mut(&mut self) -> &mut Files {
        &mut self.kernel.files
    }

    /// All that the guest has written to files, for the host to keep.
    pub fn written(&self) -> Written {
        let Some(volume) = self.volume() else { return self.kernel.files.written() };
        let entry = |(name, bytes): (Name, Vec<u8>)| {
            (name.to_string().into_bytes(), Arc::new(bytes.into()))
        };
        Written(rt11::changed_files(volume).into_iter().map(entry).collect())
    }

    /// Puts back what an earlier run wrote. Call it before the first run.
    pub fn restore_written(&mut self, written: &Written) -> Result<(), Errno> {
        written.iter().try_for_each(|(path, bytes)| {
            let Some(volume) = &mut self.kernel.volume else {
                return self.kernel.files.put(path, bytes);
            };
            let name = Name::parse(&String::from_utf8_lossy(path)).ok_or(Errno::Invalid)?;
            rt11::write_file(volume, name, bytes).map_err(|_| Errno::NoSpace)
        })
    }

    /// The disk of an RT-11 program.
    pub fn volume(&self) -> Option<&Disk> {
        self.kernel.volume.as_ref()
    }

    /// The teletype.
    pub fn teletype(&self) -> &Teletype {
        &self.kernel.teletype
    }

    /// The teletype, for the host to change its width.
    pub fn teletype_mut(&mut self) -> &mut Teletype {
        &mut self.kernel.teletype
    }

    /// The processes that have not ended.
    pub fn processes(&self) -> impl Iterator<Item = (Pid, &P)> {
        self.processes.iter().map(|(&pid, process)| (pid, process))
    }

    /// The same, for a debugger to change.
    pub fn processes_mut(&mut self) -> impl Iterator<Item = (Pid, &mut P)> {
        self.processes.iter_mut().map(|(&pid, process)| (pid, process))
    }

    /// The process that takes the next step; if there is none, the one that faulted or wants a key.
    pub fn current(&self) -> Option<(Pid, &P)> {
        let next = if self.fault.is_some() { None } else { self.next_turn() };
        let reader = || self.waiting_for(Wait::Keyboard).filter(|_| self.fault.is_none());
        let pid = next.map(|(pid, _)| pid).or_else(reader).unwrap_or(self.turn.0);
        self.processes.get(&pid).map(|process| (pid, process))
    }

    fn next_turn(&self) -> Option<(Pid, u64)> {
        let is_ready = |pid: &Pid| {
            let task = self.kernel.tasks.get(pid);
            task.is_some_and(|task| task.blocked_at != Some(self.kernel.events))
        };
        let (last, left) = self.turn;
        if left > 0 && self.processes.contains_key(&last) && is_ready(&last) {
            return Some(self.turn);
        }
        let later = self.processes.range(last..).filter(|(pid, _)| **pid != last);
        let ready = later.chain(self.processes.range(..=last)).map(|(&pid, _)| pid).find(is_ready);
        ready.map(|pid| (pid, SHARE))
    }

    fn waiting_for(&self, wait: Wait) -> Option<Pid> {
        let mut tasks = self.kernel.tasks.iter();
        tasks.find(|(_, task)| task.ended.is_none() && task.wait == wait).map(|(&pid, _)| pid)
    }

    /// With nothing to run, time jumps to the next alarm. One that times a person's typing never rings.
    fn ring_alarm(&mut self) -> bool {
        let sleepers = self.kernel.tasks.iter_mut().filter(|(_, task)| task.wait != Wait::Keyboard);
        let alarms = sleepers.filter_map(|(&pid, task)| Some((task.alarm?, pid, task)));
        let Some((due, pid, task)) = alarms.min_by_key(|&(due, ..)| due) else { return false };
        task.alarm = None;
        self.kernel.seconds_slept = due.max(self.kernel.seconds_slept);
        self.kernel.signal(Some(pid), ALARM_SIGNAL);
        true
    }

    fn deadlock(&self) -> Fault {
        let waits = self.processes().filter_map(|(pid, process)| {
            let awaited = match self.kernel.tasks.get(&pid)?.wait {
                Wait::Keyboard => "a key",
                Wait::PipeData => "data in a pipe",
                Wait::PipeRoom => "room in a pipe",
                Wait::Child => "a child to end",
                Wait::Signal => "a signal",
            };
            Some(format!("\nprocess {pid} waits for {awaited}: {}", process.describe()))
        });
        Fault(format!("deadlock: no process can go on{}", waits.collect::<String>()))
    }

    /// Runs the process whose turn it is. True at a breakpoint.
    fn take_turn(&mut self, budget: &mut u64) -> bool {
        let (pid, share) = self.turn;
        let Some(process) = self.processes.get_mut(&pid) else { return false };
        let granted = share.min(*budget);
        let mut left = granted;
        let pause = process.run(&mut System { kernel: &mut self.kernel, pid }, &mut left);
        let used = granted - left;
        *budget -= used;
        self.steps += used;
        self.turn.1 -= used;
        match pause {
            Pause::BudgetSpent => {}
            Pause::Breakpoint => return true,
            Pause::Blocked => {
                let events = self.kernel.events;
                self.kernel.tasks.entry(pid).and_modify(|task| task.blocked_at = Some(events));
                self.turn.1 = 0;
            }
            Pause::Forked(pid, child) => drop(self.processes.insert(pid, *child)),
            Pause::Exited(status) => {
                self.processes.remove(&pid);
                self.kernel.end_task(pid, status);
            }
            Pause::Fault(fault) => self.fault = Some(fault),
        }
        false
    }
}

impl<P: Process> Machine for Runtime<P> {
    fn run(&mut self, mut budget: u64) -> Stop {
        let full = self.kernel.output.size() + Output::BATCH;
        loop {
            if let Some(fault) = &self.fault {
                return Stop::Fault(fault.clone());
            }
            match self.next_turn() {
                Some(_) if budget == 0 || self.kernel.output.size() > full => {
                    return Stop::BudgetSpent;
                }
                Some(turn) => {
                    self.turn = turn;
                    if self.take_turn(&mut budget) {
                        return Stop::Paused;
                    }
                }
                None if self.processes.is_empty() => return Stop::Ended,
                None if self.ring_alarm() => {}
                None if self.waiting_for(Wait::Keyboard).is_some() => {
                    return Stop::WantsKey(self.kernel.teletype.key_wait());
                }
                None => self.fault = Some(self.deadlock()),
            }
        }
    }

    fn press(&mut self, key: u8) {
        match self.kernel.teletype.press(key, &mut self.kernel.output.text) {
            Typed::Nothing => {}
            Typed::Input => self.kernel.events += 1,
            Typed::Interrupt => self.kernel.signal(None, INTERRUPT_SIGNAL),
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn microseconds(&self) -> u64 {
        self.steps.saturating_mul(P::MICROSECONDS_PER_STEP)
    }

    fn screen(&self) -> Screen {
        let at_rest = self.fault.is_none() && self.next_turn().is_none();
        self.kernel.teletype.screen(at_rest && self.waiting_for(Wait::Keyboard).is_some())
    }

    fn take_output(&mut self) -> Output {
        std::mem::take(&mut self.kernel.output)
    }
}
