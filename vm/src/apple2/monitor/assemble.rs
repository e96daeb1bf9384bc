//! The mini-assembler's `!` prompt.
//!
//! A line is an address and a colon, or a space for the next address, and then an instruction with
//! its numbers in hexadecimal. An empty line goes back to the monitor.

use trapdoor_roms::{entry, zp};

use super::disassemble::{instruction, notation};
use crate::apple2::cpu::Mode;
use crate::apple2::key::HIGH_BIT;
use crate::apple2::{Apple2, Flow, Routine};

const PROMPT: u8 = b'!' | HIGH_BIT;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::ASSEMBLER => |apple| {
            apple.memory.set_byte(zp::PROMPT, PROMPT);
            apple.call(entry::ASSEMBLER_READ, |apple| apple.read_line(entry::GETLNZ))?;
            Err(apple.jump(entry::ASSEMBLER_READ))
        },
        entry::ASSEMBLER_READ => Apple2::assemble_line,
        // The instruction takes the place of the line that was typed.
        entry::ASSEMBLER_SHOW => |apple| {
            (0..2).for_each(|_| apple.cursor_up());
            apple.call(entry::ASSEMBLER_NEXT, Apple2::print_instruction)?;
            Err(apple.jump(entry::ASSEMBLER_NEXT))
        },
        entry::ASSEMBLER_NEXT => |apple| {
            apple.pass_instruction();
            Err(apple.jump(entry::ASSEMBLER))
        },
        _ => return None,
    })
}

/// The shortest code for an instruction that is to lie at `place`.
fn assemble(text: &str, place: u16) -> Option<Vec<u8>> {
    let text = text.replace([' ', '$'], "");
    let (mnemonic, operand) = text.split_at_checked(3)?;
    let encode = |opcode| {
        let (_, mode) = instruction(opcode).filter(|known| known.0 == mnemonic)?;
        let (before, after, _) = notation(mode);
        let digits = operand.strip_prefix(before.trim_end_matches('$'))?.strip_suffix(after)?;
        if mode.length() == 1 {
            return digits.is_empty().then(|| vec![opcode]);
        }
        let number = u16::from_str_radix(digits, 16).ok()?;
        let distance = number.wrapping_sub(place).wrapping_sub(2).cast_signed();
        Some(match mode {
            Mode::Relative => vec![opcode, i8::try_from(distance).ok()?.cast_unsigned()],
            _ if mode.length() == 2 => vec![opcode, u8::try_from(number).ok()?],
            _ => [&[opcode][..], &number.to_le_bytes()].concat(),
        })
    };
    (0..=u8::MAX).filter_map(encode).min_by_key(Vec::len)
}

impl Apple2 {
    fn assemble_line(&mut self) -> Flow {
        let typed = self.memory.slice(zp::INPUT_BUFFER, self.cpu.x.into());
        let line: String =
            typed.iter().map(|byte| char::from(byte & !HIGH_BIT).to_ascii_uppercase()).collect();
        if line.is_empty() {
            return Err(self.jump(entry::MONZ));
        }
        let start = match line.split_once(':') {
            Some((address, rest)) => u16::from_str_radix(address, 16).ok().zip(Some(rest)),
            None => Some(self.memory.word(zp::PC)).zip(line.strip_prefix(' ')),
        };
        let Some((place, text)) = start else { return self.point_at(1) };
        self.memory.set_word(zp::PC, place);
        let Some(code) = assemble(text, place) else { return self.point_at(line.len()) };
        (0..).zip(code).for_each(|(offset, byte)| self.write(place.wrapping_add(offset), byte));
        self.push_return(entry::ASSEMBLER_SHOW);
        Err(self.jump(entry::PRBLNK))
    }

    /// Marks a mistake in a column of the line above.
    fn point_at(&mut self, column: usize) -> Flow {
        let column = column.min(self.memory.byte(zp::WNDWDTH).min(80).into());
        self.call(entry::ASSEMBLER, |apple| apple.print_text(&format!("{:column$}^\x07", "")))?;
        Err(self.jump(entry::ASSEMBLER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_form_that_fits_is_taken() {
        assert_eq!(assemble("LDA 0012,X", 0), Some(vec![0xB5, 0x12]));
        assert_eq!(assemble("LDA 12,Y", 0), Some(vec![0xB9, 0x12, 0x00]));
        assert_eq!(assemble("BNE $300", 0x305), Some(vec![0xD0, 0xF9]));
        assert_eq!(assemble("BNE $4000", 0x305), None);
    }
}
