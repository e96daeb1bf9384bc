//! Squeeze: runs are shortened, and the result is given a Huffman code.
//!
//! The number of nodes comes first, then two words for each: another node, or the complement of a value. Value 256 ends
//! the data. $90 and a count repeat the byte before until there are so many; $90 and 0 are $90 itself.

use super::Problem;
use super::lzw::Bits;

const SIGNATURE: [u8; 2] = [0x76, 0xFF];
const RUN: u8 = 0x90;

/// Whether a file has the header that Squeeze gives it outside NuFX.
pub(super) fn is_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE)
}

/// Unpacks such a file, whose header has the signature, the sum of the bytes, and a name that ends with a zero.
pub(super) fn expand_file(file: &[u8], most: usize, out: &mut Vec<u8>) -> Result<(), Problem> {
    let [_, _, low, high, ref named @ ..] = *file else { return Err(Problem::Short) };
    expand(named.splitn(2, |&byte| byte == 0).nth(1).ok_or(Problem::Short)?, most, out)?;
    let sum = out.iter().fold(0_u16, |sum, &byte| sum.wrapping_add(byte.into()));
    if sum == u16::from_le_bytes([low, high]) { Ok(()) } else { Err(Problem::Checksum) }
}

pub(super) fn expand(packed: &[u8], most: usize, out: &mut Vec<u8>) -> Result<(), Problem> {
    let mut bits = Bits::new(packed);
    let branches = (0..2 * bits.take(16)?).map(|_| Ok(bits.take(16)? as i16));
    let branches = branches.collect::<Result<Vec<i16>, Problem>>()?;
    let mut is_count = false;
    while !branches.is_empty() {
        let mut branch = 0;
        while let Ok(node) = usize::try_from(branch) {
            branch = *branches.get(2 * node + bits.take(1)?).ok_or(Problem::Garbled)?;
        }
        let Ok(byte) = u8::try_from(!branch) else { break };
        match (std::mem::take(&mut is_count), byte) {
            (true, 0) => out.push(RUN),
            (true, count) => {
                let last = *out.last().ok_or(Problem::Garbled)?;
                out.extend(std::iter::repeat_n(last, usize::from(count) - 1));
            }
            (false, RUN) => is_count = true,
            (false, byte) => out.push(byte),
        }
        if out.len() > most {
            return Err(Problem::Garbled);
        }
    }
    Ok(())
}
