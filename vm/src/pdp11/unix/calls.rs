//! The table of system calls, and the calls about processes.

use serde::{Deserialize, Serialize};

use super::a_out::{self, MAX_ARGUMENT_BYTES, PAGE};
use super::{SIGKILL, SIGNALS, State, Unix};
use crate::pdp11::binary::{self, Image};
use crate::pdp11::cpu::{Cpu, PC, SP};
use crate::pdp11::kernel::Wait;
use crate::pdp11::{Binary, Errno, LoadError, MAX_DESCRIPTORS, Pause, clock};

const SYS: u16 = 0o104400;

/// How a call succeeded.
pub(super) enum Done {
    Nothing,
    Word(u16),
    Pair([u16; 2]),
    Pause(Pause<Binary>),
}

impl From<()> for Done {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl From<u16> for Done {
    fn from(word: u16) -> Self {
        Self::Word(word)
    }
}

impl From<u32> for Done {
    fn from(long: u32) -> Self {
        Self::Pair(halves(long))
    }
}

/// A long integer has its high word first.
pub(super) fn halves(long: u32) -> [u16; 2] {
    [(long >> 16) as u16, long as u16]
}

/// A call with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Call {
    number: u8,
    arguments: [u16; 4],
    /// The bytes that a read has gathered so far.
    progress: u16,
}

impl Call {
    /// Collects the arguments and steps past them, or gives the number of a call that does not exist.
    pub(super) fn decode(number: u8, cpu: &mut Cpu) -> Result<Self, u8> {
        let mut number = number & 0o77;
        let mut indirect = None;
        if number == 0 {
            let address = cpu.fetch();
            let [instruction, words @ ..] = cpu.words::<5>(address);
            number = if instruction & !0o77 == SYS { instruction as u8 } else { 0o77 };
            indirect = Some(words.into_iter());
        }
        cpu.flags.c = false;
        let (count, in_registers) = shape(number).ok_or(number)?;
        let mut arguments = [0; 4];
        arguments[..in_registers].copy_from_slice(&cpu.registers[..in_registers]);
        arguments[in_registers..count].fill_with(|| {
            indirect.as_mut().and_then(Iterator::next).unwrap_or_else(|| cpu.fetch())
        });
        Ok(Self { number, arguments, progress: 0 })
    }
}

/// Each row is a call's number, its name, its arguments (those in brackets come in registers) and what it does.
macro_rules! calls {
    ($unix:ident, $progress:ident: $($number:literal $name:ident[$($held:pat),*]($($inline:pat),*) => $body:expr,)*) => {
        /// How many arguments a call has, and how many of them come in registers.
        fn shape(number: u8) -> Option<(usize, usize)> {
            let count = <[&str]>::len;
            match number {
                $($number => {
                    let held = count(&[$(stringify!($held)),*]);
                    Some((held + count(&[$(stringify!($inline)),*]), held))
                })*
                _ => None,
            }
        }

        impl Unix<'_, '_> {
            pub(super) fn call(&mut self, call: &mut Call) -> Result<Done, Errno> {
                let ($unix, $progress) = (self, &mut call.progress);
                match call.number {
                    $($number => {
                        let [$($held,)* $($inline,)* ..] = call.arguments;
                        $body.map(Done::from)
                    })*
                    _ => Err(Errno::Invalid),
                }
            }
        }
    };
}

/// For a call that has nothing to do here.
const IGNORED: Result<(), Errno> = Ok(());
/// For a call that would manage the machine.
const REFUSED: Result<(), Errno> = Err(Errno::NotPermitted);
/// Everyone is root, in group 0.
const ROOT_IDS: Result<u32, Errno> = Ok(0);

