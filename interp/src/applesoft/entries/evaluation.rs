//! Expressions, variables and strings, for machine code that takes arguments.

use trapdoor_machine::apple2::Flags;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{Exit, Flow};
use crate::applesoft::float::Float;
use crate::applesoft::heap::Text;
use crate::applesoft::op::Phrase;
use crate::applesoft::{Applesoft, Routine};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::FRMEVL => |_| Err(Exit::Evaluate(Phrase::Expression)),
        entry::PTRGET => |_| Err(Exit::Evaluate(Phrase::Variable)),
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

        entry::STRTXT => Applesoft::take_literal,
        entry::STRLIT => |basic| basic.take_text(basic.apple.cpu.ya(), [b'"'; 2]).map(drop),
        entry::GETSPA => {
            |basic| basic.allocate(basic.apple.cpu.a).and_then(|text| basic.give_registers(text))
        }
        entry::STRINI | entry::STRSPA => |basic| {
            let text = basic.allocate(basic.apple.cpu.a)?;
            basic.set_text_at(zp::FAC, text);
            basic.give_registers(text)
        },
        entry::MOVSTR => {
            returning!(|basic, cpu| basic.append(Text { length: cpu.a, address: cpu.yx() }))
        }
        entry::PUTNEW => |basic| basic.give_string(basic.text_at(zp::FAC)),
        entry::PUTSTR => Applesoft::assign_string,
        entry::FRESTR => {
            |basic| basic.check_type(true).and_then(|()| basic.free_for_machine_code())
        }
        entry::FREFAC => Applesoft::free_for_machine_code,
        entry::GARBAG => Applesoft::collect_garbage,
        _ => return None,
    })
}

impl Applesoft {
    /// FRMEVL, and then each of these entry points in turn.
    fn evaluate_then(&mut self, sequels: &[u16]) -> Flow {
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

    fn free_for_machine_code(&mut self) -> Flow {
        let text = self.release_fac();
        self.give_registers(text)
    }

    /// The length in A, and the address in Y,X.
    fn give_registers(&mut self, text: Text) -> Flow {
        [self.apple.cpu.x, self.apple.cpu.y] = text.address.to_le_bytes();
        self.apple.cpu.load_a(text.length);
        Ok(())
    }
}
