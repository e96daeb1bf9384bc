//! The ways of starting a machine.

use trapdoor_machine::Machine;
use trapdoor_machine::apple2::{Apple2, key};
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
    length: usize,
    room: usize,
}

impl Applesoft {
    /// A machine that is about to start a disk's greeting program.
    pub fn boot(disk: Disk) -> Self {
        Self {
            apple: Apple2::new(disk),
            suspended: Vec::new(),
            unsaid: Default::default(),
            prompt_screen: None,
            code: Code::default(),
            addresses: Default::default(),
        }
    }

    /// A machine that is about to show the `]` prompt, with no program.
    pub fn at_prompt(disk: Disk) -> Self {
        let mut basic = Self::boot(disk);
        basic.dispatch(&mut Code::default());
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

    /// Starts drive 1 afresh, as PR#6 does.
    pub fn reboot(&mut self) {
        self.apple.cpu.pc = entry::BOOT;
    }
}
