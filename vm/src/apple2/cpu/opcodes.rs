//! The 65C02's opcodes: one table, from which both the processor and the disassemblers are made.
//!
//! The //e's processor is the plain 65C02, without Rockwell's bit instructions. An opcode that is
//! not in the table does nothing.

use super::run::{Halt, Processor};

/// How an instruction finds its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It has none.
    Implied,
    /// A.
    Accumulator,
    /// `#$12`
    Immediate,
    /// A branch's distance from the next instruction.
    Relative,
    /// `$12`
    ZeroPage,
    /// `$12,X`
    ZeroPageX,
    /// `$12,Y`
    ZeroPageY,
    /// `($12)`
    ZeroPageIndirect,
    /// `($12,X)`
    IndirectX,
    /// `($12),Y`
    IndirectY,
    /// `$1234`
    Absolute,
    /// `$1234,X`
    AbsoluteX,
    /// `$1234,Y`
    AbsoluteY,
    /// `($1234)`
    Indirect,
    /// `($1234,X)`
    AbsoluteIndirectX,
}

impl Mode {
    /// The bytes of such an instruction, its opcode included.
    #[inline(always)]
    pub const fn length(self) -> u16 {
        match self {
            Self::Implied | Self::Accumulator => 1,
            Self::Absolute
            | Self::AbsoluteX
            | Self::AbsoluteY
            | Self::Indirect
            | Self::AbsoluteIndirectX => 3,
            _ => 2,
        }
    }
}

/// The length and the cycles of an opcode that has no meaning.
fn unused(opcode: u8) -> (u16, u64) {
    match opcode {
        0x44 => (2, 3),
        0x54 | 0xD4 | 0xF4 => (2, 4),
        0x5C => (3, 8),
        0xDC | 0xFC => (3, 4),
        _ if opcode & 0x0F == 2 => (2, 2),
        _ => (1, 1),
    }
}

/// Each instruction with its opcodes, and for each of those the mode and the least count of cycles.
macro_rules! opcodes {
    ($($instruction:ident $mnemonic:literal: $($opcode:literal $mode:ident $cycles:literal),+;)*) => {
        /// The mnemonic and the mode of an opcode, if it has a meaning.
        pub fn decode(opcode: u8) -> Option<(&'static str, Mode)> {
            match opcode {
                $($($opcode => Some(($mnemonic, Mode::$mode)),)+)*
                _ => None,
            }
        }

        impl Processor<'_> {
            /// Runs an instruction, given its opcode and the two bytes after that.
            #[inline(always)]
            pub(super) fn execute(&mut self, opcode: u8, field: u16) -> Result<(), Halt> {
                match opcode {
                    $($($opcode => {
                        let operand = self.operand(Mode::$mode, field)?;
                        self.$instruction(operand)?;
                        self.spend($cycles);
                    })+)*
                    _ => {
                        let (length, cycles) = unused(opcode);
                        self.pc = self.pc.wrapping_add(length);
                        self.spend(cycles);
                    }
                }
                Ok(())
            }
        }
    };
}

