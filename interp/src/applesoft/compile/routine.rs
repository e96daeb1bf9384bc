//! The parts of the ROM that read the program's text, when machine code calls them.

use trapdoor_machine::apple2::graphics::{self, lores};
use trapdoor_roms::entry;

use super::statement::Sequel;
use super::{Compiler, Parsed};
use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::op::{Access, Op};
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, Routine};

const RETURN: Routine = |_| Ok(());

impl Compiler<'_> {
    pub(super) fn routine(&mut self, address: u16) -> Parsed {
        let ending = match address {
            entry::ELEMENT => match self.prefix_comes_next() {
                true => Op::Finish(self.expression(0)?.into()),
                false => Op::Finish(self.operand(0)?.into()),
            },
            entry::VARIABLE_VALUE => Op::Finish(self.variable(Access::Read, 0)?),
            entry::PTRGET => {
                let kind = self.variable(Access::Locate, 0)?;
                self.perform(Applesoft::point_at_entry, 0);
                Op::Finish(kind)
            }
            entry::PLOTFNS => self.block(0).map(|()| Op::Jump(RETURN))?,
            entry::LINCOOR => {
                self.block_line(|basic| basic.argument_below(lores::ROWS).map(drop))?;
                Op::Jump(RETURN)
            }
            entry::HFNS => self.point(Applesoft::give_dot, 0).map(|()| Op::Jump(RETURN))?,
            entry::DRWPNT => self.shape(give_rotation).map(|()| Op::Jump(RETURN))?,
            entry::DRWPNT_X => self.numbered_shape(give_rotation).map(|()| Op::Jump(RETURN))?,
            _ => return self.called_statement(address),
        };
        self.emit(ending, 0);
        Ok(())
    }

    /// After a CHRGET.
    fn prefix_comes_next(&mut self) -> bool {
        self.skip(1);
        matches!(self.peek_token(), Some(Token::Plus | Token::Minus | Token::Not))
    }

    /// A statement, from after its keyword. One that chooses the next statement never returns.
    fn called_statement(&mut self, address: u16) -> Parsed {
        let Some(token) = Token::ALL.into_iter().rfind(|token| token.routine() == Some(address))
        else {
            return self.fail(BasicError::Syntax, 0);
        };
        if matches!(token, Token::For | Token::Next | Token::If | Token::On | Token::Return) {
            self.emit(Op::DropReturn, 0);
            let sequel = self.keyword(token)?;
            return self.end_statement(sequel);
        }
        let routine = match self.keyword(token)? {
            Sequel::Call(routine) | Sequel::Do(routine) => routine,
            _ => RETURN,
        };
        self.emit(Op::Jump(routine), 0);
        Ok(())
    }
}

fn give_rotation(basic: &mut Applesoft) -> Flow {
    basic.apple.cpu.a = basic.apple.memory.byte(graphics::zp::ROTATION);
    Ok(())
}
