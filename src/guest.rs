//! Any of the machines, as one type.

use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::pdp11::{Binary, Runtime};
use trapdoor_machine::{Machine, Stop};

/// All that a PDP-11 program has written to files.
pub(crate) type Files = trapdoor_machine::pdp11::Written;

/// Defines [`Guest`] with a variant for each machine, and passes the [`Machine`] trait through.
macro_rules! guests {
    ($($(#[$doc:meta])* $name:ident($machine:ty),)*) => {
        /// A machine with its program loaded.
        #[derive(Clone)]
        pub(crate) enum Guest {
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
    Apple(trapdoor_interp::applesoft::Applesoft),
    /// PDP-11 machine code, under Unix or RT-11.
    Pdp11(Runtime<Binary>),
    /// FORTRAN on the 16-bit runtime.
    Fortran(trapdoor_interp::fortran::Fortran),
}

/// What only some of the machines do.
impl Guest {
    /// Tells the guest that no more keys will come. False if it has no notion of that.
    pub(crate) fn end_input(&mut self) -> bool {
        match self {
            Self::Apple(_) => return false,
            Self::Pdp11(runtime) => runtime.end_input(),
            Self::Fortran(machine) => machine.end_input(),
        }
        true
    }

    /// The screen as it stood before BASIC's last `]` prompt.
    pub(crate) fn prompt_screen(&self) -> Screen {
        match self {
            Self::Apple(machine) => machine.prompt_screen(),
            _ => self.screen(),
        }
    }
}
