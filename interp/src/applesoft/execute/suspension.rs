//! Setting a phrase aside while it waits, and taking it up again.

use serde::{Deserialize, Serialize};

use super::After;
use crate::applesoft::code::Code;
use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::op::{Detour, Instruction, Place};
use crate::applesoft::{Applesoft, Routine};

/// A phrase that is waiting for a key, for USR or for the body of a function.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::applesoft) struct Suspension {
    pub place: Place,
    /// The address after the closing parenthesis of the call that it waits for.
    pub text: u16,
    stack_pointer: u8,
    #[serde(default)]
    detours: Vec<Detour>,
}

/// A page of stack holds fewer; more means that machine code has abandoned the oldest.
const MOST_SUSPENSIONS: usize = 64;

impl Applesoft {
    /// Sets the phrase aside, with the stack as deep as the ROM would have it.
    pub(super) fn suspend(
        &mut self,
        place: Place,
        instruction: &Instruction,
        routine: Routine,
    ) -> After {
        if self.suspended.len() == MOST_SUSPENSIONS {
            self.suspended.remove(0);
        }
        self.suspended.push(Suspension {
            place,
            text: instruction.text,
            stack_pointer: self.apple.cpu.s,
            detours: Vec::new(),
        });
        // The phrase is charged in full when it ends.
        self.apple.clock.spend(u64::from(instruction.cycles).wrapping_neg());
        self.descend(instruction.depth);
        After::Jump(routine)
    }

    /// Goes on with the newest suspended phrase, whose result is in FAC.
    pub(in crate::applesoft) fn resume(&mut self, code: &mut Code) -> Flow {
        let Suspension { place, text, stack_pointer, detours } =
            self.suspended.pop().ok_or(BasicError::Syntax)?;
        self.apple.cpu.s = stack_pointer;
        let first = match detours.is_empty() {
            true => code.prepare(&mut self.apple.memory, place, stack_pointer),
            false => code.prepare_detoured(&mut self.apple.memory, place, &detours),
        };
        let is_the_call =
            |instruction: &Instruction| instruction.text == text && instruction.op.can_suspend();
        let call =
            code.instructions()[first..].iter().position(is_the_call).ok_or(BasicError::Syntax)?;
        let (steps, waiting) = (self.apple.clock.steps, self.suspended.len());
        let flow = self.execute(code, first + call + 1);
        // If no statement has begun since, it is the same phrase that waits again.
        if let Some(again) = self.suspended.get_mut(waiting)
            && self.apple.clock.steps == steps
        {
            again.detours = detours;
        }
        flow
    }

    /// A USR routine may read further arguments, as in `U = USR(3)L$`.
    pub(in crate::applesoft) fn note_text_read_by_usr(&mut self) {
        let to = self.text_pointer();
        if let Some(waiting) = self.suspended.last_mut().filter(|waiting| waiting.text != to) {
            waiting.detours.push(Detour { from: waiting.text, to });
        }
    }
}