opcodes! {
    adc "ADC": 0x69 Immediate 2, 0x65 ZeroPage 3, 0x75 ZeroPageX 4, 0x6D Absolute 4,
        0x7D AbsoluteX 4, 0x79 AbsoluteY 4, 0x61 IndirectX 6, 0x71 IndirectY 5,
        0x72 ZeroPageIndirect 5;
    and "AND": 0x29 Immediate 2, 0x25 ZeroPage 3, 0x35 ZeroPageX 4, 0x2D Absolute 4,
        0x3D AbsoluteX 4, 0x39 AbsoluteY 4, 0x21 IndirectX 6, 0x31 IndirectY 5,
        0x32 ZeroPageIndirect 5;
    asl "ASL": 0x0A Accumulator 2, 0x06 ZeroPage 5, 0x16 ZeroPageX 6, 0x0E Absolute 6,
        0x1E AbsoluteX 6;
    bcc "BCC": 0x90 Relative 2;
    bcs "BCS": 0xB0 Relative 2;
    beq "BEQ": 0xF0 Relative 2;
    bit "BIT": 0x89 Immediate 2, 0x24 ZeroPage 3, 0x34 ZeroPageX 4, 0x2C Absolute 4,
        0x3C AbsoluteX 4;
    bmi "BMI": 0x30 Relative 2;
    bne "BNE": 0xD0 Relative 2;
    bpl "BPL": 0x10 Relative 2;
    bra "BRA": 0x80 Relative 2;
    brk "BRK": 0x00 Implied 7;
    bvc "BVC": 0x50 Relative 2;
    bvs "BVS": 0x70 Relative 2;
    clc "CLC": 0x18 Implied 2;
    cld "CLD": 0xD8 Implied 2;
    cli "CLI": 0x58 Implied 2;
    clv "CLV": 0xB8 Implied 2;
    cmp "CMP": 0xC9 Immediate 2, 0xC5 ZeroPage 3, 0xD5 ZeroPageX 4, 0xCD Absolute 4,
        0xDD AbsoluteX 4, 0xD9 AbsoluteY 4, 0xC1 IndirectX 6, 0xD1 IndirectY 5,
        0xD2 ZeroPageIndirect 5;
    cpx "CPX": 0xE0 Immediate 2, 0xE4 ZeroPage 3, 0xEC Absolute 4;
    cpy "CPY": 0xC0 Immediate 2, 0xC4 ZeroPage 3, 0xCC Absolute 4;
    dec "DEC": 0x3A Accumulator 2, 0xC6 ZeroPage 5, 0xD6 ZeroPageX 6, 0xCE Absolute 6,
        0xDE AbsoluteX 7;
    dex "DEX": 0xCA Implied 2;
    dey "DEY": 0x88 Implied 2;
    eor "EOR": 0x49 Immediate 2, 0x45 ZeroPage 3, 0x55 ZeroPageX 4, 0x4D Absolute 4,
        0x5D AbsoluteX 4, 0x59 AbsoluteY 4, 0x41 IndirectX 6, 0x51 IndirectY 5,
        0x52 ZeroPageIndirect 5;
    inc "INC": 0x1A Accumulator 2, 0xE6 ZeroPage 5, 0xF6 ZeroPageX 6, 0xEE Absolute 6,
        0xFE AbsoluteX 7;
    inx "INX": 0xE8 Implied 2;
    iny "INY": 0xC8 Implied 2;
    jmp "JMP": 0x4C Absolute 3, 0x6C Indirect 6, 0x7C AbsoluteIndirectX 6;
    jsr "JSR": 0x20 Absolute 6;
    lda "LDA": 0xA9 Immediate 2, 0xA5 ZeroPage 3, 0xB5 ZeroPageX 4, 0xAD Absolute 4,
        0xBD AbsoluteX 4, 0xB9 AbsoluteY 4, 0xA1 IndirectX 6, 0xB1 IndirectY 5,
        0xB2 ZeroPageIndirect 5;
    ldx "LDX": 0xA2 Immediate 2, 0xA6 ZeroPage 3, 0xB6 ZeroPageY 4, 0xAE Absolute 4,
        0xBE AbsoluteY 4;
    ldy "LDY": 0xA0 Immediate 2, 0xA4 ZeroPage 3, 0xB4 ZeroPageX 4, 0xAC Absolute 4,
        0xBC AbsoluteX 4;
    lsr "LSR": 0x4A Accumulator 2, 0x46 ZeroPage 5, 0x56 ZeroPageX 6, 0x4E Absolute 6,
        0x5E AbsoluteX 6;
    nop "NOP": 0xEA Implied 2;
    ora "ORA": 0x09 Immediate 2, 0x05 ZeroPage 3, 0x15 ZeroPageX 4, 0x0D Absolute 4,
        0x1D AbsoluteX 4, 0x19 AbsoluteY 4, 0x01 IndirectX 6, 0x11 IndirectY 5,
        0x12 ZeroPageIndirect 5;
    pha "PHA": 0x48 Implied 3;
    php "PHP": 0x08 Implied 3;
    phx "PHX": 0xDA Implied 3;
    phy "PHY": 0x5A Implied 3;
    pla "PLA": 0x68 Implied 4;
    plp "PLP": 0x28 Implied 4;
    plx "PLX": 0xFA Implied 4;
    ply "PLY": 0x7A Implied 4;
    rol "ROL": 0x2A Accumulator 2, 0x26 ZeroPage 5, 0x36 ZeroPageX 6, 0x2E Absolute 6,
        0x3E AbsoluteX 6;
    ror "ROR": 0x6A Accumulator 2, 0x66 ZeroPage 5, 0x76 ZeroPageX 6, 0x6E Absolute 6,
        0x7E AbsoluteX 6;
    rti "RTI": 0x40 Implied 6;
    rts "RTS": 0x60 Implied 6;
    sbc "SBC": 0xE9 Immediate 2, 0xE5 ZeroPage 3, 0xF5 ZeroPageX 4, 0xED Absolute 4,
        0xFD AbsoluteX 4, 0xF9 AbsoluteY 4, 0xE1 IndirectX 6, 0xF1 IndirectY 5,
        0xF2 ZeroPageIndirect 5;
    sec "SEC": 0x38 Implied 2;
    sed "SED": 0xF8 Implied 2;
    sei "SEI": 0x78 Implied 2;
    sta "STA": 0x85 ZeroPage 3, 0x95 ZeroPageX 4, 0x8D Absolute 4, 0x9D AbsoluteX 5,
        0x99 AbsoluteY 5, 0x81 IndirectX 6, 0x91 IndirectY 6, 0x92 ZeroPageIndirect 5;
    stx "STX": 0x86 ZeroPage 3, 0x96 ZeroPageY 4, 0x8E Absolute 4;
    sty "STY": 0x84 ZeroPage 3, 0x94 ZeroPageX 4, 0x8C Absolute 4;
    stz "STZ": 0x64 ZeroPage 3, 0x74 ZeroPageX 4, 0x9C Absolute 4, 0x9E AbsoluteX 5;
    tax "TAX": 0xAA Implied 2;
    tay "TAY": 0xA8 Implied 2;
    trb "TRB": 0x14 ZeroPage 5, 0x1C Absolute 6;
    tsb "TSB": 0x04 ZeroPage 5, 0x0C Absolute 6;
    tsx "TSX": 0xBA Implied 2;
    txa "TXA": 0x8A Implied 2;
    txs "TXS": 0x9A Implied 2;
    tya "TYA": 0x98 Implied 2;
}
