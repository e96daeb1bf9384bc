//! The monitor's disassembler, which knows only the first 6502's instructions.

use trapdoor_roms::tables::MNEMONICS;
use trapdoor_roms::{entry, zp};

use crate::apple2::cpu::{Mode, decode};
use crate::apple2::{Apple2, Flags, Flow, Routine};

const UNKNOWN: (&str, Mode) = ("???", Mode::Implied);
const LINES_IN_A_LISTING: u8 = 20;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::INSDS1 => |apple| {
            let place = apple.memory.word(zp::PC);
            apple.call(entry::INSDS2, |apple| apple.print_address("\r", place, "   "))?;
            Err(apple.jump(entry::INSDS2))
        },
        entry::INSDS2 => returning!(|apple, _| {
            let opcode = apple.load(apple.memory.word(zp::PC));
            apple.note_instruction(opcode)
        }),
        entry::INSDS2_A => returning!(|apple, cpu| apple.note_instruction(cpu.a)),
        entry::INSTDSP => Apple2::print_instruction,
        entry::INSTDSP_TEXT => |apple| {
            let (_, text) = apple.describe_instruction();
            apple.print_text(&text)
        },
        entry::PCADJ => returning!(|apple, _| apple.add_to_pc(apple.memory.byte(zp::LENGTH), true)),
        entry::PCADJ2 => returning!(|apple, cpu| {
            apple.add_to_pc(apple.memory.byte(zp::LENGTH), cpu.p & Flags::CARRY != 0)
        }),
        entry::PCADJ3 => returning!(|apple, cpu| apple.add_to_pc(cpu.a, cpu.p & Flags::CARRY != 0)),
        entry::DISASSEMBLE => |apple| {
            apple.take_address();
            apple.list_instructions(LINES_IN_A_LISTING)
        },
        entry::DISASSEMBLE_PC => |apple| apple.list_instructions(LINES_IN_A_LISTING),
        entry::LIST2 => |apple| apple.list_instructions(apple.cpu.a),
        entry::LIST2_NEXT => |apple| {
            apple.pass_instruction();
            apple.cpu.a = apple.pull().wrapping_sub(1);
            if apple.cpu.a == 0 { Ok(()) } else { Err(apple.jump(entry::LIST2)) }
        },
        _ => return None,
    })
}

/// The mnemonic and the mode of an opcode, if it is one of the first 6502's.
pub(super) fn instruction(opcode: u8) -> Option<(&'static str, Mode)> {
    decode(opcode).filter(|&(mnemonic, mode)| match (mnemonic, mode) {
        (_, Mode::ZeroPageIndirect | Mode::AbsoluteIndirectX) => false,
        ("BIT", _) => matches!(mode, Mode::ZeroPage | Mode::Absolute),
        ("INC" | "DEC", _) => mode.length() > 1,
        _ => MNEMONICS.contains(&mnemonic),
    })
}

/// What stands before and after a mode's number, and the same as the bits of FORMAT.
pub(super) fn notation(mode: Mode) -> (&'static str, &'static str, u8) {
    match mode {
        Mode::Immediate => ("#$", "", 0x21),
        Mode::Relative => ("$", "", 0x9D),
        Mode::ZeroPage => ("$", "", 0x81),
        Mode::ZeroPageX => ("$", ",X", 0x91),
        Mode::ZeroPageY => ("$", ",Y", 0x85),
        Mode::IndirectX => ("($", ",X)", 0x59),
        Mode::IndirectY => ("($", "),Y", 0x4D),
        Mode::Absolute => ("$", "", 0x82),
        Mode::AbsoluteX => ("$", ",X", 0x92),
        Mode::AbsoluteY => ("$", ",Y", 0x86),
        Mode::Indirect => ("($", ")", 0x4A),
        _ => ("", "", 0),
    }
}

impl Apple2 {
    /// INSDS2.
    fn note_instruction(&mut self, opcode: u8) -> (&'static str, Mode) {
        let (mnemonic, mode) = instruction(opcode).unwrap_or(UNKNOWN);
        self.memory.set_array(zp::FORMAT, [notation(mode).2, mode.length() as u8 - 1]);
        self.cpu.a = MNEMONICS.iter().position(|&known| known == mnemonic).unwrap_or(0) as u8;
        self.cpu.y = 0;
        (mnemonic, mode)
    }

    /// INSTDSP.
    pub(super) fn print_instruction(&mut self) -> Flow {
        let (code, text) = self.describe_instruction();
        self.print_address("\r", self.memory.word(zp::PC), &format!("   {code:12}{text}"))
    }

    /// The instruction at PC, in hexadecimal and in assembler.
    fn describe_instruction(&mut self) -> (String, String) {
        let place = self.memory.word(zp::PC);
        let bytes = [0, 1, 2].map(|offset| self.load(place.wrapping_add(offset)));
        let (mnemonic, mode) = self.note_instruction(bytes[0]);
        let bytes = &bytes[..mode.length().into()];
        let number = match *bytes {
            [_, offset] if mode == Mode::Relative => {
                format!("{:04X}", place.wrapping_add(2).wrapping_add_signed((offset as i8).into()))
            }
            _ => bytes[1..].iter().rev().map(|byte| format!("{byte:02X}")).collect(),
        };
        let code: String = bytes.iter().map(|byte| format!("{byte:02X} ")).collect();
        let (before, after, _) = notation(mode);
        (code, format!("{mnemonic}   {before}{number}{after}"))
    }

    fn add_to_pc(&mut self, offset: u8, carry: bool) {
        let distance = i16::from(offset.cast_signed()) + i16::from(carry);
        self.cpu.x = offset;
        self.cpu.set_ya(self.memory.word(zp::PC).wrapping_add_signed(distance));
    }

    /// Moves PC past the instruction last decoded.
    pub(super) fn pass_instruction(&mut self) {
        self.add_to_pc(self.memory.byte(zp::LENGTH), true);
        self.memory.set_word(zp::PC, self.cpu.ya());
    }

    fn list_instructions(&mut self, count: u8) -> Flow {
        self.push(count);
        let resume = self.call(entry::LIST2_NEXT, Self::print_instruction)?;
        Err(self.jump(resume))
    }
}
