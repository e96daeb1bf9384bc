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

/// A left operand as the ROM pushes it.
#[inline(always)]
pub(super) fn to_stack(fac: Float) -> [u8; 6] {
    fac.registers().0
}

#[inline(always)]
pub(super) fn from_stack(bytes: [u8; 6]) -> Float {
    Float::from_registers(bytes, 0)
}

/// The bytes at [`zp::FAC_INTEGER`].
#[inline(always)]
pub(super) fn integer_bytes(fac: Float) -> [u8; 2] {
    let [_, _, _, first, second, _] = to_stack(fac);
    [first, second]
}

#[inline(always)]
pub(super) fn with_descriptor(fac: Float, descriptor: u16) -> Float {
    let ([exponent, first, second, _, _, sign], [low, high]) =
        (to_stack(fac), descriptor.to_le_bytes());
    from_stack([exponent, first, second, low, high, sign])
}

impl Applesoft {
    #[inline(always)]
    pub(super) fn fac(&self) -> Float {
        Float::from_registers(
            self.apple.memory.array(zp::FAC),
            self.apple.memory.byte(zp::FAC_GUARD),
        )
    }

    #[inline(always)]
    pub(super) fn set_fac(&mut self, fac: Float) {
        let (bytes, guard) = fac.registers();
        self.apple.memory.set_array(zp::FAC, bytes);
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
        let [exponent, mantissa @ ..] = self.apple.memory.array::<5>(zp::FAC);
        let bytes_shifted = usize::from(WHOLE.saturating_sub(exponent) / 8);
        if exponent != 0 && bytes_shifted > 0 {
            let guard =
                mantissa.len().checked_sub(bytes_shifted).map_or(0, |index| mantissa[index]);
            self.apple.memory.set_byte(zp::FAC_GUARD, guard);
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
