//! The integer instructions, decoded by their top ten bits.

use super::operand::{BYTE, Core, WORD, is_register, mask, register};
use super::{Flags, PC, SP, Trap};

type Step = Result<(), Trap>;

/// A result with its condition codes.
type Outcome = (u16, Flags);

const fn sign(is_byte: bool) -> u16 {
    if is_byte { 0x80 } else { 0x8000 }
}

#[inline(always)]
fn outcome<const B: bool>(value: u16, v: bool, c: bool) -> Outcome {
    (value, Flags { n: value & sign(B) != 0, z: value & mask(B) == 0, v, c })
}

/// The outcome of a move or a logical operation, which leaves the carry alone.
#[inline(always)]
fn logical<const B: bool>(value: u16, before: Flags) -> Outcome {
    outcome::<B>(value, false, before.c)
}

#[inline(always)]
fn sum<const B: bool>(left: u16, right: u16) -> Outcome {
    let value = left.wrapping_add(right) & mask(B);
    outcome::<B>(value, (left ^ value) & (right ^ value) & sign(B) != 0, value < left)
}

#[inline(always)]
fn difference<const B: bool>(left: u16, right: u16) -> Outcome {
    let value = left.wrapping_sub(right);
    outcome::<B>(value, (left ^ right) & (left ^ value) & sign(B) != 0, left < right)
}

#[inline(always)]
fn keeping_carry((value, flags): Outcome, before: Flags) -> Outcome {
    (value, Flags { c: before.c, ..flags })
}

#[inline(always)]
fn shifted<const B: bool>(value: u16, carry: bool) -> Outcome {
    outcome::<B>(value, (value & sign(B) != 0) != carry, carry)
}

/// ASH and ASHC: shifts a signed number of `bits` bits left by a count from -32 to 31.
#[inline(always)]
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

