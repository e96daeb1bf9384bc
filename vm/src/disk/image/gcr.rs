//! The group codes that turn a sector into nibbles that a drive can read: 6-and-2 for 16 sectors, 5-and-3 for 13.
//!
//! Both spread the sector's bits over small values, chain those with XOR, add the last as a checksum, and write each
//! as one of the nibbles that have few enough zeros in a row.

use std::sync::LazyLock;

use crate::disk::{SECTOR_SIZE, Sector};

/// One of the two codes.
pub(super) struct Code {
    /// How many values a sector becomes, without the checksum.
    values: usize,
    /// The nibble for each value.
    pub nibbles: Vec<u8>,
    /// For each bit of each byte, which value holds it, and in which of its bits.
    places: Vec<[(u16, u8); 8]>,
}

pub(super) static SIX_AND_TWO: LazyLock<Code> = LazyLock::new(|| Code {
    values: 342,
    nibbles: (0x80..=0xFF)
        .filter(|&nibble| pairs(!nibble) <= 1 && pairs(nibble & 0x7F) > 0)
        .collect(),
    places: places(|byte, bit| match bit {
        0 | 1 => (byte % 86, 2 * (byte / 86) + 1 - bit),
        _ => (86 + byte, bit - 2),
    }),
});

pub(super) static FIVE_AND_THREE: LazyLock<Code> = LazyLock::new(|| Code {
    values: 410,
    // $AA and $D5 are kept for the marks that start a field.
    nibbles: (0xAB..=0xFF).filter(|&nibble| pairs(!nibble) == 0 && nibble != 0xD5).collect(),
    places: places(|byte, bit| {
        // Bytes go in fives, last five first, to five rows of 51. The values with the low bits are in reverse.
        let (row, column) = if byte == 255 { (5, 0) } else { (byte % 5, 50 - byte / 5) };
        match (row, bit) {
            (_, 3..) => (154 + 51 * row + column, bit - 3),
            (0..3, _) => (153 - 51 * row - column, bit + 2),
            (3 | 4, _) => (153 - 51 * (2 - bit) - column, 4 - row),
            _ => (0, bit),
        }
    }),
});

/// How many set bits have another beside them on the left.
fn pairs(bits: u8) -> u32 {
    (bits & bits >> 1).count_ones()
}

impl Code {
    /// How many nibbles a sector becomes.
    pub(super) fn length(&self) -> usize {
        self.values + 1
    }

    pub(super) fn encode(&self, sector: &Sector) -> Vec<u8> {
        let mut values = vec![0; self.length()];
        for (byte, places) in sector.iter().zip(&self.places) {
            for (bit, &(value, shift)) in places.iter().enumerate() {
                values[usize::from(value)] |= (byte >> bit & 1) << shift;
            }
        }
        let mut last = 0;
        let chained = values.into_iter().map(|value| value ^ std::mem::replace(&mut last, value));
        chained.map(|value| self.nibbles[usize::from(value)]).collect()
    }

    /// The sector that the nibbles start with, unless one is illegal or the checksum is wrong.
    pub(super) fn decode(&self, nibbles: &[u8]) -> Option<Sector> {
        self.unchain(nibbles).map(|values| self.assemble(&values))
    }

    /// The first half of decoding: the values, without the checksum.
    pub(super) fn unchain(&self, nibbles: &[u8]) -> Option<Vec<u8>> {
        let mut last = 0;
        let unchain = |nibble| {
            last ^= self.nibbles.binary_search(nibble).ok()? as u8;
            Some(last)
        };
        let mut values: Vec<u8> =
            nibbles.get(..self.length())?.iter().map(unchain).collect::<Option<_>>()?;
        (values.pop()? == 0).then_some(values)
    }

    /// The second half.
    pub(super) fn assemble(&self, values: &[u8]) -> Sector {
        let bit = |bit: usize, (value, shift): (u16, u8)| {
            (values[usize::from(value)] >> shift & 1) << bit
        };
        std::array::from_fn(|byte| (0..8).map(|at| bit(at, self.places[byte][at])).sum())
    }
}

fn places(place: fn(byte: usize, bit: usize) -> (usize, usize)) -> Vec<[(u16, u8); 8]> {
    let narrow = |(value, shift)| (value as u16, shift as u8);
    (0..SECTOR_SIZE).map(|byte| std::array::from_fn(|bit| narrow(place(byte, bit)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_give_the_nibbles_that_dos_uses() {
        assert_eq!(SIX_AND_TWO.nibbles.len(), 64);
        assert_eq!(SIX_AND_TWO.nibbles[..8], [0x96, 0x97, 0x9A, 0x9B, 0x9D, 0x9E, 0x9F, 0xA6]);
        assert_eq!(FIVE_AND_THREE.nibbles.len(), 32);
        assert_eq!(FIVE_AND_THREE.nibbles[..5], [0xAB, 0xAD, 0xAE, 0xAF, 0xB5]);
    }

    #[test]
    fn a_sector_comes_back_unless_a_nibble_has_changed() {
        let sector = std::array::from_fn(|index| (index * 37 + 11) as u8);
        for code in [&SIX_AND_TWO, &FIVE_AND_THREE] {
            let mut nibbles = code.encode(&sector);
            assert_eq!(code.decode(&nibbles), Some(sector));
            nibbles[200] = if nibbles[200] == 0xFF { 0xFE } else { 0xFF };
            assert_eq!(code.decode(&nibbles), None);
        }
    }
}
