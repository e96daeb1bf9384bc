//! The a.out format, and the stack that a program starts with.
//!
//! The header is eight words: magic, the sizes of text, data, zeroed data and symbols, the entry point, and two more.
//! Text and data follow it. Text goes to address 0, and the magic number says where data goes.

use crate::disk::image::is_unix_disk;
use crate::pdp11::cpu::{Cpu, PC, SP, SPACE, word_at};
use crate::pdp11::{Errno, LoadError};

/// Data follows text.
const PLAIN: u16 = 0o407;
/// Data starts on the next page.
const SHARED_TEXT: u16 = 0o410;
/// Data starts at 0 in a space of its own.
const SPLIT: u16 = 0o411;
/// Berkeley's programs with overlays, in one space and in two.
const OVERLAID: [u16; 2] = [0o430, 0o431];

const HEADER_SIZE: usize = 16;
/// Memory is mapped in pages of this size, and the stack has at least the last.
pub(super) const PAGE: usize = 8192;
/// The most bytes of arguments and environment.
pub(super) const MAX_ARGUMENT_BYTES: usize = 5120;

/// Whether a file begins as an a.out file does.
pub fn is_a_out(bytes: &[u8]) -> bool {
    // The last two words keep a BASIC program that begins with a length of 263 from passing for one.
    bytes.len() >= 2
        && ((PLAIN..=SPLIT).contains(&word_at(bytes, 0)) || OVERLAID.contains(&word_at(bytes, 0)))
        && matches!(bytes.get(12..HEADER_SIZE), None | Some([0, 0, 0 | 1, 0]))
        // A disk's boot block may have been copied there with its header.
        && !is_unix_disk(bytes)
}

/// 2.11BSD passes arguments on the stack, so code follows a call where V7 has the address of a buffer or a name.
fn has_berkeley_calls(body: &[u8]) -> bool {
    const READ_WRITE_OPEN: [u16; 3] = [0o104403, 0o104404, 0o104405];
    const JMP: u16 = 0o167;
    const BCC_PAST_JMP: u16 = 0o103002;
    const BCS_PAST_RTS: u16 = 0o103401;
    const RTS: u16 = 0o207;
    let calls = body.windows(6).step_by(2).filter(|code| {
        READ_WRITE_OPEN.contains(&word_at(code, 0))
            && matches!(
                [2, 4].map(|at| word_at(code, at)),
                [JMP, _] | [BCC_PAST_JMP, JMP] | [BCS_PAST_RTS, RTS]
            )
    });
    // An offset in V7 code can look like one such call, but its C programs start otherwise.
    let c_start = [0o170011, 0o162706, 4, 0o10600, 0o16620].map(u16::to_le_bytes);
    calls.count() > 1 || body.starts_with(c_start.as_flattened())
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
    if OVERLAID.contains(&magic) || has_berkeley_calls(body) {
        return Err(LoadError::Berkeley);
    }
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
