//! Integer BASIC's entry points: which routine a jump to each address runs.
//!
//! To add one, name it in `trapdoor_roms::integer::entry` and give it a row here.

use trapdoor_roms::integer::{entry, zp};

use super::error::{BasicError, Exit};
use super::token::Token;
use super::{Integer, Routine, aid, sweet16, verbs};

fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::STATEMENT => |basic| basic.statement(),
        entry::VERB_DONE => |basic| basic.rest_of_statement(),
        entry::TRACED => |basic| basic.next_statement(),
        entry::LINE_DONE => |basic| basic.next_line(),
        entry::NEXT_TEST => |basic| basic.test_loop(),
        entry::PEEK => |basic| basic.peek(),
        entry::MESSAGE => |basic| basic.say_rest(),

        entry::COLD => |basic| basic.initialize().and_then(|()| basic.restart()),
        entry::INITIALIZE => |basic| basic.initialize(),
        entry::WARM | entry::RESTART => |basic| basic.restart(),
        entry::PROMPT => |basic| basic.prompt(),
        entry::PROMPTED => |basic| basic.offer_number(),
        entry::NUMBERED => |basic| basic.read_command(),
        entry::COMMAND_READ => |basic| basic.obey_command(),
        entry::LINE_READ => |_| Ok(()),

        entry::INPUT_ASK => |basic| basic.ask_for_numbers(),
        entry::INPUT_ASKED => |basic| basic.read_numbers(),
        entry::INPUT_READ => |basic| basic.restore_prompt().take_number(),
        entry::STRING_READ => |basic| basic.restore_prompt().take_string(),

        entry::ERRMESS => |basic| basic.report_error(),
        entry::ERROR_SHOWN => |basic| basic.report_place(""),
        entry::ERROR_ENDED => |basic| basic.report_place("\r"),
        entry::OVERFLOW => |_| Err(BasicError::Overflow.into()),
        entry::RANGE => |_| Err(BasicError::Range.into()),
        entry::MEMFULL => |_| Err(BasicError::MemoryFull.into()),

        entry::LOOK_UP => |basic| basic.look_up(),
        entry::RUN => |basic| basic.run(),
        entry::CHAIN => |basic| basic.start_line(basic.word(zp::PP)),
        entry::GOTO => |basic| basic.go_to_accumulator(),
        entry::CON => |basic| basic.resume(),
        entry::NEW => |basic| basic.erase_program(),
        entry::CLR => |basic| basic.clear(),
        entry::LIST => |basic| basic.list_all(),
        entry::LIST_NEXT => |basic| basic.list(),
        entry::TRACE => verbs::routine(Token::Trace),
        entry::NOTRACE => verbs::routine(Token::Notrace),
        entry::PRDEC => |basic| {
            basic.say(&u16::from_be_bytes([basic.apple.cpu.a, basic.apple.cpu.x]).to_string())
        },
        _ => return None,
    })
}

impl Integer<'_> {
    /// Runs the routine that the program counter points at. False if Integer BASIC has none there.
    pub(crate) fn dispatch(&mut self) -> bool {
        let tables = [routine, aid::routine, sweet16::routine];
        let found = tables.into_iter().find_map(|table| table(self.apple.cpu.pc));
        let Some(routine) = found else { return false };
        match routine(self) {
            Ok(()) => self.apple.return_from_subroutine(),
            Err(Exit::Left) => {}
            Err(Exit::Error(error)) => {
                (self.apple.cpu.y, self.apple.cpu.pc) = (error as u8, entry::ERRMESS);
            }
            Err(Exit::Endless) => {
                self.apple.fault(
                    "the program has put BASIC in a loop that would hang a real Apple".into(),
                );
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_named_entry_has_a_routine() {
        assert!(
            (0..=u16::MAX).all(|address| routine(address).is_some() == entry::includes(address))
        );
    }
}
