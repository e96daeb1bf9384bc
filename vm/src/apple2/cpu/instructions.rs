//! What each instruction does. One that reads does so before it changes anything, so it can be run again.

use super::Flags;
use super::run::{Halt, Operand, Processor};

/// Where BRK finds the address of its handler.
const BREAK_VECTOR: u16 = 0xFFFE;

/// Defines instructions, each from an expression in the processor and its operand.
macro_rules! instructions {
    (|$cpu:ident, $operand:ident| $($name:ident => $effect:expr,)*) => {
        impl Processor<'_> {
            $(
                #[inline(always)]
                pub(super) fn $name(&mut self, $operand: Operand) -> Result<(), Halt> {
                    let $cpu = self;
                    let _ = (&$cpu, $operand);
                    $effect;
                    Ok(())
                }
            )*
        }
    };
}

instructions! { |cpu, operand|
    lda => cpu.a = cpu.combine(operand, |value| value)?,
    ldx => cpu.x = cpu.combine(operand, |value| value)?,
    ldy => cpu.y = cpu.combine(operand, |value| value)?,
    sta => cpu.store(operand, cpu.a)?,
    stx => cpu.store(operand, cpu.x)?,
    sty => cpu.store(operand, cpu.y)?,
    stz => cpu.store(operand, 0)?,

    and => cpu.a = { let a = cpu.a; cpu.combine(operand, |value| a & value)? },
    ora => cpu.a = { let a = cpu.a; cpu.combine(operand, |value| a | value)? },
    eor => cpu.a = { let a = cpu.a; cpu.combine(operand, |value| a ^ value)? },
    adc => cpu.add(operand)?,
    sbc => cpu.subtract(operand)?,
    cmp => cpu.compare(cpu.a, operand)?,
    cpx => cpu.compare(cpu.x, operand)?,
    cpy => cpu.compare(cpu.y, operand)?,
    bit => cpu.test_bits(operand)?,
    tsb => cpu.change_bits(operand, |value, a| value | a)?,
    trb => cpu.change_bits(operand, |value, a| value & !a)?,

    asl => cpu.shift(operand, |value, _| (value << 1, value >> 7))?,
    lsr => cpu.shift(operand, |value, _| (value >> 1, value & 1))?,
    rol => cpu.shift(operand, |value, carry| (value << 1 | carry, value >> 7))?,
    ror => cpu.shift(operand, |value, carry| (value >> 1 | carry << 7, value & 1))?,
    inc => cpu.count(operand, 1)?,
    dec => cpu.count(operand, -1)?,
    inx => cpu.x = cpu.note(cpu.x.wrapping_add(1)),
    iny => cpu.y = cpu.note(cpu.y.wrapping_add(1)),
    dex => cpu.x = cpu.note(cpu.x.wrapping_sub(1)),
    dey => cpu.y = cpu.note(cpu.y.wrapping_sub(1)),

    tax => cpu.x = cpu.note(cpu.a),
    tay => cpu.y = cpu.note(cpu.a),
    txa => cpu.a = cpu.note(cpu.x),
    tya => cpu.a = cpu.note(cpu.y),
    tsx => cpu.x = cpu.note(cpu.apple.cpu.s),
    txs => cpu.apple.cpu.s = cpu.x,
    pha => cpu.push(cpu.a),
    phx => cpu.push(cpu.x),
    phy => cpu.push(cpu.y),
    php => cpu.push(cpu.status() | Flags::PUSHED),
    pla => cpu.a = cpu.pull(),
    plx => cpu.x = cpu.pull(),
    ply => cpu.y = cpu.pull(),
    plp => cpu.pull_status(),

    clc => cpu.carry = false,
    sec => cpu.carry = true,
    cli => cpu.apple.cpu.set_flag(Flags::NO_INTERRUPTS, false),
    sei => cpu.apple.cpu.set_flag(Flags::NO_INTERRUPTS, true),
    cld => cpu.apple.cpu.set_flag(Flags::DECIMAL, false),
    sed => cpu.apple.cpu.set_flag(Flags::DECIMAL, true),
    clv => cpu.apple.cpu.set_flag(Flags::OVERFLOW, false),
    nop => {},

    bpl => cpu.branch(operand, !cpu.is_negative())?,
    bmi => cpu.branch(operand, cpu.is_negative())?,
    bne => cpu.branch(operand, !cpu.is_zero())?,
    beq => cpu.branch(operand, cpu.is_zero())?,
    bcc => cpu.branch(operand, !cpu.carry)?,
    bcs => cpu.branch(operand, cpu.carry)?,
    bvc => cpu.branch(operand, !cpu.has(Flags::OVERFLOW))?,
    bvs => cpu.branch(operand, cpu.has(Flags::OVERFLOW))?,
    bra => cpu.branch(operand, true)?,
    jmp => cpu.jump(operand),
    jsr => { cpu.push_address(cpu.pc.wrapping_sub(1)); cpu.jump(operand) },
    rts => cpu.pc = cpu.apple.pull_word().wrapping_add(1),
    rti => { cpu.pull_status(); cpu.pc = cpu.apple.pull_word() },
    brk => cpu.interrupt()?,
}

