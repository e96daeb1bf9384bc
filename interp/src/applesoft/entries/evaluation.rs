//! Expressions and variables, for machine code that takes arguments.

use trapdoor_machine::apple2::Flags;
use trapdoor_machine::{KeyWait, Stop};
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Exit, Flow, require};
use crate::applesoft::float::Float;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::op::Phrase;
use crate::applesoft::variables::{DIMENSION_COUNT, NAME_SIZE, first_element};
use crate::applesoft::{Applesoft, Routine};

const WHOLE_ARRAY: u8 = 0x40;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::FRMEVL => |_| Err(Exit::Evaluate(Phrase::Expression)),
        entry::ELEMENT | entry::VARIABLE_VALUE => Applesoft::compile_routine,
        entry::PTRGET => |basic| match basic.apple.memory.byte(zp::SUBFLG) & WHOLE_ARRAY {
            0 => basic.compile_routine(),
            _ => basic.find_named_array(),
        },
        entry::LET => |_| Err(Exit::Evaluate(Phrase::Assignment)),
        entry::GETARYPT => Applesoft::find_named_array,
        entry::FRMNUM => |basic| basic.evaluate_then(&[entry::CHKNUM]),
        entry::PARCHK => {
            |basic| basic.expect_byte(b'(').and_then(|()| basic.evaluate_then(&[entry::CHKCLS]))
        }
        entry::GETBYT => Applesoft::evaluate_byte,
        entry::GTBYTC => |basic| {
            basic.next_byte();
            basic.evaluate_byte()
        },
        entry::COMBYTE => Applesoft::evaluate_further_byte,
        entry::GETNUM => |basic| basic.evaluate_then(&[entry::CHKNUM, entry::GETNUM_ADDRESS]),
        entry::GETNUM_ADDRESS => {
            |basic| basic.fac_to_address().and_then(|()| basic.evaluate_further_byte())
        }
        entry::USR_DONE => Applesoft::end_usr,
        entry::PEEK_KEYBOARD => Applesoft::peek_keyboard,

        entry::CHKNUM => |basic| basic.check_type(false),
        entry::CHKSTR => |basic| basic.check_type(true),
        entry::CHKVAL => |basic| basic.check_type(basic.apple.cpu.p & Flags::CARRY != 0),
        entry::CHKOPN => |basic| basic.expect_for_machine_code(b'('),
        entry::CHKCLS => |basic| basic.expect_for_machine_code(b')'),
        entry::CHKCOM => |basic| basic.expect_for_machine_code(b','),
        entry::SYNCHR => |basic| basic.expect_for_machine_code(basic.apple.cpu.a),
        entry::ISLETC => returning!(|basic, cpu| basic
            .apple
            .cpu
            .set_flag(Flags::CARRY, cpu.a.is_ascii_uppercase())),

        entry::CONINT => returning!(|basic, _| {
            basic.fac_to_byte()?;
            basic.current_byte()
        }),
        entry::GETADR => Applesoft::fac_to_address,
        entry::AYINT => returning!(|basic, _| basic.set_integer(basic.fac().to_i16()?.into())),
        entry::GIVAYF => {
            |basic| basic.give(Float::from_i16(basic.apple.cpu.ya().swap_bytes().cast_signed()))
        }
        entry::SNGFLT => |basic| basic.give(Float::from_u8(basic.apple.cpu.y)),

        entry::MAKINT => |basic| {
            basic.next_byte();
            basic.jump(entry::MAKINT_HERE)
        },
        entry::MAKINT_HERE => |basic| basic.evaluate_then(&[entry::CHKNUM, entry::MKINT]),
        entry::MKINT => returning!(|basic, _| basic.set_integer(basic.fac().to_index()?.into())),
        entry::CONINT_DONE => |basic| {
            let [high, low] = basic.apple.memory.array(zp::FAC_INTEGER);
            basic.apple.cpu.x = low;
            basic.current_byte();
            require(high == 0, BasicError::IllegalQuantity)
        },

        entry::FIND_VARIABLE => |basic| {
            basic.check_variables();
            let address = basic.find_or_create_variable(basic.last_name())?;
            basic.apple.cpu.set_ya(address);
            basic.point_at_entry()
        },
        entry::GETARY => |basic| {
            let array = basic.apple.memory.word(zp::LOWTR);
            let dimensions = basic.apple.memory.byte(array.wrapping_add(DIMENSION_COUNT));
            let first = first_element(array, dimensions);
            basic.apple.cpu.set_ya(first);
            basic.store(zp::ARYPNT, first.to_le_bytes())
        },
        entry::REASON => |basic| basic.make_room(basic.apple.cpu.ya()),

        entry::FRE => |basic| {
            if basic.noted_kind() == Kind::String {
                basic.release_fac();
            }
            basic.free_memory()
        },
        entry::POS => Applesoft::cursor_position,
        entry::PDL => Applesoft::paddle,
        entry::PEEK => |basic| match basic.apple.read(basic.fac().to_address()?) {
            Some(byte) => basic.give(Float::from_u8(byte)),
            None => Err(basic.apple.stop_at(entry::PEEK, Stop::WantsKey(KeyWait::Polling)).into()),
        },

        entry::MISMATCH => |_| Err(BasicError::TypeMismatch.into()),
        entry::SUBERR => |_| Err(BasicError::BadSubscript.into()),
        entry::DIRECT_ERROR => |_| Err(BasicError::IllegalDirect.into()),
        entry::UNDFNC => |_| Err(BasicError::UndefinedFunction.into()),
        _ => return None,
    })
}

impl Applesoft {
    /// FRMEVL, and then each of these entry points in turn.
    pub(super) fn evaluate_then(&mut self, sequels: &[u16]) -> Flow {
        sequels.iter().rev().for_each(|&sequel| self.apple.push_return(sequel));
        Err(Exit::Evaluate(Phrase::Expression))
    }

    fn evaluate_byte(&mut self) -> Flow {
        self.evaluate_then(&[entry::CHKNUM, entry::CONINT])
    }

    fn evaluate_further_byte(&mut self) -> Flow {
        self.expect_byte(b',')?;
        self.evaluate_byte()
    }

    fn expect_for_machine_code(&mut self, wanted: u8) -> Flow {
        self.apple.cpu.y = 0;
        self.expect_byte(wanted)
    }

    fn last_name(&self) -> Name {
        Name(self.apple.memory.word(zp::VARNAM))
    }

    /// Points LOWTR at the name of the variable or array just found.
    pub(crate) fn point_at_entry(&mut self) -> Flow {
        let value = self.apple.memory.word(zp::VARPNT);
        let is_element = value >= self.apple.memory.word(zp::ARYTAB);
        let array = if is_element { self.find_array(self.last_name())? } else { None };
        self.store(zp::LOWTR, array.unwrap_or(value.wrapping_sub(NAME_SIZE)).to_le_bytes())
    }
}
