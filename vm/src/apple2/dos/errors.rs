//! DOS's errors, and how it hands them to BASIC.

use trapdoor_roms::{dos, entry, integer, zp};

use super::messages::Piece;
use crate::apple2::{Apple2, Left, key};
use crate::disk::dos33;

/// Each one's value is the code that ONERR finds at 222.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Error {
    #[error("LANGUAGE NOT AVAILABLE")]
    LanguageNotAvailable = 1,
    #[error("RANGE ERROR")]
    Range = 2,
    /// The file manager's own kind of RANGE ERROR.
    #[error("RANGE ERROR")]
    BadPortion = 3,
    #[error("WRITE PROTECTED")]
    WriteProtected = 4,
    #[error("END OF DATA")]
    EndOfData = 5,
    #[error("FILE NOT FOUND")]
    FileNotFound = 6,
    #[error("VOLUME MISMATCH")]
    VolumeMismatch = 7,
    #[error("I/O ERROR")]
    Io = 8,
    #[error("DISK FULL")]
    DiskFull = 9,
    #[error("FILE LOCKED")]
    FileLocked = 10,
    #[error("SYNTAX ERROR")]
    Syntax = 11,
    #[error("NO BUFFERS AVAILABLE")]
    NoBuffers = 12,
    #[error("FILE TYPE MISMATCH")]
    FileTypeMismatch = 13,
    #[error("PROGRAM TOO LARGE")]
    ProgramTooLarge = 14,
    #[error("NOT DIRECT COMMAND")]
    NotDirectCommand = 15,
}

impl Error {
    pub(super) fn from_code(code: u8) -> Option<Self> {
        use Error::*;
        #[rustfmt::skip]
        let all = [
            LanguageNotAvailable, Range, BadPortion, WriteProtected, EndOfData, FileNotFound,
            VolumeMismatch, Io, DiskFull, FileLocked, Syntax, NoBuffers, FileTypeMismatch,
            ProgramTooLarge, NotDirectCommand,
        ];
        all.into_iter().find(|&error| error as u8 == code)
    }

    /// The text for a code. That for 0 comes before every message.
    pub(super) fn message(code: u8) -> String {
        Self::from_code(code).map_or("\r\x07\r".into(), |error| error.to_string())
    }
}

impl From<dos33::Error> for Error {
    fn from(error: dos33::Error) -> Self {
        match error {
            dos33::Error::EndOfData => Self::EndOfData,
            dos33::Error::FileNotFound => Self::FileNotFound,
            dos33::Error::Io => Self::Io,
            dos33::Error::DiskFull => Self::DiskFull,
            dos33::Error::FileLocked => Self::FileLocked,
        }
    }
}

impl Apple2 {
    /// Abandons whatever DOS was doing. Under ONERR nothing is shown, even at the prompt.
    pub(super) fn dos_error(&mut self, error: Error) -> Left {
        if !self.is_at_prompt() {
            self.note_error(error);
        }
        self.memory.set_byte(dos::SAVED_A, error as u8);
        self.memory.set_byte(dos::RUN_PENDING, 0);
        self.end_transfer();
        if self.memory.byte(zp::ERRFLG) < key::HIGH_BIT || self.runs_integer() {
            let message = Piece::text(format!("\r\x07\r{error}\r").as_bytes());
            if let Err(left) = self.call(dos::ERROR_SHOWN, |apple| apple.show(message)) {
                return left;
            }
        }
        self.hand_over_error()
    }

    pub(super) fn hand_over_error(&mut self) -> Left {
        self.connect_dos();
        self.cpu.x = self.memory.byte(dos::SAVED_A);
        self.jump(match (self.runs_integer(), self.is_at_prompt()) {
            (false, true) => entry::RESTART,
            (false, false) => entry::DOS_ERROR,
            (true, true) => integer::entry::WARM,
            (true, false) => integer::entry::ERROR_SHOWN,
        })
    }

    /// DOS's idea of direct mode. It sets the prompt aside during a RUN, for the sake of this test.
    pub(super) fn is_at_prompt(&self) -> bool {
        if self.runs_integer() {
            return !self.runs_integer_program();
        }
        self.memory.byte(zp::CURLIN + 1) == 0xFF
            || self.memory.byte(zp::PROMPT) == b']' | key::HIGH_BIT
    }
}
