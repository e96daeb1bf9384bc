//! The numbers of other machines, laid out so that text in them is still ASCII in memory.
//!
//! Formats, file names and CHARACTER therefore need know nothing of a machine, while arithmetic on
//! packed text sees the bits that the real one had.
//!
//! | machine | in memory |
//! | --- | --- |
//! | PDP-10 | five bytes a word: seven bits in each, from the top; bit 7 of the last is the word's lowest |
//! | VAX | F and D floating: 16-bit words, the high one first, with an exponent of 8 bits in excess 128 |
//! | IBM | big-endian, each byte translated as code page 037 is to Latin-1; reals are IEEE |

use serde::{Deserialize, Serialize};

use super::types::{from_real, real, wrap};

/// The bytes of a 36-bit word.
pub(super) const WORD: u8 = 5;

/// The EBCDIC code of each Latin-1 character.
pub(super) const EBCDIC: [u8; 256] = [
    0x00, 0x01, 0x02, 0x03, 0x37, 0x2D, 0x2E, 0x2F, 0x16, 0x05, 0x25, 0x0B, 0x0C, 0x0D, 0x0E, 0x0F,
    0x10, 0x11, 0x12, 0x13, 0x3C, 0x3D, 0x32, 0x26, 0x18, 0x19, 0x3F, 0x27, 0x1C, 0x1D, 0x1E, 0x1F,
    0x40, 0x5A, 0x7F, 0x7B, 0x5B, 0x6C, 0x50, 0x7D, 0x4D, 0x5D, 0x5C, 0x4E, 0x6B, 0x60, 0x4B, 0x61,
    0xF0, 0xF1, 0xF2, 0xF3, 0xF4, 0xF5, 0xF6, 0xF7, 0xF8, 0xF9, 0x7A, 0x5E, 0x4C, 0x7E, 0x6E, 0x6F,
    0x7C, 0xC1, 0xC2, 0xC3, 0xC4, 0xC5, 0xC6, 0xC7, 0xC8, 0xC9, 0xD1, 0xD2, 0xD3, 0xD4, 0xD5, 0xD6,
    0xD7, 0xD8, 0xD9, 0xE2, 0xE3, 0xE4, 0xE5, 0xE6, 0xE7, 0xE8, 0xE9, 0xBA, 0xE0, 0xBB, 0xB0, 0x6D,
    0x79, 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88, 0x89, 0x91, 0x92, 0x93, 0x94, 0x95, 0x96,
    0x97, 0x98, 0x99, 0xA2, 0xA3, 0xA4, 0xA5, 0xA6, 0xA7, 0xA8, 0xA9, 0xC0, 0x4F, 0xD0, 0xA1, 0x07,
    0x20, 0x21, 0x22, 0x23, 0x24, 0x15, 0x06, 0x17, 0x28, 0x29, 0x2A, 0x2B, 0x2C, 0x09, 0x0A, 0x1B,
    0x30, 0x31, 0x1A, 0x33, 0x34, 0x35, 0x36, 0x08, 0x38, 0x39, 0x3A, 0x3B, 0x04, 0x14, 0x3E, 0xFF,
    0x41, 0xAA, 0x4A, 0xB1, 0x9F, 0xB2, 0x6A, 0xB5, 0xBD, 0xB4, 0x9A, 0x8A, 0x5F, 0xCA, 0xAF, 0xBC,
    0x90, 0x8F, 0xEA, 0xFA, 0xBE, 0xA0, 0xB6, 0xB3, 0x9D, 0xDA, 0x9B, 0x8B, 0xB7, 0xB8, 0xB9, 0xAB,
    0x64, 0x65, 0x62, 0x66, 0x63, 0x67, 0x9E, 0x68, 0x74, 0x71, 0x72, 0x73, 0x78, 0x75, 0x76, 0x77,
    0xAC, 0x69, 0xED, 0xEE, 0xEB, 0xEF, 0xEC, 0xBF, 0x80, 0xFD, 0xFE, 0xFB, 0xFC, 0xAD, 0xAE, 0x59,
    0x44, 0x45, 0x42, 0x46, 0x43, 0x47, 0x9C, 0x48, 0x54, 0x51, 0x52, 0x53, 0x58, 0x55, 0x56, 0x57,
    0x8C, 0x49, 0xCD, 0xCE, 0xCB, 0xCF, 0xCC, 0xE1, 0x70, 0xDD, 0xDE, 0xDB, 0xDC, 0x8D, 0x8E, 0xDF,
];

