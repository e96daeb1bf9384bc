//! The addressing modes. An operand's six bits are a mode and a register:
//! `R`, `(R)`, `(R)+`, `@(R)+`, `-(R)`, `@-(R)`, `X(R)` and `@X(R)`.
//!
//! Everything here is inlined, so that a handler made for one [`form`] keeps only the code for that form.

use super::{Flags, Fpu, Memory, PC, SP, SPACE, Trap};

/// The processor while it runs. The PC in `r` is out of date until it stops.
pub(super) struct State {
    pub r: [u16; 8],
    pub flags: Flags,
    pub fpu: Fpu,
    /// Where instruction space starts in memory.
    pub code: Place,
    /// The highest address that has memory.
    pub top: u16,
    /// Half of `top`.
    pub last_word: u16,
    /// Why it stopped.
    pub trap: Option<Trap>,
}

/// An instruction in progress. It never leaves its handler, so the host keeps the PC in a register.
pub(super) struct Core<'a> {
    pub state: &'a mut State,
    pub memory: &'a mut Memory,
    pub pc: u16,
}

/// The instruction goes no further, and [`State::trap`] has the reason. Results are cheaper without it in them.
pub(super) struct Trapped;

pub(super) type Step<T = ()> = Result<T, Trapped>;

/// An index into [`Memory`]: an address, and above it a bit for the space.
pub(super) type Place = usize;

/// Masking with this shows the compiler that an index is in bounds.
const ANY_PLACE: Place = 2 * SPACE - 1;

pub(super) const WORD: bool = false;
pub(super) const BYTE: bool = true;

/// What a handler may know of an operand beforehand: its mode, and whether its register is the PC.
pub(super) mod form {
    pub const REGISTER: u16 = 0o00;
    pub const DEFERRED: u16 = 0o10;
    pub const INCREMENT: u16 = 0o20;
    pub const IMMEDIATE: u16 = 0o27;
    pub const DECREMENT: u16 = 0o40;
    pub const INDEXED: u16 = 0o60;
    pub const RELATIVE: u16 = 0o67;
    /// Nothing is known.
    pub const ANY: u16 = u16::MAX;

