//! Any of the machines, as one type.

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::pdp11::{Binary, Runtime, Snapshot, Written};
use trapdoor_machine::{Machine, Stop};
use trapdoor_roms::zp;

use crate::error::{Error, Result};

/// Defines [`Guest`] with a variant for each machine, and passes the [`Machine`] trait through.
macro_rules! guests {
    ($($(#[$doc:meta])* $name:ident($machine:ty),)*) => {
        /// A machine with its program loaded.
        #[derive(Clone)]
        pub enum Guest {
            $($(#[$doc])* $name(Box<$machine>),)*
        }

        $(impl From<$machine> for Guest {
            fn from(machine: $machine) -> Self {
                Self::$name(Box::new(machine))
            }
        })*

        impl Machine for Guest {
            fn run(&mut self, _budget: u64) -> Stop {
                match *self { $(Self::$name(ref mut machine) => machine.run(_budget),)* }
            }

            fn press(&mut self, _key: u8) {
                match *self { $(Self::$name(ref mut machine) => machine.press(_key),)* }
            }

            fn steps(&self) -> u64 {
                match *self { $(Self::$name(ref machine) => machine.steps(),)* }
            }

            fn microseconds(&self) -> u64 {
                match *self { $(Self::$name(ref machine) => machine.microseconds(),)* }
            }

            fn screen(&self) -> Screen {
                match *self { $(Self::$name(ref machine) => machine.screen(),)* }
            }

            fn take_output(&mut self) -> Output {
                match *self { $(Self::$name(ref mut machine) => machine.take_output(),)* }
            }
        }
    };
}

guests! {
    /// Applesoft on an Apple //e.
    Apple(Applesoft),
    /// PDP-11 machine code, under Unix or RT-11.
    Pdp11(Runtime<Binary>),
    /// FORTRAN on the 16-bit runtime.
    Fortran(trapdoor_interp::fortran::Fortran),
}

/// What only some of the machines do.
impl Guest {
    /// Runs at most `budget` steps, and then up to the start of the next, where a debugger can look at it.
    pub(crate) fn run_settled(&mut self, budget: u64) -> Stop {
        match (self.run(budget), self) {
            (Stop::BudgetSpent, Self::Fortran(machine)) => machine.settle(),
            (stop, _) => stop,
        }
    }

    /// Tells the guest that no more keys will come. False if it has no notion of that.
    pub(crate) fn end_input(&mut self) -> bool {
        match self {
            Self::Apple(_) => return false,
            Self::Pdp11(runtime) => runtime.end_input(),
            Self::Fortran(machine) => machine.end_input(),
        }
        true
    }

    /// The machine, if it is an Apple.
    pub fn apple(&self) -> Option<&Applesoft> {
        if let Self::Apple(machine) = self { Some(machine) } else { None }
    }

    /// The same, to change.
    pub fn apple_mut(&mut self) -> Option<&mut Applesoft> {
        if let Self::Apple(machine) = self { Some(machine) } else { None }
    }

    /// Whether [`Self::throw_dice`] knows where the seeds are. In machine code they could be anywhere.
    pub fn has_dice(&self) -> bool {
        !matches!(self, Self::Pdp11(_))
    }

    /// Starts the machine's random numbers from another seed.
    pub(crate) fn throw_dice(&mut self, dice: u32) {
        match self {
            Self::Apple(machine) => {
                let [first, second, third, fourth] = dice.to_be_bytes();
                // Integer BASIC draws on the counter, and has pointers where Applesoft has its seed.
                let fraction = [0x80, first & 0x7F, second, third, fourth];
                let fraction = if machine.integer().is_some() { &[][..] } else { &fraction };
                for (start, bytes) in [(zp::RNDSEED, fraction), (zp::RND, &[fourth, third])] {
                    (start..).zip(bytes).for_each(|(address, &byte)| machine.poke(address, byte));
                }
            }
            Self::Fortran(machine) => machine.throw_dice(dice),
            Self::Pdp11(_) => {}
        }
    }

    /// How often the program has polled the keyboard, and whether a key is waiting there.
    pub fn keyboard(&self) -> (u64, bool) {
        let keyboard = self.apple().map(|machine| &machine.apple().keyboard);
        keyboard.map_or((0, false), |keyboard| (keyboard.polls(), keyboard.waiting().is_some()))
    }

    /// All that a PDP-11 program has written to files.
    pub fn files(&self) -> Option<Written> {
        match self {
            Self::Apple(_) => None,
            Self::Pdp11(runtime) => Some(runtime.written()),
            Self::Fortran(machine) => Some(machine.written()),
        }
    }

    /// The state of a PDP-11 program, without its code and its original files.
    pub fn snapshot(&self) -> Option<Snapshot> {
        match self {
            Self::Apple(_) => None,
            Self::Pdp11(runtime) => Some(runtime.snapshot()),
            Self::Fortran(machine) => Some(machine.snapshot()),
        }
    }

    /// This freshly opened program in the state of a snapshot. `None` if that is of another build of it, or of other files.
    pub fn restored(&self, snapshot: &Snapshot) -> Option<Self> {
        let mut guest = self.clone();
        match &mut guest {
            Self::Apple(_) => return None,
            Self::Pdp11(runtime) => runtime.restore(snapshot).ok()?,
            Self::Fortran(machine) => machine.restore(snapshot).ok()?,
        }
        Some(guest)
    }

    /// Gives a PDP-11 program what it wrote in earlier runs.
    pub(crate) fn set_files(&mut self, files: &Written) -> Result<()> {
        let restored = match self {
            Self::Apple(_) => Ok(()),
            Self::Pdp11(runtime) => runtime.restore_written(files),
            Self::Fortran(machine) => machine.restore_written(files),
        };
        restored.map_err(|cause| {
            Error::new(format_args!(
                "the program's files do not fit: {cause}; see `trapdoor saves`"
            ))
        })
    }

    /// The screen, or if BASIC waits for a command, the screen as it stood before that `]`.
    pub fn screen_before_prompt(&self) -> Screen {
        match self {
            Self::Apple(machine) if machine.apple().is_reading_command() => machine.prompt_screen(),
            _ => self.screen(),
        }
    }
}