type Handler = fn(&mut Core<'_>, u16) -> Step;

/// A table, because a match on ranges compiles to a chain of comparisons.
static HANDLERS: [Handler; 1024] = {
    let mut table = [handler(0); 1024];
    let mut top = 0;
    while top < table.len() {
        table[top] = handler(top);
        top += 1;
    }
    table
};

macro_rules! floating {
    ($($code:literal)*) => { [$(|core, op| core.floating::<$code>(op)),*] };
}

const FLOATING: [Handler; 16] = floating!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

const fn handler(top: usize) -> Handler {
    match top {
        0o0001 => |core, op| core.jump(op),
        0o0002 => |core, op| core.return_or_other(op),
        0o0003 => |core, op| {
            core.modify::<WORD>(op, |x, _| {
                (x.swap_bytes(), outcome::<BYTE>(x >> 8, false, false).1)
            })
        },
        0o0004..=0o0007 => |core, op| core.branch(op, |_| true),
        0o0010..=0o0013 => |core, op| core.branch(op, |f| !f.z),
        0o0014..=0o0017 => |core, op| core.branch(op, |f| f.z),
        0o0020..=0o0023 => |core, op| core.branch(op, |f| f.n == f.v),
        0o0024..=0o0027 => |core, op| core.branch(op, |f| f.n != f.v),
        0o0030..=0o0033 => |core, op| core.branch(op, |f| !f.z & (f.n == f.v)),
        0o0034..=0o0037 => |core, op| core.branch(op, |f| f.z | (f.n != f.v)),
        0o0040..=0o0047 => |core, op| core.call(op),
        0o0050 => |core, op| core.clear::<WORD>(op),
        0o0052 => |core, op| core.increment::<WORD>(op),
        0o0053 => |core, op| core.decrement::<WORD>(op),
        0o0057 => |core, op| core.test::<WORD>(op),
        0o0063 => |core, op| core.shift_left::<WORD>(op),
        0o0051..=0o0062 => |core, op| core.single_operand::<WORD>(op),
        0o0067 => {
            |core, op| core.modify::<WORD>(op, |_, f| logical::<WORD>(if f.n { !0 } else { 0 }, f))
        }
        0o0100..=0o0177 => |core, op| core.copy::<WORD>(op),
        0o0200..=0o0277 => |core, op| core.compare::<WORD>(op),
        0o0300..=0o0377 => |core, op| core.test_bits::<WORD>(op),
        0o0400..=0o0477 => {
            |core, op| core.combine::<WORD>(op, |x, y, f| logical::<WORD>(x & !y, f))
        }
        0o0500..=0o0577 => |core, op| core.combine::<WORD>(op, |x, y, f| logical::<WORD>(x | y, f)),
        0o0600..=0o0677 => |core, op| core.combine::<WORD>(op, |x, y, _| sum::<WORD>(x, y)),
        0o0700..=0o0707 => |core, op| core.extended::<0>(op),
        0o0710..=0o0717 => |core, op| core.extended::<1>(op),
        0o0720..=0o0727 => |core, op| core.extended::<2>(op),
        0o0730..=0o0737 => |core, op| core.extended::<3>(op),
        0o0740..=0o0747 => |core, op| core.extended::<4>(op),
        0o0770..=0o0777 => |core, op| core.count_down(op),
        0o1000..=0o1003 => |core, op| core.branch(op, |f| !f.n),
        0o1004..=0o1007 => |core, op| core.branch(op, |f| f.n),
        0o1010..=0o1013 => |core, op| core.branch(op, |f| !f.c & !f.z),
        0o1014..=0o1017 => |core, op| core.branch(op, |f| f.c | f.z),
        0o1020..=0o1023 => |core, op| core.branch(op, |f| !f.v),
        0o1024..=0o1027 => |core, op| core.branch(op, |f| f.v),
        0o1030..=0o1033 => |core, op| core.branch(op, |f| !f.c),
        0o1034..=0o1037 => |core, op| core.branch(op, |f| f.c),
        0o1057 => |core, op| core.test::<BYTE>(op),
        0o1050..=0o1063 => |core, op| core.single_operand::<BYTE>(op),
        0o1100..=0o1177 => |core, op| core.copy::<BYTE>(op),
        0o1200..=0o1277 => |core, op| core.compare::<BYTE>(op),
        0o1300..=0o1377 => |core, op| core.test_bits::<BYTE>(op),
        0o1400..=0o1477 => {
            |core, op| core.combine::<BYTE>(op, |x, y, f| logical::<BYTE>(x & !y, f))
        }
        0o1500..=0o1577 => |core, op| core.combine::<BYTE>(op, |x, y, f| logical::<BYTE>(x | y, f)),
        0o1600..=0o1677 => |core, op| core.combine::<WORD>(op, |x, y, _| difference::<WORD>(x, y)),
        0o1700..=0o1777 => FLOATING[top >> 2 & 15],
        _ => |core, op| core.seldom_used(op),
    }
}

impl Core<'_> {
    /// Runs until the budget is spent, or gives a trap with the address of its instruction.
    #[inline(always)]
    pub(super) fn run(&mut self, budget: &mut u64) -> Option<(Trap, u16)> {
        for left in (0..std::mem::take(budget)).rev() {
            let address = self.r[PC];
            if let Err(trap) = self.step() {
                *budget = left;
                return Some((trap, address));
            }
        }
        None
    }

    #[inline(always)]
    fn step(&mut self) -> Step {
        let op = self.fetch()?;
        HANDLERS[usize::from(op >> 6)](self, op)
    }

    /// RTS shares its top bits with SPL and the instructions that set and clear condition codes.
    #[inline(always)]
    fn return_or_other(&mut self, op: u16) -> Step {
        if op & 0o70 == 0 {
            self.return_from_subroutine(register(op))
        } else {
            self.seldom_used(op)
        }
    }

    #[inline(always)]
    fn branch(&mut self, op: u16, is_taken: impl Fn(Flags) -> bool) -> Step {
        if is_taken(self.flags) {
            self.r[PC] = self.r[PC].wrapping_add((op as i8 as u16) << 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn count_down(&mut self, op: u16) -> Step {
        let counter = register(op >> 6);
        self.r[counter] = self.r[counter].wrapping_sub(1);
        if self.r[counter] != 0 {
            self.r[PC] = self.r[PC].wrapping_sub((op & 0o77) << 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, op: u16) -> Step {
        self.r[PC] = self.place(op, 2)? as u16;
        Ok(())
    }

    #[inline(always)]
    fn call(&mut self, op: u16) -> Step {
        let (target, link) = (self.place(op, 2)? as u16, register(op >> 6));
        self.r[SP] = self.r[SP].wrapping_sub(2);
        self.store::<WORD>(self.r[SP].into(), self.r[link])?;
        self.r[link] = self.r[PC];
        self.r[PC] = target;
        Ok(())
    }

    #[inline(always)]
    fn return_from_subroutine(&mut self, link: usize) -> Step {
        self.r[PC] = self.r[link];
        self.r[link] = self.pop()?;
        Ok(())
    }

    #[inline(always)]
    fn copy<const B: bool>(&mut self, op: u16) -> Step {
        let value = self.read::<B>(op >> 6)?;
        self.flags = logical::<B>(value, self.flags).1;
        self.write::<B>(op, value)
    }

    #[inline(always)]
    fn compare<const B: bool>(&mut self, op: u16) -> Step {
        self.flags = difference::<B>(self.read::<B>(op >> 6)?, self.read::<B>(op)?).1;
        Ok(())
    }

    #[inline(always)]
    fn test_bits<const B: bool>(&mut self, op: u16) -> Step {
        self.flags = logical::<B>(self.read::<B>(op >> 6)? & self.read::<B>(op)?, self.flags).1;
        Ok(())
    }

    /// Replaces the destination by `change` of it and the source.
    #[inline(always)]
    fn combine<const B: bool>(
        &mut self,
        op: u16,
        change: impl Fn(u16, u16, Flags) -> Outcome,
    ) -> Step {
        let source = self.read::<B>(op >> 6)?;
        self.modify::<B>(op, |destination, flags| change(destination, source, flags))
    }

    #[inline(always)]
    fn clear<const B: bool>(&mut self, op: u16) -> Step {
        self.modify::<B>(op, |_, _| outcome::<B>(0, false, false))
    }

    #[inline(always)]
    fn increment<const B: bool>(&mut self, op: u16) -> Step {
        self.modify::<B>(op, |x, f| keeping_carry(sum::<B>(x, 1), f))
    }

    #[inline(always)]
    fn decrement<const B: bool>(&mut self, op: u16) -> Step {
        self.modify::<B>(op, |x, f| keeping_carry(difference::<B>(x, 1), f))
    }

    #[inline(always)]
    fn test<const B: bool>(&mut self, op: u16) -> Step {
        self.flags = outcome::<B>(self.read::<B>(op)?, false, false).1;
        Ok(())
    }

    #[inline(always)]
    fn shift_left<const B: bool>(&mut self, op: u16) -> Step {
        self.modify::<B>(op, |x, _| shifted::<B>(x << 1, x & sign(B) != 0))
    }

    /// CLR to ASL. The commonest of them also have their own arms in [`handler`].
    fn single_operand<const B: bool>(&mut self, op: u16) -> Step {
        match op >> 6 & 0o77 {
            0o50 => self.clear::<B>(op),
            0o52 => self.increment::<B>(op),
            0o53 => self.decrement::<B>(op),
            0o63 => self.shift_left::<B>(op),
            code => self.modify::<B>(op, |x, f| match code {
                0o51 => outcome::<B>(!x, false, true),
                0o54 => difference::<B>(0, x),
                0o55 => sum::<B>(x, f.c.into()),
                0o56 => difference::<B>(x, f.c.into()),
                0o60 => shifted::<B>(x >> 1 | if f.c { sign(B) } else { 0 }, x & 1 != 0),
                0o61 => shifted::<B>(x << 1 | u16::from(f.c), x & sign(B) != 0),
                _ => shifted::<B>(x >> 1 | x & sign(B), x & 1 != 0),
            }),
        }
    }

    /// MUL, DIV, ASH, ASHC and XOR.
    fn extended<const CODE: u8>(&mut self, op: u16) -> Step {
        let number = register(op >> 6);
        if CODE == 4 {
            let source = self.r[number];
            return self.modify::<WORD>(op, |x, f| logical::<WORD>(x ^ source, f));
        }
        let source = self.read::<WORD>(op)?;
        let single = self.r[number] as i16;
        let pair = i32::from(single) << 16 | i32::from(self.r[number | 1]);
        let result;
        match CODE {
            0 => {
                result = i64::from(single) * i64::from(source as i16);
                let c = i16::try_from(result).is_err();
                self.flags = Flags { n: result < 0, z: result == 0, v: false, c };
            }
            1 => {
                self.divide(number, pair, source as i16);
                return Ok(());
            }
            2 => {
                (result, self.flags) = arithmetic_shift(single.into(), source, 16);
                self.r[number] = result as u16;
                return Ok(());
            }
            _ => (result, self.flags) = arithmetic_shift(pair.into(), source, 32),
        }
        self.r[number] = (result >> 16) as u16;
        self.r[number | 1] = result as u16;
        Ok(())
    }

    /// A quotient that does not fit leaves the registers as they were.
    fn divide(&mut self, number: usize, dividend: i32, divisor: i16) {
        let Some(quotient) = dividend.checked_div(divisor.into()) else {
            self.flags = Flags { n: false, z: divisor == 0, v: true, c: divisor == 0 };
            return;
        };
        let v = i16::try_from(quotient).is_err();
        self.flags = Flags { n: quotient < 0, z: quotient == 0, v, c: false };
        if !v {
            self.r[number] = quotient as u16;
            self.r[number | 1] = (dividend % i32::from(divisor)) as u16;
        }
    }

    fn seldom_used(&mut self, op: u16) -> Step {
        match op {
            0 => return Err(Trap::Halt),
            // WAIT, RESET and SPL do nothing for a user program.
            1 | 5 | 0o230..=0o237 => {}
            // RTI and RTT.
            2 | 6 => (self.r[PC], self.flags) = (self.pop()?, Flags::from_bits(self.pop()?)),
            3 => return Err(Trap::Breakpoint),
            4 => return Err(Trap::Iot),
            0o240..=0o257 => self.flags = Flags::from_bits(self.flags.bits() & !op),
            0o260..=0o277 => self.flags = Flags::from_bits(self.flags.bits() | op),
            // MARK.
            0o6400..=0o6477 => {
                self.r[SP] = self.r[PC].wrapping_add((op & 0o77) << 1);
                self.return_from_subroutine(5)?;
            }
            // MFPI and MFPD. A user program's previous space is its own, and both read its data.
            0o6500..=0o6577 | 0o106500..=0o106577 => {
                let value;
                (value, self.flags) = logical::<WORD>(self.read::<WORD>(op)?, self.flags);
                self.push(value)?;
            }
            // MTPI and MTPD.
            0o6600..=0o6677 | 0o106600..=0o106677 => {
                let value;
                (value, self.flags) = logical::<WORD>(self.pop()?, self.flags);
                if is_register(op) || op & 0o100000 != 0 {
                    return self.write::<WORD>(op, value);
                }
                let place = self.place(op, 2)? | self.code;
                self.store::<WORD>(place, value)?;
            }
            0o75000..=0o75037 => self.floating_on_stack(op)?,
            0o104000..=0o104377 => return Err(Trap::Emt(op as u8)),
            0o104400..=0o104777 => return Err(Trap::Call(op as u8)),
            // MTPS and MFPS.
            0o106400..=0o106477 => self.flags = Flags::from_bits(self.read::<BYTE>(op)?),
            0o106700..=0o106777 => {
                let status;
                (status, self.flags) = logical::<BYTE>(self.flags.bits(), self.flags);
                self.write::<BYTE>(op, status)?;
            }
            _ => return Err(Trap::Illegal),
        }
        Ok(())
    }
}
