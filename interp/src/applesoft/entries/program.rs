//! Control flow, the program's text, and input and output.

use trapdoor_machine::apple2::key;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::listing::HEADER;
use crate::applesoft::{Applesoft, Routine};

#[inline]
pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::NEWSTT | entry::NEWSTT_CHECK => Applesoft::next_statement,
        entry::NEWSTT_CHECKED => |basic| {
            basic.suspended.clear();
            basic.pass_to_next_statement()
        },
        entry::STATEMENT => |basic| basic.start_statement(basic.text_pointer()),
        entry::TRACE_MARKED => Applesoft::finish_label,
        entry::STATEMENT_TRACED => Applesoft::read_statement,
        entry::GOTO => Applesoft::go_to_number,
        entry::GOTO_LINNUM => Applesoft::go_to_linnum,
        entry::RUN_PROGRAM => Applesoft::run_from_start,
        entry::WAIT_LOOP => Applesoft::wait,

        entry::ERROR => Applesoft::report_error,
        entry::MEMERR => |_| Err(BasicError::OutOfMemory.into()),
        entry::SYNERR => |_| Err(BasicError::Syntax.into()),
        entry::IQERR | entry::GOIQ | entry::GOERR | entry::GGERR => {
            |_| Err(BasicError::IllegalQuantity.into())
        }
        entry::ERRDIR => Applesoft::require_program_mode,
        entry::BREAK => Applesoft::interrupt,
        entry::DOS_ERROR => Applesoft::report_dos_error,
        entry::ONERR_FIX => Applesoft::mend_stack,

        entry::COLD_START | entry::COLD_START_PROPER => Applesoft::cold_start,
        entry::RESTART | entry::WARM_START => Applesoft::prompt,
        entry::RESTART_PROMPT => Applesoft::read_command,
        entry::RESTART_READ => Applesoft::obey_command,
        entry::RESTART_WEDGED | entry::NUMBERED_LINE => Applesoft::obey_text,
        entry::PARSE => Applesoft::parse_for_machine_code,
        entry::PARSE_AT => |basic| {
            basic.set_text_pointer(zp::INPUT_BUFFER | u16::from(basic.apple.cpu.x.wrapping_add(1)));
            basic.parse_for_machine_code()
        },
        entry::GETCHR => returning!(|basic, cpu| {
            let (y, is_next_page) = cpu.y.overflowing_add(1);
            let memory = &mut basic.apple.memory;
            memory
                .set_byte(zp::FAC + 1, memory.byte(zp::FAC + 1).wrapping_add(is_next_page.into()));
            basic.apple.cpu.y = y;
            basic.apple.cpu.load_a(memory.byte(memory.word(zp::FAC).wrapping_add(y.into())))
        }),
        entry::LINKSET => Applesoft::finish_editing,
        entry::SCRTCH => |basic| basic.erase_program(2 + u16::from(basic.apple.cpu.p & 1)),
        entry::SCRTCH_KEEP_LOCK => |basic| {
            let lock = basic.apple.memory.byte(zp::LOCK);
            basic.erase_program(2 + u16::from(basic.apple.cpu.p & 1))?;
            basic.store(zp::LOCK, [lock])
        },
        entry::SETPTRS => Applesoft::rewind_and_clear,
        entry::CLEARC => Applesoft::clear,
        entry::STKINI => Applesoft::reset_stack,
        entry::STXTPT => Applesoft::rewind,
        entry::FNDLIN => |basic| basic.find_line(basic.apple.memory.word(zp::LINNUM)).map(drop),
        entry::FNDLIN_FROM => {
            |basic| basic.find_line_from(basic.xa(), basic.apple.memory.word(zp::LINNUM)).map(drop)
        }
        entry::LIST => Applesoft::list,
        entry::LIST_FROM => |basic| basic.list_through(basic.apple.memory.word(zp::LINNUM)),
        entry::LIST_LINE => Applesoft::list_line,
        entry::BLTU => |basic| {
            basic.make_room(basic.apple.cpu.ya())?;
            basic.jump(entry::BLTU_UNCHECKED)
        },
        entry::BLTU_UNCHECKED => |basic| {
            basic.apple.memory.set_word(zp::STREND, basic.apple.cpu.ya());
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
        entry::STROUT | entry::GO_STROUT => |basic| {
            basic.take_text(basic.apple.cpu.ya(), [b'"'; 2]).and_then(|_| basic.print_string())
        },
        entry::STRPRT => Applesoft::print_string,
        entry::STRPRT_NEXT => Applesoft::print_further_characters,
        entry::STRPRT_INDEX => |basic| {
            (basic.apple.cpu.x, basic.apple.cpu.y) = (basic.apple.cpu.a, 0);
            basic.print_characters()
        },
        entry::PRINT_STRING => Applesoft::print_string_item,
        entry::CRDO => Applesoft::new_line,
        entry::NEGATE => returning!(|basic, cpu| basic.apple.cpu.load_a(!cpu.a)),
        entry::INPRT_LINE => |basic| basic.say(&format!(" IN {}", basic.current_line())),
        entry::ERROR_LINE => |basic| {
            let text = basic.apple.memory.slice(basic.apple.cpu.ya(), u8::MAX.into());
            let text = text.iter().take_while(|byte| ![0, b'"'].contains(byte));
            let text: String = text.map(|byte| char::from(byte & !key::HIGH_BIT)).collect();
            basic.apple.push_return(entry::RESTART);
            basic.say_with_line(&text)
        },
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

        entry::INCHR => |basic| {
            basic.apple.push_return(entry::INCHR_READ);
            basic.jump(entry::RDKEY)
        },
        entry::INCHR_READ => {
            returning!(|basic, cpu| basic.apple.cpu.load_a(cpu.a & !key::HIGH_BIT))
        }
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
    fn parse_for_machine_code(&mut self) -> Flow {
        self.apple.cpu.y = (self.tokenize_text().len() + HEADER + 1) as u8;
        Ok(())
    }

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
