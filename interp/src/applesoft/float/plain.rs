//! The four operations done the slow way, a byte and a bit at a time, as an 8-bit machine must.
//! They are the oracle for the ones on machine words.

use super::{Float, FloatError, Result};

/// A mantissa and its guard byte, high byte first.
type Bytes = [u8; 5];

#[derive(Clone, Copy)]
struct Register {
    exponent: u8,
    bytes: Bytes,
    sign: u8,
}

impl From<Float> for Register {
    fn from(number: Float) -> Self {
        let ([exponent, a, b, c, d, sign], guard) = number.registers();
        Self { exponent, bytes: [a, b, c, d, guard], sign }
    }
}

impl Register {
    fn float(self) -> Float {
        let [a, b, c, d, guard] = self.bytes;
        Float::from_registers([self.exponent, a, b, c, d, self.sign], guard)
    }

    fn zero(self) -> Float {
        Self { exponent: 0, sign: 0, ..self }.float()
    }

    fn normalize(mut self) -> Float {
        let mut shifts = 0;
        while self.bytes[0] < 0x80 && shifts < 32 {
            shift_left(&mut self.bytes, false);
            shifts += 1;
        }
        if shifts == 32 || shifts >= self.exponent {
            return self.zero();
        }
        Self { exponent: self.exponent - shifts, ..self }.float()
    }

    fn take_carry(mut self, carry: bool) -> Result<Self> {
        if carry {
            self.exponent = self.exponent.checked_add(1).ok_or(FloatError::Overflow)?;
            shift_right(&mut self.bytes, true);
        }
        Ok(self)
    }
}

fn shift_left(bytes: &mut [u8], mut carry: bool) -> bool {
    for byte in bytes.iter_mut().rev() {
        (*byte, carry) = (*byte << 1 | u8::from(carry), *byte >= 0x80);
    }
    carry
}

fn shift_right(bytes: &mut [u8], mut carry: bool) {
    for byte in bytes {
        (*byte, carry) = (*byte >> 1 | u8::from(carry) << 7, *byte & 1 == 1);
    }
}

fn add_bytes(sum: &mut [u8], addend: &[u8], mut carry: bool) -> bool {
    for (byte, other) in sum.iter_mut().zip(addend).rev() {
        (*byte, carry) = byte.carrying_add(*other, carry);
    }
    carry
}

fn subtract_bytes(difference: &mut [u8], subtrahend: Bytes) {
    add_bytes(difference, &subtrahend.map(|byte| !byte), true);
}

pub fn round(number: Float) -> Result<Float> {
    let mut number = Register::from(number);
    let up = number.exponent != 0 && number.bytes[4] >= 0x80;
    number.bytes[4] = 0;
    let carry = add_bytes(&mut number.bytes[..4], &[0; 4], up);
    Ok(number.take_carry(carry)?.float())
}

pub fn add(left: Float, right: Float) -> Result<Float> {
    let (mut small, mut large) = (Register::from(left), Register::from(right));
    match (small.exponent, large.exponent) {
        (_, 0) => return Ok(left),
        (0, _) => return Ok(right),
        (left, right) if left > right => (small, large) = (large, small),
        _ => {}
    }
    for _ in small.exponent..large.exponent {
        shift_right(&mut small.bytes, false);
    }
    if (small.sign ^ large.sign) < 0x80 {
        let carry = add_bytes(&mut large.bytes, &small.bytes, small.exponent == large.exponent);
        return Ok(large.take_carry(carry)?.float());
    }
    if small.bytes > large.bytes {
        (small.bytes, large.bytes) = (large.bytes, small.bytes);
        large.sign = !large.sign;
    }
    subtract_bytes(&mut large.bytes, small.bytes);
    Ok(large.normalize())
}

pub fn mul(left: Float, right: Float) -> Result<Float> {
    let (left, right) = (Register::from(left), Register::from(right));
    let exponent = match i32::from(left.exponent) + i32::from(right.exponent) - 0x80 {
        _ if right.exponent == 0 => return Ok(right.float()),
        sum if sum < 0 || left.exponent == 0 => return Ok(right.zero()),
        sum => u8::try_from(sum).map_err(|_| FloatError::Overflow)?,
    };
    let mut bytes = [0; 5];
    for index in (0..5).rev() {
        for bit in 0..8 {
            let set = right.bytes[index] >> bit & 1 == 1;
            let carry = set && add_bytes(&mut bytes[..4], &left.bytes, false);
            shift_right(&mut bytes, carry);
        }
        if right.bytes[index..].starts_with(&[0, 0]) {
            shift_right(&mut bytes[..4], false);
        }
    }
    Ok(Register { exponent, bytes, sign: left.sign ^ right.sign }.normalize())
}

pub fn div(left: Float, right: Float) -> Result<Float> {
    if right.is_zero() {
        return Err(FloatError::DivisionByZero);
    }
    let (left, right) = (Register::from(left), Register::from(round(right)?));
    let exponent = match i32::from(left.exponent) - i32::from(right.exponent) + 0x81 {
        difference if difference < 1 || left.exponent == 0 => return Ok(right.zero()),
        difference => u8::try_from(difference).map_err(|_| FloatError::Overflow)?,
    };
    let (mut remainder, mut carry, mut bytes) = (left.bytes, false, [0; 5]);
    for bit in 0..40 {
        let fits = bit < 34 && (carry || remainder >= right.bytes);
        if fits {
            subtract_bytes(&mut remainder, right.bytes);
        }
        shift_left(&mut bytes, fits);
        carry = shift_left(&mut remainder, false);
    }
    let sign = if exponent == 1 { 0 } else { left.sign ^ right.sign };
    Ok(Register { exponent, bytes, sign }.normalize())
}