calls! { unix, progress:
    0 indir[]() => IGNORED,
    1 exit[status]() => Ok(Done::Pause(Pause::Exited(status << 8))),
    2 fork[]() => unix.fork(),
    3 read[fd](buffer, count) => unix.read(fd, buffer, count, progress),
    4 write[fd](buffer, count) => unix.write(fd, buffer, count),
    5 open[](path, mode) => unix.open(path, mode),
    6 close[fd]() => unix.close(fd),
    7 wait[]() => unix.wait(),
    8 creat[](path, mode) => unix.create(path, mode),
    9 link[](old, new) => unix.link(old, new),
    10 unlink[](path) => unix.path(path).and_then(|path| unix.system.unlink(path)),
    11 exec[](path, arguments) => unix.exec(path, arguments, 0),
    12 chdir[](path) => unix.change_folder(path),
    13 time[]() => Ok(unix.time()),
    14 mknod[](path, mode, _) => unix.make_node(path, mode),
    15 chmod[](path, mode) => unix.change_mode(path, mode),
    16 chown[](path, _, _) => unix.find(path).map(drop),
    17 brk[](address) => unix.set_break(address),
    18 stat[](path, buffer) => unix.find(path).and_then(|inode| unix.status(inode, buffer)),
    19 lseek[fd](high, low, whence) => unix.seek(fd, [high, low], whence),
    20 getpid[]() => unix.system.kernel.task(unix.system.pid).map(|task| Done::Pair([unix.system.pid, task.parent])),
    21 mount[](_, _, _) => REFUSED,
    22 umount[](_) => REFUSED,
    23 setuid[_]() => IGNORED,
    24 getuid[]() => ROOT_IDS,
    25 stime[_, _]() => REFUSED,
    26 ptrace[_](_, _, _) => REFUSED,
    27 alarm[seconds]() => unix.set_alarm(seconds),
    28 fstat[fd](buffer) => unix.status_of_open(fd, buffer),
    29 pause[]() => Err::<(), _>(unix.system.wait_for(Wait::Signal)),
    30 utime[](path, _) => unix.find(path).map(drop),
    31 stty[fd](modes) => unix.set_terminal(fd, modes),
    32 gtty[fd](modes) => unix.get_terminal(fd, modes),
    33 access[](path, mode) => unix.access(path, mode).map(drop),
    34 nice[_]() => IGNORED,
    35 ftime[](buffer) => unix.put(buffer, &[&halves(unix.time())[..], &[0; 3]].concat()),
    36 sync[]() => IGNORED,
    37 kill[pid](signal) => unix.kill(pid, signal),
    38 switch[]() => IGNORED,
    39 setpgrp[]() => IGNORED,
    41 dup[fd, copy]() => unix.duplicate(fd, copy),
    42 pipe[]() => unix.pipe(),
    43 times[](buffer) => unix.put(buffer, &[0; 8]),
    44 profil[](_, _, _, _) => IGNORED,
    46 setgid[_]() => IGNORED,
    47 getgid[]() => ROOT_IDS,
    48 signal[](signal, handler) => unix.set_handler(signal, handler),
    51 acct[](_) => REFUSED,
    52 phys[](_, _, _) => REFUSED,
    53 lock[](_) => IGNORED,
    54 ioctl[](fd, request, address) => unix.control(fd, request, address),
    59 exece[](path, arguments, environment) => unix.exec(path, arguments, environment),
    60 umask[](mask) => Ok(std::mem::replace(&mut unix.state.umask, mask & 0o777)),
    61 chroot[](_) => REFUSED,
}

impl Unix<'_, '_> {
    pub(super) fn time(&self) -> u32 {
        clock::UNIX_TIME + self.system.time_of_day()
    }

    /// Hands the program a structure.
    pub(super) fn put(&mut self, address: u16, words: &[u16]) -> Result<(), Errno> {
        self.image.cpu.set_words(address, words);
        Ok(())
    }

    /// The child goes on after the call, and the parent one word later, also when the call fails.
    fn fork(&mut self) -> Result<Done, Errno> {
        let mut image = self.image.clone();
        image.cpu.registers[0] = self.system.pid;
        let registers = &mut self.image.cpu.registers;
        registers[PC] = registers[PC].wrapping_add(2);
        registers[0] = self.system.kernel.add_task(self.system.pid)?;
        let state = binary::State::Unix(State { forked: true, ..self.state.clone() });
        Ok(Done::Pause(Pause::Forked(registers[0], Box::new(Binary { image, state }))))
    }

