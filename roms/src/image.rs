//! The bytes of an enhanced //e's ROM that programs read as data. Between them lies noise.

use crate::{entry, tables, zp};

/// The opcode of JMP.
pub const JMP: u8 = 0x4C;
/// The opcode of JSR.
const JSR: u8 = 0x20;
/// The opcode of RTS.
pub const RTS: u8 = 0x60;

/// CHRGET, which a cold start puts in the zero page. Programs patch it and jump back into it, so
/// each part has a fixed place: the step at $B1, the fetch at $B7, the test for a colon at $BA, that
/// for a space at $BE, and that for a digit at $C2.
#[rustfmt::skip]
pub const CHRGET: [u8; 24] = [
    0xE6, 0xB8, 0xD0, 0x02, 0xE6, 0xB9, // TXTPTR moves on,
    0xAD, 0x00, 0x00,                   // and is the operand of this load.
    0xC9, b':', 0xB0, 0x0A,
    0xC9, b' ', 0xF0, 0xEF,
    0x49, b'0', 0xC9, 10, 0x49, b'0',   // Only a digit is then below ten.
    RTS,
];

/// Where the slots' ROMs start, and where BASIC's does.
const START: u16 = 0xC000;
const BASIC_START: u16 = 0xD000;
const SIZE: usize = 0x4000;

/// All from $C000 up. Games take the ROM's code for a table of random numbers, so zeros will not do.
pub static CONTENTS: [u8; SIZE] = {
    let (mut rom, mut at) = ([0; SIZE], (BASIC_START - START) as usize);
    while at < SIZE {
        let mixed = (START as u32 + at as u32).wrapping_mul(0x9E37_79B1);
        rom[at] = ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8;
        at += 1;
    }
    let mut known = KNOWN;
    while let [(address, bytes), rest @ ..] = known {
        let place = rom.split_at_mut((*address - START) as usize).1;
        place.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        known = rest;
    }
    let mut returns = entry::RETURNS.as_slice();
    while let [address, rest @ ..] = returns {
        rom[(*address - START) as usize] = RTS;
        returns = rest;
    }
    rom
};

/// Addresses and what stands there.
const KNOWN: &[(u16, &[u8])] = &[
    // The Pascal protocol's marks of an 80-column card, and where its routines are.
    (0xC305, &[0x38]),
    (0xC307, &[0x18]),
    (0xC30B, &[0x01, 0x88]),
    (
        0xC30D,
        &[
            entry::PASCAL_INIT as u8,
            entry::PASCAL_READ as u8,
            entry::PASCAL_WRITE as u8,
            entry::PASCAL_STATUS as u8,
        ],
    ),
    // The marks of a Disk II card.
    (0xC601, &[0x20]),
    (0xC603, &[0x00]),
    (0xC605, &[0x03]),
    (0xC607, &[0x3C]),
    (0xD000, &tables::STATEMENT_BYTES),
    (0xD080, &tables::FUNCTION_BYTES),
    (0xD0B2, &tables::OPERATOR_BYTES),
    (0xD0D0, &tables::KEYWORD_BYTES),
    (0xD25F, &[0]),
    (0xD260, &tables::ERROR_BYTES),
    (0xD350, b" ERROR\x07\0 IN \0\rBREAK\x07\0"),
    // A truth value that is mistaken for a string points at GOWARM, and so its text is here.
    (entry::RESTART, &[JSR]),
    (entry::RESTART + 1, &entry::CRDO.to_le_bytes()),
    (0xDCDF, b"?EXTRA IGNORED\r\0?REENTER\r\0"),
    // DOS and CHAIN tell Applesoft from Integer BASIC by this.
    (entry::COLD_START, &[JMP]),
    (entry::COLD_START + 1, &entry::COLD_START_PROPER.to_le_bytes()),
    (entry::WARM_START, &[JMP]),
    (entry::WARM_START + 1, &entry::RESTART.to_le_bytes()),
    // Bit 7 tells Applesoft in ROM from Applesoft in RAM.
    (0xE006, &[0xC4]),
    // A missing variable's exponent and length are 0, but an assignment copies the other bytes too.
    (entry::ZERO, &[0x00, 0x00, 0xA5, 0x6B, 0xA4]),
    // Numbers for the float package: -32768; 1; the roots of 1/2 and 2, -1/2 and ln 2; 10; 1E9; 1/2;
    // 1/ln 2; pi/2, 2 pi and 1/4.
    (0xE0FE, &[0x90, 0x80, 0x00, 0x00, 0x20]),
    (0xE913, &[0x81, 0, 0, 0, 0]),
    (0xE92D, &[0x80, 0x35, 0x04, 0xF3, 0x34, 0x81, 0x35, 0x04, 0xF3, 0x34]),
    (0xE937, &[0x80, 0x80, 0x00, 0x00, 0x00, 0x80, 0x31, 0x72, 0x17, 0xF8]),
    (0xEA50, &[0x84, 0x20, 0, 0, 0]),
    (0xED14, &[0x9E, 0x6E, 0x6B, 0x28, 0]),
    (0xEE64, &[0x80, 0, 0, 0, 0]),
    (0xEEDB, &[0x81, 0x38, 0xAA, 0x3B, 0x29]),
    (0xF066, &[0x81, 0x49, 0x0F, 0xDA, 0xA2, 0x83, 0x49, 0x0F, 0xDA, 0xA2]),
    (0xF070, &[0x7F, 0, 0, 0, 0]),
    // Programs that take a patch out of CHRGET copy it from here.
    (0xF10B, &CHRGET),
    // The masks of a hi-res byte's dots, and the eight colours.
    (0xF5B2, &[0x81, 0x82, 0x84, 0x88, 0x90, 0xA0, 0xC0]),
    (0xF6F6, &[0x00, 0x2A, 0x55, 0x7F, 0x80, 0xAA, 0xD5, 0xFF]),
    // For each bit of FORMAT, the one or two characters that it stands for; then the mnemonics.
    (0xF9B4, b"\xAC\xA9\xAC\xA3\xA8\xA4\xD9\0\xD8\xA4\xA4\0"),
    (0xF9C0, &tables::MNEML),
    (0xFA00, &tables::MNEMR),
    // ProDOS starts only on a machine with this name, "Apple ][".
    (0xFB09, b"\xC1\xF0\xF0\xEC\xE5\xA0\xDD\xDB"),
    // The model: a //e, enhanced.
    (entry::PREAD, &[0xAD]),
    (0xFBB3, &[0x06]),
    (0xFBBF, &[0x00, 0xE0]),
    (0xFFFA, &zp::NMI.to_le_bytes()),
    (0xFFFC, &entry::RESET.to_le_bytes()),
    (0xFFFE, &entry::IRQ.to_le_bytes()),
];
