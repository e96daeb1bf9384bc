//! Commands that programs add to BASIC.SYSTEM.
//!
//! A line that is no command is offered, in the input buffer, to the chain of routines at EXTRNCMD.
//! One that takes it clears the carry, and says how long its keyword is, what may follow that, and
//! where to go once that has been read.

use trapdoor_roms::zp;

use super::command::{Command, Operand, SLOT_OPERAND};
use super::error::{Error, Result};
use super::hooks::Sequel;
use super::{Session, global};
use crate::apple2::key::{HIGH_BIT, RETURN};
use crate::apple2::prodos::spell;
use crate::apple2::{Apple2, Flags, Flow};

/// Bits of PBITS and FBITS.
const PATH: u16 = 0x0001;
const SECOND_PATH: u16 = 0x0002;
const OPTIONAL_PATH: u16 = 0x0010;
const SLOT_NUMBER: u16 = 0x0040;
const NEEDS_PREFIX: u16 = 0x0080;
const SLOT_AND_DRIVE: u16 = 0x0400;

/// Each parameter's letter, its bit, and the address and size of its value.
const PARAMETERS: [(u8, u16, u16, usize); 12] = [
    (b'A', 0x8000, global::VADDR, 2),
    (b'B', 0x4000, 0xBE5A, 3),
    (b'E', 0x2000, 0xBE5D, 2),
    (b'L', 0x1000, 0xBE5F, 2),
    (b'S', SLOT_AND_DRIVE, 0xBE61, 1),
    (b'D', SLOT_AND_DRIVE, 0xBE62, 1),
    (b'F', 0x0200, 0xBE63, 2),
    (b'R', 0x0100, 0xBE65, 2),
    (b'V', 0, 0xBE67, 1),
    (b'@', 0x0800, 0xBE68, 2),
    (b'T', 0x0004, 0xBE6A, 1),
    (SLOT_OPERAND, SLOT_NUMBER, 0xBE6B, 1),
];

/// Where a line came from. It waits on the stack while machine code has the line.
#[derive(Clone, Copy)]
pub enum Source {
    Printed,
    Typed,
    Exec,
    /// DOSCMD.
    Called,
}

impl Session<'_> {
    /// Leaves a command's parameters in the global page.
    pub(super) fn note_parameters(&mut self, command: &Command) {
        let bit_if = |path: &[u8], bit| if path.is_empty() { 0 } else { bit };
        let mut found = bit_if(&command.path, PATH) | bit_if(&command.new_path, SECOND_PATH);
        for (letter, bit, address, size) in PARAMETERS {
            if let Some(value) = command.value(letter) {
                self.kernel.memory.write(address, &value.to_le_bytes()[..size]);
                found |= bit;
            }
        }
        self.kernel.memory.set_word(global::FBITS, found);
    }

    /// Puts a path, after its length, in the buffer that a pointer of the global page names.
    pub(super) fn note_path(&mut self, pointer: u16, path: &[u8]) {
        let buffer = self.kernel.memory.word(pointer);
        self.kernel.memory.write(buffer, &[&[path.len() as u8], path].concat());
    }

    /// Reads what follows the keyword of an added command, if that asks for it.
    fn read_arguments(&mut self, line: &[u8]) -> Result<()> {
        let allowed = self.kernel.memory.word(global::PBITS);
        let operand = match allowed {
            _ if allowed as u8 == 0 => return Ok(()),
            _ if allowed & SLOT_NUMBER != 0 => Operand::Slot,
            _ if allowed & SECOND_PATH != 0 => Operand::TwoPaths,
            _ => Operand::MaybePath,
        };
        let is_allowed = |bit| bit == 0 || allowed & bit != 0;
        let letters =
            PARAMETERS.iter().filter(|row| is_allowed(row.1)).map(|row| char::from(row.0));
        let keyword_length = usize::from(self.kernel.memory.byte(global::XLEN)) + 1;
        let command =
            Command::parse_added(line, keyword_length, operand, &String::from_iter(letters))?;
        if !command.path.is_empty() && allowed & (PATH | OPTIONAL_PATH) == 0 {
            return Err(Error::SYNTAX);
        }
        self.note_parameters(&command);
        for (pointer, path) in
            [(global::VPATH1, &command.path), (global::VPATH2, &command.new_path)]
        {
            let stands_for_prefix = pointer == global::VPATH1 && allowed & NEEDS_PREFIX != 0;
            if path.is_empty() && !stands_for_prefix {
                continue;
            }
            let mut spelt = path.clone();
            if path.is_empty() || allowed & SLOT_AND_DRIVE != 0 && !path.starts_with(b"/") {
                spelt = [spell(&self.resolve(&command, b"")?), spelt].concat();
            }
            self.note_path(pointer, &spelt);
        }
        Ok(())
    }
}

