//! Calls and function references. Every argument is passed as a span.

use super::intrinsic::Intrinsic;
use super::scope::{Class, Value, Word};
use super::{Checked, Compiler};
use crate::fortran::arithmetic::Binary;
use crate::fortran::program::{Op, Register, Routine};
use crate::fortran::syntax::{Expression, Reference};
use crate::fortran::types::{Span, Type};

pub(super) fn routine_span(routine: usize) -> Word {
    Word::Constant(Span { address: routine, length: Span::ROUTINE }.pack())
}

/// Puts each argument that has one of the `keywords` in its place.
fn by_position<'e, 'a>(
    given: &[&'e Expression<'a>],
    keywords: &[&str],
) -> Checked<Vec<&'e Expression<'a>>> {
    let mut arguments = Vec::new();
    for &argument in given {
        let Expression::Named(keyword, value) = argument else {
            arguments.push(argument);
            continue;
        };
        let position = keywords.iter().position(|known| known == keyword);
        let position = position.ok_or_else(|| format!("the routine has no keyword {keyword}"))?;
        arguments.resize(arguments.len().max(position + 1), &Expression::Omitted);
        arguments[position] = value;
    }
    Ok(arguments)
}

impl<'a> Compiler<'a> {
    pub(super) fn function(
        &mut self,
        symbol: usize,
        arguments: &[Expression<'a>],
    ) -> Checked<Value> {
        let name = self.symbol(symbol).name.clone();
        if let Class::StatementFunction(definition) = self.symbol(symbol).class {
            return self.expand(symbol, definition, arguments);
        }
        if let Some(intrinsic) = self.as_intrinsic(symbol) {
            if let Some(value) = self.inquiry(intrinsic, arguments)? {
                return Ok(value);
            }
            let values = arguments.iter().map(|argument| self.value(argument));
            let values = values.collect::<Checked<Vec<_>>>()?;
            return self.intrinsic(intrinsic, &name, &values);
        }
        let (routine, own_type) = self.callee(symbol)?;
        let ty = own_type.map_or_else(|| self.type_of(symbol), Ok)?;
        let result = self.call(routine, &arguments.iter().collect::<Vec<_>>(), ty)?;
        Ok(match ty {
            Type::Complex(bytes) => Value::Complex(bytes, [Word::In(result), Word::In(result + 1)]),
            _ => Value::Word(ty, Word::In(result)),
        })
    }

    pub(super) fn call_statement(&mut self, callee: &Reference<'a>) -> Checked<()> {
        let symbol = self.intern(callee.name);
        let routine = match self.symbol(symbol).class {
            Class::Dummy(register) => Word::In(register),
            _ => match self.routine(callee.name) {
                Ok(routine) => routine_span(routine),
                Err(why) if self.settings().allows_missing => {
                    self.doubt(true, why + ", so the program will stop if it gets here");
                    self.emit(Op::Undefined);
                    return Ok(());
                }
                Err(why) => return Err(why),
            },
        };
        let (mut arguments, mut returns) = (Vec::new(), Vec::new());
        for argument in callee.arguments.iter().flatten() {
            match argument {
                &Expression::ReturnLabel(label) => returns.push(self.code_label(label)?),
                _ => arguments.push(argument),
            }
        }
        let choice = self.call(routine, &arguments, Type::WIDE)?;
        if returns.is_empty() { Ok(()) } else { self.switch(Word::In(choice), &returns) }
    }

    fn as_intrinsic(&self, symbol: usize) -> Option<Intrinsic> {
        let symbol = self.symbol(symbol);
        let extension = || Intrinsic::extension(&symbol.name);
        let unclaimed = || extension().filter(|_| !self.routines.contains_key(&*symbol.name));
        // A program cannot have known the names that later standards took.
        let own = self.is_66
            && self.settings().rules().lenient
            && self.routines.contains_key(&*symbol.name);
        match symbol.class {
            Class::Undecided | Class::Static(_) if own => None,
            Class::Intrinsic => Intrinsic::standard(&symbol.name).or_else(extension),
            Class::Undecided | Class::Static(_) => {
                Intrinsic::standard(&symbol.name).or_else(unclaimed)
            }
            _ => None,
        }
    }

    /// The routine behind a function's name, with its type if the library says what that is.
    fn callee(&mut self, symbol: usize) -> Checked<(Word, Option<Type>)> {
        let name = self.symbol(symbol).name.clone();
        if self.inspecting {
            return Err(format!("{name} is no array, and a call could change the program"));
        } else if !self.laid_out {
            return Err(format!("{name} is not a constant"));
        } else if let Class::Dummy(register) = self.symbol(symbol).class {
            return Ok((Word::In(register), None));
        }
        let undefined =
            |_| format!("{name} is not declared as an array, and no function has that name");
        let routine = self.routine(&name).map_err(undefined)?;
        let own_type = match &self.program.routines[routine] {
            Routine::Builtin(builtin) => {
                Some(builtin.result(self.type_of(symbol).ok(), self.settings()))
            }
            Routine::Compiled(_) => None,
        };
        Ok((routine_span(routine), own_type))
    }

    /// Emits a call, and gives the register of its result.
    pub(super) fn call(
        &mut self,
        routine: Word,
        given: &[&Expression<'a>],
        ty: Type,
    ) -> Checked<Register> {
        let builtin = match routine {
            Word::Constant(span) => self.program.routines[Span::unpack(span).address].as_builtin(),
            Word::In(_) => None,
        };
        let arguments = by_position(given, builtin.map_or(&[], |builtin| builtin.keywords))?;
        // A library routine is also told how many elements each argument has.
        let count = arguments.len() * if builtin.is_some() { 2 } else { 1 };
        let first = self.registers(count)?;
        for (argument, to) in arguments.iter().zip(first..) {
            let span = self.argument(argument)?;
            self.set(to, span);
            if builtin.is_some() {
                let elements = match argument {
                    Expression::Reference(array) => self.element_count(array).ok(),
                    _ => None,
                };
                let mark = Word::Constant(Span { address: 0, length: Span::COUNT }.pack());
                let marked = self.wide(Binary::Or, elements.unwrap_or(Word::Constant(1)), mark)?;
                self.set(to + arguments.len() as Register, marked);
            }
        }
        let (routine, result) = (self.register(routine)?, self.registers(2)?);
        if let Type::Character(length) = ty {
            let length = length.ok_or("a function that is called needs a constant length")?;
            self.emit(Op::Reserve { to: result, length });
        }
        self.emit(Op::Call { routine, first, count: count as u16, result });
        Ok(result)
    }

    fn argument(&mut self, argument: &Expression<'a>) -> Checked<Word> {
        if let Expression::Reference(reference) = argument {
            let symbol = self.intern(reference.name);
            let plain = reference.arguments.is_none()
                && reference.substring.is_none()
                && self.binding(reference.name).is_none();
            match self.symbol(symbol).class.clone() {
                // It may be a routine, so it goes on as it came.
                Class::Dummy(register)
                    if plain && !self.type_of(symbol).is_ok_and(Type::is_text) =>
                {
                    return Ok(Word::In(register));
                }
                Class::External if plain => return self.routine(reference.name).map(routine_span),
                Class::Intrinsic if plain => return self.wrapper(reference.name).map(routine_span),
                _ if self.is_variable(reference) => {
                    let location = self.locate(reference)?;
                    return self.span(location);
                }
                _ => {}
            }
        }
        if let Expression::Omitted = argument {
            return Ok(Word::Constant(Span::OMITTED.pack()));
        }
        let value = self.value(argument)?;
        self.check_width(&value, self.settings().integer(), false);
        self.spill(value)
    }

    /// Takes an assignment as the definition of a statement function, if it is one.
    pub(super) fn define_statement_function(
        &mut self,
        head: &Reference<'a>,
        body: &Expression<'a>,
    ) -> bool {
        if self.unit.executable_seen || head.substring.is_some() || self.is_variable(head) {
            return false;
        }
        let dummy = |argument: &Expression<'a>| match argument {
            Expression::Reference(Reference { name, arguments: None, substring: None }) => {
                Some(*name)
            }
            _ => None,
        };
        let dummies = head.arguments.as_ref().and_then(|list| list.iter().map(dummy).collect());
        let Some(dummies) = dummies else { return false };
        let symbol = self.intern(head.name);
        self.symbol_mut(symbol).class =
            Class::StatementFunction(self.unit.statement_functions.len());
        self.unit.statement_functions.push((dummies, body.clone()));
        true
    }

    /// Compiles a statement function in place.
    fn expand(
        &mut self,
        symbol: usize,
        definition: usize,
        arguments: &[Expression<'a>],
    ) -> Checked<Value> {
        let name = self.symbol(symbol).name.clone();
        let defined = self.unit.statement_functions.get(definition).cloned();
        let (dummies, body) = defined.ok_or_else(|| format!("{name} cannot be used here"))?;
        if dummies.len() != arguments.len() {
            return Err(format!(
                "{name} takes {} arguments, not {}",
                dummies.len(),
                arguments.len()
            ));
        }
        let mut bindings = Vec::new();
        for (name, argument) in dummies.into_iter().zip(arguments) {
            let (value, dummy) = (self.value(argument)?, self.intern(name));
            bindings.push((name, self.convert(value, self.type_of(dummy)?)?));
        }
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let value = self.value(&body);
        self.bindings = outer;
        self.convert(value?, self.type_of(symbol)?)
    }
}
