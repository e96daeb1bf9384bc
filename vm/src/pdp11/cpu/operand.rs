//! The addressing modes. An operand's six bits are a mode and a register:
//! `R`, `(R)`, `(R)+`, `@(R)+`, `-(R)`, `@-(R)`, `X(R)` and `@X(R)`.
//!
//! Everything here is inlined into each instruction, so that the host predicts each one's modes separately.

use super::{Flags, Fpu, Memory, PC, SP, SPACE, Trap};

/// The processor while it runs, with its memory borrowed.
pub(super) struct Core<'a> {
    pub r: [u16; 8],
    pub flags: Flags,
    pub fpu: &'a mut Fpu,
    pub memory: &'a mut Memory,
    /// Where instruction space starts in `memory`.
    pub code: usize,
    pub top: u16,
}

/// An index into [`Memory`]: an address, and above it a bit for the space.
pub(super) type Place = usize;

/// Masking with this shows the compiler that an index is in bounds.
const ANY_PLACE: Place = 2 * SPACE - 1;

pub(super) const WORD: bool = false;
pub(super) const BYTE: bool = true;

pub(super) fn register(bits: u16) -> usize {
    usize::from(bits & 7)
}

pub(super) fn is_register(operand: u16) -> bool {
    operand & 0o70 == 0
}

impl Core<'_> {
    #[inline(always)]
    fn check<const IS_BYTE: bool>(&self, place: Place) -> Result<Place, Trap> {
        let address = place as u16;
        if !IS_BYTE && address & 1 != 0 {
            std::hint::cold_path();
            return Err(Trap::OddAddress(address));
        }
        if address > self.top {
            std::hint::cold_path();
            return Err(Trap::NoMemory(address));
        }
        Ok(place & if IS_BYTE { ANY_PLACE } else { ANY_PLACE - 1 })
    }

    #[inline(always)]
    pub(super) fn load<const IS_BYTE: bool>(&self, place: Place) -> Result<u16, Trap> {
        let at = self.check::<IS_BYTE>(place)?;
        Ok(u16::from_le_bytes([self.memory[at], if IS_BYTE { 0 } else { self.memory[at + 1] }]))
    }

    #[inline(always)]
    pub(super) fn store<const IS_BYTE: bool>(
        &mut self,
        place: Place,
        value: u16,
    ) -> Result<(), Trap> {
        let at = self.check::<IS_BYTE>(place)?;
        if IS_BYTE {
            self.memory[at] = value as u8;
        } else {
            self.memory[at..at + 2].copy_from_slice(&value.to_le_bytes());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self) -> Result<u16, Trap> {
        let word = self.load::<WORD>(self.code | usize::from(self.r[PC]))?;
        self.r[PC] = self.r[PC].wrapping_add(2);
        Ok(word)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u16) -> Result<(), Trap> {
        self.r[SP] = self.r[SP].wrapping_sub(2);
        self.store::<WORD>(self.r[SP].into(), value)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<u16, Trap> {
        let value = self.load::<WORD>(self.r[SP].into())?;
        self.r[SP] = self.r[SP].wrapping_add(2);
        Ok(value)
    }

    /// What a register points at. For the PC that is in instruction space.
    #[inline(always)]
    fn pointee(&self, number: usize) -> Place {
        usize::from(self.r[number]) | if number == PC { self.code } else { 0 }
    }

    #[inline(always)]
    fn post_increment(&mut self, number: usize, step: u16) -> Place {
        let place = self.pointee(number);
        self.r[number] = self.r[number].wrapping_add(step);
        place
    }

    #[inline(always)]
    fn pre_decrement(&mut self, number: usize, step: u16) -> Place {
        self.r[number] = self.r[number].wrapping_sub(step);
        self.pointee(number)
    }

    #[inline(always)]
    fn indexed(&mut self, number: usize) -> Result<Place, Trap> {
        let offset = self.fetch()?;
        Ok(offset.wrapping_add(self.r[number]).into())
    }

    /// Finds an operand of `size` bytes in memory. One in a register has no place, and is illegal.
    #[inline(always)]
    pub(super) fn place(&mut self, operand: u16, size: u16) -> Result<Place, Trap> {
        let number = register(operand);
        // Most variables are indexed, and a test is cheaper than the jump below.
        if operand & 0o70 == 0o60 {
            return self.indexed(number);
        }
        let step = if number >= SP && size == 1 { 2 } else { size };
        let pointer = match operand >> 3 & 7 {
            0 => return Err(Trap::Illegal),
            1 => return Ok(self.pointee(number)),
            2 => return Ok(self.post_increment(number, if number == PC { 2 } else { step })),
            4 => return Ok(self.pre_decrement(number, step)),
            3 => self.post_increment(number, 2),
            5 => self.pre_decrement(number, 2),
            _ => self.indexed(number)?,
        };
        self.load::<WORD>(pointer).map(usize::from)
    }

    #[inline(always)]
    pub(super) fn read<const IS_BYTE: bool>(&mut self, operand: u16) -> Result<u16, Trap> {
        if is_register(operand) {
            return Ok(self.r[register(operand)] & mask(IS_BYTE));
        }
        let place = self.place(operand, size(IS_BYTE))?;
        self.load::<IS_BYTE>(place)
    }

    /// Writes an operand. A byte fills a register with its sign.
    #[inline(always)]
    pub(super) fn write<const IS_BYTE: bool>(
        &mut self,
        operand: u16,
        value: u16,
    ) -> Result<(), Trap> {
        if is_register(operand) {
            self.r[register(operand)] = if IS_BYTE { value as i8 as u16 } else { value };
            return Ok(());
        }
        let place = self.place(operand, size(IS_BYTE))?;
        self.store::<IS_BYTE>(place, value)
    }

    /// Changes an operand, and sets the condition codes. A byte leaves a register's high half alone.
    #[inline(always)]
    pub(super) fn modify<const IS_BYTE: bool>(
        &mut self,
        operand: u16,
        change: impl Fn(u16, Flags) -> (u16, Flags),
    ) -> Result<(), Trap> {
        let value;
        if is_register(operand) {
            let whole = &mut self.r[register(operand)];
            (value, self.flags) = change(*whole & mask(IS_BYTE), self.flags);
            *whole = *whole & !mask(IS_BYTE) | value & mask(IS_BYTE);
            return Ok(());
        }
        let place = self.place(operand, size(IS_BYTE))?;
        (value, self.flags) = change(self.load::<IS_BYTE>(place)?, self.flags);
        self.store::<IS_BYTE>(place, value)
    }
}

pub(super) const fn mask(is_byte: bool) -> u16 {
    if is_byte { 0xFF } else { 0xFFFF }
}

const fn size(is_byte: bool) -> u16 {
    if is_byte { 1 } else { 2 }
}
