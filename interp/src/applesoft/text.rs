//! Reading the program at TXTPTR, for the routines that do so as they go.

use trapdoor_machine::apple2::Flags;
use trapdoor_roms::zp;

use super::error::{BasicError, Flow, require};
use super::float::Float;
use super::listing::LAST_LINE_NUMBER;
use super::{Applesoft, scan};

impl Applesoft {
    #[inline(always)]
    pub(super) fn text_pointer(&self) -> u16 {
        self.apple.memory.word(zp::TXTPTR)
    }

    #[inline(always)]
    pub(super) fn set_text_pointer(&mut self, address: u16) {
        self.apple.memory.set_word(zp::TXTPTR, address);
    }

    #[inline]
    pub(super) fn rest_of_text(&self) -> &[u8] {
        self.apple.memory.tail(self.text_pointer())
    }

    #[inline]
    pub(super) fn skip_text(&mut self, length: usize) {
        self.set_text_pointer(self.text_pointer().wrapping_add(length as u16));
    }

    /// CHRGOT. The carry is clear at a digit, and zero is set at the end of a statement.
    #[inline]
    pub(super) fn current_byte(&mut self) -> u8 {
        self.skip_text(self.rest_of_text().len() - scan::skip_spaces(self.rest_of_text()).len());
        let byte = self.apple.memory.byte(self.text_pointer());
        let cpu = &mut self.apple.cpu;
        cpu.load_a(if byte >= b':' { byte - b':' } else { byte });
        cpu.a = byte;
        cpu.set_flag(Flags::CARRY, !byte.is_ascii_digit());
        byte
    }

    /// CHRGET.
    pub(super) fn next_byte(&mut self) -> u8 {
        self.skip_text(1);
        self.current_byte()
    }

    #[inline]
    pub(super) fn at_end_of_statement(&mut self) -> bool {
        matches!(self.current_byte(), 0 | b':')
    }

    /// SYNCHR.
    pub(super) fn expect_byte(&mut self, wanted: impl Into<u8>) -> Flow {
        require(self.apple.memory.byte(self.text_pointer()) == wanted.into(), BasicError::Syntax)?;
        self.next_byte();
        Ok(())
    }

    /// LINGET.
    pub(super) fn read_line_number(&mut self) -> Flow<u16> {
        let (left, number) = scan::line_number(self.rest_of_text());
        self.skip_text(self.rest_of_text().len() - left.len());
        require(number <= LAST_LINE_NUMBER.into(), BasicError::Syntax)?;
        self.apple.memory.set_word(zp::LINNUM, number as u16);
        self.current_byte();
        Ok(number as u16)
    }

    /// FIN.
    pub(super) fn read_number(&mut self) -> Flow<Float> {
        let (number, length) = Float::parse(self.rest_of_text()).map_err(|(error, _)| error)?;
        self.skip_text(length);
        Ok(number)
    }

    pub(super) fn statement_end(&self) -> u16 {
        self.text_pointer().wrapping_add(scan::statement_length(self.rest_of_text()) as u16)
    }

    pub(super) fn line_end(&self) -> u16 {
        self.text_pointer().wrapping_add(scan::line_length(self.rest_of_text()) as u16)
    }
}
