//! BASIC.SYSTEM's errors.

use crate::apple2::prodos::Code;
use crate::disk::prodos;

/// An error's number, as ONERR finds it at 222.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub u8);

pub type Result<T> = std::result::Result<T, Error>;

/// The messages, from number 2 on.
const MESSAGES: [&str; 21] = [
    "RANGE ERROR",
    "NO DEVICE CONNECTED",
    "WRITE PROTECTED",
    "END OF DATA",
    "PATH NOT FOUND",
    "PATH NOT FOUND",
    "I/O ERROR",
    "DISK FULL",
    "FILE LOCKED",
    "INVALID PARAMETER",
    "NO BUFFERS AVAILABLE",
    "FILE TYPE MISMATCH",
    "PROGRAM TOO LARGE",
    "NOT DIRECT COMMAND",
    "SYNTAX ERROR",
    "DIRECTORY FULL",
    "FILE NOT OPEN",
    "DUPLICATE FILE NAME",
    "FILE BUSY",
    "FILE(S) STILL OPEN",
    "DIRECT COMMAND",
];

impl Error {
    pub const RANGE: Self = Self(2);
    pub const NO_DEVICE: Self = Self(3);
    pub const END_OF_DATA: Self = Self(5);
    pub const PATH_NOT_FOUND: Self = Self(6);
    /// Most commands report this as [`Self::PATH_NOT_FOUND`].
    pub const FILE_NOT_FOUND: Self = Self(7);
    pub const IO: Self = Self(8);
    pub const LOCKED: Self = Self(10);
    pub const INVALID_PARAMETER: Self = Self(11);
    pub const NO_BUFFERS: Self = Self(12);
    pub const TYPE_MISMATCH: Self = Self(13);
    pub const TOO_LARGE: Self = Self(14);
    pub const NOT_DIRECT: Self = Self(15);
    pub const SYNTAX: Self = Self(16);
    pub const NOT_OPEN: Self = Self(18);
    pub const STILL_OPEN: Self = Self(21);

    /// The message, between two RETURNs.
    pub fn text(self) -> Vec<u8> {
        let message = MESSAGES.get(usize::from(self.0.wrapping_sub(2)));
        format!("\r{}\r", message.unwrap_or(&"")).into_bytes()
    }

    /// Whether a typed command that fails in this way still leaves Applesoft its empty line, and so
    /// a blank row before the prompt. These are the errors found before a command gets to work.
    pub fn is_refusal(self) -> bool {
        use Error as E;
        [E::RANGE, E::NO_DEVICE, E::IO, E::INVALID_PARAMETER, E::NOT_DIRECT, E::SYNTAX, E::NOT_OPEN]
            .contains(&self)
    }
}

impl From<Code> for Error {
    fn from(Code(code): Code) -> Self {
        Self(match code {
            0x4D => 2,
            0x28 => 3,
            0x2B => 4,
            0x4C => 5,
            0x44 | 0x45 => 6,
            0x46 => 7,
            0x48 => 9,
            0x4E => 10,
            0x53 => 11,
            0x41 | 0x42 | 0x56 => 12,
            0x4B => 13,
            0x40 => 16,
            0x49 => 17,
            0x43 => 18,
            0x47 => 19,
            0x50 => 20,
            _ => 8,
        })
    }
}

impl From<prodos::Error> for Error {
    fn from(error: prodos::Error) -> Self {
        Code::from(error).into()
    }
}
