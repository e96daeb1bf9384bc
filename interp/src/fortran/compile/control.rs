//! Executable statements, and the blocks and loops that they form.

use super::emit::Mark;
use super::scope::{Value, Word};
use super::variable::Location;
use super::{Checked, Compiler, Labelled};
use crate::fortran::arithmetic::{Binary, Test};
use crate::fortran::program::{At, Op, Register, TextOp, ZERO};
use crate::fortran::source::Place;
use crate::fortran::syntax::{
    Action, Expression, Label, Operator, Range, Reference, Repetition, UnitKind,
};
use crate::fortran::types::Type;

/// The registers that a counted loop keeps: its variable's span, its limit and its step.
pub(super) const LOOP_REGISTERS: usize = 3;

pub(super) enum Block {
    Select(Selection),
    /// `otherwise` is where a false condition leads, until ELSE.
    If {
        otherwise: Option<Mark>,
        end: Mark,
    },
    Do {
        label: Option<Label>,
        body: Loop,
    },
}

pub(super) struct Selection {
    /// It stays in the registers below `free`, since no statement runs between one test and the next.
    value: Value,
    free: Register,
    next_test: Mark,
    default: Option<Mark>,
    end: Mark,
}

pub(super) struct Loop {
    top: Mark,
    next: Mark,
    exit: Mark,
    /// The type of the variable and the first register. `None` for DO WHILE.
    counter: Option<(Type, Register)>,
}

impl<'a> Compiler<'a> {
    pub(super) fn begin_statement(&mut self, place: Place) {
        self.program.places.push((self.here(), place));
        self.emit(Op::Statement);
    }

    pub(super) fn labelled(&self, label: Label) -> Checked<Labelled> {
        self.unit.labels.get(&label).copied().ok_or_else(|| format!("there is no label {label}"))
    }

    pub(super) fn code_label(&self, label: Label) -> Checked<Mark> {
        match self.labelled(label)? {
            Labelled::Code(mark) => Ok(mark),
            Labelled::Format(_) => Err(format!("the label {label} is that of a FORMAT")),
        }
    }

    /// Compiles a whole statement, and ends the loops that end with it.
    pub(super) fn executable(
        &mut self,
        action: &Action<'a>,
        label: Option<Label>,
        place: Place,
    ) -> Checked<()> {
        let ends_loop = |compiler: &Self| match compiler.unit.blocks.last() {
            Some((_, Block::Do { label: end, .. })) => end.is_some() && *end == label,
            _ => false,
        };
        match action {
            Action::If(condition) => {
                let block = (None, self.mark());
                self.open_branch(block, Some(condition), place)?;
            }
            Action::Else(_) | Action::EndIf => {
                let Some((_, Block::If { otherwise, end })) = self.unit.blocks.pop() else {
                    return Err("this has no IF ... THEN of its own before it".into());
                };
                if let Action::Else(condition) = action {
                    otherwise.ok_or("this comes after the last ELSE")?;
                    self.jump(end);
                    self.open_branch((otherwise, end), condition.as_ref(), place)?;
                } else {
                    otherwise.into_iter().chain([end]).for_each(|mark| self.bind(mark));
                }
            }
            Action::Select(value) => {
                self.begin_statement(place);
                let (value, next_test, end) = (self.value(value)?, self.mark(), self.mark());
                self.jump(next_test);
                let selection = Selection {
                    value,
                    free: self.unit.next_register,
                    next_test,
                    default: None,
                    end,
                };
                self.unit.blocks.push((place, Block::Select(selection)));
            }
            Action::Case(_) | Action::EndSelect => {
                let Some((start, Block::Select(mut selection))) = self.unit.blocks.pop() else {
                    return Err("this has no SELECT CASE of its own before it".into());
                };
                self.jump(selection.end);
                if let Action::Case(ranges) = action {
                    self.case(&mut selection, ranges)?;
                    self.unit.blocks.push((start, Block::Select(selection)));
                } else {
                    self.bind(selection.next_test);
                    selection.default.into_iter().for_each(|default| self.jump(default));
                    self.bind(selection.end);
                }
            }
            Action::Do { end, repetition } => {
                let body = self.begin_do(repetition, place)?;
                self.unit.blocks.push((place, Block::Do { label: *end, body }));
            }
            Action::EndDo => {
                self.begin_statement(place);
                if !ends_loop(self) {
                    self.end_do()?;
                }
            }
            _ => {
                self.begin_statement(place);
                self.action(action)?;
            }
        }
        while ends_loop(self) {
            self.end_do()?;
        }
        Ok(())
    }

