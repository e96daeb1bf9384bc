//! DRAW and XDRAW.
//!
//! A table opens with its count of shapes, a spare byte, and a word for each shape: its offset.
//! A shape is bytes up to a zero, each with up to three moves, lowest bits first. A move has two
//! bits of direction (up, right, down, left) and, above them, a bit that plots before moving.

use super::hires::{Cursor, Direction};
use super::{Memory, zp};

/// 256 times the cosine, less one, at each sixteenth of a right angle, and at the right angle.
const COSINES: [u8; 17] =
    [255, 254, 250, 244, 236, 225, 212, 197, 180, 161, 141, 120, 97, 73, 49, 24, 255];

const PLOTS: u8 = 4;

/// What a shape does to the dots that it plots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// DRAW: paints them, and counts those that had the colour already.
    Colour,
    /// XDRAW: inverts them, and counts those that were off.
    Invert,
}

/// The address of a shape, or `None` if the table has too few (ILLEGAL QUANTITY).
pub fn locate(memory: &Memory, number: u8) -> Option<u16> {
    let table = memory.word(zp::SHAPE_TABLE);
    let offset = memory.word(table.wrapping_add(u16::from(number) * 2));
    (number <= memory.byte(table)).then_some(table.wrapping_add(offset))
}

/// Draws a shape from the cursor on, at the present SCALE. `rotation` is in 64ths of a turn.
pub fn draw(memory: &mut Memory, shape: u16, rotation: u8, ink: Ink) {
    let angle = usize::from(rotation % 16);
    let mut pen = Pen {
        cursor: Cursor::load(memory),
        ink,
        collisions: 0,
        quadrant: rotation / 16,
        cosine: COSINES[angle],
        sine: COSINES[16 - angle].wrapping_add(1),
        progress: [0; 2],
    };
    let mut address = shape;
    // The first byte counts even if it is zero. Memory may hold no zero at all: go round it once.
    loop {
        pen.follow_byte(memory, memory.byte(address));
        address = address.wrapping_add(1);
        if memory.byte(address) == 0 || address == shape {
            break;
        }
    }
    pen.cursor.store(memory);
    memory.set_word(zp::SHAPE, address);
    memory.set_byte(zp::COLLISIONS, pen.collisions);
    memory.set_byte(zp::SCRATCH, pen.cosine);
    memory.set_word(zp::SCRATCH + 2, u16::from_le_bytes([pen.sine, pen.quadrant]));
    memory.set_word(zp::SCRATCH + 4, u16::from_le_bytes(pen.progress));
}

struct Pen {
    cursor: Cursor,
    ink: Ink,
    collisions: u8,
    quadrant: u8,
    cosine: u8,
    sine: u8,
    /// The fractions of a dot travelled ahead and to the right.
    progress: [u8; 2],
}

impl Pen {
    fn follow_byte(&mut self, memory: &mut Memory, mut moves: u8) {
        loop {
            memory.set_byte(zp::SCRATCH + 1, moves);
            self.follow_move(memory, moves);
            moves >>= 3;
            if moves == 0 {
                return;
            }
        }
    }

    fn follow_move(&mut self, memory: &mut Memory, code: u8) {
        self.progress = [0x80; 2];
        // SCALE=0 is 256.
        for _ in 0..=memory.byte(zp::SCALE).wrapping_sub(1) {
            for (turn, rate) in [(0, self.cosine), (1, self.sine)] {
                let fraction = &mut self.progress[usize::from(turn)];
                let whole_dot;
                (*fraction, whole_dot) = fraction.carrying_add(rate, turn == 0);
                if whole_dot {
                    self.advance(memory, code, turn);
                }
            }
        }
    }

    fn advance(&mut self, memory: &mut Memory, code: u8, turn: u8) {
        if code & PLOTS != 0 {
            self.plot(memory);
        }
        let directions = [Direction::Up, Direction::Right, Direction::Down, Direction::Left];
        self.cursor.step(directions[usize::from((code % 4 + self.quadrant + turn) % 4)]);
    }

    fn plot(&mut self, memory: &mut Memory) {
        let (cursor, address) = (&self.cursor, self.cursor.address());
        let old = memory.byte(address);
        let (changes, collides) = match self.ink {
            Ink::Colour => {
                let changes = (old ^ cursor.colour) & cursor.mask;
                (changes, changes == 0)
            }
            Ink::Invert => (cursor.dot(), old & cursor.dot() == 0),
        };
        memory.set_byte(address, old ^ changes);
        self.collisions = self.collisions.wrapping_add(collides.into());
    }
}

#[cfg(test)]
mod tests {
    use super::super::hires;
    use super::*;

    /// A table of one shape, which plots while it moves right, at SCALE=3.
    fn with_dash() -> Memory {
        let mut memory = Memory::default();
        (0x300..).zip([1, 0, 4, 0, 5, 0]).for_each(|(at, byte)| memory.set_byte(at, byte));
        memory.set_word(zp::SHAPE_TABLE, 0x300);
        memory.set_byte(zp::SCALE, 3);
        hires::start(&mut memory, hires::PAGE_1);
        hires::set_colour(&mut memory, 3);
        memory
    }

    fn draw_at_origin(memory: &mut Memory, rotation: u8, ink: Ink) -> (u8, u8) {
        hires::position(memory, 0, 0);
        draw(memory, locate(memory, 1).unwrap(), rotation, ink);
        (memory.byte(0x2000), memory.byte(zp::COLLISIONS))
    }

    #[test]
    fn draw_counts_dots_that_were_on_and_xdraw_those_that_were_off() {
        let mut memory = with_dash();
        let results = [Ink::Colour, Ink::Colour, Ink::Invert, Ink::Invert]
            .map(|ink| draw_at_origin(&mut memory, 0, ink));
        assert_eq!(results, [(0b111, 0), (0b111, 3), (0, 0), (0b111, 3)]);
    }

    #[test]
    fn a_rotation_of_sixteen_is_a_right_angle_clockwise() {
        let mut memory = with_dash();
        draw_at_origin(&mut memory, 16, Ink::Colour);
        assert_eq!([0x2000, 0x2400, 0x2800, 0x2C00].map(|at| memory.byte(at)), [1, 1, 1, 0]);
    }

    #[test]
    fn a_shape_past_the_count_is_not_found() {
        assert_eq!(locate(&with_dash(), 2), None);
    }
}
