//! FOR and GOSUB frames, on the 6502's stack.
//!
//! | frame | from the top of the stack |
//! | --- | --- |
//! | FOR | $81, the variable's address, the step, its sign, the limit, the line, TXTPTR high byte first |
//! | GOSUB | $B0, the line, TXTPTR, and the return address of statements |

use trapdoor_roms::{entry, zp};

use super::error::{BasicError, Flow, require};
use super::float::Float;
use super::listing::HEADER;
use super::token::Token;
use super::{Applesoft, scan};

/// CHKMEM keeps this much of the page free, and two bytes for each word that it is asked for.
const RESERVE: u8 = 0x36;
pub(super) const LEAST_FOR_OPERAND: u8 = RESERVE + 2;
const LEAST_FOR_GOSUB: u8 = RESERVE + 6 + 4;
const LEAST_FOR_LOOP: u8 = RESERVE + 18 + 2;

pub(super) const LOOP_SIZE: u8 = 18;
pub(super) const GOSUB_SIZE: u8 = 7;
pub(super) const VARIABLE: u16 = 1;
pub(super) const STEP: u16 = 3;
const STEP_SIGN: u16 = 8;
pub(super) const LIMIT: u16 = 9;
pub(super) const LOOP_LINE: u16 = 14;
pub(super) const LOOP_TEXT: u16 = 16;
pub(super) const GOSUB_TEXT: u16 = 3;

/// Where a return address leads to machine code of the program's own.
const MACHINE_CODE: std::ops::Range<u16> = zp::INPUT_BUFFER..0xC000;

/// What the ROM pushes around a constant, oldest first: the calls of an operator, and those of FIN.
const CALLS_FOR_CONSTANT: [u8; 10] = [0xDE, 0x40, 0x97, 0xEC, 0x63, 0xE7, 0xBB, 0xD8, 0xEB, 0x65];
/// How many of them lie within the depth of the constant's instruction.
const CALLS_BEFORE_FIN: u8 = 3;

/// The address of the top byte, for a stack pointer.
#[inline(always)]
pub(super) fn top(stack_pointer: u8) -> u16 {
    zp::STACK + 1 + u16::from(stack_pointer)
}

impl Applesoft {
    /// GTFORPNT: the stack pointer at FORPNT's loop, or else past all the loops on top.
    /// If FORPNT is in the zero page, the newest loop will do.
    #[inline(always)]
    pub(super) fn find_loop(&self) -> Result<u8, u8> {
        let memory = &self.apple.memory;
        let variable = memory.word(zp::FORPNT);
        let mut pointer = self.apple.cpu.s;
        while memory.byte(top(pointer)) == Token::For.byte() {
            if variable < zp::STACK || variable == memory.word(top(pointer) + VARIABLE) {
                return Ok(pointer);
            }
            pointer = pointer.checked_add(LOOP_SIZE).ok_or(pointer)?;
        }
        Err(pointer)
    }

    /// FOR, after its assignment. An open loop of the same variable is dropped, with all inside it.
    pub(super) fn begin_loop(&mut self) -> Flow {
        if let Ok(pointer) = self.find_loop() {
            self.apple.cpu.s = pointer.wrapping_add(LOOP_SIZE);
        }
        if self.apple.cpu.s < LEAST_FOR_LOOP {
            self.apple.pad_stack(2);
            return Err(BasicError::OutOfMemory.into());
        }
        self.apple.push_word(self.statement_end().swap_bytes());
        self.apple.push_word(self.current_line());
        Ok(())
    }

    /// The ROM puts the sign into the mantissa before it rounds, so a carry can change the sign.
    pub(super) fn push_limit(&mut self) -> Flow {
        let ([exponent, first, b, c, d, sign], guard) = self.fac().registers();
        let packed = Float::from_registers([exponent, first & (sign | 0x7F), b, c, d, sign], guard);
        let ([bytes @ .., _], _) = packed.rounded()?.registers();
        bytes.into_iter().rev().for_each(|byte| self.apple.push(byte));
        Ok(())
    }

    pub(super) fn push_step(&mut self) -> Flow {
        let step = self.fac().rounded()?;
        let ([bytes @ .., _], _) = step.registers();
        self.apple.push(step.signum().cast_unsigned());
        bytes.into_iter().rev().for_each(|byte| self.apple.push(byte));
        self.apple.push_word(self.apple.memory.word(zp::FORPNT));
        self.apple.push(Token::For.byte());
        Ok(())
    }

