//! The functions that reach beyond their argument: RND, PEEK, FRE, POS, PDL, USR and FN.

use trapdoor_machine::{KeyWait, Stop};
use trapdoor_roms::{entry, zp};

use super::Applesoft;
use super::error::{BasicError, Exit, Flow, require};
use super::float::Float;
use super::name::{Kind, Name};
use super::op::Phrase;

const KEYBOARD: u16 = 0xC000;
const CYCLES_PER_RND: u64 = 3500;

impl Applesoft {
    pub(super) fn random(&mut self) -> Flow {
        let mut seed = self.apple.memory.array(zp::RNDSEED);
        let number = Float::rnd(self.fac(), &mut seed)?;
        self.apple.memory.set_array(zp::RNDSEED, seed);
        self.apple.clock.spend(CYCLES_PER_RND);
        self.give(number)
    }

    /// FRE, which is negative from 32768 up.
    pub(super) fn free_memory(&mut self) -> Flow {
        self.collect_garbage()?;
        let free =
            self.apple.memory.word(zp::FRETOP).wrapping_sub(self.apple.memory.word(zp::STREND));
        self.give(Float::from_i16(free.cast_signed()))
    }

    pub(super) fn cursor_position(&mut self) -> Flow {
        self.give(Float::from_u8(self.apple.memory.byte(zp::CH)))
    }

    pub(super) fn paddle(&mut self) -> Flow {
        self.fac_to_byte()?;
        let position = self.apple.paddle(self.apple.cpu.x);
        self.give(Float::from_u8(position))
    }

    /// `None` if it is a poll of the keyboard that has to wait for the host.
    #[inline]
    pub(super) fn peek(&mut self, argument: Float, text: u16) -> Flow<Option<u8>> {
        let address = argument.to_address()?;
        if address < zp::STACK {
            self.set_fac(argument);
            self.set_integer(address.into());
            self.set_text_pointer(text);
            if address == zp::INTFLG {
                // It follows from the last name, so finding a variable does not keep it up.
                let kind = Name(self.apple.memory.word(zp::VARNAM)).kind();
                self.apple.memory.set_byte(address, if kind == Kind::Integer { 0x80 } else { 0 });
            }
        }
        Ok(self.apple.read(address))
    }

    pub(super) fn wait_to_peek(&mut self) -> Flow {
        Err(self.apple.stop_at(entry::PEEK_KEYBOARD, Stop::WantsKey(KeyWait::Polling)).into())
    }

    pub(super) fn peek_keyboard(&mut self) -> Flow {
        let Some(key) = self.apple.read(KEYBOARD) else { return self.wait_to_peek() };
        self.set_fac(Float::from_u8(key));
        Err(Exit::Resume)
    }

    pub(super) fn call_usr(&mut self) -> Flow {
        self.apple.discard(2);
        self.apple.push_return(entry::USR_DONE);
        self.jump(zp::USR)
    }

    pub(super) fn end_usr(&mut self) -> Flow {
        self.check_type(false)?;
        self.note_text_read_by_usr();
        Err(Exit::Resume)
    }

    /// DEF, after the function's entry has been found or made.
    pub(super) fn begin_definition(&mut self) -> Flow {
        self.apple.memory.set_word(zp::FNCNAM, self.apple.memory.word(zp::VARPNT));
        self.require_program_mode()
    }

    /// A function's entry holds the address of its body, that of its parameter, and the body's first byte.
    /// If making the parameter has collected garbage, they land in the zero page instead.
    pub(super) fn define_function(&mut self, body: u16) {
        let memory = &mut self.apple.memory;
        let ([a, b], [c, d]) = (body.to_le_bytes(), memory.array(zp::VARPNT));
        memory.write(memory.word(zp::FNCNAM), &[a, b, c, d, memory.byte(body)]);
    }

    /// Calls the function at VARPNT. Its parameter is an ordinary variable, whose value is kept meanwhile.
    pub(super) fn call_function(&mut self) -> Flow {
        let entry = self.apple.memory.word(zp::VARPNT);
        let [body, parameter] =
            [entry, entry.wrapping_add(2)].map(|field| self.apple.memory.word(field));
        require(parameter >= zp::STACK, BasicError::UndefinedFunction)?;
        self.apple.memory.set_word(zp::VARPNT, parameter);
        self.apple
            .memory
            .array::<5>(parameter)
            .into_iter()
            .rev()
            .for_each(|byte| self.apple.push(byte));
        let argument = self.store_real(parameter, self.fac())?;
        self.set_fac(argument);
        self.apple.push_word(self.text_pointer());
        self.apple.push_word(parameter);
        self.set_text_pointer(body);
        Err(Exit::Evaluate(Phrase::FunctionBody))
    }

    pub(super) fn end_function(&mut self) -> Flow {
        let parameter = self.apple.pull_word();
        self.apple.discard(2);
        let kept: [u8; 5] = std::array::from_fn(|_| self.apple.pull());
        self.apple.memory.set_array(parameter, kept);
        Err(Exit::Resume)
    }
}
