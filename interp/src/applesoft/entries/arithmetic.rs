//! The float package, for machine code.

use trapdoor_roms::{entry, zp};

use crate::applesoft::error::Flow;
use crate::applesoft::float::{Float, FloatError};
use crate::applesoft::{Applesoft, Routine};

type Binary = fn(Float, Float) -> Result<Float, FloatError>;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::FADD => |basic| basic.with_stored(Float::add),
        entry::FSUB => |basic| basic.with_stored(Float::sub),
        entry::FMULT => |basic| basic.with_stored(Float::mul),
        entry::FDIV => |basic| basic.with_stored(Float::div),
        entry::FADDT => |basic| basic.with_arg(Float::add),
        entry::FSUBT => |basic| basic.with_arg(Float::sub),
        entry::FMULTT => |basic| basic.with_arg(Float::mul),
        entry::FDIVT => |basic| basic.with_arg(Float::div),
        entry::FPWRT => |basic| basic.with_arg(Float::pow),

        entry::SGN => |basic| basic.give(basic.fac().sgn()),
        entry::ABS => |basic| basic.give(basic.fac().abs()),
        entry::INT => |basic| basic.give(basic.fac().int()),
        entry::NEGOP => |basic| basic.give(basic.fac().negate()),
        entry::RNDB => |basic| basic.give(basic.fac().rounded()?),
        entry::SQR => |basic| basic.give(basic.fac().sqr()?),
        entry::LOG => |basic| basic.give(basic.fac().log()?),
        entry::EXP => |basic| basic.give(basic.fac().exp()?),
        entry::COS => |basic| basic.give(basic.fac().cos()?),
        entry::SIN => |basic| basic.give(basic.fac().sin()?),
        entry::TAN => |basic| basic.give(basic.fac().tan()?),
        entry::ATN => |basic| basic.give(basic.fac().atn()?),
        entry::RND => Applesoft::random,

        entry::MOVFM => |basic| basic.give(basic.stored_operand()),
        entry::MOVFA => |basic| basic.with_arg(|left, _| Ok(left)),
        entry::CONUPK => |basic| basic.store(zp::ARG, basic.stored_operand().registers().0),
        entry::MOVAF => |basic| {
            basic.give(basic.fac().rounded()?)?;
            basic.store(zp::ARG, basic.fac().registers().0)
        },
        entry::MOVMF => |basic| basic.store_fac(basic.apple.cpu.yx()),
        entry::SETFOR => |basic| basic.store_fac(basic.apple.memory.word(zp::FORPNT)),

        entry::SIGN => {
            returning!(|basic, _| basic.apple.cpu.load_a(basic.fac().signum().cast_unsigned()))
        }
        entry::FCOMP => returning!(|basic, _| {
            let ordering = Float::compare(basic.stored_operand(), basic.fac()).reverse();
            basic.apple.cpu.load_a(ordering as u8)
        }),
        entry::FLOAT => |basic| basic.give(Float::from_i16(basic.apple.cpu.a.cast_signed().into())),
        entry::QINT => returning!(|basic, _| basic.set_integer(basic.fac().floor() as i32)),
        entry::FIN => |basic| basic.read_number().and_then(|number| basic.give(number)),
        entry::FOUT => returning!(|basic, _| {
            basic.write_digits(zp::STACK);
            basic.apple.cpu.set_ya(zp::STACK)
        }),
        _ => return None,
    })
}

impl Applesoft {
    fn stored_operand(&self) -> Float {
        self.real_at(self.apple.cpu.ya())
    }

    fn with_stored(&mut self, operation: Binary) -> Flow {
        self.apple.memory.set_array(zp::ARG, self.stored_operand().registers().0);
        self.with_arg(operation)
    }

    fn with_arg(&mut self, operation: Binary) -> Flow {
        self.give(operation(self.register_at(zp::ARG, 0), self.fac())?)
    }

    fn store_fac(&mut self, address: u16) -> Flow {
        let rounded = self.store_real(address, self.fac())?;
        self.give(rounded)
    }
}
