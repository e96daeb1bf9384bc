//! The few bytes of an enhanced //e's ROM that programs read as data. The rest reads as 0.

use crate::entry;

/// The opcode of JMP.
pub const JMP: u8 = 0x4C;
/// The opcode of JSR.
const JSR: u8 = 0x20;
/// The opcode of RTS.
pub const RTS: u8 = 0x60;

/// Addresses and what stands there.
pub const IDENTIFICATION: &[(u16, &[u8])] = &[
    // The Pascal protocol's marks of an 80-column card.
    (0xC305, &[0x38]),
    (0xC307, &[0x18]),
    (0xC30B, &[0x01, 0x88]),
    // The marks of a Disk II card.
    (0xC601, &[0x20]),
    (0xC603, &[0x00]),
    (0xC605, &[0x03]),
    (0xC607, &[0x3C]),
    // A truth value that is mistaken for a string points at GOWARM, and so its text is here.
    (entry::RESTART, &[JSR]),
    (entry::RESTART + 1, &entry::CRDO.to_le_bytes()),
    // DOS and CHAIN tell Applesoft from Integer BASIC by this.
    (entry::COLD_START, &[JMP]),
    // Bit 7 tells Applesoft in ROM from Applesoft in RAM.
    (0xE006, &[0xC4]),
    // A missing variable's exponent and length are 0, but an assignment copies the other bytes too.
    (entry::ZERO, &[0x00, 0x00, 0xA5, 0x6B, 0xA4]),
    // The model: a //e, enhanced.
    (0xFBB3, &[0x06]),
    (0xFBC0, &[0xE0]),
    (entry::IORTS, &[RTS]),
    (0xFFFC, &entry::RESET.to_le_bytes()),
];