    fn wait(&mut self) -> Result<Done, Errno> {
        let (me, tasks) = (self.system.pid, &mut self.system.kernel.tasks);
        let children = || tasks.iter().filter(|(_, task)| task.parent == me);
        children().next().ok_or(Errno::NoChild)?;
        let Some(ended) = children().find_map(|(&pid, task)| Some([pid, task.ended?])) else {
            return Err(self.system.wait_for(Wait::Child));
        };
        tasks.remove(&ended[0]);
        Ok(Done::Pair(ended))
    }

    fn exec(&mut self, path: u16, arguments: u16, environment: u16) -> Result<(), Errno> {
        let inode = self.access(path, 1)?;
        let bytes = self.system.files().node(inode)?.bytes().ok_or(Errno::Denied)?;
        let (mut cpu, program_break) = a_out::load(bytes).map_err(|error| match error {
            LoadError::TooLarge => Errno::OutOfMemory,
            _ => Errno::NotAProgram,
        })?;
        a_out::push_arguments(&mut cpu, &self.strings(arguments)?, &self.strings(environment)?)?;
        let name = self.string(path)?.escape_ascii().to_string();
        *self.image = Image { name, cpu };
        self.state.program_break = program_break;
        self.state.handlers.iter_mut().for_each(|handler| *handler &= 1);
        let closing = self.state.close_on_exec;
        for fd in (0..MAX_DESCRIPTORS as u16).filter(|fd| closing >> fd & 1 != 0) {
            self.close(fd)?;
        }
        Ok(())
    }

    /// The strings of a list of pointers that ends with 0.
    fn strings(&self, list: u16) -> Result<Vec<&[u8]>, Errno> {
        let pointers = (list..u16::MAX).step_by(2).map(|at| self.image.cpu.word(at));
        let pointers = pointers.take_while(|&pointer| list != 0 && pointer != 0);
        pointers.take(MAX_ARGUMENT_BYTES).map(|pointer| self.string(pointer)).collect()
    }

    /// Memory past the break is there all the same, so it is cleared when given back rather than when asked for:
    /// the shell writes there first, and counts on a fault to extend it.
    fn set_break(&mut self, address: u16) -> Result<(), Errno> {
        let stack_page = usize::from(self.image.cpu.registers[SP]) / PAGE * PAGE;
        if usize::from(address) > stack_page && address > self.state.program_break {
            return Err(Errno::OutOfMemory);
        }
        // Memory comes in units of 64 bytes.
        let [new, old] =
            [address, self.state.program_break].map(|end| usize::from(end).next_multiple_of(64));
        self.image.cpu.data_mut()[new.min(old)..old].fill(0);
        self.state.program_break = address;
        Ok(())
    }

    fn set_handler(&mut self, signal: u16, handler: u16) -> Result<u16, Errno> {
        let slot = self.state.handlers.get_mut(usize::from(signal));
        let slot = slot.filter(|_| !matches!(signal, 0 | SIGKILL)).ok_or(Errno::Invalid)?;
        Ok(std::mem::replace(slot, handler))
    }

    fn kill(&mut self, pid: u16, signal: u16) -> Result<(), Errno> {
        let target = Some(pid).filter(|pid| !matches!(*pid, 0 | u16::MAX));
        self.system.kernel.task(target.unwrap_or(self.system.pid))?;
        if (1..SIGNALS).contains(&signal.into()) {
            self.system.kernel.signal(target, signal);
        }
        Ok(())
    }

    fn set_alarm(&mut self, seconds: u16) -> Result<u16, Errno> {
        let now = self.system.kernel.seconds_slept;
        let due = (seconds > 0).then_some(now + u64::from(seconds));
        let old = std::mem::replace(&mut self.system.kernel.task(self.system.pid)?.alarm, due);
        Ok(old.map_or(0, |old| old.saturating_sub(now) as u16))
    }
}
