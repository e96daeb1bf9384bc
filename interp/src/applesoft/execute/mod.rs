//! The loop that runs operations, from statement to statement for as long as nothing else is due.

mod suspension;

use trapdoor_roms::{entry, zp};

use super::code::Code;
use super::error::{BasicError, Exit, Flow, require};
use super::fac::{as_integer, descriptor, truth, with_descriptor};
use super::float::Float;
use super::name::{Kind, Name};
use super::op::{Access, Instruction, Op, Operand, Phrase, Place};
use super::stack::LEAST_FOR_OPERAND;
use super::{Applesoft, Routine};

pub(super) use suspension::Suspension;

/// What follows an instruction. A variant with two fields slows the whole loop by a fifth.
enum After {
    Next,
    Skip(u8),
    /// The statement after the one that ends here.
    Statement(u16),
    Sift(u32),
    /// A routine in the middle of the phrase.
    Do(Routine),
    /// A routine that ends it.
    Jump(Routine),
}

impl Applesoft {
    /// Runs the phrase at TXTPTR.
    pub(super) fn evaluate(&mut self, code: &mut Code, phrase: Phrase) -> Flow {
        let place = Place { phrase, start: self.text_pointer() };
        let first = code.prepare(&mut self.apple.memory, place, self.apple.cpu.s);
        self.execute(code, first)
    }

    fn execute(&mut self, code: &Code, mut next: usize) -> Flow {
        self.check_variables();
        let instructions = code.instructions();
        let limit = if self.statements_need_attention() { 0 } else { self.apple.clock.limit };
        let mut fac = self.fac();
        // The start of the newest statement that this loop began, if it began any.
        let mut begun = 0;
        loop {
            let instruction = &instructions[next];
            next += 1;
            match self.operate(instruction, &mut fac) {
                Ok(After::Next) => {}
                Ok(After::Skip(count)) => next += usize::from(count),
                Ok(After::Statement(end)) => {
                    self.apple.clock.spend(instruction.cycles.into());
                    if self.apple.clock.steps < limit
                        && self.apple.memory.disturbed() == 0
                        && let Some(start) = self.begin_statement(end)
                        && let Some(first) = code.statement(start, self.apple.cpu.s)
                    {
                        self.apple.clock.steps += 1;
                        (next, begun) = (first, start);
                    } else {
                        self.tell_basic_system(begun);
                        self.publish(fac, end);
                        return self.next_statement();
                    }
                }
                Ok(After::Sift(sieve)) => fac = self.sift(code.sieve(sieve), limit).unwrap_or(fac),
                Ok(After::Do(routine)) => {
                    self.publish(fac, instruction.text);
                    self.descend(instruction.depth);
                    routine(self).inspect_err(|_| {
                        self.tell_basic_system(begun);
                        self.seal_leak(instruction.depth)
                    })?;
                    self.apple.discard(instruction.depth);
                    fac = self.fac();
                }
                Ok(After::Jump(routine)) => {
                    self.apple.clock.spend(instruction.cycles.into());
                    self.publish(fac, instruction.text);
                    self.tell_basic_system(begun);
                    return routine(self);
                }
                Err(exit) => {
                    self.tell_basic_system(begun);
                    return Err(self.abandon(instruction, fac, exit));
                }
            }
        }
    }

    /// BASIC.SYSTEM's hooks ask what kind of statement calls them. None is called within the loop,
    /// so only its last statement need be told.
    #[inline(always)]
    fn tell_basic_system(&mut self, begun: u16) {
        if self.apple.runs_prodos() && begun != 0 {
            self.apple.note_statement(begun);
        }
    }

    /// Puts what the loop holds for itself where everything else looks for it.
    #[inline(always)]
    fn publish(&mut self, fac: Float, text: u16) {
        self.set_fac(fac);
        self.set_text_pointer(text);
    }

    #[inline(always)]
    fn descend(&mut self, depth: u8) {
        self.apple.cpu.s = self.apple.cpu.s.wrapping_sub(depth);
    }

    /// A stale byte on top of what an error leaves must not pass for a frame.
    fn seal_leak(&mut self, depth: u8) {
        if depth > 0 {
            self.apple.discard(1);
            self.apple.pad_stack(1);
        }
    }