    fn case(
        &mut self,
        selection: &mut Selection,
        ranges: &[[Option<Expression<'a>>; 2]],
    ) -> Checked<()> {
        if ranges.is_empty() {
            selection.default = Some(self.mark_here());
            return Ok(());
        }
        let body = self.mark();
        self.unit.next_register = selection.free;
        for ends in ranges {
            self.bind(selection.next_test);
            selection.next_test = self.mark();
            for (end, beyond) in ends.iter().zip([Test::LESS, Test::GREATER]) {
                let Some(end) = end else { continue };
                let operands = [selection.value.clone(), self.constant(end)?];
                self.jump_if_values(beyond, operands, true, selection.next_test)?;
            }
            self.jump(body);
        }
        self.bind(body);
        Ok(())
    }

    fn open_branch(
        &mut self,
        (previous, end): (Option<Mark>, Mark),
        condition: Option<&Expression<'a>>,
        place: Place,
    ) -> Checked<()> {
        previous.into_iter().for_each(|mark| self.bind(mark));
        let mut otherwise = None;
        if let Some(condition) = condition {
            self.begin_statement(place);
            let mark = *otherwise.insert(self.mark());
            self.branch(condition, false, mark)?;
        }
        self.unit.blocks.push((place, Block::If { otherwise, end }));
        Ok(())
    }

    /// Compiles a statement that can follow a logical IF.
    pub(super) fn action(&mut self, action: &Action<'a>) -> Checked<()> {
        match action {
            Action::Assign(target, value) => self.assign(target, value)?,
            Action::AssignLabel(label, name) => {
                self.labelled(*label)?;
                let before = self.unit.assigned.iter().take_while(|other| *other != label).count();
                let location = self.locate_one(&Reference::plain(name))?;
                self.write(location, Value::Word(Type::WIDE, Word::Constant(before as i64 + 1)))?;
            }
            Action::Goto(label) => self.jump(self.code_label(*label)?),
            Action::ComputedGoto(labels, choice) => {
                let marks = labels.iter().map(|&label| self.code_label(label));
                let (marks, choice) = (marks.collect::<Checked<Vec<_>>>()?, self.integer(choice)?);
                self.switch(choice, &marks)?;
            }
            Action::AssignedGoto(name) => {
                let choice = self.integer(&Expression::Reference(Reference::plain(name)))?;
                let wrong = self.mark();
                let marks = self.unit.assigned.iter().map(|&label| self.code_label(label));
                let marks: Vec<_> = marks.map(|mark| mark.unwrap_or(wrong)).collect();
                self.switch(choice, &marks)?;
                self.bind(wrong);
                self.emit(Op::NoLabel);
            }
            Action::ArithmeticIf(value, [negative, zero, positive]) => {
                let operands =
                    [self.value(value)?, Value::Word(Type::Integer(1), Word::Constant(0))];
                self.jump_if_values(
                    Test::LESS,
                    operands.clone(),
                    true,
                    self.code_label(*negative)?,
                )?;
                self.jump_if_values(Test::EQUAL, operands, true, self.code_label(*zero)?)?;
                self.jump(self.code_label(*positive)?);
            }
            Action::LogicalIf(condition, action) => {
                if let Action::Goto(label) = **action {
                    return self.branch(condition, true, self.code_label(label)?);
                }
                let past = self.mark();
                self.branch(condition, false, past)?;
                self.action(action)?;
                self.bind(past);
            }
            Action::Exit => self.jump(self.innermost_loop()?.exit),
            Action::Cycle => self.jump(self.innermost_loop()?.next),
            Action::Continue => {}
            Action::Call(callee) => self.call_statement(callee)?,
            Action::Return(choice) => self.leave(choice.as_ref())?,
            Action::Stop(code) => {
                code.iter().try_for_each(|code| self.report("STOP ", code))?;
                self.emit(Op::Stop);
            }
            Action::Pause(code) => {
                self.report("PAUSE ", code.as_ref().unwrap_or(&Expression::Text(Vec::new())))?;
            }
            Action::Io(io) => self.input_output(io)?,
            Action::DefineFiles(files) => files.iter().try_for_each(|io| self.input_output(io))?,
            Action::Select(_)
            | Action::Case(_)
            | Action::EndSelect
            | Action::If(_)
            | Action::Else(_)
            | Action::EndIf
            | Action::Do { .. }
            | Action::EndDo => {
                return Err("this statement cannot follow a logical IF".into());
            }
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, choice: Option<&Expression<'a>>) -> Checked<()> {
        let choice = match choice {
            Some(_) if self.unit.kind != Some(UnitKind::Subroutine) => {
                return Err("only a subroutine has alternate returns".into());
            }
            Some(choice) => self.integer(choice).and_then(|choice| self.register(choice))?,
            None => ZERO,
        };
        self.emit(Op::Return { choice });
        Ok(())
    }

    fn report(&mut self, word: &str, code: &Expression<'a>) -> Checked<()> {
        let code = match code {
            Expression::Integer(number) => Value::Literal(number.to_string().into_bytes().into()),
            _ => self.value(code)?,
        };
        let message = self.operate(Operator::Join, Value::Literal(word.as_bytes().into()), code)?;
        let span = self.string(message)?;
        let text = self.text(TextOp::Trim, span, span).and_then(|text| self.register(text))?;
        self.emit(Op::Report { text });
        Ok(())
    }

    fn innermost_loop(&self) -> Checked<&Loop> {
        let found = self.unit.blocks.iter().rev().find_map(|(_, block)| match block {
            Block::Do { body, .. } => Some(body),
            _ => None,
        });
        found.ok_or_else(|| "this is not inside a DO loop".into())
    }

    fn begin_do(&mut self, repetition: &Repetition<'a>, place: Place) -> Checked<Loop> {
        let top = self.mark_here();
        self.begin_statement(place);
        match repetition {
            Repetition::While(condition) => {
                let (next, exit) = (self.mark(), self.mark());
                self.branch(condition, false, exit)?;
                Ok(Loop { top, next, exit, counter: None })
            }
            Repetition::Counted(range) => {
                // Each loop has registers of its own, since FORTRAN 66 may leave a loop and come back.
                let state = self.unit.next_loop_register;
                self.unit.next_loop_register += LOOP_REGISTERS as Register;
                self.begin_loop(range, state)
            }
        }
    }

    fn end_do(&mut self) -> Checked<()> {
        match self.unit.blocks.pop() {
            Some((_, Block::Do { body, .. })) => self.end_loop(&body),
            _ => Err("this has no DO of its own before it".into()),
        }
    }

    pub(super) fn begin_loop(&mut self, range: &Range<'a>, state: Register) -> Checked<Loop> {
        let variable = self.locate_one(&Reference::plain(range.variable))?;
        let ty = variable.ty();
        if !matches!(ty, Type::Integer(_) | Type::Real(_)) {
            return Err(format!("a loop cannot count in {ty}"));
        }
        let mut bound = |given: &Expression<'a>| {
            let value = self.value(given)?;
            self.number(value, ty)
        };
        let (first, mut limit) = (bound(&range.first)?, bound(&range.last)?);
        let step = bound(range.step.as_ref().unwrap_or(&Expression::Integer(1)))?;
        if step == Word::Constant(0) {
            return Err("the step of a loop cannot be 0".into());
        }
        let (top, next, exit) = (self.mark(), self.mark(), self.mark());
        // An integer loop is empty if its limit lies against its step. A real one counts its rounds.
        let room = if let Type::Real(_) = ty {
            let mut rounds = Value::Word(ty, limit);
            for (operator, word) in
                [(Operator::Subtract, first), (Operator::Add, step), (Operator::Divide, step)]
            {
                rounds = self.operate(operator, rounds, Value::Word(ty, word))?;
            }
            let rounds = self.number(rounds, Type::WIDE)?;
            limit = self.wide(Binary::Subtract, rounds, Word::Constant(1))?;
            limit
        } else {
            let direction = self.wide(Binary::Sign, Word::Constant(1), step)?;
            let distance = self.wide(Binary::Subtract, limit, first)?;
            self.wide(Binary::Multiply, distance, direction)?
        };
        for (word, to) in [self.span(variable)?, limit, step].into_iter().zip(state..) {
            self.set(to, word);
        }
        self.write(variable, Value::Word(ty, first))?;
        if !self.loops_run_once() {
            self.jump_if(Test::LESS, room, Word::Constant(0), exit)?;
        }
        self.bind(top);
        Ok(Loop { top, next, exit, counter: Some((ty, state)) })
    }

    pub(super) fn end_loop(&mut self, body: &Loop) -> Checked<()> {
        self.bind(body.next);
        match body.counter {
            None => self.jump(body.top),
            Some((ty @ Type::Real(_), state)) => {
                let (variable, left) = (Location::Number(ty, At::within(state)), state + 1);
                let value = self.read(variable)?;
                let value =
                    self.operate(Operator::Add, value, Value::Word(ty, Word::In(state + 2)))?;
                self.write(variable, value)?;
                self.emit(Op::AddConstant { bytes: 8, to: left, left, value: -1 });
                self.jump_if(Test::GREATER_OR_EQUAL, Word::In(left), Word::Constant(0), body.top)?;
            }
            Some((ty, state)) => {
                self.emit(Op::Next { cell: self.settings().cell(ty), state, target: body.top.0 });
            }
        }
        self.bind(body.exit);
        Ok(())
    }
}
