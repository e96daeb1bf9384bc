//! Finishing an instruction that found no memory, so that a system can stand in for a device at no cost to the rest.

use super::{Cpu, PC, SP, Trap};

impl Cpu {
    /// Goes back to before the instruction that has just trapped, with the steps of its registers undone.
    pub(in crate::pdp11) fn rewind(&mut self, trap: Trap) {
        let (trapped, op) = (self.registers, self.word(self.trapped_at));
        let has_source = !matches!(op >> 12 & 7, 0 | 7);
        // SUB has the bit of a byte instruction.
        let is_byte = op >= 0o100000 && op >> 12 < 0o16;
        let undo = |mut registers: [u16; 8], operand: u16| {
            let number = usize::from(operand & 7);
            let size = if is_byte && number < SP { 1 } else { 2 };
            let step = [0, 0, size, 2, -size, -2, 0, 0][usize::from(operand >> 3 & 7)];
            registers[number] = registers[number].wrapping_add_signed(-step);
            registers
        };
        let mut before_source = if has_source { undo(trapped, op >> 6) } else { trapped };
        before_source[PC] = self.trapped_at;
        self.registers = undo(before_source, op);
        self.repeat_instruction();
        // If it was the source that trapped, the destination's register had not moved, and a second try shows that.
        let before_both = self.registers;
        let is_same = self.run(&mut 1) == Some(trap) && self.registers == trapped;
        self.registers = if is_same { before_both } else { before_source };
    }

    /// Runs one instruction as though memory reached to `top`.
    pub(in crate::pdp11) fn step_with_memory_to(&mut self, top: u16) -> Option<Trap> {
        let usual = std::mem::replace(&mut self.top, top);
        let trap = self.run(&mut 1);
        self.top = usual;
        trap
    }
}
