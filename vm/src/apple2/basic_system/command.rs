//! The grammar of commands: a verb, up to two paths, and parameters such as `,A$300`.
//!
//! Spaces count for nothing, except that one ends a path.

use super::error::{Error, Result};
use crate::disk::prodos::{file_type, parse_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// One that a program has added.
    Added,
    Append,
    Bload,
    Brun,
    Bsave,
    Bye,
    Cat,
    Catalog,
    Chain,
    Close,
    Create,
    Dash,
    Delete,
    Exec,
    Flush,
    Fre,
    In,
    Load,
    Lock,
    Mtr,
    Nomon,
    Open,
    Position,
    Pr,
    Prefix,
    Read,
    Rename,
    Restore,
    Run,
    Save,
    Store,
    Unlock,
    Verify,
    Write,
}

/// What follows a verb, before its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// The rest of the line is not looked at.
    Ignored,
    Slot,
    MaybePath,
    Path,
    TwoPaths,
}

/// Each verb with its operand and the letters of its parameters. The first that matches counts.
const VERBS: [(&str, Verb, Operand, &str); 33] = [
    ("APPEND", Verb::Append, Operand::Path, "TLSDV"),
    ("BLOAD", Verb::Bload, Operand::Path, "ABELTSDV"),
    ("BRUN", Verb::Brun, Operand::Path, "ABELSDV"),
    ("BSAVE", Verb::Bsave, Operand::Path, "ABELTSDV"),
    ("BYE", Verb::Bye, Operand::Ignored, ""),
    ("CATALOG", Verb::Catalog, Operand::MaybePath, "TSDV"),
    ("CAT", Verb::Cat, Operand::MaybePath, "TSDV"),
    ("CHAIN", Verb::Chain, Operand::Path, "@SDV"),
    ("CLOSE", Verb::Close, Operand::MaybePath, "V"),
    ("CREATE", Verb::Create, Operand::Path, "TSDV"),
    ("DELETE", Verb::Delete, Operand::Path, "SDV"),
    ("EXEC", Verb::Exec, Operand::Path, "FRSDV"),
    ("FLUSH", Verb::Flush, Operand::MaybePath, "V"),
    ("FRE", Verb::Fre, Operand::Ignored, ""),
    ("IN#", Verb::In, Operand::Slot, "A"),
    ("LOAD", Verb::Load, Operand::Path, "SDV"),
    ("LOCK", Verb::Lock, Operand::Path, "SDV"),
    ("MTR", Verb::Mtr, Operand::Ignored, ""),
    ("NOMON", Verb::Nomon, Operand::Ignored, ""),
    ("OPEN", Verb::Open, Operand::Path, "TLSDV"),
    ("POSITION", Verb::Position, Operand::Path, "FRV"),
    ("PR#", Verb::Pr, Operand::Slot, "A"),
    ("PREFIX", Verb::Prefix, Operand::MaybePath, "SDV"),
    ("READ", Verb::Read, Operand::Path, "RFBV"),
    ("RENAME", Verb::Rename, Operand::TwoPaths, "SDV"),
    ("RESTORE", Verb::Restore, Operand::Path, "SDV"),
    ("RUN", Verb::Run, Operand::Path, "@SDV"),
    ("SAVE", Verb::Save, Operand::Path, "SDV"),
    ("STORE", Verb::Store, Operand::Path, "SDV"),
    ("UNLOCK", Verb::Unlock, Operand::Path, "SDV"),
    ("VERIFY", Verb::Verify, Operand::MaybePath, "SDV"),
    ("WRITE", Verb::Write, Operand::Path, "RFBV"),
    ("-", Verb::Dash, Operand::Path, "SDV"),
];

/// The key under which the number after PR# or IN# is kept among the parameters.
pub const SLOT_OPERAND: u8 = b'#';

#[derive(Debug, PartialEq, Eq)]
pub struct Command {
    pub verb: Verb,
    /// As typed, in capitals. Empty if there is none.
    pub path: Vec<u8>,
    /// RENAME's second path.
    pub new_path: Vec<u8>,
    parameters: Vec<(u8, u32)>,
}

/// Whether a typed line is BASIC.SYSTEM's, and not Applesoft's.
pub fn verb(line: &[u8]) -> Option<Verb> {
    Text::new(line).verb().map(|(_, verb, ..)| verb)
}

/// Whether a typed line that starts with RUN names no file, and so is Applesoft's after all.
pub fn is_plain_run(line: &[u8]) -> bool {
    let mut text = Text::new(line);
    text.word("RUN") && !text.peek().is_some_and(starts_path)
}

impl Command {
    pub fn parse(line: &[u8]) -> Result<Self> {
        let mut text = Text::new(line);
        let (_, verb, operand, letters) = text.verb().ok_or(Error::SYNTAX)?;
        Self::with_arguments(verb, text, operand, letters)
    }

    /// A command that a program has added, whose keyword has a given length.
    pub fn parse_added(
        line: &[u8],
        length: usize,
        operand: Operand,
        letters: &str,
    ) -> Result<Self> {
        let mut text = Text::new(line);
        (0..length).for_each(|_| _ = text.next());
        Self::with_arguments(Verb::Added, text, operand, letters)
    }

