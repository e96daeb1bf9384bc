//! What the processes share, and what the system keeps about each: everything but their programs.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::files::{Inode, ROOT};
use super::{Errno, Files};
use crate::console::{Output, Teletype};
use crate::disk::Disk;

/// The number of a process.
pub type Pid = u16;
/// A file descriptor.
pub type Fd = u16;

/// Standard input.
pub const STDIN: Fd = 0;
/// Standard output.
pub const STDOUT: Fd = 1;
/// Standard error.
pub const STDERR: Fd = 2;
/// The descriptors that one process has, as in V7.
pub const MAX_DESCRIPTORS: usize = 20;
/// The most processes at one time, with those that have ended but are not yet waited for.
pub const MAX_PROCESSES: usize = 50;
/// A pipe that holds this many bytes makes its writers wait.
pub const PIPE_CAPACITY: usize = 4096;

/// The parent of a process that nothing will wait for.
pub(super) const NO_PARENT: Pid = 1;
const LAST_PID: Pid = 29_999;

/// Names an open file or a pipe. None is ever used again.
pub(super) type Id = u64;

/// What a descriptor leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Target {
    Terminal,
    /// The terminal, as standard error.
    Errors,
    Null,
    File(Inode),
    /// A folder, with its entries as they stood when it was opened.
    Folder(Inode, Vec<u8>),
    Pipe(Id),
}

/// One opening of a file, which `dup` and `fork` share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OpenFile {
    pub target: Target,
    pub position: u32,
    pub readable: bool,
    pub writable: bool,
    /// Whether what is written is copied to [`Output::wire`].
    pub tapped: bool,
}

/// Why a process is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Wait {
    Keyboard,
    PipeData,
    PipeRoom,
    Child,
    Signal,
}

/// The system's record of a process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Task {
    pub parent: Pid,
    pub descriptors: [Option<Id>; MAX_DESCRIPTORS],
    pub folder: Inode,
    /// A bit for each signal that is sent and not yet taken.
    pub signals: u32,
    /// When an alarm is due, by [`Kernel::seconds_slept`].
    pub alarm: Option<u64>,
    pub wait: Wait,
    /// The count of [`Kernel::events`] when it last had to wait. It is not run again until that moves.
    pub blocked_at: Option<u64>,
    /// Its status, once it has ended.
    pub ended: Option<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Kernel {
    pub files: Files,
    /// The disk of an RT-11 program.
    pub volume: Option<Disk>,
    pub teletype: Teletype,
    pub tasks: BTreeMap<Pid, Task>,
    pub open_files: BTreeMap<Id, OpenFile>,
    pub pipes: BTreeMap<Id, VecDeque<u8>>,
    /// Counts whatever could end a wait.
    pub events: u64,
    /// Orders the alarms. Guests never see it: for them the clock stands still.
    pub seconds_slept: u64,
    /// The seconds after midnight at which the clock stands.
    pub time_of_day: u32,
    last_id: Id,
    last_pid: Pid,
    #[serde(skip)]
    pub output: Output,
}

impl Kernel {
    pub(super) fn new(files: Files, teletype: Teletype) -> Self {
        Self {
            files,
            volume: None,
            teletype,
            tasks: BTreeMap::new(),
            open_files: BTreeMap::new(),
            pipes: BTreeMap::new(),
            events: 0,
            seconds_slept: 0,
            time_of_day: 0,
            last_id: 0,
            last_pid: NO_PARENT,
            output: Output::default(),
        }
    }

    pub(super) fn task(&mut self, pid: Pid) -> Result<&mut Task, Errno> {
        self.tasks.get_mut(&pid).ok_or(Errno::NoProcess)
    }

    /// Enters a process with the descriptors and folder of its parent, if it has one.
    pub(super) fn add_task(&mut self, parent: Pid) -> Result<Pid, Errno> {
        let pids = (self.last_pid.saturating_add(1)..=LAST_PID).chain(NO_PARENT + 1..);
        let pid = pids.take(MAX_PROCESSES).find(|pid| !self.tasks.contains_key(pid));
        let pid =
            pid.filter(|_| self.tasks.len() < MAX_PROCESSES).ok_or(Errno::TooManyProcesses)?;
        let inherited = self.tasks.get(&parent).map(|task| (task.descriptors, task.folder));
        let (descriptors, folder) = inherited.unwrap_or(([None; MAX_DESCRIPTORS], ROOT));
        let task = Task {
            parent,
            descriptors,
            folder,
            signals: 0,
            alarm: None,
            wait: Wait::Signal,
            blocked_at: None,
            ended: None,
        };
        self.tasks.insert(pid, task);
        self.last_pid = pid;
        Ok(pid)
    }

