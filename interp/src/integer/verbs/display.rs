//! PRINT, the cursor, lo-res graphics, and what DSP shows.

use trapdoor_machine::apple2::graphics::{self, lores};
use trapdoor_roms::integer::{entry, zp};

use crate::integer::error::{BasicError, Flow, require};
use crate::integer::message::{Piece, pieces};
use crate::integer::token::Token;
use crate::integer::variables::{self, FLAG_OFFSET};
use crate::integer::{Integer, Routine};

const COLUMNS: u8 = 40;
const TEXT_ROWS: u8 = 24;
const CYCLES_PER_BLOCK: u64 = 45;
const CYCLES_FOR_DIGITS: u64 = 700;

/// DSP or NODSP.
pub(super) fn switch(token: Token) -> Routine {
    match token {
        Token::Dsp => |basic| basic.mark_variable(false, 1),
        Token::DspString => |basic| basic.mark_variable(true, 1),
        Token::Nodsp => |basic| basic.mark_variable(false, 0),
        _ => |basic| basic.mark_variable(true, 0),
    }
}

impl Integer<'_> {
    /// A comma that no item follows.
    pub(super) fn print_zone(&mut self) -> Flow {
        self.set_flag(zp::CRFLAG, false);
        self.say_pieces([Piece::Zone])
    }

    pub(super) fn print_string(&mut self, in_next_zone: bool) -> Flow {
        let text = self.pull_text();
        self.set_flag(zp::CRFLAG, true);
        let characters = self.apple.memory.slice(text.start(), text.length.into());
        let characters = characters.iter().copied().map(Piece::Character);
        self.unsaid.replace(in_next_zone.then_some(Piece::Zone).into_iter().chain(characters));
        self.say_rest()
    }

    pub(super) fn print_number(&mut self, in_next_zone: bool) -> Flow {
        let number = self.pull_number();
        self.say_number(in_next_zone.then_some(Piece::Zone), number, "")
    }

    /// -32768 gets as far as its sign.
    fn say_number(
        &mut self,
        before: impl IntoIterator<Item = Piece>,
        number: i16,
        after: &str,
    ) -> Flow {
        self.set_flag(zp::CRFLAG, true);
        self.set_word(zp::ACC, number.unsigned_abs());
        self.apple.clock.spend(CYCLES_FOR_DIGITS);
        if number == i16::MIN {
            self.call(entry::OVERFLOW, |basic| {
                basic.say_pieces(before.into_iter().chain(pieces("-")))
            })?;
            return Err(BasicError::Overflow.into());
        }
        self.say_pieces(before.into_iter().chain(pieces(&format!("{number}{after}"))))
    }

    pub(super) fn tab(&mut self) -> Flow {
        let column = self.pull_byte()?.checked_sub(1).ok_or(BasicError::Range)?;
        self.say_pieces([Piece::Column(column)])
    }

    pub(super) fn vertical_tab(&mut self) -> Flow {
        let row = self.pull_below(TEXT_ROWS + 1)?.checked_sub(1).ok_or(BasicError::Range)?;
        self.apple.move_to_row(row);
        Ok(())
    }

    pub(super) fn set_colour(&mut self) -> Flow {
        self.pull_byte().map(|colour| lores::set_colour(&mut self.apple.memory, colour))
    }

    pub(super) fn keep_first_coordinate(&mut self) -> Flow {
        self.pull_byte().map(|first| self.set_byte(zp::TXTNDX, first))
    }

    /// A line must not run backward, but may run off the screen.
    pub(super) fn keep_last_coordinate(&mut self, is_across: bool) -> Flow {
        let last = self.pull_byte()?;
        let length = last.checked_sub(self.byte(zp::TXTNDX)).ok_or(BasicError::Range)?;
        self.apple.clock.spend(u64::from(length) * CYCLES_PER_BLOCK);
        self.set_byte(if is_across { graphics::zp::H2 } else { graphics::zp::V2 }, last);
        Ok(())
    }

    pub(super) fn plot(&mut self) -> Flow {
        let (y, x) = (self.pull_below(lores::ROWS)?, self.byte(zp::TXTNDX));
        require(x < COLUMNS, BasicError::Range)?;
        lores::plot(&mut self.apple.memory, x, y);
        Ok(())
    }

    pub(super) fn horizontal_line(&mut self) -> Flow {
        let y = self.pull_below(lores::ROWS)?;
        let [left, right] = [zp::TXTNDX, graphics::zp::H2].map(|place| self.byte(place));
        lores::horizontal_line(&mut self.apple.memory, left, right, y);
        Ok(())
    }

    pub(super) fn vertical_line(&mut self) -> Flow {
        let x = self.pull_below(COLUMNS)?;
        let [top, bottom] = [zp::TXTNDX, graphics::zp::V2].map(|place| self.byte(place));
        lores::vertical_line(&mut self.apple.memory, top, bottom, x);
        Ok(())
    }

    fn mark_variable(&mut self, is_string: bool, flag: u8) -> Flow {
        let value = if is_string { self.pull_text().base } else { self.pull_address().0 };
        self.set_byte(value.wrapping_sub(FLAG_OFFSET), flag);
        Ok(())
    }

    /// What DSP shows before a value: the line, unless TRACE has, and the name with no subscript. A command shows nothing.
    fn label(&self, address: u16) -> Option<Vec<Piece>> {
        let variable = variables::all(&self.apple.memory).find(|it| address < it.end)?;
        let line = if self.flag(zp::TRACING) {
            String::new()
        } else {
            format!("#{} ", self.current_line())
        };
        let label = format!("{line}{}=", variable.spelling());
        self.flag(zp::RUNFLAG).then(|| pieces(&label).collect())
    }

    #[cold]
    pub(in crate::integer) fn display_number(&mut self, address: u16) -> Flow {
        let Some(label) = self.label(address) else { return Ok(()) };
        self.say_number(label, self.word(address).cast_signed(), " ")
    }

    #[cold]
    pub(in crate::integer) fn display_string(&mut self, address: u16) -> Flow {
        let Some(mut label) = self.label(address) else { return Ok(()) };
        let characters = self.characters_of(variables::text_at(&self.apple.memory, address));
        label.extend(characters.iter().copied().map(Piece::Character));
        self.set_flag(zp::CRFLAG, true);
        self.say_pieces(label)
    }
}
