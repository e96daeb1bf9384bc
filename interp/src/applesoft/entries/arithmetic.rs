//! The float package, for machine code.

use trapdoor_machine::apple2::Flags;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::fac::truth;
use crate::applesoft::float::{Float, FloatError};
use crate::applesoft::name::Kind;
use crate::applesoft::op::Relation;
use crate::applesoft::{Applesoft, Routine};

/// Where the sign lies in FAC and ARG.
const SIGN: u16 = 5;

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
        entry::AND => {
            |basic| basic.with_arg(|left, right| Ok(truth(!left.is_zero() && !right.is_zero())))
        }
        entry::OR => {
            |basic| basic.with_arg(|left, right| Ok(truth(!left.is_zero() || !right.is_zero())))
        }
        entry::RELOPS => |basic| {
            let (left, right) = (basic.register_at(zp::ARG, 0), basic.fac());
            let ordering = match basic.noted_kind() {
                Kind::String => basic.compare_strings(left, right),
                _ => Float::compare(left, right),
            };
            basic.give(truth(Relation(basic.apple.memory.byte(zp::CPRMASK)).holds(ordering)))
        },
        entry::FADDH => |basic| basic.give(Float::add(Float::HALF, basic.fac())?),
        entry::ADDACC => |basic| {
            let addend = Float::from_i16(basic.apple.cpu.a.cast_signed().into());
            basic.give(Float::add(basic.fac().rounded()?, addend)?)
        },
        entry::MUL10 => |basic| basic.give(basic.fac().times_ten()?),
        entry::DIV10 => |basic| basic.give(basic.fac().tenth()?),
        entry::POLYNOMIAL => |basic| basic.give(basic.fac().series(&basic.coefficients())?),
        entry::POLYNOMIAL_ODD => |basic| {
            basic.give(Float::unpack(basic.fac().pack()?).odd_series(&basic.coefficients())?)
        },
        entry::OVERFLOW => |_| Err(BasicError::Overflow.into()),
        entry::DIVISION_BY_ZERO => |_| Err(BasicError::DivisionByZero.into()),

        entry::FALSE => |basic| basic.give(truth(false)),
        entry::TRUE => |basic| basic.give(truth(true)),
        entry::EQUOP => |basic| basic.give(truth(basic.fac().is_zero())),
        entry::ZERO_FAC => |basic| {
            basic.apple.memory.set_byte(zp::FAC, 0);
            basic.store(zp::FAC + SIGN, [0])
        },
        entry::COMPLEMENT => |basic| basic.give(basic.fac().complemented()),
        entry::NORMALIZE => |basic| basic.give(basic.fac().normalize()),
        entry::NORMALIZE_SIGNED => |basic| basic.normalize(basic.fac(), basic.has_carry()),
        entry::FLOAT_SIGNED => {
            |basic| basic.float_top_bytes(basic.apple.memory.byte(zp::FAC + 1) < 0x80)
        }
        entry::FLOAT_UNSIGNED => |basic| basic.float_top_bytes(basic.has_carry()),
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

        entry::MOVFM => |basic| basic.load_fac(basic.apple.cpu.ya()),
        entry::MOVFM_INDEX => |basic| basic.load_fac(basic.apple.memory.word(zp::INDEX)),
        entry::MOVFA => |basic| basic.with_arg(|left, _| Ok(left)),
        entry::MFA => |basic| {
            basic.with_arg(|left, _| Ok(left))?;
            basic.store(zp::FAC + SIGN, [basic.apple.cpu.a])
        },
        entry::CONUPK => |basic| basic.load_arg(basic.stored_operand().registers().0),
        entry::MAF => |basic| {
            basic.apple.memory.set_byte(zp::FAC_GUARD, 0);
            basic.store(zp::ARG, basic.fac().registers().0)
        },
        entry::MOVAF => |basic| {
            basic.give(basic.fac().rounded()?)?;
            basic.store(zp::ARG, basic.fac().registers().0)
        },
        entry::MOVMF => |basic| basic.store_fac(basic.apple.cpu.yx()),
        entry::MOV1F => |basic| basic.store_fac(zp::TEMP1),
        entry::MOV2F => |basic| basic.store_fac(zp::TEMP2),
        entry::MOVML => |basic| basic.store_fac(basic.apple.cpu.x.into()),
        entry::PUSH_FAC => {
            |basic| basic.push_for_machine_code(basic.apple.memory.byte(zp::FAC + SIGN))
        }
        entry::PUSH_NUMBER => |basic| basic.push_for_machine_code(basic.apple.cpu.a),
        entry::PUSH_THEN_JUMP => Applesoft::push_then_jump,
        entry::PULL_ARG => |basic| {
            let bytes = std::array::from_fn(|_| basic.apple.pull());
            basic.load_arg(bytes)
        },
        entry::COMPARE_SIGNS => |basic| basic.compare_signs(basic.apple.cpu.a),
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
        entry::FOUT | entry::FOUT_AT => returning!(|basic, cpu| {
            let offset = if cpu.pc == entry::FOUT { 1 } else { cpu.y };
            basic.write_digits(zp::STACK - 1 + u16::from(offset));
            basic.apple.cpu.set_ya(zp::STACK)
        }),
        _ => return None,
    })
}

