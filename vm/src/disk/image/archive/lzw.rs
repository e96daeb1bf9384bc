//! The three kinds of LZW in NuFX. All pack their codes from the low bit up, and start with 9 bits.
//!
//! ShrinkIt's own two take 4K at a time, shorten its runs, and then apply LZW to the result if that pays.
//!
//! | version | starts with | each chunk starts with | the table is cleared |
//! | --- | --- | --- | --- |
//! | LZW/1 | CRC, volume, the byte that marks a run | its length with runs shortened; 1 if LZW follows | at each chunk |
//! | LZW/2 | volume, that byte | that length, and bit 15 if LZW follows; if so, the packed length | by code $100, or a chunk without LZW |

use super::{CRC, Problem};

const CHUNK: usize = 4096;
const CLEAR: usize = 0x100;
const SHRINKIT_WIDEST: u32 = 12;

/// Packed bytes, read by the bit.
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next `width` bits, up to 16.
    pub(super) fn take(&mut self, width: u32) -> Result<usize, Problem> {
        let end = self.position + width as usize;
        let bytes = self.bytes.get(self.position / 8..end.div_ceil(8)).ok_or(Problem::Short)?;
        let window = bytes.iter().rev().fold(0, |window, &byte| window << 8 | usize::from(byte));
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position = end;
        Ok(value)
    }
}

/// The strings that codes from $100 on stand for, each an earlier code and one more byte.
struct Table {
    strings: Vec<(u16, u8)>,
    /// The last code, and the first byte of its string.
    previous: Option<(u16, u8)>,
    widest: u32,
}

impl Table {
    fn new(widest: u32) -> Self {
        Self { strings: vec![(0, 0)], previous: None, widest }
    }

    fn clear(&mut self) {
        self.strings.truncate(1);
        self.previous = None;
    }

    fn next_code(&self) -> usize {
        CLEAR + self.strings.len()
    }

    fn width_for(&self, code: usize) -> u32 {
        (code.ilog2() + 1).min(self.widest)
    }

    /// Writes a code's string, and learns the one that it completes.
    fn expand(&mut self, code: usize, out: &mut Vec<u8>) -> Result<(), Problem> {
        let start = out.len();
        let mut link = match self.previous {
            _ if code < self.next_code() => code,
            // The packer used the string as soon as it had made it.
            Some((previous, first)) if code == self.next_code() => {
                out.push(first);
                previous.into()
            }
            _ => return Err(Problem::Garbled),
        };
        while let Some(index) = link.checked_sub(CLEAR) {
            let (earlier, byte) = self.strings[index];
            out.push(byte);
            link = earlier.into();
        }
        out.push(link as u8);
        out[start..].reverse();
        let previous = self.previous.replace((code as u16, link as u8));
        if let Some((previous, _)) = previous.filter(|_| self.next_code() < 1 << self.widest) {
            self.strings.push((previous, link as u8));
        }
        Ok(())
    }
}

pub(super) fn expand_first_version(
    packed: &[u8],
    length: usize,
    out: &mut Vec<u8>,
) -> Result<(), Problem> {
    let mut bits = Bits::new(packed);
    let (crc, _volume, marker) = (bits.take(16)?, bits.take(8)?, bits.take(8)?);
    let mut table = Table::new(SHRINKIT_WIDEST);
    while out.len() < length {
        let (size, has_lzw) = (bits.take(16)?, bits.take(8)? != 0);
        table.clear();
        chunk(&mut bits, has_lzw.then_some(&mut table), size, marker as u8, out)?;
    }
    // The zeros that fill up the last chunk count.
    if usize::from(CRC.checksum(out)) == crc { Ok(()) } else { Err(Problem::Checksum) }
}

pub(super) fn expand_second_version(
    packed: &[u8],
    length: usize,
    out: &mut Vec<u8>,
) -> Result<(), Problem> {
    let mut bits = Bits::new(packed);
    let (_volume, marker) = (bits.take(8)?, bits.take(8)?);
    let mut table = Table::new(SHRINKIT_WIDEST);
    while out.len() < length {
        let (size, has_lzw) = (bits.take(15)? & 0x1FFF, bits.take(1)? != 0);
        if has_lzw {
            // One packer wrote this length with its bytes swapped, and it is not needed.
            bits.take(16)?;
        } else {
            table.clear();
        }
        chunk(&mut bits, has_lzw.then_some(&mut table), size, marker as u8, out)?;
    }
    Ok(())
}

/// Unpacks 4K from the `size` bytes that it had with its runs shortened.
fn chunk(
    bits: &mut Bits,
    mut table: Option<&mut Table>,
    size: usize,
    marker: u8,
    out: &mut Vec<u8>,
) -> Result<(), Problem> {
    let mut runs = Vec::with_capacity(CHUNK);
    while runs.len() < size.min(CHUNK) {
        match &mut table {
            None => runs.push(bits.take(8)? as u8),
            // ShrinkIt widens its codes one code early.
            Some(table) => match bits.take(table.width_for(table.next_code() + 1))? {
                CLEAR => table.clear(),
                code => table.expand(code, &mut runs)?,
            },
        }
    }
    bits.position = bits.position.next_multiple_of(8);
    let whole = if size == CHUNK { runs } else { lengthen_runs(&runs, marker) };
    if whole.len() != CHUNK {
        return Err(Problem::Garbled);
    }
    out.extend(whole);
    Ok(())
}

/// A run is the marker, a byte, and one less than its count.
fn lengthen_runs(mut runs: &[u8], marker: u8) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(CHUNK);
    loop {
        runs = match *runs {
            [first, byte, count, ref rest @ ..] if first == marker => {
                bytes.extend(std::iter::repeat_n(byte, usize::from(count) + 1));
                rest
            }
            [byte, ref rest @ ..] => {
                bytes.push(byte);
                rest
            }
            [] => return bytes,
        };
    }
}

/// The format of Unix's `compress`, which NuLib could use: $1F $9D, then the widest code, with bit 7 for clear codes.
pub(super) fn expand_compress(
    packed: &[u8],
    length: usize,
    out: &mut Vec<u8>,
) -> Result<(), Problem> {
    let [0x1F, 0x9D, flags @ 0x89..=0x90, ref codes @ ..] = *packed else {
        return Err(Problem::Method);
    };
    let mut bits = Bits::new(codes);
    let mut table = Table::new((flags & 0x1F).into());
    let mut count = 0_usize;
    while out.len() < length {
        let width = table.width_for(table.next_code());
        count += 1;
        match bits.take(width)? {
            // Codes are written eight at a time, and the rest of this eight is skipped.
            CLEAR => {
                bits.position += (count.next_multiple_of(8) - count) * width as usize;
                count = 0;
                table.clear();
            }
            code => table.expand(code, out)?,
        }
    }
    Ok(())
}
