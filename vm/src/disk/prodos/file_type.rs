//! The type bytes of files, and their three-letter names.

/// Text. The auxiliary type is the record length.
pub const TXT: u8 = 0x04;
/// Memory. The auxiliary type is the load address.
pub const BIN: u8 = 0x06;
/// A folder.
pub const DIR: u8 = 0x0F;
/// An Integer BASIC program.
pub const INT: u8 = 0xFA;
/// An Applesoft program.
pub const BAS: u8 = 0xFC;
/// Applesoft's variables, from STORE.
pub const VAR: u8 = 0xFD;
/// Relocatable object code.
pub const REL: u8 = 0xFE;
/// A system program, which loads at $2000.
pub const SYS: u8 = 0xFF;

/// The types that BASIC.SYSTEM knows by name.
const NAMES: [(u8, &str); 15] = [
    (TXT, "TXT"),
    (BIN, "BIN"),
    (DIR, "DIR"),
    (0x19, "ADB"),
    (0x1A, "AWP"),
    (0x1B, "ASP"),
    (0xB3, "S16"),
    (0xEF, "PAS"),
    (0xF0, "CMD"),
    (INT, "INT"),
    (0xFB, "IVR"),
    (BAS, "BAS"),
    (VAR, "VAR"),
    (REL, "REL"),
    (SYS, "SYS"),
];

/// What a CATALOG shows for a type: its name, or `$` and two hexadecimal digits.
pub fn name(file_type: u8) -> String {
    let known = NAMES.iter().find(|(byte, _)| *byte == file_type);
    known.map_or_else(|| format!("${file_type:02X}"), |(_, name)| (*name).to_owned())
}

/// The type that [`name`] shows as `text`, in either case.
pub fn from_name(text: &str) -> Option<u8> {
    let known = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    known.map(|(byte, _)| *byte).or_else(|| u8::from_str_radix(text.strip_prefix('$')?, 16).ok())
}
