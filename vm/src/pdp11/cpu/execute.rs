//! The integer instructions.

use super::operand::{BYTE, Core, Operand, Register, Step, WORD, form, mask};
use super::{Flags, SP, Trap};

/// A result with its condition codes.
type Outcome = (u16, Flags);

const fn sign(is_byte: bool) -> u16 {
    if is_byte { 0x80 } else { 0x8000 }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn outcome<const B: bool>(value: u16, v: bool, c: bool) -> Outcome {
    (value, Flags { n: value & sign(B) != 0, z: value & mask(B) == 0, v, c })
}

/// The outcome of a move or a logical operation, which leaves the carry alone.
#[cfg_attr(not(debug_assertions), inline(always))]
fn logical<const B: bool>(value: u16, before: Flags) -> Outcome {
    outcome::<B>(value, false, before.c)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn sum<const B: bool>(left: u16, right: u16) -> Outcome {
    let value = left.wrapping_add(right) & mask(B);
    outcome::<B>(value, (left ^ value) & (right ^ value) & sign(B) != 0, value < left)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn difference<const B: bool>(left: u16, right: u16) -> Outcome {
    let value = left.wrapping_sub(right);
    outcome::<B>(value, (left ^ right) & (left ^ value) & sign(B) != 0, left < right)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn keeping_carry((value, flags): Outcome, before: Flags) -> Outcome {
    (value, Flags { c: before.c, ..flags })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn shifted<const B: bool>(value: u16, carry: bool) -> Outcome {
    outcome::<B>(value, (value & sign(B) != 0) != carry, carry)
}

/// ASH and ASHC: shifts a signed number of `bits` bits left by a count from -32 to 31.
#[cfg_attr(not(debug_assertions), inline(always))]
fn arithmetic_shift(value: i64, count: u16, bits: u32) -> (i64, Flags) {
    let count = u32::from(count & 0o77);
    let (wide, c) = match count {
        0 => (value, false),
        1..32 => (value << count, value << count >> bits & 1 != 0),
        _ => (value >> (64 - count), value >> (63 - count) & 1 != 0),
    };
    let result = wide << (64 - bits) >> (64 - bits);
    (result, Flags { n: result < 0, z: result == 0, v: result != wide, c })
}

impl Core<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn branch(&mut self, op: u16, is_taken: impl Fn(Flags) -> bool) -> Step {
        if is_taken(self.state.flags) {
            self.pc = self.pc.wrapping_add((op as i8 as u16) << 1);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn count_down(&mut self, op: u16) -> Step {
        let counter = Register::of(op >> 6);
        let count = self.get(counter).wrapping_sub(1);
        self.set(counter, count);
        if count != 0 {
            self.pc = self.pc.wrapping_sub((op & 0o77) << 1);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn jump(&mut self, _: u16, operand: Operand) -> Step {
        self.pc = self.place(operand, 2)? as u16;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn call(&mut self, op: u16, operand: Operand) -> Step {
        let (target, link) = (self.place(operand, 2)? as u16, Register::of(op >> 6));
        let top = self.grow_stack();
        self.store::<WORD>(top, self.get(link))?;
        self.set(link, self.pc);
        self.pc = target;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn return_from_subroutine(&mut self, link: Register) -> Step {
        self.pc = self.get(link);
        let saved = self.pop()?;
        self.set(link, saved);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy<const B: bool>(&mut self, source: Operand, destination: Operand) -> Step {
        let value = self.read::<B>(source)?;
        self.set_flags(logical::<B>(value, self.state.flags).1);
        self.write::<B>(destination, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn compare<const B: bool>(&mut self, source: Operand, destination: Operand) -> Step {
        let (_, flags) = difference::<B>(self.read::<B>(source)?, self.read::<B>(destination)?);
        self.set_flags(flags);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn test_bits<const B: bool>(
        &mut self,
        source: Operand,
        destination: Operand,
    ) -> Step {
        let common = self.read::<B>(source)? & self.read::<B>(destination)?;
        self.set_flags(logical::<B>(common, self.state.flags).1);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn clear_bits<const B: bool>(
        &mut self,
        source: Operand,
        destination: Operand,
    ) -> Step {
        let bits = self.read::<B>(source)?;
        self.modify::<B>(destination, |x, f| logical::<B>(x & !bits, f))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set_bits<const B: bool>(
        &mut self,
        source: Operand,
        destination: Operand,
    ) -> Step {
        let bits = self.read::<B>(source)?;
        self.modify::<B>(destination, |x, f| logical::<B>(x | bits, f))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add(&mut self, source: Operand, destination: Operand) -> Step {
        let y = self.read::<WORD>(source)?;
        self.modify::<WORD>(destination, |x, _| sum::<WORD>(x, y))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn subtract(&mut self, source: Operand, destination: Operand) -> Step {
        let y = self.read::<WORD>(source)?;
        self.modify::<WORD>(destination, |x, _| difference::<WORD>(x, y))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn clear<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<B>(operand, |_, _| outcome::<B>(0, false, false))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn increment<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<B>(operand, |x, f| keeping_carry(sum::<B>(x, 1), f))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn decrement<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<B>(operand, |x, f| keeping_carry(difference::<B>(x, 1), f))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add_carry<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<B>(operand, |x, f| sum::<B>(x, f.c.into()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn test<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        let (_, flags) = outcome::<B>(self.read::<B>(operand)?, false, false);
        self.set_flags(flags);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn shift_left<const B: bool>(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<B>(operand, |x, _| shifted::<B>(x << 1, x & sign(B) != 0))
    }

    /// CLR to ASL, but for TST.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn single_operand<const B: bool>(&mut self, op: u16, operand: Operand) -> Step {
        match op >> 6 & 0o77 {
            0o50 => self.clear::<B>(op, operand),
            0o52 => self.increment::<B>(op, operand),
            0o53 => self.decrement::<B>(op, operand),
            0o55 => self.add_carry::<B>(op, operand),
            0o63 => self.shift_left::<B>(op, operand),
            code => self.modify::<B>(operand, |x, f| match code {
                0o51 => outcome::<B>(!x, false, true),
                0o54 => difference::<B>(0, x),
                0o56 => difference::<B>(x, f.c.into()),
                0o60 => shifted::<B>(x >> 1 | if f.c { sign(B) } else { 0 }, x & 1 != 0),
                0o61 => shifted::<B>(x << 1 | u16::from(f.c), x & sign(B) != 0),
                _ => shifted::<B>(x >> 1 | x & sign(B), x & 1 != 0),
            }),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn swap_bytes(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<WORD>(operand, |x, _| {
            (x.swap_bytes(), outcome::<BYTE>(x >> 8, false, false).1)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn extend_sign(&mut self, _: u16, operand: Operand) -> Step {
        self.modify::<WORD>(operand, |_, f| logical::<WORD>(if f.n { !0 } else { 0 }, f))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn exclusive_or(&mut self, op: u16, operand: Operand) -> Step {
        let bits = self.get(Register::of(op >> 6));
        self.modify::<WORD>(operand, |x, f| logical::<WORD>(x ^ bits, f))
    }

    /// The instruction's register and the odd one with it, as one number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pair(&self, op: u16) -> i32 {
        i32::from(self.get(Register::of(op >> 6))) << 16
            | i32::from(self.get(Register::of(op >> 6 | 1)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_pair(&mut self, op: u16, high: u16, low: u16) {
        self.set(Register::of(op >> 6), high);
        self.set(Register::of(op >> 6 | 1), low);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn multiply(&mut self, op: u16, operand: Operand) -> Step {
        let product = i32::from(self.read::<WORD>(operand)? as i16) * (self.pair(op) >> 16);
        let c = i16::try_from(product).is_err();
        self.set_flags(Flags { n: product < 0, z: product == 0, v: false, c });
        self.set_pair(op, (product >> 16) as u16, product as u16);
        Ok(())
    }

    /// A quotient that does not fit leaves the registers as they were.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn divide(&mut self, op: u16, operand: Operand) -> Step {
        let (divisor, dividend) = (i32::from(self.read::<WORD>(operand)? as i16), self.pair(op));
        let Some(quotient) = dividend.checked_div(divisor) else {
            self.set_flags(Flags { n: false, z: divisor == 0, v: true, c: divisor == 0 });
            return Ok(());
        };
        let v = i16::try_from(quotient).is_err();
        self.set_flags(Flags { n: quotient < 0, z: quotient == 0, v, c: false });
        if !v {
            self.set_pair(op, quotient as u16, (dividend % divisor) as u16);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn shift(&mut self, op: u16, operand: Operand) -> Step {
        let (count, register) = (self.read::<WORD>(operand)?, Register::of(op >> 6));
        let (result, flags) = arithmetic_shift((self.get(register) as i16).into(), count, 16);
        self.set_flags(flags);
        self.set(register, result as u16);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn shift_pair(&mut self, op: u16, operand: Operand) -> Step {
        let count = self.read::<WORD>(operand)?;
        let (result, flags) = arithmetic_shift(self.pair(op).into(), count, 32);
        self.set_flags(flags);
        self.set_pair(op, (result >> 16) as u16, result as u16);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn seldom_used(&mut self, op: u16) -> Step {
        let operand = Operand::of::<{ form::ANY }>(op);
        match op {
            0 => return Err(self.trap(Trap::Halt)),
            // WAIT, RESET and SPL do nothing for a user program.
            1 | 5 | 0o230..=0o237 => {}
            // RTI and RTT.
            2 | 6 => (self.pc, self.state.flags) = (self.pop()?, Flags::from_bits(self.pop()?)),
            3 => return Err(self.trap(Trap::Breakpoint)),
            4 => return Err(self.trap(Trap::Iot)),
            0o240..=0o257 => self.state.flags = Flags::from_bits(self.state.flags.bits() & !op),
            0o260..=0o277 => self.state.flags = Flags::from_bits(self.state.flags.bits() | op),
            // MARK.
            0o6400..=0o6477 => {
                self.state.r[SP] = self.pc.wrapping_add((op & 0o77) << 1);
                self.return_from_subroutine(Register::of(5))?;
            }
            // MFPI and MFPD. A user program's previous space is its own, and both read its data.
            0o6500..=0o6577 | 0o106500..=0o106577 => {
                let (value, flags) = logical::<WORD>(self.read::<WORD>(operand)?, self.state.flags);
                self.set_flags(flags);
                let top = self.grow_stack();
                self.store::<WORD>(top, value)?;
            }
            // MTPI and MTPD.
            0o6600..=0o6677 | 0o106600..=0o106677 => {
                let (value, flags) = logical::<WORD>(self.pop()?, self.state.flags);
                self.set_flags(flags);
                if operand.is_register() || op & 0o100000 != 0 {
                    return self.write::<WORD>(operand, value);
                }
                let place = self.place(operand, 2)? | self.state.code;
                self.store::<WORD>(place, value)?;
            }
            0o75000..=0o75037 => self.floating_on_stack(op)?,
            0o104000..=0o104377 => return Err(self.trap(Trap::Emt(op as u8))),
            0o104400..=0o104777 => return Err(self.trap(Trap::Call(op as u8))),
            // MTPS and MFPS.
            0o106400..=0o106477 => self.state.flags = Flags::from_bits(self.read::<BYTE>(operand)?),
            0o106700..=0o106777 => {
                let (status, flags) = logical::<BYTE>(self.state.flags.bits(), self.state.flags);
                self.set_flags(flags);
                self.write::<BYTE>(operand, status)?;
            }
            _ => return Err(self.trap(Trap::Illegal)),
        }
        Ok(())
    }
}
