//! What a debugger can see below BASIC: errors, open files and machine code.

use std::fmt::Display;

use trapdoor_roms::zp;

use super::{Apple2, Mode, decode};
use crate::console::Raised;

/// The high byte of CURLIN in direct mode.
const DIRECT: u8 = 0xFF;

/// A file that DOS or ProDOS has open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileInUse {
    /// Its name or path, which may hold control characters.
    pub name: String,
    /// The offset of the next byte.
    pub position: u32,
    /// What OPEN gave as `L`, or 1 for a sequential file.
    pub record_length: u16,
}

impl Apple2 {
    /// Tells the host of an error in a program, before ONERR can hide it.
    #[cold]
    pub fn note_error(&mut self, message: impl Display) {
        let is_direct = self.runs_integer() || self.memory.byte(zp::CURLIN + 1) == DIRECT;
        if is_direct && !self.runs_integer_program() {
            return;
        }
        self.output.raised.push(Raised {
            step: self.clock.steps,
            message: message.to_string(),
            is_trapped: self.memory.byte(zp::ERRFLG) >= 0x80 && !self.runs_integer(),
        });
    }

    /// The open files.
    pub fn files_in_use(&self) -> Vec<FileInUse> {
        if self.runs_prodos() { self.basic_system.files_in_use() } else { self.dos.files_in_use() }
    }

    /// The instruction at an address in assembler, and its length.
    pub fn disassemble(&self, address: u16) -> (String, u16) {
        let [opcode, byte, high] = self.memory.array(address);
        let word = u16::from_le_bytes([byte, high]);
        let Some((mnemonic, mode)) = decode(opcode) else {
            return (format!(".BYTE ${opcode:02X}"), 1);
        };
        let operand = match mode {
            Mode::Immediate => format!(" #${byte:02X}"),
            Mode::ZeroPage => format!(" ${byte:02X}"),
            Mode::ZeroPageX => format!(" ${byte:02X},X"),
            Mode::ZeroPageY => format!(" ${byte:02X},Y"),
            Mode::Relative => {
                let next = address.wrapping_add(2);
                format!(" ${:04X}", next.wrapping_add_signed(byte.cast_signed().into()))
            }
            Mode::Absolute => format!(" ${word:04X}"),
            Mode::AbsoluteX => format!(" ${word:04X},X"),
            Mode::AbsoluteY => format!(" ${word:04X},Y"),
            Mode::Indirect => format!(" (${word:04X})"),
            Mode::IndirectX => format!(" (${byte:02X},X)"),
            Mode::IndirectY => format!(" (${byte:02X}),Y"),
            Mode::ZeroPageIndirect => format!(" (${byte:02X})"),
            Mode::AbsoluteIndirectX => format!(" (${word:04X},X)"),
            Mode::Implied | Mode::Accumulator => String::new(),
        };
        (format!("{mnemonic}{operand}"), mode.length())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_shows_where_it_goes() {
        let mut apple = Apple2::default();
        apple.memory.write(0x300, &[0xB1, 0x06, 0xD0, 0xFC]);
        assert_eq!(apple.disassemble(0x300), ("LDA ($06),Y".into(), 2));
        assert_eq!(apple.disassemble(0x302), ("BNE $0300".into(), 2));
    }
}