    pub fn of(bits: u16) -> u16 {
        bits & if bits & 7 == 7 { 0o77 } else { 0o70 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub number: usize,
    pub is_pc: bool,
}

impl Register {
    /// The one in the low three bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(bits: u16) -> Self {
        let number = usize::from(bits & 7);
        Self { number, is_pc: number == PC }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    mode: u16,
    pub register: Register,
}

impl Operand {
    /// The one in the low six bits, which have this form.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of<const FORM: u16>(bits: u16) -> Self {
        if FORM == form::ANY {
            return Self { mode: bits >> 3 & 7, register: Register::of(bits) };
        }
        Self { mode: FORM >> 3, register: Register { is_pc: FORM & 7 == 7, ..Register::of(bits) } }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_register(self) -> bool {
        self.mode == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_immediate(self) -> bool {
        self.mode == form::IMMEDIATE >> 3 && self.register.is_pc
    }
}

impl Core<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn trap(&mut self, trap: Trap) -> Trapped {
        self.state.trap = Some(trap);
        Trapped
    }

    /// One at a time, or the compiler packs them into a word first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set_flags(&mut self, Flags { n, z, v, c }: Flags) {
        let flags = &mut self.state.flags;
        (flags.n, flags.z, flags.v, flags.c) = (n, z, v, c);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, register: Register) -> u16 {
        if register.is_pc { self.pc } else { self.state.r[register.number] }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set(&mut self, register: Register, value: u16) {
        if register.is_pc { self.pc = value } else { self.state.r[register.number] = value }
    }

    /// Whether there are so many words in a row at a place. An odd address rotates to more than any even one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn has_words(&self, place: Place, count: u16) -> bool {
        u32::from((place as u16).rotate_right(1)) + u32::from(count - 1)
            <= self.state.last_word.into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check<const IS_BYTE: bool>(&mut self, place: Place) -> Step<Place> {
        let address = place as u16;
        if if IS_BYTE { address <= self.state.top } else { self.has_words(place, 1) } {
            return Ok(place & if IS_BYTE { ANY_PLACE } else { ANY_PLACE - 1 });
        }
        std::hint::cold_path();
        let is_odd = !IS_BYTE && address & 1 != 0;
        Err(self.trap(if is_odd { Trap::OddAddress(address) } else { Trap::NoMemory(address) }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn load<const IS_BYTE: bool>(&mut self, place: Place) -> Step<u16> {
        let at = self.check::<IS_BYTE>(place)?;
        Ok(u16::from_le_bytes([self.memory[at], if IS_BYTE { 0 } else { self.memory[at + 1] }]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store<const IS_BYTE: bool>(&mut self, place: Place, value: u16) -> Step {
        let at = self.check::<IS_BYTE>(place)?;
        let [low, high] = value.to_le_bytes();
        self.memory[at] = low;
        if !IS_BYTE {
            self.memory[at + 1] = high;
        }
        Ok(())
    }

    /// The instruction's next word. Within an instruction the PC is even.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fetch(&mut self) -> Step<u16> {
        let at = self.check::<BYTE>(self.state.code | usize::from(self.pc))? & !1;
        self.pc = self.pc.wrapping_add(2);
        Ok(u16::from_le_bytes([self.memory[at], self.memory[at + 1]]))
    }

    /// Makes room on the stack, and gives the place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn grow_stack(&mut self) -> Place {
        self.state.r[SP] = self.state.r[SP].wrapping_sub(2);
        self.state.r[SP].into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pop(&mut self) -> Step<u16> {
        let value = self.load::<WORD>(self.state.r[SP].into())?;
        self.state.r[SP] = self.state.r[SP].wrapping_add(2);
        Ok(value)
    }

    /// What a register points at. For the PC that is in instruction space.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pointee(&self, register: Register) -> Place {
        usize::from(self.get(register)) | if register.is_pc { self.state.code } else { 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn post_increment(&mut self, register: Register, step: u16) -> Place {
        let place = self.pointee(register);
        self.set(register, self.get(register).wrapping_add(step));
        place
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pre_decrement(&mut self, register: Register, step: u16) -> Place {
        self.set(register, self.get(register).wrapping_sub(step));
        self.pointee(register)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn indexed(&mut self, register: Register) -> Step<Place> {
        let offset = self.fetch()?;
        Ok(offset.wrapping_add(self.get(register)).into())
    }

    /// Finds an operand of `size` bytes in memory. One in a register has no place, and is illegal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn place(&mut self, operand: Operand, size: u16) -> Step<Place> {
        let register = operand.register;
        let step = if register.number >= SP && size == 1 { 2 } else { size };
        let pointer = match operand.mode {
            0 => return Err(self.trap(Trap::Illegal)),
            1 => return Ok(self.pointee(register)),
            2 => return Ok(self.post_increment(register, if register.is_pc { 2 } else { step })),
            3 => self.post_increment(register, 2),
            4 => return Ok(self.pre_decrement(register, step)),
            5 => self.pre_decrement(register, 2),
            6 => return self.indexed(register),
            _ => self.indexed(register)?,
        };
        Ok(self.load::<WORD>(pointer)?.into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read<const IS_BYTE: bool>(&mut self, operand: Operand) -> Step<u16> {
        if operand.is_register() {
            return Ok(self.get(operand.register) & mask(IS_BYTE));
        }
        let place = self.place(operand, size(IS_BYTE))?;
        self.load::<IS_BYTE>(place)
    }

    /// Writes an operand. A byte fills a register with its sign.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<const IS_BYTE: bool>(&mut self, operand: Operand, value: u16) -> Step {
        if operand.is_register() {
            self.set(operand.register, if IS_BYTE { value as i8 as u16 } else { value });
            return Ok(());
        }
        let place = self.place(operand, size(IS_BYTE))?;
        self.store::<IS_BYTE>(place, value)
    }

    /// Changes an operand, and sets the condition codes. A byte leaves a register's high half alone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn modify<const IS_BYTE: bool>(
        &mut self,
        operand: Operand,
        change: impl Fn(u16, Flags) -> (u16, Flags),
    ) -> Step {
        if operand.is_register() {
            let whole = self.get(operand.register);
            let (value, flags) = change(whole & mask(IS_BYTE), self.state.flags);
            self.set_flags(flags);
            self.set(operand.register, whole & !mask(IS_BYTE) | value & mask(IS_BYTE));
            return Ok(());
        }
        let place = self.place(operand, size(IS_BYTE))?;
        let (value, flags) = change(self.load::<IS_BYTE>(place)?, self.state.flags);
        self.set_flags(flags);
        self.store::<IS_BYTE>(place, value)
    }
}

pub(super) const fn mask(is_byte: bool) -> u16 {
    if is_byte { 0xFF } else { 0xFFFF }
}

const fn size(is_byte: bool) -> u16 {
    if is_byte { 1 } else { 2 }
}
