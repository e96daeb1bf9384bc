//! Operations on CHARACTER values.

use std::cmp::Ordering;

use super::Halt;
use super::execute::reserve;
use crate::fortran::foreign::EBCDIC;
use crate::fortran::program::TextOp;
use crate::fortran::types::Span;

/// Compares as if the shorter were padded with blanks.
pub(in crate::fortran) fn compare_padded(left: &[u8], right: &[u8]) -> Ordering {
    compare_by(left, right, |character| character)
}

fn compare_by(left: &[u8], right: &[u8], code: impl Fn(u8) -> u8) -> Ordering {
    let at = |text: &[u8], index: usize| code(text.get(index).copied().unwrap_or(b' '));
    let mut orders =
        (0..left.len().max(right.len())).map(|index| at(left, index).cmp(&at(right, index)));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

#[inline(never)]
pub(super) fn apply(
    kind: TextOp,
    [left, right]: [Span; 2],
    memory: &mut [u8],
    top: &mut usize,
) -> Result<i64, Halt> {
    let bytes = |span: Span| memory.get(span.range()).ok_or_else(|| Halt::outside(span.address));
    let (one, other) = (bytes(left)?, bytes(right)?);
    Ok(match kind {
        TextOp::Compare => compare_padded(one, other) as i64,
        TextOp::CompareEbcdic => {
            compare_by(one, other, |character| EBCDIC[usize::from(character)]) as i64
        }
        TextOp::Scan | TextOp::Verify => {
            let wanted = |character: &u8| other.contains(character) == matches!(kind, TextOp::Scan);
            one.iter().position(wanted).map_or(0, |at| at as i64 + 1)
        }
        TextOp::Fill => {
            let pattern = other.to_vec();
            memory[left.range()]
                .iter_mut()
                .zip(pattern.iter().cycle())
                .for_each(|(to, from)| *to = *from);
            0
        }
        TextOp::AdjustLeft | TextOp::AdjustRight => {
            let (mut text, blank) = (one.to_vec(), |byte: &&u8| **byte == b' ');
            match kind {
                TextOp::AdjustLeft => text.rotate_left(one.iter().take_while(blank).count()),
                _ => text.rotate_right(one.iter().rev().take_while(blank).count()),
            }
            let adjusted = reserve(memory, top, text.len())?;
            memory[adjusted.range()].copy_from_slice(&text);
            adjusted.pack()
        }
        TextOp::Index if other.is_empty() => 1,
        TextOp::Index => {
            one.windows(other.len()).position(|part| part == other).map_or(0, |at| at as i64 + 1)
        }
        TextOp::Trim => {
            let length = one.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
            Span { length, ..left }.pack()
        }
        TextOp::Assign => {
            let length = left.length.min(right.length);
            memory.copy_within(Span { length, ..right }.range(), left.address);
            memory[left.range()][length..].fill(b' ');
            0
        }
        TextOp::Join => {
            let joined = reserve(memory, top, left.length + right.length)?;
            memory.copy_within(left.range(), joined.address);
            memory.copy_within(right.range(), joined.address + left.length);
            joined.pack()
        }
    })
}