const LATIN_1: [u8; 256] = {
    let (mut table, mut character) = ([0; 256], 0);
    while character < 256 {
        table[EBCDIC[character] as usize] = character as u8;
        character += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Foreign {
    Word,
    WordSingle,
    WordDouble,
    VaxSingle,
    VaxDouble,
    IbmByte,
    IbmHalf,
    IbmFull,
    IbmSingle,
    IbmDouble,
}

impl Foreign {
    pub fn size(self) -> usize {
        match self {
            Self::IbmByte => 1,
            Self::IbmHalf => 2,
            Self::VaxSingle | Self::IbmFull | Self::IbmSingle => 4,
            Self::Word | Self::WordSingle => 5,
            Self::VaxDouble | Self::IbmDouble => 8,
            Self::WordDouble => 10,
        }
    }

    #[inline(never)]
    pub fn load(self, bytes: &[u8]) -> Option<i64> {
        let bytes = bytes.get(..self.size())?;
        let ibm =
            || bytes.iter().fold(0, |bits, &byte| bits << 8 | i64::from(EBCDIC[usize::from(byte)]));
        Some(match self {
            Self::Word => load_word(bytes),
            Self::WordSingle => from_real(word_real(load_word(bytes), 0)),
            Self::WordDouble => from_real(word_real(load_word(bytes), load_word(&bytes[5..]))),
            Self::VaxSingle | Self::VaxDouble => from_real(vax_real(bytes)),
            Self::IbmSingle => from_real(f32::from_bits(ibm() as u32).into()),
            Self::IbmByte | Self::IbmHalf | Self::IbmFull | Self::IbmDouble => {
                wrap(ibm(), bytes.len() as u8)
            }
        })
    }

    #[inline(never)]
    pub fn store(self, bytes: &mut [u8], value: i64) -> Option<()> {
        let bytes = bytes.get_mut(..self.size())?;
        match self {
            Self::Word => store_word(bytes, value),
            Self::WordSingle | Self::WordDouble => {
                let number =
                    if self == Self::WordSingle { round_to_word(real(value)) } else { real(value) };
                bytes
                    .chunks_mut(5)
                    .zip(real_words(number))
                    .for_each(|(room, word)| store_word(room, word));
            }
            Self::VaxSingle => store_vax(bytes, (real(value) as f32).into()),
            Self::VaxDouble => store_vax(bytes, real(value)),
            Self::IbmSingle => {
                return Self::IbmFull.store(bytes, (real(value) as f32).to_bits().into());
            }
            Self::IbmByte | Self::IbmHalf | Self::IbmFull | Self::IbmDouble => {
                for (byte, code) in bytes.iter_mut().rev().zip(value.to_le_bytes()) {
                    *byte = LATIN_1[usize::from(code)];
                }
            }
        }
        Some(())
    }
}

fn load_word(bytes: &[u8]) -> i64 {
    let characters = bytes[..5].iter().fold(0, |word, &byte| word << 7 | i64::from(byte & 0x7F));
    wrap(characters << 1 | i64::from(bytes[4] >> 7), WORD)
}

fn store_word(bytes: &mut [u8], word: i64) {
    for (byte, shift) in bytes.iter_mut().zip([29, 22, 15, 8, 1]) {
        *byte = (word >> shift) as u8 & 0x7F;
    }
    bytes[4] |= (word as u8) << 7;
}

/// Rounds to the 27 bits of a PDP-10's fraction.
pub(super) fn round_to_word(value: f64) -> f64 {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - 27;
    if !value.is_finite() {
        return value;
    }
    f64::from_bits((value.to_bits() + (1 << (DROPPED - 1))) >> DROPPED << DROPPED)
}

/// DEC's exponent and the 53 bits of the fraction. Too large a number is the largest, too small a one zero.
fn dec_parts(value: f64) -> (u64, u64) {
    const HIDDEN: u64 = 1 << 52;
    match (value.abs().to_bits() >> 52).checked_sub(1022 - 128) {
        None | Some(0) => (0, 0),
        Some(exponent @ 1..=255) => (exponent, HIDDEN | value.to_bits() & (HIDDEN - 1)),
        Some(_) => (255, 2 * HIDDEN - 1),
    }
}

/// A PDP-10 negates a real as one integer of 71 bits: the second word's sign is unused.
fn word_real(high: i64, low: i64) -> f64 {
    let bits = i128::from(high) << 35 | i128::from(low) & ((1 << 35) - 1);
    let (exponent, fraction) =
        ((bits.abs() >> 62) as i32, bits.unsigned_abs() as u64 & ((1 << 62) - 1));
    fraction as f64 * 2f64.powi(exponent - 128 - 62) * bits.signum() as f64
}

fn real_words(value: f64) -> [i64; 2] {
    let (exponent, fraction) = dec_parts(value);
    let magnitude = i128::from(exponent) << 62 | i128::from(fraction) << 9;
    let bits = if value < 0.0 { -magnitude } else { magnitude };
    [(bits >> 35) as i64, bits as i64 & ((1 << 35) - 1)]
}

fn vax_real(bytes: &[u8]) -> f64 {
    let words = bytes.chunks(2).map(|word| u64::from(word[1]) << 8 | u64::from(word[0]));
    let bits: u64 = words.zip([48, 32, 16, 0]).map(|(word, shift)| word << shift).sum();
    match bits >> 55 & 0xFF {
        0 => 0.0,
        exponent => {
            f64::from_bits(bits & 1 << 63 | (exponent + 1022 - 128) << 52 | bits << 9 >> 12)
        }
    }
}

fn store_vax(bytes: &mut [u8], value: f64) {
    let (exponent, fraction) = dec_parts(value);
    let bits = u64::from(value < 0.0 && exponent > 0) << 63 | exponent << 55 | fraction << 12 >> 9;
    for (word, shift) in bytes.chunks_mut(2).zip([48, 32, 16, 0]) {
        word.copy_from_slice(&((bits >> shift) as u16).to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(cell: Foreign, value: i64) -> [u8; 10] {
        let mut bytes = [0; 10];
        cell.store(&mut bytes, value).unwrap();
        bytes
    }

    #[test]
    fn text_has_the_value_that_its_machine_gave_it() {
        assert_eq!(Foreign::Word.load(b"     "), Some(0o201004020100));
        assert_eq!(Foreign::IbmFull.load(b"A1 z"), Some(0xC1F1_40A9_u32 as i32 as i64));
    }

    #[test]
    fn reals_have_the_bits_of_the_manuals() {
        let word = |number| Foreign::Word.load(&stored(Foreign::WordSingle, from_real(number)));
        assert_eq!((word(1.0), word(-1.0)), (Some(0o201400000000), Some(-0o201400000000)));
        assert_eq!(stored(Foreign::VaxSingle, from_real(1.0))[..4], [0x80, 0x40, 0, 0]);
    }

    #[test]
    fn what_is_stored_is_loaded() {
        use Foreign::*;
        for cell in [Word, IbmByte, IbmHalf, IbmFull] {
            for value in [0, 1, -1, 77, -128] {
                assert_eq!(cell.load(&stored(cell, value)), Some(value), "{cell:?}");
            }
        }
        for (cell, fine) in [
            (WordSingle, 0.75),
            (VaxSingle, 0.75),
            (IbmSingle, 0.75),
            (WordDouble, 0.1),
            (VaxDouble, 0.1),
            (IbmDouble, 0.1),
        ] {
            for value in [0.0, fine, -fine, -1024.0].map(from_real) {
                assert_eq!(cell.load(&stored(cell, value)), Some(value), "{cell:?}");
            }
        }
    }
}
