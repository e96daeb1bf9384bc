//! The arguments of PRINT and of the graphics statements.

use super::statement::IN_STATEMENT;
use super::{Compiler, Parsed, Type};
use crate::applesoft::error::BasicError;
use crate::applesoft::name::Kind;
use crate::applesoft::op::Op;
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, Routine};

impl Compiler<'_> {
    /// Up to the next thing that PRINT sends, which may make it wait.
    pub(super) fn print_items(&mut self) -> Parsed {
        while self.accept(b';') {}
        let routine: Routine = match self.peek_token() {
            _ if self.at_end() => {
                self.emit(Op::Finish(Kind::Real), 0);
                return Ok(());
            }
            _ if self.peek() == b',' => Applesoft::print_comma,
            Some(token @ (Token::Tab | Token::Spc)) => {
                self.skip(1);
                self.byte(3)?;
                if self.peek() != b')' {
                    return self.fail(BasicError::Syntax, 1);
                }
                if token == Token::Tab { Applesoft::print_tab } else { Applesoft::print_spaces }
            }
            _ if self.expression(2)? == Type::String => Applesoft::print_string_item,
            _ => Applesoft::print_number_item,
        };
        self.emit(Op::Jump(routine), 0);
        Ok(())
    }

    /// Two lo-res coordinates.
    pub(super) fn block(&mut self, depth: u8) -> Parsed {
        self.byte(depth + 2)?;
        self.perform(Applesoft::take_first_coordinate, depth);
        self.expect(b',', depth + 2)?;
        self.byte(depth + 2)?;
        self.perform(Applesoft::take_second_coordinate, depth);
        Ok(())
    }

    pub(super) fn screen_colour(&mut self, depth: u8) -> Parsed<Type> {
        self.block(depth + 2)?;
        self.perform(Applesoft::block_colour, depth);
        self.expect(b')', depth)?;
        Ok(Type::Number)
    }

    /// HLIN and VLIN.
    pub(super) fn block_line(&mut self, draw: Routine) -> Parsed {
        self.block(IN_STATEMENT + 4)?;
        self.perform(Applesoft::sort_coordinates, IN_STATEMENT + 2);
        self.expect(Token::At, IN_STATEMENT + 4)?;
        self.byte(IN_STATEMENT + 4)?;
        self.perform(draw, IN_STATEMENT);
        Ok(())
    }

    /// Two hi-res coordinates, for a routine that takes them from LINNUM and X.
    pub(super) fn point(&mut self, routine: Routine, depth: u8) -> Parsed {
        self.address(depth + 2)?;
        self.perform(Applesoft::check_dot_column, depth);
        self.expect(b',', depth + 4)?;
        self.byte(depth + 4)?;
        self.perform(routine, depth + 2);
        Ok(())
    }

    pub(super) fn hplot(&mut self) -> Parsed {
        if self.peek_token() != Some(Token::To) {
            self.point(Applesoft::plot_dot, IN_STATEMENT + 2)?;
        }
        while self.accept(Token::To) {
            self.point(Applesoft::draw_line, IN_STATEMENT + 2)?;
        }
        Ok(())
    }

    /// DRAW and XDRAW.
    pub(super) fn shape(&mut self, draw: Routine) -> Parsed {
        self.byte(IN_STATEMENT + 4)?;
        self.numbered_shape(draw)
    }

    /// The same, with the shape's number in X.
    pub(super) fn numbered_shape(&mut self, draw: Routine) -> Parsed {
        self.perform(Applesoft::find_shape, IN_STATEMENT + 2);
        if self.accept(Token::At) {
            self.point(Applesoft::move_to_dot, IN_STATEMENT + 4)?;
        }
        self.perform(draw, IN_STATEMENT);
        Ok(())
    }
}
