//! The a.out format, and the stack that a program starts with.
//!
//! The header is eight words: magic, the sizes of text, data, zeroed data and symbols, the entry point, and two more.
//! Text and data follow it. Text goes to address 0, and the magic number says where data goes.

use crate::pdp11::cpu::{Cpu, PC, SP, SPACE, word_at};
use crate::pdp11::{Errno, LoadError};

/// Data follows text.
const PLAIN: u16 = 0o407;
/// Data starts on the next page.
const SHARED_TEXT: u16 = 0o410;
/// Data starts at 0 in a space of its own.
const SPLIT: u16 = 0o411;

const HEADER_SIZE: usize = 16;
/// Memory is mapped in pages of this size, and the stack has at least the last.
pub(super) const PAGE: usize = 8192;
/// The most bytes of arguments and environment.
pub(super) const MAX_ARGUMENT_BYTES: usize = 5120;

/// Whether a file begins as an a.out file does.
pub fn is_a_out(bytes: &[u8]) -> bool {
    // The last two words keep a BASIC program that begins with a length of 263 from passing for one.
    bytes.len() >= 2
        && (PLAIN..=SPLIT).contains(&word_at(bytes, 0))
        && matches!(bytes.get(12..HEADER_SIZE), None | Some([0, 0, 0 | 1, 0]))
}

/// A processor that is ready at the entry point, and the end of the program's data.
pub(super) fn load(bytes: &[u8]) -> Result<(Cpu, u16), LoadError> {
    if !is_a_out(bytes) {
        return Err(LoadError::NotAProgram);
    }
    let truncated = |needed| LoadError::Truncated { kind: "a.out", needed, present: bytes.len() };
    let (header, body) = bytes.split_at_checked(HEADER_SIZE).ok_or(truncated(HEADER_SIZE))?;
    let [text, data, zeroed] = [2, 4, 6].map(|at| usize::from(word_at(header, at)));
    let body = body.get(..text + data).ok_or(truncated(HEADER_SIZE + text + data))?;
    let magic = word_at(header, 0);
    let data_start = match magic {
        PLAIN => text,
        SHARED_TEXT => text.next_multiple_of(PAGE),
        _ => 0,
    };
    let end = data_start + data + zeroed;
    if end > SPACE - PAGE {
        return Err(LoadError::TooLarge);
    }
    let mut cpu = Cpu::new(magic == SPLIT, u16::MAX);
    cpu.code_mut()[..text].copy_from_slice(&body[..text]);
    cpu.data_mut()[data_start..][..data].copy_from_slice(&body[text..]);
    cpu.registers[PC] = word_at(header, 10) & !1;
    Ok((cpu, end as u16))
}

/// Puts the strings at the top of memory, and below them their count and two lists of pointers, each ended by 0.
pub(super) fn push_arguments(
    cpu: &mut Cpu,
    arguments: &[&[u8]],
    environment: &[&[u8]],
) -> Result<(), Errno> {
    let bytes: usize = arguments.iter().chain(environment).map(|string| string.len() + 1).sum();
    if bytes >= MAX_ARGUMENT_BYTES {
        return Err(Errno::TooManyArguments);
    }
    let start = SPACE - 2 - bytes.next_multiple_of(2);
    let (mut words, mut next) = (vec![arguments.len() as u16], start);
    for list in [arguments, environment] {
        for string in list {
            words.push(next as u16);
            cpu.data_mut()[next..][..string.len()].copy_from_slice(string);
            next += string.len() + 1;
        }
        words.push(0);
    }
    cpu.registers[SP] = (start - 2 * words.len()) as u16;
    cpu.set_words(cpu.registers[SP], &words);
    Ok(())
}
