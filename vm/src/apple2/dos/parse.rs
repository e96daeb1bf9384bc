//! A command line. Spaces count only inside a file name, and only capitals spell a command.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while};
use nom::character::complete::{char, satisfy};
use nom::combinator::opt;
use nom::multi::fold_many0;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use trapdoor_roms::dos;

use super::errors::Error;
use super::hooks::shown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Init,
    Load,
    Save,
    Run,
    Chain,
    Delete,
    Lock,
    Unlock,
    Close,
    Read,
    Exec,
    Write,
    Position,
    Open,
    Append,
    Rename,
    Catalog,
    Mon,
    Nomon,
    PrSlot,
    InSlot,
    Maxfiles,
    Fp,
    Int,
    Bsave,
    Bload,
    Brun,
    Verify,
}

/// What follows a verb, before its options.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Name,
    OptionalName,
    TwoNames,
    Slot,
    Count,
}

/// Every command, in the order tried, with the letters of its options.
#[rustfmt::skip]
const COMMANDS: [(&str, Verb, Takes, &str); 28] = [
    ("INIT",     Verb::Init,     Takes::Name,         "VDS"),
    ("LOAD",     Verb::Load,     Takes::Name,         "VDS"),
    ("SAVE",     Verb::Save,     Takes::Name,         "VDS"),
    ("RUN",      Verb::Run,      Takes::Name,         "VDS"),
    ("CHAIN",    Verb::Chain,    Takes::Name,         "VDS"),
    ("DELETE",   Verb::Delete,   Takes::Name,         "VDS"),
    ("LOCK",     Verb::Lock,     Takes::Name,         "VDS"),
    ("UNLOCK",   Verb::Unlock,   Takes::Name,         "VDS"),
    ("CLOSE",    Verb::Close,    Takes::OptionalName, ""),
    ("READ",     Verb::Read,     Takes::Name,         "RB"),
    ("EXEC",     Verb::Exec,     Takes::Name,         "VDSR"),
    ("WRITE",    Verb::Write,    Takes::Name,         "RB"),
    ("POSITION", Verb::Position, Takes::Name,         "R"),
    ("OPEN",     Verb::Open,     Takes::Name,         "VDSL"),
    ("APPEND",   Verb::Append,   Takes::Name,         "VDS"),
    ("RENAME",   Verb::Rename,   Takes::TwoNames,     "VDS"),
    ("CATALOG",  Verb::Catalog,  Takes::Nothing,      "VDS"),
    ("MON",      Verb::Mon,      Takes::Nothing,      "CIO"),
    ("NOMON",    Verb::Nomon,    Takes::Nothing,      "CIO"),
    ("PR#",      Verb::PrSlot,   Takes::Slot,         ""),
    ("IN#",      Verb::InSlot,   Takes::Slot,         ""),
    ("MAXFILES", Verb::Maxfiles, Takes::Count,        ""),
    ("FP",       Verb::Fp,       Takes::Nothing,      "VDS"),
    ("INT",      Verb::Int,      Takes::Nothing,      ""),
    ("BSAVE",    Verb::Bsave,    Takes::Name,         "VDSLA"),
    ("BLOAD",    Verb::Bload,    Takes::Name,         "VDSA"),
    ("BRUN",     Verb::Brun,     Takes::Name,         "VDSA"),
    ("VERIFY",   Verb::Verify,   Takes::Name,         "VDS"),
];

/// The options that take a number: letter, where DOS keeps it, least and most.
const OPTIONS: [(u8, u16, u16, u16); 7] = [
    (b'V', dos::VOLUME, 0, 254),
    (b'D', dos::DRIVE, 1, 2),
    (b'S', dos::SLOT, 1, 7),
    (b'L', dos::LENGTH, 1, 32767),
    (b'R', dos::RECORD, 0, 32767),
    (b'B', dos::BYTE, 0, 32767),
    (b'A', dos::ADDRESS, 0, 65535),
];
const SHOWN: [(u8, u8); 3] = [(b'C', shown::COMMANDS), (b'I', shown::INPUT), (b'O', shown::OUTPUT)];
pub(super) const MOST_BUFFERS: u8 = 16;
const LAST_SLOT: u16 = 7;

/// Why a line is not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// It is BASIC's, if it was typed; after ctrl-D it is a syntax error.
    NoCommand,
    Error(Error),
}

/// A command, as far as it has been read.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Command<'a> {
    pub verb: Verb,
    pub names: [&'a [u8]; 2],
    /// The number after PR#, IN# or MAXFILES, or the bits after MON.
    pub number: u8,
    /// The numeric options: where DOS keeps each, and its value.
    pub options: Vec<(u16, u16)>,
    /// What was wrong. The options before it still take effect.
    pub refusal: Option<Refusal>,
}

impl Command<'_> {
    pub(super) fn bare(verb: Verb) -> Self {
        Self { verb, names: [&[]; 2], number: 0, options: Vec::new(), refusal: None }
    }

    pub(super) fn has(&self, option: u16) -> bool {
        self.options.iter().any(|&(given, _)| given == option)
    }
}

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

fn spaces(text: &[u8]) -> Parsed<'_, &[u8]> {
    take_while(|byte| byte == b' ').parse(text)
}

/// The word that starts each command.
pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.0)
}

