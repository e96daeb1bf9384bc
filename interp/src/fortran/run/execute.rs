//! The inner loop: every operation that needs only memory and registers.

use super::{Halt, text};
use crate::fortran::program::{At, Op, TextOp};
use crate::fortran::types::{Cell, Span, wrap};

/// What one call works on.
pub(in crate::fortran) struct Core<'a> {
    pub memory: &'a mut [u8],
    pub registers: &'a mut [i64],
    pub top: &'a mut usize,
    /// Where the temporaries of a statement begin.
    pub floor: usize,
}

#[cold]
pub(super) fn stack_full() -> Halt {
    Halt::Fault("the stack is full: runaway recursion, or too little memory".into())
}

#[inline(always)]
pub(super) fn reserve(memory: &[u8], top: &mut usize, length: usize) -> Result<Span, Halt> {
    if memory.len() - *top < length {
        return Err(stack_full());
    }
    *top += length;
    Ok(Span { address: *top - length, length })
}

impl Core<'_> {
    /// Runs from `next` up to an operation that needs more, or up to a statement when `fuel` is 0.
    pub fn execute(&mut self, ops: &[Op], next: &mut usize, fuel: &mut u64) -> Result<(), Halt> {
        let (memory, registers) = (&mut *self.memory, &mut *self.registers);
        let (mut at_op, mut left_over) = (*next, *fuel);

        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! address {
            ($at:expr) => {{
                let At { offset, scale, base, index } = $at;
                let start = i64::from(offset) + i64::from(r!(base) as u32);
                start.wrapping_add(r!(index).wrapping_mul(scale.into()))
            }};
        }
        // Leaves the loop with the error, so that `next` is saved.
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(halt) => break Err(halt),
                }
            };
        }
        macro_rules! access {
            ($cell:expr, $method:ident, $address:expr $(, $value:expr)?) => {{
                let address = $address as usize;
                attempt!($cell.$method(memory, address $(, $value)?).ok_or_else(|| Halt::outside(address)))
            }};
        }
        macro_rules! jump {
            ($target:expr) => {{
                at_op = $target as usize;
                continue;
            }};
        }

        let outcome = loop {
            match ops[at_op] {
                Op::Statement if left_over == 0 => break Ok(()),
                Op::Statement => (left_over, *self.top) = (left_over - 1, self.floor),
                Op::Constant { to, value } => r!(to) = value,
                Op::Copy { to, from } => r!(to) = r!(from),
                Op::LoadShort { to, address } => r!(to) = access!(Cell::Short, load, address),
                Op::LoadLong { to, address } => r!(to) = access!(Cell::Long, load, address),
                Op::Load { cell, to, at } => r!(to) = access!(cell, load, address!(at)),
                Op::StoreShort { from, address } => access!(Cell::Short, store, address, r!(from)),
                Op::StoreLong { from, address } => access!(Cell::Long, store, address, r!(from)),
                Op::Store { cell, from, at } => access!(cell, store, address!(at), r!(from)),
                Op::Locate { length, to, at } => {
                    r!(to) = Span::new(address!(at), length.into()).pack()
                }
                Op::Reserve { to, length } => {
                    r!(to) = attempt!(reserve(memory, self.top, length as usize)).pack();
                }
                Op::Add { bytes, to, left, right } => {
                    r!(to) = wrap(r!(left).wrapping_add(r!(right)), bytes);
                }
                Op::AddConstant { bytes, to, left, value } => {
                    r!(to) = wrap(r!(left).wrapping_add(value.into()), bytes);
                }
                Op::Binary { kind, bytes, to, left, right } => {
                    let value = kind.apply(r!(left), r!(right), bytes);
                    r!(to) = attempt!(value.ok_or_else(|| Halt::Fault("division by zero".into())));
                }
                Op::Unary { kind, bytes, to, from } => r!(to) = kind.apply(r!(from), bytes),
                Op::Complex { kind, bytes, first } => {
                    let parts = [r!(first), r!(first + 1), r!(first + 2), r!(first + 3)];
                    [r!(first), r!(first + 1)] = kind.apply(parts, bytes);
                }
                Op::Text { kind, to, left, right } => {
                    let spans = [r!(left), r!(right)].map(Span::unpack);
                    // Most comparisons are settled by the first character.
                    let first = |span: Span| memory.get(span.range()).and_then(<[u8]>::first);
                    r!(to) = match (kind, first(spans[0]), first(spans[1])) {
                        (TextOp::Compare, Some(one), Some(other))
                            if one != other || spans[0].length + spans[1].length == 2 =>
                        {
                            one.cmp(other) as i64
                        }
                        _ => attempt!(text::apply(kind, spans, memory, self.top)),
                    };
                }
                Op::Jump { target } => jump!(target),
                Op::JumpIf { test, left, right, target } => {
                    if test.holds(r!(left), r!(right)) {
                        jump!(target)
                    }
                }
                Op::JumpIfConstant { test, left, value, target } => {
                    if test.holds(r!(left), value.into()) {
                        jump!(target)
                    }
                }
                Op::Switch { choice, count } => {
                    at_op += (r!(choice).wrapping_sub(1) as u64).min(count.into()) as usize;
                }
                Op::Next { cell, state, target } => {
                    let (address, last, step) = (r!(state) as u32, r!(state + 1), r!(state + 2));
                    // Compared before it wraps, so that a loop can run up to the largest integer.
                    let value = access!(cell, load, address).saturating_add(step);
                    access!(cell, store, address, value);
                    if if step < 0 { value >= last } else { value <= last } {
                        jump!(target)
                    }
                }
                Op::Call { .. }
                | Op::Return { .. }
                | Op::Begin { .. }
                | Op::Item { .. }
                | Op::Round
                | Op::Finish
                | Op::Report { .. }
                | Op::Stop
                | Op::NoLabel
                | Op::Undefined => break Ok(()),
            }
            at_op += 1;
        };
        (*next, *fuel) = (at_op, left_over);
        outcome
    }
}