impl Processor<'_> {
    /// Sets N and Z from a result.
    #[inline(always)]
    fn note(&mut self, result: u8) -> u8 {
        self.result = result.into();
        result
    }

    #[inline(always)]
    fn has(&self, flag: u8) -> bool {
        self.apple.cpu.p & flag != 0
    }

    #[inline(always)]
    fn combine(&mut self, operand: Operand, with: impl FnOnce(u8) -> u8) -> Result<u8, Halt> {
        let value = self.load(operand)?;
        Ok(self.note(with(value)))
    }

    #[inline(always)]
    fn compare(&mut self, register: u8, operand: Operand) -> Result<(), Halt> {
        let value = self.load(operand)?;
        self.carry = register >= value;
        self.note(register.wrapping_sub(value));
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, operand: Operand) -> Result<(), Halt> {
        let value = self.load(operand)?;
        let (a, addend, carry) = (u16::from(self.a), u16::from(value), u16::from(self.carry));
        let mut sum = a + addend + carry;
        let is_decimal = self.has(Flags::DECIMAL);
        if is_decimal {
            let units = (a & 0x0F) + (addend & 0x0F) + carry;
            let units = if units > 9 { (units + 6) & 0x0F | 0x10 } else { units };
            sum = (a & 0xF0) + (addend & 0xF0) + units;
            self.spend(1);
        }
        self.apple.cpu.set_flag(Flags::OVERFLOW, (a ^ sum) & (addend ^ sum) & 0x80 != 0);
        if is_decimal && sum >= 0xA0 {
            sum += 0x60;
        }
        self.carry = sum > 0xFF;
        self.a = self.note(sum as u8);
        Ok(())
    }

    #[inline(always)]
    fn subtract(&mut self, operand: Operand) -> Result<(), Halt> {
        let value = self.load(operand)?;
        let (a, taken, borrow) = (i16::from(self.a), i16::from(value), i16::from(!self.carry));
        let mut difference = a - taken - borrow;
        self.apple.cpu.set_flag(Flags::OVERFLOW, (a ^ taken) & (a ^ difference) & 0x80 != 0);
        self.carry = difference >= 0;
        if self.has(Flags::DECIMAL) {
            let has_borrowed_ten = a & 0x0F < (taken & 0x0F) + borrow;
            difference -= 0x60 * i16::from(!self.carry) + 6 * i16::from(has_borrowed_ten);
            self.spend(1);
        }
        self.a = self.note(difference as u8);
        Ok(())
    }

    /// BIT, which with an immediate operand sets only Z.
    #[inline(always)]
    fn test_bits(&mut self, operand: Operand) -> Result<(), Halt> {
        let value = self.load(operand)?;
        if let Operand::Value(_) = operand {
            self.set_apart(self.is_negative(), self.a & value == 0);
        } else {
            self.set_apart(value & Flags::NEGATIVE != 0, self.a & value == 0);
            self.apple.cpu.set_flag(Flags::OVERFLOW, value & Flags::OVERFLOW != 0);
        }
        Ok(())
    }

    #[inline(always)]
    fn change_bits(
        &mut self,
        operand: Operand,
        change: impl FnOnce(u8, u8) -> u8,
    ) -> Result<(), Halt> {
        let value = self.load(operand)?;
        self.set_apart(self.is_negative(), self.a & value == 0);
        self.store(operand, change(value, self.a))
    }

    /// `shift` takes a value and the carry, and gives both anew.
    #[inline(always)]
    fn shift(
        &mut self,
        operand: Operand,
        shift: impl FnOnce(u8, u8) -> (u8, u8),
    ) -> Result<(), Halt> {
        let (value, carry) = shift(self.load(operand)?, self.carry.into());
        self.carry = carry != 0;
        self.note(value);
        self.store(operand, value)
    }

    /// INC and DEC, which take as long whether indexing carries or not.
    #[inline(always)]
    fn count(&mut self, mut operand: Operand, change: i8) -> Result<(), Halt> {
        if let Operand::Address(_, has_carried) = &mut operand {
            *has_carried = false;
        }
        let value = self.combine(operand, |value| value.wrapping_add_signed(change))?;
        self.store(operand, value)
    }

    #[inline(always)]
    fn pull(&mut self) -> u8 {
        let value = self.apple.pull();
        self.note(value)
    }

    #[inline(always)]
    fn pull_status(&mut self) {
        let status = self.apple.pull();
        self.set_status(status);
    }

    #[inline(always)]
    fn push_address(&mut self, address: u16) {
        self.push((address >> 8) as u8);
        self.push(address as u8);
    }

    #[inline(always)]
    fn branch(&mut self, distance: Operand, is_taken: bool) -> Result<(), Halt> {
        if is_taken {
            let target = self.pc.wrapping_add_signed(self.load(distance)?.cast_signed().into());
            self.spend(1 + u64::from((target ^ self.pc) > 0xFF));
            self.pc = target;
        }
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, target: Operand) {
        if let Operand::Address(address, _) = target {
            self.pc = address;
        }
    }

    /// BRK. Its opcode is also what an entry point of ours reads as.
    #[inline(always)]
    fn interrupt(&mut self) -> Result<(), Halt> {
        if self.apple.is_firmware(self.pc.wrapping_sub(1)) {
            return Err(Halt::Trap);
        }
        self.push_address(self.pc.wrapping_add(1));
        self.push(self.status() | Flags::PUSHED);
        self.apple.cpu.p = self.apple.cpu.p & !Flags::DECIMAL | Flags::NO_INTERRUPTS;
        self.pc = self.read_word(BREAK_VECTOR)?;
        Ok(())
    }
}