/// Reads a line of ASCII without its ctrl-D and RETURN. `None` if it starts with no verb.
pub(super) fn command(line: &[u8]) -> Option<Command<'_>> {
    let first = line.iter().find(|&&byte| byte != b' ');
    COMMANDS.iter().filter(|command| command.0.as_bytes().first() == first).find_map(
        |&(word, verb, takes, letters)| {
            let letter =
                |text, letter| preceded(spaces, char(letter)).parse(text).map(|(rest, _)| rest);
            let rest = word.chars().try_fold(line, letter).ok()?;
            let mut command = Command::bare(verb);
            let rest = arguments(&mut command, takes, rest);
            command.refusal = rest.and_then(|rest| options(&mut command, letters, rest)).err();
            Some(command)
        },
    )
}

fn arguments<'a>(
    command: &mut Command<'a>,
    takes: Takes,
    mut text: &'a [u8],
) -> Result<&'a [u8], Refusal> {
    let name_count = match takes {
        Takes::Nothing => 0,
        Takes::Name | Takes::OptionalName => 1,
        Takes::TwoNames => 2,
        Takes::Slot | Takes::Count => {
            let (rest, value) = number(text)?;
            if value > MOST_BUFFERS.into() || takes == Takes::Count && value == 0 {
                return Err(Refusal::Error(Error::Range));
            }
            command.number = value as u8;
            return if takes == Takes::Slot && value > LAST_SLOT {
                Err(Refusal::NoCommand)
            } else {
                Ok(rest)
            };
        }
    };
    for name in &mut command.names[..name_count] {
        let mut field =
            preceded(spaces, terminated(take_till(|byte| byte == b','), opt(char(','))));
        (text, *name) = field.parse(text).map_err(|_| Refusal::NoCommand)?;
        if !name.first().map_or(takes == Takes::OptionalName, |&first| first >= b'@') {
            return Err(Refusal::NoCommand);
        }
    }
    Ok(text)
}

fn options(command: &mut Command, allowed: &str, mut text: &[u8]) -> Result<(), Refusal> {
    let mut all_allowed = true;
    while let Some(start) = text.iter().position(|byte| !b" ,".contains(byte)) {
        let letter = text[start];
        text = &text[start + 1..];
        all_allowed &= allowed.as_bytes().contains(&letter);
        if let Some((_, bit)) = SHOWN.iter().find(|option| option.0 == letter) {
            command.number |= bit;
            continue;
        }
        let option = OPTIONS.iter().find(|option| option.0 == letter);
        let &(_, place, least, most) = option.ok_or(Refusal::Error(Error::Syntax))?;
        let value;
        (text, value) = number(text)?;
        if !(least..=most).contains(&value) {
            return Err(Refusal::Error(Error::Range));
        }
        command.options.push((place, value));
    }
    let lacking =
        command.verb == Verb::Bsave && !(command.has(dos::ADDRESS) && command.has(dos::LENGTH));
    if all_allowed && !lacking { Ok(()) } else { Err(Refusal::NoCommand) }
}

/// Decimal or `$` and hexadecimal, up to a comma. No digits mean 0, and most overflows go unnoticed.
fn number(text: &[u8]) -> Result<(&[u8], u16), Refusal> {
    let digits = |radix: u16| {
        let digit = satisfy(|c| !c.is_lowercase()).map_opt(move |c| c.to_digit(radix.into()));
        fold_many0(
            preceded(spaces, digit),
            || Some(0u16),
            move |value, digit| {
                let value = value?;
                let doubled = value.wrapping_mul(2).wrapping_add(digit as u16);
                doubled
                    .checked_add(value.wrapping_mul(radix - 2))
                    .or((radix == 16).then_some(value << 4 | digit as u16))
            },
        )
    };
    let value = alt((preceded((spaces, char('$')), digits(16)), digits(10)));
    match terminated(value, spaces).parse(text) {
        Ok((rest @ ([] | [b',', ..]), Some(value))) => Ok((rest, value)),
        _ => Err(Refusal::Error(Error::Syntax)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(line: &str) -> Option<Refusal> {
        command(line.as_bytes()).map_or(Some(Refusal::NoCommand), |command| command.refusal)
    }

    #[test]
    fn spaces_are_optional_everywhere_but_in_a_name() {
        let read = command(b"B LOADJOKER PIC, A$20 00 ,D2").unwrap();
        assert_eq!((read.verb, read.names[0]), (Verb::Bload, &b"JOKER PIC"[..]));
        assert_eq!(read.options, [(dos::ADDRESS, 0x2000), (dos::DRIVE, 2)]);
        assert_eq!(command(b"MONICO").unwrap().number, 0x70);
    }

    #[test]
    fn what_could_be_basic_is_left_to_it() {
        for line in ["RUN", "RUN 100", "LOAD", "open X", "PR#9", "BSAVE X,A1", "CLOSE X,D1"] {
            assert_eq!(refusal(line), Some(Refusal::NoCommand), "{line}");
        }
    }

    #[test]
    fn bad_options_are_errors() {
        assert_eq!(refusal("OPEN X,D3"), Some(Refusal::Error(Error::Range)));
        assert_eq!(refusal("OPEN X,Q1"), Some(Refusal::Error(Error::Syntax)));
        assert_eq!(refusal("READ X,R1.5"), Some(Refusal::Error(Error::Syntax)));
    }
}
