//! The ways of starting a machine.

use trapdoor_machine::Machine;
use trapdoor_machine::apple2::{Apple2, Boot, key};
use trapdoor_machine::disk::Disk;
use trapdoor_roms::{entry, zp};

use super::code::Code;
use super::listing::Program;
use super::statements::EMPTY_STACK;
use super::{Applesoft, lines};

/// A program that does not fit below HIMEM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the program takes {length} bytes, and an Apple II has room for {room}")]
pub struct TooLarge {
    pub(super) length: usize,
    pub(super) room: usize,
}

impl Applesoft {
    /// A machine that is about to start a disk's greeting program.
    pub fn boot(disk: Disk) -> Self {
        Self::on(Apple2::new(disk))
    }

    pub(super) fn on(apple: Apple2) -> Self {
        Self {
            apple,
            suspended: Vec::new(),
            unsaid: Default::default(),
            integer: Default::default(),
            prompt_screen: None,
            code: Code::default(),
            counts: Default::default(),
            addresses: Default::default(),
        }
    }

    /// A machine that is about to show the `]` prompt, with no program.
    pub fn at_prompt(disk: Disk) -> Self {
        let mut basic = Self::boot(disk);
        basic.apple.boot = Boot::Builtin;
        basic.dispatch(&mut Code::default());
        basic.apple.boot = Boot::Auto;
        basic.apple.skip_greeting();
        basic
    }

    /// A machine on which a program has been entered, the screen cleared, and RUN typed.
    pub fn run_program(program: &Program, disk: Disk) -> Result<Self, TooLarge> {
        let mut basic = Self::at_prompt(disk);
        basic.run(0);
        basic.take_output();
        let apple = &mut basic.apple;
        let start = apple.memory.word(zp::TXTTAB);
        let (length, room) =
            (program.bytes().len(), usize::from(apple.memory.word(zp::MEMSIZ) - start - 1));
        if length > room {
            return Err(TooLarge { length, room });
        }
        apple.memory.write(start, program.bytes());
        lines::relink(&mut apple.memory);
        for pointer in [zp::VARTAB, zp::PRGEND] {
            apple.memory.set_word(pointer, start + length as u16);
        }
        apple.home();
        apple.memory.write(zp::INPUT_BUFFER, b"RUN\0");
        apple.keyboard.press(key::RETURN);
        apple.keyboard.clear_strobe();
        apple.note_typed_run();
        (apple.cpu.s, apple.cpu.pc) = (EMPTY_STACK, entry::RESTART_READ);
        Ok(basic)
    }

    /// A machine that is about to run a ProDOS system program, if that is what the path names.
    pub fn run_system_program(path: &str, disk: Disk) -> Option<Self> {
        let mut basic = Self::boot(disk);
        basic.apple.start_system_program(path).then_some(basic)
    }

    /// Chooses whose DOS each start from drive 1 brings.
    pub fn set_boot(&mut self, boot: Boot) {
        self.apple.boot = boot;
    }

    /// Lets the arrow keys, the space bar and RETURN work a joystick too.
    pub fn plug_in_joystick(&mut self) {
        self.apple.game_port.has_joystick = true;
    }

    /// Gives way to a machine that has just been started. That takes over the clock, drive 2 and what the host has set.
    pub fn restart_as(&mut self, mut fresh: Self) {
        let (old, new) = (std::mem::take(&mut self.apple), &mut fresh.apple);
        let [_, second_drive] = old.drives;
        (new.clock, new.keyboard, new.game_port) = (old.clock, old.keyboard, old.game_port);
        (new.drives[1], new.boot, new.output) = (second_drive, old.boot, old.output);
        new.keyboard.clear_strobe();
        if old.is_seeded {
            fresh.set_seed(old.seed ^ old.memory.word(zp::RNDSEED + 2));
        }
        *self = fresh;
    }

    /// Starts drive 1 afresh, as PR#6 does.
    pub fn reboot(&mut self) {
        // A disk's own code may have left the machine in any state.
        self.apple.cpu.pc = if self.apple.runs_own_code() { entry::PWRUP } else { entry::BOOT };
        self.apple.banks = Default::default();
        self.apple.bank_memory();
    }
}