    fn with_arguments(verb: Verb, mut text: Text, operand: Operand, letters: &str) -> Result<Self> {
        let mut command = Self { verb, path: vec![], new_path: vec![], parameters: vec![] };
        // After a path, spaces will do in place of the comma.
        let mut separated = false;
        match operand {
            Operand::Ignored => return Ok(command),
            Operand::Slot if text.peek() == Some(b'A') => separated = true,
            Operand::Slot => command.parameters.push((SLOT_OPERAND, text.number(0, 7)?)),
            Operand::MaybePath if !text.peek().is_some_and(starts_path) => {}
            Operand::MaybePath | Operand::Path | Operand::TwoPaths => {
                command.path = text.path()?;
                if operand == Operand::TwoPaths {
                    text.word(",");
                    command.new_path = text.path()?;
                }
                separated = true;
            }
        }
        while text.peek().is_some() {
            if !text.word(",") && !separated {
                return Err(Error::SYNTAX);
            }
            separated = false;
            command.parameters.push(text.parameter(letters)?);
        }
        Ok(command)
    }

    /// A parameter's value. If it was given twice, the last counts.
    pub fn value(&self, letter: u8) -> Option<u32> {
        self.parameters.iter().rfind(|(given, _)| *given == letter).map(|(_, value)| *value)
    }

    /// A parameter of at most 16 bits.
    pub fn word(&self, letter: u8) -> Option<u16> {
        self.value(letter).map(|value| value as u16)
    }

    /// A parameter of at most 8 bits.
    pub fn byte(&self, letter: u8) -> Option<u8> {
        self.value(letter).map(|value| value as u8)
    }

    /// Whether S or D was given.
    pub fn names_a_drive(&self) -> bool {
        self.value(b'S').or(self.value(b'D')).is_some()
    }
}

fn starts_path(byte: u8) -> bool {
    byte == b'/' || byte.is_ascii_alphabetic()
}

struct Text {
    bytes: Vec<u8>,
    at: usize,
}

impl Text {
    fn new(line: &[u8]) -> Self {
        Self { bytes: line.iter().map(|byte| (byte & 0x7F).to_ascii_uppercase()).collect(), at: 0 }
    }

    fn peek(&mut self) -> Option<u8> {
        while self.bytes.get(self.at) == Some(&b' ') {
            self.at += 1;
        }
        self.bytes.get(self.at).copied()
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    /// Moves past `word` if it comes next.
    fn word(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = word.bytes().all(|letter| self.next() == Some(letter));
        if !found {
            self.at = start;
        }
        found
    }

    fn verb(&mut self) -> Option<(&'static str, Verb, Operand, &'static str)> {
        VERBS.into_iter().find(|(word, ..)| self.word(word))
    }

    fn path(&mut self) -> Result<Vec<u8>> {
        self.peek().filter(|&byte| starts_path(byte)).ok_or(Error::SYNTAX)?;
        let path = self.bytes[self.at..].iter().take_while(|byte| !b", ".contains(byte));
        let path: Vec<u8> = path.copied().collect();
        self.at += path.len();
        parse_path(path.strip_prefix(b"/").unwrap_or(&path))?;
        Ok(path)
    }

    fn parameter(&mut self, allowed: &str) -> Result<(u8, u32)> {
        let letter = self.next().ok_or(Error::SYNTAX)?;
        let (lowest, highest) = match letter {
            b'S' => (1, 7),
            b'D' => (1, 2),
            b'T' | b'V' => (0, 0xFF),
            b'A' | b'E' | b'F' | b'L' | b'R' | b'@' => (0, 0xFFFF),
            b'B' => (0, 0xFF_FFFF),
            _ => return Err(Error::SYNTAX),
        };
        if !allowed.as_bytes().contains(&letter) {
            return Err(Error::INVALID_PARAMETER);
        }
        if letter == b'T' && self.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) {
            let name: String = (0..3).filter_map(|_| self.next()).map(char::from).collect();
            return Ok((letter, file_type::from_name(&name).ok_or(Error::SYNTAX)?.into()));
        }
        Ok((letter, self.number(lowest, highest)?))
    }

    fn number(&mut self, lowest: u32, highest: u32) -> Result<u32> {
        let radix = if self.word("$") { 16 } else { 10 };
        let mut value = None;
        while let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) {
            value = Some(value.unwrap_or(0_u32).saturating_mul(radix).saturating_add(digit));
            self.at += 1;
        }
        let value = value.ok_or(Error::SYNTAX)?;
        if (lowest..=highest).contains(&value) { Ok(value) } else { Err(Error::RANGE) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_and_letter_case_do_not_count() {
        let command = Command::parse(b" b load cave/pic a $2 000, tbin,L5,L6").unwrap();
        assert_eq!((command.verb, &command.path[..]), (Verb::Bload, &b"CAVE/PIC"[..]));
        let values = b"ATLB".map(|letter| command.value(letter));
        assert_eq!(values, [Some(0x2000), Some(6), Some(6), None]);
    }

    #[test]
    fn each_kind_of_mistake_has_its_error() {
        let error = |line: &str| Command::parse(line.as_bytes()).unwrap_err();
        for line in ["OPEN", "OPEN 1X", "OPEN A,", "OPEN A,X1", "OPEN A_B", "RENAME A", "MON"] {
            assert_eq!(error(line), Error::SYNTAX, "{line}");
        }
        assert_eq!(error("OPEN A,R1"), Error::INVALID_PARAMETER);
        assert_eq!(error("OPEN A,L99999999999"), Error::RANGE);
    }
}
