//! Changes to a file that is no program: by record, by line of text, or by byte.
//!
//! Text is handled without DOS's bit 7, so one patch serves both file systems.

use std::fmt::Write;

use super::model::{BYTES_PER_ROW, Hunk, Row, Sign, Unit, hexadecimal};
use super::read::bytes_in;

const RETURN: u8 = b'\r';
const TEXT_BITS: u8 = 0x7F;
/// Ends the row of a line that has none.
const NO_RETURN: &str = "{no return}";
/// Neither file system has a longer file.
const LONGEST_FILE: usize = 0xFF_FFFF;

/// Turns DOS's text into ProDOS's, and back.
pub fn with_bit_7_turned(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte & 0x7F == 0 { byte } else { byte ^ 0x80 }).collect()
}

/// A record without the zeros that fill it.
pub fn record(text: &[u8], length: u16, number: u32) -> &[u8] {
    let record = text.chunks(length.into()).nth(number as usize).unwrap_or_default();
    &record[..record.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// The lines of some text, each with its RETURN.
pub fn text_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte & TEXT_BITS == RETURN)
}

impl Row {
    /// The row for a line of text. `{$07}` stands for a byte that a row cannot hold.
    pub fn of_text(sign: Sign, line: &[u8]) -> Self {
        // Some editors left bit 7 the other way, which a program does not see. So only what is written has to be exact.
        let mask = if sign == Sign::New { u8::MAX } else { TEXT_BITS };
        let line = &Vec::from_iter(line.iter().map(|byte| byte & mask))[..];
        let bytes = line.strip_suffix(&[RETURN]).unwrap_or(line);
        let mut text = String::new();
        for (at, &byte) in bytes.iter().enumerate() {
            let is_inside = (1..bytes.len() - 1).contains(&at);
            let _ = match byte.is_ascii_graphic() && byte != b'{' || byte == b' ' && is_inside {
                true => text.write_char(byte.into()),
                false => write!(text, "{{${byte:02X}}}"),
            };
        }
        Self { sign, text: if bytes == line { text + NO_RETURN } else { text } }
    }

    /// The rows for some bytes.
    pub fn of_bytes(sign: Sign, bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.chunks(BYTES_PER_ROW).map(move |bytes| Self { sign, text: hexadecimal(bytes) })
    }

    fn bytes(&self, unit: Unit) -> Result<Vec<u8>, String> {
        if unit == Unit::Byte {
            return bytes_in(&self.text).ok_or(format!("`{:.30}` is not hexadecimal", self.text));
        }
        let ended = self.text.strip_suffix(NO_RETURN);
        let (mut rest, mut bytes) = (ended.unwrap_or(&self.text).as_bytes(), Vec::new());
        while let [first, after @ ..] = rest {
            let escaped = match rest {
                [b'{', b'$', high, low, b'}', after @ ..] => {
                    hex::decode([*high, *low]).ok().map(|byte| (byte[0], after))
                }
                _ => None,
            };
            let (byte, after) = escaped.unwrap_or((*first, after));
            bytes.push(byte);
            rest = after;
        }
        bytes.extend(ended.is_none().then_some(RETURN));
        Ok(bytes)
    }
}

/// A hunk as bytes.
struct Splice {
    place: usize,
    /// Before and after.
    sides: [Vec<u8>; 2],
}

impl Splice {
    fn of(hunk: &Hunk, unit: Unit) -> Result<Self, String> {
        let side = |other| {
            let rows = hunk.rows.iter().filter(|row| row.sign != other).map(|row| row.bytes(unit));
            rows.collect::<Result<Vec<_>, _>>().map(|rows| rows.concat())
        };
        Ok(Self { place: hunk.place as usize, sides: [side(Sign::New)?, side(Sign::Old)?] })
    }
}

/// Where each splice has its old (0) or its new (1) side in some contents. The error is the place of one that does not.
fn find(contents: &[u8], unit: Unit, splices: &[Splice], side: usize) -> Result<Vec<usize>, usize> {
    let size = |bytes: &[u8]| match unit {
        Unit::Line => text_lines(bytes).count(),
        _ => bytes.len(),
    };
    // The offset that has been reached, and its place as the old contents count it.
    let (mut offset, mut place) = (0, usize::from(unit == Unit::Line));
    let mut locate = |splice: &Splice| {
        let (ahead, wanted) = (splice.place.checked_sub(place)?, &splice.sides[side]);
        let rest = &contents[offset..];
        let passed = match unit {
            Unit::Line => {
                let mut lines = text_lines(rest);
                (0..ahead).map(|_| Some(lines.next()?.len())).sum::<Option<usize>>()?
            }
            _ => ahead,
        };
        let (start, rest) = (offset + passed, rest.get(passed..)?);
        (offset, place) = (start + wanted.len(), splice.place + size(&splice.sides[0]));
        let mask = if unit == Unit::Byte { u8::MAX } else { TEXT_BITS };
        let is_same =
            rest.get(..wanted.len())?.iter().zip(wanted).all(|(a, b)| (a ^ b) & mask == 0);
        (is_same && rest.is_empty() == wanted.is_empty()).then_some(start)
    };
    splices.iter().map(|splice| locate(splice).ok_or(splice.place)).collect()
}

fn splice(contents: &[u8], unit: Unit, splices: &[Splice]) -> Result<Vec<u8>, usize> {
    let [old, new] = [0, 1].map(|side| find(contents, unit, splices, side));
    // Where one side is the start of the other, both are found, and the longer is the one that is there.
    let [old_length, new_length] =
        [0, 1].map(|side| splices.iter().map(|it| it.sides[side].len()).sum::<usize>());
    if new.is_ok() && (old.is_err() || new_length > old_length) {
        return Ok(contents.into());
    }
    let (mut changed, mut copied) = (Vec::new(), 0);
    for (start, Splice { sides: [old, new], .. }) in old?.into_iter().zip(splices) {
        changed.extend(contents[copied..start].iter().chain(new));
        copied = start + old.len();
    }
    changed.extend(&contents[copied..]);
    Ok(changed)
}

/// The contents with the changes made. A record's rows are its first lines, and it keeps any others.
pub(super) fn apply(contents: &[u8], unit: Unit, hunks: &[Hunk]) -> Result<Vec<u8>, String> {
    let unexpected = |place| match unit {
        Unit::Byte => format!("its bytes from {place} on are not as the patch expects"),
        _ => format!("its {} {place} is not as the patch expects", unit.words().1),
    };
    let splices = hunks.iter().map(|hunk| Splice::of(hunk, unit));
    let splices = splices.collect::<Result<Vec<_>, _>>()?;
    let Unit::Record(length) = unit else {
        return splice(contents, unit, &splices).map_err(unexpected);
    };
    let mut contents = contents.to_vec();
    for Splice { place, sides } in splices {
        let old = record(&contents, length, place as u32);
        let mut new =
            splice(old, unit, &[Splice { place: 0, sides }]).map_err(|_| unexpected(place))?;
        let start = place.saturating_mul(length.into());
        if new.len() > length.into() {
            let needed = new.len();
            return Err(format!("record {place} would take {needed} bytes, and holds {length}"));
        } else if start > LONGEST_FILE - new.len() {
            return Err(format!("no file reaches as far as record {place}"));
        }
        new.resize(new.len().max(old.len()), 0);
        contents.resize(contents.len().max(start + new.len()), 0);
        contents[start..][..new.len()].copy_from_slice(&new);
    }
    Ok(contents)
}
