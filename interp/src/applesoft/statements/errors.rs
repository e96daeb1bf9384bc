//! Reporting an error or a break, and trapping one with ONERR.

use trapdoor_roms::{entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::error::{Flow, message};
use crate::applesoft::token::Token;

/// The code that ONERR finds after ctrl-C.
const BREAK_CODE: u8 = 255;

impl Applesoft {
    pub(crate) fn is_trapping_errors(&self) -> bool {
        self.apple.memory.byte(zp::ERRFLG) >= 0x80
    }

    /// ERROR, with the code in X.
    pub(crate) fn report_error(&mut self) -> Flow {
        self.apple.note_error(format_args!("?{} ERROR", message(self.apple.cpu.x)));
        if self.is_trapping_errors() {
            return self.trap_error(self.apple.cpu.x);
        }
        self.apple.push_return(entry::RESTART);
        self.reset_stack()?;
        self.apple.note_error_message();
        self.say_with_line(&format!("\r?{} ERROR\x07", message(self.apple.cpu.x)))
    }

    /// DOS has shown its own message, if one was due.
    pub(crate) fn report_dos_error(&mut self) -> Flow {
        if self.is_trapping_errors() {
            self.trap_error(self.apple.cpu.x)
        } else {
            self.report_break()
        }
    }

    /// Ctrl-C.
    pub(crate) fn interrupt(&mut self) -> Flow {
        self.apple.cpu.x = BREAK_CODE;
        self.report_dos_error()
    }

    pub(super) fn report_break(&mut self) -> Flow {
        self.halt();
        self.apple.push_return(entry::RESTART);
        self.say_with_line("\rBREAK\x07")
    }

    pub(crate) fn say_with_line(&mut self, text: &str) -> Flow {
        let place =
            if self.is_direct() { String::new() } else { format!(" IN {}", self.current_line()) };
        self.say(&format!("{text}{place}"))
    }

    /// Goes to the ONERR handler. The stack stays as deep as the error left it.
    pub(crate) fn trap_error(&mut self, code: u8) -> Flow {
        let memory = &mut self.apple.memory;
        memory.set_array(zp::ERRNUM, [code, memory.byte(zp::REMSTK)]);
        let moves = [
            (zp::CURLIN, zp::ERRLIN),
            (zp::OLDTEXT, zp::ERRPOS),
            (zp::TXTPSV, zp::TXTPTR),
            (zp::CURLSV, zp::CURLIN),
        ];
        for (from, to) in moves {
            memory.set_word(to, memory.word(from));
        }
        self.call(entry::NEWSTT, Self::go_to_number)?;
        self.jump(entry::NEWSTT)
    }

    /// ONERR GOTO, which skips the rest of its line.
    pub(crate) fn on_error(&mut self) -> Flow {
        self.expect_byte(Token::Goto)?;
        self.apple.memory.set_word(zp::TXTPSV, self.text_pointer());
        self.apple.memory.set_word(zp::CURLSV, self.current_line());
        self.set_text_pointer(self.line_end());
        self.store(zp::ERRFLG, [self.apple.memory.byte(zp::ERRFLG) >> 1 | 0x80])
    }

    pub(crate) fn resume_statement(&mut self) -> Flow {
        self.apple.memory.set_word(zp::CURLIN, self.apple.memory.word(zp::ERRLIN));
        self.set_text_pointer(self.apple.memory.word(zp::ERRPOS));
        self.mend_stack()
    }

    /// The end of RESUME, which programs CALL to drop what an error left on the stack.
    pub(crate) fn mend_stack(&mut self) -> Flow {
        self.apple.cpu.s = self.apple.memory.byte(zp::ERRSTK);
        self.jump(entry::NEWSTT)
    }
}