    /// Closes a process's files, and keeps its status for its parent.
    pub(super) fn end_task(&mut self, pid: Pid, status: u16) {
        let Ok(task) = self.task(pid) else { return };
        (task.ended, task.alarm) = (Some(status), None);
        for id in std::mem::take(&mut task.descriptors).into_iter().flatten() {
            self.release(id);
        }
        for child in self.tasks.values_mut().filter(|task| task.parent == pid) {
            child.parent = NO_PARENT;
        }
        self.tasks.retain(|_, task| task.ended.is_none() || task.parent != NO_PARENT);
        self.events += 1;
    }

    /// Sends a signal to one process, or to all.
    pub(super) fn signal(&mut self, pid: Option<Pid>, signal: u16) {
        for (_, task) in self.tasks.iter_mut().filter(|(each, _)| pid.is_none_or(|p| p == **each)) {
            task.signals |= 1 << signal;
        }
        self.events += 1;
    }

    pub(super) fn print(&mut self, bytes: &[u8]) {
        self.teletype.print(bytes);
        self.output.text.extend(bytes);
    }

    /// A person sees standard error among the rest, and a replay keeps it apart.
    pub(super) fn print_error(&mut self, bytes: &[u8]) {
        if self.teletype.is_live() { self.print(bytes) } else { self.output.errors.extend(bytes) }
    }

    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn open(&mut self, target: Target, readable: bool, writable: bool) -> Id {
        let id = self.new_id();
        let file = OpenFile { target, position: 0, readable, writable, tapped: false };
        self.open_files.insert(id, file);
        id
    }

    /// A new pipe's reading and writing ends.
    pub(super) fn open_pipe(&mut self) -> (Id, Id) {
        let pipe = self.new_id();
        self.pipes.insert(pipe, VecDeque::new());
        (self.open(Target::Pipe(pipe), true, false), self.open(Target::Pipe(pipe), false, true))
    }

    pub(super) fn id(&self, pid: Pid, fd: Fd) -> Result<Id, Errno> {
        let slot = self.tasks.get(&pid).and_then(|task| task.descriptors.get(usize::from(fd)));
        slot.copied().flatten().ok_or(Errno::BadDescriptor)
    }

    pub(super) fn open_file(&mut self, pid: Pid, fd: Fd) -> Result<&mut OpenFile, Errno> {
        let id = self.id(pid, fd)?;
        self.open_files.get_mut(&id).ok_or(Errno::BadDescriptor)
    }

    /// Points a descriptor at an open file or at nothing, closing what it had.
    pub(super) fn assign(&mut self, pid: Pid, fd: Fd, id: Option<Id>) -> Result<(), Errno> {
        let slot = self.task(pid)?.descriptors.get_mut(usize::from(fd));
        if let Some(old) = std::mem::replace(slot.ok_or(Errno::BadDescriptor)?, id) {
            self.release(old);
        }
        Ok(())
    }

    /// Whether any opening of `target` passes the test.
    pub(super) fn is_open(&self, target: &Target, test: impl Fn(&OpenFile) -> bool) -> bool {
        self.open_files.values().any(|file| file.target == *target && test(file))
    }

    /// Forgets an open file that no descriptor leads to, and then whatever only it kept alive.
    fn release(&mut self, id: Id) {
        if self.tasks.values().any(|task| task.descriptors.contains(&Some(id))) {
            return;
        }
        let Some(OpenFile { target, .. }) = self.open_files.remove(&id) else { return };
        self.events += 1;
        match target {
            _ if self.is_open(&target, |_| true) => {}
            Target::Pipe(pipe) => drop(self.pipes.remove(&pipe)),
            Target::File(inode) => self.files.discard_if_unnamed(inode),
            _ => {}
        }
    }
}
