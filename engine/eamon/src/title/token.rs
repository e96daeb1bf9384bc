//! The keywords that credits and introductions are read by. Going by tokens is many times quicker than listing each line.

pub const DATA: u8 = 0x83;
pub const INPUT: u8 = 0x84;
pub const HOME: u8 = 0x97;
pub const VTAB: u8 = 0xA2;
pub const IF: u8 = 0xAD;
pub const REM: u8 = 0xB2;
pub const PRINT: u8 = 0xBA;
pub const GET: u8 = 0xBE;
pub const THEN: u8 = 0xC4;
pub const EQUAL: u8 = 0xD0;
pub const CHR: u8 = 0xE7;