impl Apple2 {
    /// Whether a line is one to offer to added commands.
    pub(super) fn may_be_added_command(&self, line: &[u8]) -> bool {
        self.memory.word(global::EXTRNCMD + 1) != global::XRETURN
            && !line.is_empty()
            && super::command::verb(line).is_none()
    }

    pub(super) fn offer_line(&mut self, line: &[u8], source: Source) -> Flow {
        let line: Vec<u8> = line.iter().map(|byte| byte | HIGH_BIT).chain([RETURN]).collect();
        self.memory.write(zp::INPUT_BUFFER, &line);
        self.cpu.set_flag(Flags::CARRY, true);
        self.call_added(global::EXTRNCMD, global::OFFERED, source)
    }

    fn call_added(&mut self, routine: u16, resume: u16, source: Source) -> Flow {
        self.basic_system.state.registers.into_iter().for_each(|byte| self.push(byte));
        self.push(source as u8);
        self.push_return(resume);
        Err(self.jump(routine))
    }

    fn return_from_added(&mut self) -> Source {
        let sources = [Source::Printed, Source::Typed, Source::Exec, Source::Called];
        let source = sources[usize::from(self.pull()) % sources.len()];
        let [y, x, a] = [self.pull(), self.pull(), self.pull()];
        self.basic_system.state.registers = [a, x, y];
        source
    }

    /// Where the chain of added commands returns.
    pub(super) fn line_offered(&mut self) -> Flow {
        let source = self.return_from_added();
        let line = self.buffered_line();
        match source {
            _ if self.cpu.p & Flags::CARRY == 0 => {}
            Source::Typed => return self.pass_typed_line(&line),
            Source::Exec => return self.leave_basic_system(),
            Source::Printed | Source::Called => return self.end_added(source, Err(Error::SYNTAX)),
        }
        let mut session = self.session();
        match session.end_transfer().and_then(|()| session.read_arguments(&line)) {
            Ok(()) => {
                self.call_added(self.memory.word(global::XTRNADDR), global::ADDED_DONE, source)
            }
            failure => self.end_added(source, failure),
        }
    }

    /// Where an added command returns, with the carry set for the error in A.
    pub(super) fn added_done(&mut self) -> Flow {
        let result = if self.cpu.p & Flags::CARRY == 0 { Ok(()) } else { Err(Error(self.cpu.a)) };
        let source = self.return_from_added();
        self.end_added(source, result)
    }

    fn end_added(&mut self, source: Source, result: Result<()>) -> Flow {
        let state = &mut self.basic_system.state;
        if matches!(source, Source::Typed | Source::Exec) {
            // Applesoft gets an empty line in its place.
            state.registers[1] = 0;
        }
        state.unshown.extend(matches!(source, Source::Typed).then_some(RETURN));
        match (source, result) {
            (Source::Called, _) => {
                self.leave_basic_system()?;
                self.answer(result.map(|()| 0).map_err(|error| error.0))
            }
            (_, Err(error)) => self.fail(error),
            (Source::Exec, Ok(())) => self.say(b"", Sequel::Jump(global::INPUT_HOOK)),
            (_, Ok(())) => self.say(b"", Sequel::Return),
        }
    }
}
