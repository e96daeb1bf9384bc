//! About how many cycles the ROM spends on things. Only the pacing of live play depends on these.

use crate::applesoft::op::Op;

pub(super) const BYTE_OF_TEXT: u32 = 25;
pub(super) const LINE_SEARCHED: u32 = 45;
pub(super) const FIRST_DIGIT: u32 = 500;
pub(super) const FURTHER_DIGIT: u32 = 850;
pub(super) const DECIMAL_PLACE: u32 = 2300;
pub(super) const SERIES: u32 = 22_000;

pub(super) fn of(op: Op) -> u32 {
    match op {
        Op::Real(_) | Op::Integer(_) | Op::String(_) | Op::Variable(..) => 400,
        Op::Element { .. } | Op::Subscript => 950,
        Op::StoreReal | Op::StoreInteger | Op::Push | Op::Poke => 200,
        Op::Add(_) | Op::Subtract(_) | Op::Compare(..) | Op::And(_) | Op::Or(_) | Op::Not => 450,
        Op::Multiply(_) => 1300,
        Op::Divide(_) => 2400,
        Op::Power(_) => 2 * SERIES,
        Op::Int | Op::Peek(_) | Op::CompareStrings(..) | Op::CallFunction(..) => 650,
        Op::Do(_) | Op::Gosub | Op::Return => 350,
        Op::Next { .. } => 900,
        Op::Name(_) => 0,
        _ => 100,
    }
}
