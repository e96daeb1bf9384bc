//! FAC as bytes of memory, and the conversions that leave their result in it.
//!
//! A string in FAC is the address of its descriptor, in the low half of the mantissa. The other
//! bytes keep what they had, and the ROM sometimes goes by them.

use trapdoor_roms::zp;

use super::Applesoft;
use super::error::{BasicError, Flow, require};
use super::float::Float;
use super::name::Kind;

/// The exponent at which the mantissa, read as a whole number, is the value.
const WHOLE: u8 = 0xA0;

#[inline(always)]
pub(super) fn truth(holds: bool) -> Float {
    if holds { Float::ONE } else { Float::ZERO }
}

/// The word at [`zp::FAC_INTEGER`].
#[inline(always)]
pub(super) fn descriptor(fac: Float) -> u16 {
    (fac.parts().1 as u16).swap_bytes()
}

#[inline(always)]
pub(super) fn with_descriptor(fac: Float, descriptor: u16) -> Float {
    let (exponent, mantissa, sign, _) = fac.parts();
    Float::from_parts(exponent, mantissa & !0xFFFF | u32::from(descriptor.swap_bytes()), sign, 0)
}

/// FAC after a conversion to an integer, which keeps the exponent.
#[inline(always)]
pub(super) fn as_integer(fac: Float, value: i32) -> Float {
    let (exponent, _, sign, _) = fac.parts();
    Float::from_parts(exponent, value.cast_unsigned(), sign, 0)
}

impl Applesoft {
    /// Six bytes laid out like FAC, as ARG and a pushed operand are.
    #[inline(always)]
    pub(super) fn register_at(&self, address: u16, guard: u8) -> Float {
        let memory = &self.apple.memory;
        let mantissa = u32::from_be_bytes(memory.array(address + 1));
        Float::from_parts(memory.byte(address), mantissa, memory.byte(address + 5), guard)
    }

    /// The inverse of [`Self::register_at`], in the zero page or the stack. It gives the guard byte.
    #[inline(always)]
    pub(super) fn set_register_at(&mut self, address: u16, value: Float) -> u8 {
        let (exponent, mantissa, sign, guard) = value.parts();
        self.apple.memory.set_unwatched(address, [exponent]);
        self.apple.memory.set_unwatched(address + 1, mantissa.to_be_bytes());
        self.apple.memory.set_unwatched(address + 5, [sign]);
        guard
    }

    #[inline(always)]
    pub(super) fn fac(&self) -> Float {
        self.register_at(zp::FAC, self.apple.memory.byte(zp::FAC_GUARD))
    }

    #[inline(always)]
    pub(super) fn set_fac(&mut self, fac: Float) {
        let guard = self.set_register_at(zp::FAC, fac);
        self.apple.memory.set_byte(zp::FAC_GUARD, guard);
    }

    /// Ends a routine with a number as its result.
    #[inline]
    pub(super) fn give(&mut self, number: Float) -> Flow {
        self.set_fac(number);
        self.store(zp::VALTYP, [0])
    }

    /// Tells machine code what FAC or the last variable holds.
    pub(super) fn note_kind(&mut self, kind: Kind) {
        let flags = match kind {
            Kind::String => [0xFF, 0],
            Kind::Integer => [0, 0x80],
            _ => [0, 0],
        };
        self.apple.memory.set_array(zp::VALTYP, flags);
    }

    pub(super) fn noted_kind(&self) -> Kind {
        match self.apple.memory.array(zp::VALTYP) {
            [0x80..=0xFF, _] => Kind::String,
            [_, 0x80..=0xFF] => Kind::Integer,
            _ => Kind::Real,
        }
    }

    /// CHKSTR or CHKNUM.
    pub(super) fn check_type(&mut self, string: bool) -> Flow {
        require((self.noted_kind() == Kind::String) == string, BasicError::TypeMismatch)
    }

    /// What QINT leaves of FAC. The last whole byte shifted out stays as the guard byte; if a string
    /// is then pushed, it rounds the descriptor's address, so `CHR$(65.3)="A"` is false.
    #[inline]
    pub(super) fn set_integer(&mut self, value: i32) {
        let (exponent, mantissa, ..) = self.fac().parts();
        let bytes_shifted = u32::from(WHOLE.saturating_sub(exponent) / 8);
        if exponent != 0 && bytes_shifted > 0 {
            let guard = mantissa.checked_shr(8 * (bytes_shifted - 1)).unwrap_or(0);
            self.apple.memory.set_byte(zp::FAC_GUARD, guard as u8);
        }
        self.apple.memory.set_array(zp::FAC + 1, value.to_be_bytes());
    }

    /// CONINT.
    pub(super) fn fac_to_byte(&mut self) -> Flow {
        self.apple.cpu.x = self.fac().to_byte()?;
        self.set_integer(self.apple.cpu.x.into());
        Ok(())
    }

    /// GETADR.
    pub(super) fn fac_to_address(&mut self) -> Flow {
        let address = self.fac().to_address()?;
        self.set_integer(address.into());
        [self.apple.cpu.a, self.apple.cpu.y] = address.to_be_bytes();
        self.store(zp::LINNUM, address.to_le_bytes())
    }
}