    /// NEXT, in the statement after `start`. It gives the end of the FOR, if the loop goes on.
    #[inline(always)]
    pub(super) fn next_iteration(
        &mut self,
        named: bool,
        start: u16,
        fac: &mut Float,
    ) -> Flow<Option<u16>> {
        if !named {
            self.apple.memory.set_word(zp::FORPNT, 0);
        }
        let pointer = self.find_loop().map_err(|_| BasicError::NextWithoutFor)?;
        self.apple.cpu.s = pointer;
        let (frame, memory) = (top(pointer), &self.apple.memory);
        let variable = memory.word(frame + VARIABLE);
        let step = self.register_at(frame + STEP, 0);
        let (direction, limit) =
            (memory.byte(frame + STEP_SIGN).cast_signed(), self.real_at(frame + LIMIT));
        let (line, end) =
            (memory.word(frame + LOOP_LINE), memory.word(frame + LOOP_TEXT).swap_bytes());
        self.apple.memory.set_word(zp::FORPNT, variable);
        *fac = self.store_real(variable, Float::add(self.real_at(variable), step)?)?;
        if Float::compare(limit, *fac).reverse() as i8 == direction {
            // The ROM's own calls soon overwrite the frame, so an ONERR fix cannot bring it back.
            self.apple.memory.set_unwatched(frame, [0]);
            self.apple.discard(LOOP_SIZE);
            return Ok(None);
        }
        let is_first = end == start
            || end.wrapping_add(HEADER as u16) == start && self.apple.memory.byte(end) == 0;
        // With `IF … THEN NEXT` the loop is a search, and no delay.
        if is_first && self.apple.memory.byte(start.wrapping_add(1)) == Token::Next.byte() {
            self.apple.clock.note_idling();
        }
        self.apple.memory.set_word(zp::CURLIN, line);
        Ok(Some(end))
    }

    #[inline(always)]
    pub(super) fn push_gosub(&mut self, text: u16) -> Flow {
        require(self.apple.cpu.s >= LEAST_FOR_GOSUB, BasicError::OutOfMemory)?;
        self.apple.push_return(entry::STATEMENT_DONE);
        self.apple.push_word(text);
        self.apple.push_word(self.current_line());
        self.apple.push(Token::Gosub.byte());
        Ok(())
    }

    /// Drops the newest GOSUB and the loops opened since, and gives its line and TXTPTR.
    #[inline(always)]
    fn pull_gosub(&mut self) -> Flow<(u16, u16)> {
        // The ROM means to make FORPNT match no loop, but spoils the wrong byte.
        self.apple.memory.set_byte(zp::FORPNT, 0xFF);
        let (Ok(pointer) | Err(pointer)) = self.find_loop();
        let has_loops = std::mem::replace(&mut self.apple.cpu.s, pointer) != pointer;
        let memory = &mut self.apple.memory;
        if memory.byte(top(pointer)) != Token::Gosub.byte() {
            if has_loops {
                // The handler's calls overwrite the oldest loop.
                memory.set_unwatched(top(pointer.wrapping_sub(LOOP_SIZE)), [0]);
            }
            return Err(BasicError::ReturnWithoutGosub.into());
        }
        let origin = (memory.word(top(pointer) + 1), memory.word(top(pointer) + GOSUB_TEXT));
        self.apple.discard(GOSUB_SIZE);
        Ok(origin)
    }

    /// Leaves below the stack what reading a constant would. It shows if a CALL mends the stack after a failed
    /// RETURN: a loop that comes back has these bytes for its limit and its place in the program.
    pub(super) fn overwrite_dropped_frames(&mut self) -> Flow {
        let pointer = self.apple.cpu.s;
        self.apple.discard(CALLS_BEFORE_FIN);
        CALLS_FOR_CONSTANT.into_iter().for_each(|byte| self.apple.push(byte));
        self.apple.cpu.s = pointer;
        Ok(())
    }

    /// RETURN. It gives the end of the statement with the GOSUB.
    #[inline(always)]
    pub(super) fn return_from_gosub(&mut self) -> Flow<u16> {
        let (line, text) = self.pull_gosub()?;
        self.apple.memory.set_word(zp::CURLIN, line);
        Ok(text.wrapping_add(scan::statement_length(self.apple.memory.tail(text)) as u16))
    }

    /// Whether the GOSUB just dropped was made by machine code, to which RETURN then goes back.
    #[inline(always)]
    pub(super) fn has_returned_to_machine_code(&self) -> bool {
        MACHINE_CODE.contains(&self.apple.memory.word(top(self.apple.cpu.s) - 2))
    }

    /// The rest of such a RETURN.
    pub(super) fn return_to_machine_code(&mut self) -> Flow {
        self.apple.cpu.s = self.apple.cpu.s.wrapping_sub(GOSUB_SIZE);
        let end = self.return_from_gosub()?;
        self.set_text_pointer(end);
        self.apple.cpu.s = self.apple.cpu.s.wrapping_sub(2);
        Ok(())
    }

    /// GOSUB for machine code, whose return address is the bottom of the frame.
    pub(super) fn gosub_for_machine_code(&mut self) -> Flow {
        let caller = self.apple.pull_word();
        self.push_gosub(self.text_pointer())?;
        self.apple.memory.set_word(top(self.apple.cpu.s) + u16::from(GOSUB_SIZE) - 2, caller);
        self.jump(entry::GO_TO_LINE)
    }

    /// CHKMEM.
    pub(super) fn check_stack(&mut self, words: u8) -> Flow {
        let least = u16::from(RESERVE) + 2 * u16::from(words);
        require(u16::from(self.apple.cpu.s) >= least, BasicError::OutOfMemory)
    }

    /// POP: forgets the newest GOSUB, and any FOR loops opened since, without jumping.
    pub(super) fn pop(&mut self) -> Flow {
        self.pull_gosub().map(drop)
    }
}
