//! Control flow, the program's text, and input and output.

use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Exit, Flow};
use crate::applesoft::op::Phrase;
use crate::applesoft::{Applesoft, Routine};

#[inline]
pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::NEWSTT | entry::STATEMENT_DONE => Applesoft::next_statement,
        entry::STATEMENT => |basic| basic.start_statement(basic.text_pointer()),
        entry::STATEMENT_TRACED => |_| Err(Exit::Evaluate(Phrase::Statement)),
        entry::GOTO => Applesoft::go_to_number,
        entry::GOTO_LINNUM => Applesoft::go_to_linnum,
        entry::RUN_PROGRAM => Applesoft::run_from_start,
        entry::WAIT_LOOP => Applesoft::wait,

        entry::ERROR => Applesoft::report_error,
        entry::MEMERR => |_| Err(BasicError::OutOfMemory.into()),
        entry::SYNERR => |_| Err(BasicError::Syntax.into()),
        entry::IQERR => |_| Err(BasicError::IllegalQuantity.into()),
        entry::ERRDIR => Applesoft::require_program_mode,
        entry::BREAK => Applesoft::interrupt,
        entry::DOS_ERROR => Applesoft::report_dos_error,
        entry::ONERR_FIX => Applesoft::mend_stack,

        entry::COLD_START => Applesoft::cold_start,
        entry::RESTART | entry::WARM_START => Applesoft::prompt,
        entry::RESTART_PROMPT => Applesoft::read_command,
        entry::RESTART_READ => Applesoft::obey_command,
        entry::LINKSET => Applesoft::finish_editing,
        entry::SCRTCH => |basic| basic.erase_program(2 + u16::from(basic.apple.cpu.p & 1)),
        entry::SETPTRS => Applesoft::rewind_and_clear,
        entry::CLEARC => Applesoft::clear,
        entry::STKINI => Applesoft::reset_stack,
        entry::STXTPT => Applesoft::rewind,
        entry::FNDLIN => |basic| basic.find_line(basic.apple.memory.word(zp::LINNUM)).map(drop),
        entry::LIST => Applesoft::list,
        entry::LIST_LINE => Applesoft::list_line,
        entry::BLTU => |basic| {
            let end = basic.apple.cpu.ya();
            basic.make_room(end)?;
            basic.apple.memory.set_word(zp::STREND, end);
            basic.move_block()
        },
        entry::BLTU2 => Applesoft::move_block,
        entry::BLTU_PAGES => Applesoft::move_pages,

        entry::CHRGET => returning!(|basic, _| basic.next_byte()),
        entry::CHRGOT => returning!(|basic, _| basic.current_byte()),
        entry::LINGET => |basic| basic.read_line_number().map(drop),
        entry::DATA => returning!(|basic, _| basic.set_text_pointer(basic.statement_end())),
        entry::ADDON => returning!(|basic, cpu| basic.skip_text(cpu.y.into())),
        entry::DATAN => |basic| basic.give_distance(basic.statement_end()),
        entry::REMN => |basic| basic.give_distance(basic.line_end()),

        entry::MESSAGE => Applesoft::say_rest,
        entry::PRINT | entry::PRINT_ITEM_DONE => Applesoft::print,
        entry::PRINT_SEPARATOR_DONE => Applesoft::print_after_separator,
        entry::PRINT_SPACES => Applesoft::print_further_spaces,
        entry::STROUT => |basic| {
            basic.take_text(basic.apple.cpu.ya(), [b'"'; 2]).and_then(|_| basic.print_string())
        },
        entry::STRPRT => Applesoft::print_string,
        entry::STRPRT_NEXT => Applesoft::print_further_characters,
        entry::CRDO => Applesoft::new_line,
        entry::OUTSP => |basic| basic.print_character(b' '),
        entry::OUTQUES => |basic| basic.print_character(b'?'),
        entry::OUTDO => |basic| basic.print_character(basic.apple.cpu.a),
        entry::OUTDO_DONE => Applesoft::after_character,
        entry::LINPRT => |basic| {
            basic.say(&u16::from_be_bytes([basic.apple.cpu.a, basic.apple.cpu.x]).to_string())
        },
        entry::PRNTFAC => {
            |basic| basic.digits_to_string(zp::STACK).and_then(|()| basic.print_string())
        }
        entry::HTAB_NEXT => Applesoft::move_to_column,

        entry::INLIN => Applesoft::read_unprompted_line,
        entry::INLIN2 => |basic| basic.read_line(basic.apple.cpu.x),
        entry::INLIN_READ => Applesoft::cut_line,
        entry::GDBUFS => Applesoft::end_buffer,
        entry::RESTORE => Applesoft::restore,
        entry::INPUT_PROMPTED => Applesoft::input_line,
        entry::INPUT_READ => Applesoft::take_first_line,
        entry::INPUT_VARIABLE_FOUND => Applesoft::find_field,
        entry::INPUT_MORE => Applesoft::input_further_line,
        entry::INPUT_MORE_READ => Applesoft::take_buffer,
        entry::INPUT_REENTER => Applesoft::repeat_statement,
        entry::GET_READ => Applesoft::take_key,
        _ => return None,
    })
}

impl Applesoft {
    fn give_distance(&mut self, end: u16) -> Flow {
        self.apple.cpu.y = end.wrapping_sub(self.text_pointer()) as u8;
        self.apple.cpu.load_a(self.apple.memory.byte(end));
        Ok(())
    }

    /// BLTU2.
    fn move_block(&mut self) -> Flow {
        let memory = &self.apple.memory;
        self.move_below(memory.word(zp::HIGHTR).wrapping_sub(memory.word(zp::LOWTR)), 0)
    }

    /// Offsets Y down to 0, and then X - 1 whole pages below.
    fn move_pages(&mut self) -> Flow {
        let (above, pages) = (u16::from(self.apple.cpu.y) + 1, self.apple.cpu.x.wrapping_sub(1));
        self.move_below(u16::from(pages) << 8, above)
    }

    /// Copies bytes from around HIGHTR to around HIGHDS, and leaves both a page below what they reached.
    fn move_below(&mut self, below: u16, above: u16) -> Flow {
        let memory = &mut self.apple.memory;
        let [from, to] =
            [zp::HIGHTR, zp::HIGHDS].map(|pointer| memory.word(pointer).wrapping_sub(below));
        memory.copy_backward(from, to, usize::from(below) + usize::from(above));
        memory.set_word(zp::HIGHTR, from.wrapping_sub(0x100));
        memory.set_word(zp::HIGHDS, to.wrapping_sub(0x100));
        (self.apple.cpu.x, self.apple.cpu.y) = (0, 0);
        Ok(())
    }
}