impl Applesoft {
    fn stored_operand(&self) -> Float {
        self.real_at(self.apple.cpu.ya())
    }

    fn has_carry(&self) -> bool {
        self.apple.cpu.p & Flags::CARRY != 0
    }

    /// The series at Y,A, each number as its five bytes.
    fn coefficients(&self) -> Vec<u64> {
        let (memory, start) = (&self.apple.memory, self.apple.cpu.ya());
        let number = |index: u16| {
            let bytes = memory.array::<5>(start.wrapping_add(1 + 5 * index));
            bytes.into_iter().fold(0, |all, byte| all << 8 | u64::from(byte))
        };
        (0..=memory.byte(start).max(1).into()).map(number).collect()
    }

    fn normalize(&mut self, number: Float, is_positive: bool) -> Flow {
        self.give(if is_positive { number } else { number.complemented() }.normalize())
    }

    fn float_top_bytes(&mut self, is_positive: bool) -> Flow {
        let [high, low] = self.apple.memory.array(zp::FAC + 1);
        self.normalize(
            Float::from_registers([self.apple.cpu.x, high, low, 0, 0, 0], 0),
            is_positive,
        )
    }

    /// The routines that load leave FAC's exponent in A, which those on ARG and FAC expect.
    fn load_fac(&mut self, address: u16) -> Flow {
        self.apple.cpu.load_a(self.apple.memory.byte(address));
        self.give(self.real_at(address))
    }

    fn load_arg(&mut self, bytes: [u8; 6]) -> Flow {
        self.apple.memory.set_array(zp::ARG, bytes);
        self.compare_signs(bytes[usize::from(SIGN)])
    }

    fn compare_signs(&mut self, sign: u8) -> Flow {
        self.apple.cpu.load_a(self.apple.memory.byte(zp::FAC));
        self.store(zp::SGNCPR, [sign ^ self.apple.memory.byte(zp::FAC + SIGN)])
    }

    fn push_for_machine_code(&mut self, sign: u8) -> Flow {
        let caller = self.apple.pull_word().wrapping_add(1);
        self.apple.memory.set_word(zp::INDEX, caller);
        self.apple.push(sign);
        self.push_then_jump()
    }

    fn push_then_jump(&mut self) -> Flow {
        self.give(self.fac().rounded()?)?;
        let ([bytes @ .., _], _) = self.fac().registers();
        bytes.into_iter().rev().for_each(|byte| self.apple.push(byte));
        self.jump(self.apple.memory.word(zp::INDEX))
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