    #[cold]
    fn abandon(&mut self, instruction: &Instruction, fac: Float, exit: Exit) -> Exit {
        self.apple.clock.spend(instruction.cycles.into());
        self.publish(fac, instruction.text);
        let depth = match (instruction.op, exit) {
            (Op::Element { .. } | Op::Subscript, Exit::Error(BasicError::IllegalQuantity)) => {
                instruction.depth + 5
            }
            (Op::Element { access, .. }, Exit::Error(BasicError::BadSubscript))
                if access != Access::Dimension =>
            {
                instruction.depth - 2
            }
            _ => instruction.depth,
        };
        self.descend(depth);
        self.seal_leak(depth);
        exit
    }

    /// The address of what ends at a depth.
    #[inline(always)]
    pub(super) fn slot(&self, depth: u8) -> u16 {
        zp::STACK | u16::from(self.apple.cpu.s.wrapping_sub(depth).wrapping_add(1))
    }

    #[inline(always)]
    fn operate(&mut self, instruction: &Instruction, fac: &mut Float) -> Flow<After> {
        let depth = instruction.depth;
        macro_rules! binary {
            ($operand:expr, |$left:ident, $right:ident| $result:expr) => {{
                let ($left, $right) = self.operands($operand, *fac)?;
                *fac = $result;
            }};
        }
        match instruction.op {
            Op::Number(number) => *fac = number,
            Op::Real(name) => *fac = self.real(name),
            Op::Integer(name) => {
                let address = self.find_variable(name);
                *fac = self.integer_at(address);
            }
            Op::String(name) => *fac = with_descriptor(*fac, self.find_variable(name)),
            Op::Variable(name, access) => {
                let address = self.find_or_create_variable(name)?;
                if access == Access::Assign {
                    self.apple.memory.set_word(zp::FORPNT, address);
                }
            }
            Op::Element { name, subscripts, access } => {
                let last = fac.to_index()?;
                let address = self.element(name, subscripts, last, depth, access)?;
                match (access, name.kind()) {
                    (Access::Read, Kind::Integer) => *fac = self.integer_at(address),
                    (Access::Read, Kind::String) => {
                        *fac = with_descriptor(as_integer(*fac, 0), address)
                    }
                    (Access::Read, _) => *fac = self.real_at(address),
                    (Access::Assign, _) => {
                        *fac = as_integer(*fac, last.into());
                        self.apple.memory.set_word(zp::FORPNT, address);
                    }
                    _ => *fac = as_integer(*fac, last.into()),
                }
            }
            Op::Shortcut { array, row, column } => {
                if let Some(element) = self.take_shortcut(array, row, column, depth) {
                    *fac = element;
                    return Ok(After::Skip(super::shortcut::SPAN));
                }
            }
            Op::Name(name) => self.apple.memory.set_word(zp::VARNAM, name.0),
            Op::Subscript => self.apple.memory.set_word(self.slot(depth), fac.to_index()?),
            Op::StoreReal => *fac = self.assign_real(*fac)?,
            Op::StoreInteger => *fac = self.assign_integer(*fac)?,

            Op::Push => drop(self.set_register_at(self.slot(depth), fac.rounded()?)),
            Op::Keep => {
                self.apple.memory.set_unwatched(self.slot(depth), descriptor(*fac).to_le_bytes())
            }
            Op::Add(operand) => binary!(operand, |left, right| Float::add(left, right)?),
            Op::Subtract(operand) => binary!(operand, |left, right| Float::sub(left, right)?),
            Op::Multiply(operand) => binary!(operand, |left, right| Float::mul(left, right)?),
            Op::Divide(operand) => binary!(operand, |left, right| Float::div(left, right)?),
            Op::Power(operand) => binary!(operand, |left, right| Float::pow(left, right)?),
            Op::And(operand) => {
                binary!(operand, |left, right| truth(!left.is_zero() && !right.is_zero()))
            }
            Op::Or(operand) => {
                binary!(operand, |left, right| truth(!left.is_zero() || !right.is_zero()))
            }
            Op::Compare(relation, operand) => {
                binary!(operand, |left, right| truth(relation.holds(Float::compare(left, right))))
            }
            Op::CompareStrings(relation, left) => {
                let left = self.register_at(self.slot(left), 0);
                *fac = truth(relation.holds(self.compare_strings(left, *fac)));
            }
            Op::Negate => *fac = fac.negate(),
            Op::Not => *fac = truth(fac.is_zero()),
            Op::Int => *fac = fac.int(),
            Op::Function(function) => *fac = function(*fac)?,

            Op::Peek(place) => match self.peek(*fac, instruction.text)? {
                Some(byte) => *fac = Float::from_u8(byte),
                None => return Ok(self.suspend(place, instruction, Self::wait_to_peek)),
            },
            Op::Usr(place, kind) => {
                self.note_kind(kind);
                return Ok(self.suspend(place, instruction, Self::call_usr));
            }
            Op::CallFunction(place, name) => {
                // The ROM looked the function up before its argument, whose last name stays.
                let last_name = self.apple.memory.word(zp::VARNAM);
                self.find_variable(name);
                self.apple.memory.set_word(zp::VARNAM, last_name);
                return Ok(self.suspend(place, instruction, Self::call_function));
            }
            Op::EndFunction => return Ok(After::Jump(Self::end_function)),
            Op::Define => self.define_function(instruction.text),
            Op::Poke => {
                let address = self.apple.memory.word(zp::LINNUM);
                self.apple.cpu.x = fac.to_byte()?;
                *fac = as_integer(*fac, self.apple.cpu.x.into());
                if address < zp::STACK {
                    return Ok(After::Jump(Self::poke_zero_page));
                }
                self.apple.write(address, self.apple.cpu.x);
            }

            Op::Continue(end) => return Ok(After::Statement(end)),
            Op::ContinueIfFalse(end) if fac.is_zero() => return Ok(After::Statement(end)),
            Op::ContinueIfFalse(_) => {}
            Op::SkipUnless { x, count } if x != self.apple.cpu.x => return Ok(After::Skip(count)),
            Op::SkipUnless { .. } => {}
            Op::Gosub => self.push_gosub(instruction.text)?,
            Op::Return => {
                let end = self.return_from_gosub()?;
                return Ok(match self.has_returned_to_machine_code() {
                    false => After::Statement(end),
                    true => After::Jump(Self::return_to_machine_code),
                });
            }
            Op::Next { named, start } => {
                if let Some(end) = self.next_iteration(named, start, fac)? {
                    return Ok(After::Statement(end));
                }
            }
            Op::Sift(sieve) => return Ok(After::Sift(sieve)),
            Op::Do(routine) => return Ok(After::Do(routine)),
            Op::PushReturn => self.apple.push_return(entry::STATEMENT_DONE),
            Op::DropReturn => self.apple.discard(2),
            Op::Jump(routine) => return Ok(After::Jump(routine)),
            Op::Finish(kind) => {
                self.note_kind(kind);
                self.apple.cpu.set_ya(self.apple.memory.word(zp::VARPNT));
                return Ok(After::Jump(|_| Ok(())));
            }
            Op::CheckStack => require(
                self.apple.cpu.s.saturating_sub(depth) >= LEAST_FOR_OPERAND,
                BasicError::OutOfMemory,
            )?,
            Op::Fail(error) => return Err(error.into()),

            Op::Count(site) => self.counts.tally.count(site.into()),
            Op::CountedIf { end, sites } => {
                self.counts.tally.count(u32::from(sites) + u32::from(fac.is_zero()));
                if fac.is_zero() {
                    return Ok(After::Statement(end));
                }
            }
            Op::CountedAnd { left, sites } => {
                binary!(Operand::Pushed(left), |a, b| truth(self.counted_and(sites, a, b)))
            }
            Op::CountedAndReal { right, sites } => {
                binary!(Operand::Real(right), |a, b| truth(self.counted_and(sites, a, b)))
            }
            Op::NoteStrings { left, site } => self.note_strings(site, left, *fac),
        }
        Ok(After::Next)
    }

    #[inline(always)]
    fn operands(&mut self, operand: Operand, fac: Float) -> Flow<(Float, Float)> {
        Ok(match operand {
            Operand::Pushed(depth) => (self.register_at(self.slot(depth), 0), fac),
            Operand::Number(number) => (fac.rounded()?, number),
            Operand::Real(name) => (fac.rounded()?, self.real(name)),
        })
    }

    #[inline(always)]
    fn real(&mut self, name: Name) -> Float {
        let address = self.find_variable(name);
        self.real_at(address)
    }
}
