//! Input and output statements: one operation to begin, one for each item, and one to finish.

use super::control::LOOP_REGISTERS;
use super::emit::Mark;
use super::scope::{Value, Word};
use super::variable::Location;
use super::{Checked, Compiler, Labelled};
use crate::fortran::arithmetic::Test;
use crate::fortran::io::{Group, ItemType, Keyword, Request, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::fortran::program::Op;
use crate::fortran::syntax::{Expression, Io, Item, Reference, Verb};
use crate::fortran::types::Type;

/// What a statement does about errors and the end of the file.
#[derive(Default)]
struct Handlers {
    error: Option<Mark>,
    end: Option<Mark>,
    status: Option<Location>,
}

impl<'a> Compiler<'a> {
    pub(super) fn input_output(&mut self, io: &Io<'a>) -> Checked<()> {
        let mut handlers = Handlers::default();
        let (mut given, mut namelist) = (Vec::new(), None);
        for (name, value) in &io.specifiers {
            match (*name, value) {
                ("FMT" | "NML", Expression::Reference(group))
                    if self.unit.namelists.contains_key(group.name) =>
                {
                    namelist = Some(group.name);
                }
                ("ERR", _) => handlers.error = Some(self.code_label(label(value)?)?),
                ("END", _) => handlers.end = Some(self.code_label(label(value)?)?),
                ("IOSTAT", _) => handlers.status = Some(self.locate_one(variable(value)?)?),
                _ => self.specifier(io.verb, name, value, &mut given)?,
            }
        }
        let (keywords, mut words): (Vec<_>, Vec<_>) = given.into_iter().unzip();
        let names_file = [Keyword::Unit, Keyword::Buffer].iter().any(|key| keywords.contains(key));
        if !names_file && io.verb != Verb::Inquire {
            return Err("this statement needs a unit".into());
        }
        let members = namelist.map(|group| self.unit.namelists[group].clone()).unwrap_or_default();
        let namelist = namelist.map(|group| self.namelist(group, &members)).transpose()?;
        words.insert(0, Word::Constant(0));
        let (first, finished) = (self.gather(&words)?, self.mark());
        let request = self.program.requests.len() as u32;
        self.program.requests.push(Request {
            verb: io.verb,
            keywords,
            namelist,
            handles_error: handlers.error.is_some() || handlers.status.is_some(),
            handles_end: handlers.end.is_some() || handlers.status.is_some(),
        });
        self.emit(Op::Begin { first, request, target: finished.0 });
        if let Verb::Read | Verb::Write = io.verb {
            let member = |name| Item::One(Expression::Reference(Reference::plain(name)));
            self.items(&members.into_iter().map(member).collect::<Vec<_>>(), io.verb)?;
            self.items(&io.items, io.verb)?;
            self.emit(Op::Finish);
        }
        self.bind(finished);
        let status = Word::In(first);
        if let Some(variable) = handlers.status {
            self.write(variable, Value::Word(Type::WIDE, status))?;
        }
        for (test, handler) in [(Test::LESS, handlers.end), (Test::GREATER, handlers.error)] {
            handler.map_or(Ok(()), |to| self.jump_if(test, status, Word::Constant(0), to))?;
        }
        Ok(())
    }

    fn namelist(&mut self, name: &str, members: &[&'a str]) -> Checked<Group> {
        let member = |name: &&'a str| {
            let symbol = self.intern(name);
            let bounds = self.symbol(symbol).dimensions.iter().map(|dimension| {
                match (dimension.lower, dimension.extent) {
                    (Word::Constant(lower), Some(Word::Constant(extent))) => Ok((lower, extent)),
                    _ => Err(format!("{name} needs constant bounds, since it is in a NAMELIST")),
                }
            });
            Ok(((*name).to_owned(), bounds.collect::<Checked<_>>()?))
        };
        Ok(Group {
            name: name.to_owned(),
            members: members.iter().map(member).collect::<Checked<_>>()?,
        })
    }

    fn specifier(
        &mut self,
        verb: Verb,
        name: &str,
        value: &Expression<'a>,
        given: &mut Vec<(Keyword, Word)>,
    ) -> Checked<()> {
        let keyword = Keyword::named(name).ok_or_else(|| format!("{name} is not a specifier"))?;
        let answers = verb == Verb::Inquire && !matches!(keyword, Keyword::Unit | Keyword::File);
        let word = match (keyword, value) {
            (Keyword::Ignored, _) => return Ok(()),
            (Keyword::Unit, Expression::Star) => {
                Word::Constant(if verb == Verb::Read { STANDARD_INPUT } else { STANDARD_OUTPUT })
            }
            (Keyword::Format, _) => {
                let format = self.format(value)?;
                given.push(format);
                if let (Keyword::Format, Word::Constant(number)) = format {
                    for value in
                        self.unit.format_values.get(&(number as u32)).cloned().unwrap_or_default()
                    {
                        given.push((Keyword::FormatValue, self.integer(&value)?));
                    }
                }
                return Ok(());
            }
            (Keyword::Unit | Keyword::Buffer, Expression::Reference(reference))
                if keyword == Keyword::Buffer || self.is_string_variable(reference) =>
            {
                let (_, span, records) = self.memory_item(reference)?;
                given.extend([(Keyword::Buffer, span), (Keyword::Records, records)]);
                return Ok(());
            }
            _ if answers || keyword == Keyword::AssociateVariable => {
                self.memory_item(variable(value)?)?.1
            }
            (Keyword::Unit | Keyword::Record | Keyword::RecordLength, _) => self.integer(value)?,
            _ => self.characters(value)?,
        };
        given.push((keyword, word));
        Ok(())
    }

    fn is_string_variable(&mut self, reference: &Reference<'a>) -> bool {
        let symbol = self.intern(reference.name);
        self.is_variable(reference) && self.type_of(symbol).is_ok_and(Type::is_text)
    }

    /// The span of a string, or of a whole array of any type taken as one.
    fn characters(&mut self, value: &Expression<'a>) -> Checked<Word> {
        if let Expression::Reference(array) = value
            && self.whole_array(array).is_some()
        {
            return self.whole_span(array);
        }
        // Before CHARACTER, a short name was kept in a number.
        let value = self.value(value)?;
        if let Value::Word(..) = value
            && self.settings().rules().lenient
        {
            return self.spill(value);
        }
        self.string(value)
    }

    fn format(&mut self, format: &Expression<'a>) -> Checked<(Keyword, Word)> {
        match format {
            Expression::Star => Ok((Keyword::List, Word::Constant(0))),
            Expression::Integer(_) => match self.labelled(label(format)?)? {
                Labelled::Format(number) => Ok((Keyword::Format, Word::Constant(number.into()))),
                Labelled::Code(_) => {
                    Err(format!("the label {} is not on a FORMAT", label(format)?))
                }
            },
            Expression::Reference(name @ Reference { arguments: None, .. })
                if self.is_variable(name)
                    && self.whole_array(name).is_none()
                    && !self.is_string_variable(name) =>
            {
                Ok((Keyword::Format, self.assigned_format(format)?))
            }
            // A format in numbers runs on to its last parenthesis: a dummy array may claim just one element.
            Expression::Reference(array)
                if self.is_variable(array) && !self.is_string_variable(array) =>
            {
                let first = self.locate(array)?;
                Ok((Keyword::FormatStart, self.span(first)?))
            }
            _ => Ok((Keyword::FormatText, self.characters(format)?)),
        }
    }

    /// The number of the format whose label was assigned to `variable`.
    fn assigned_format(&mut self, variable: &Expression<'a>) -> Checked<Word> {
        let (choice, number, found) = (self.integer(variable)?, self.registers(1)?, self.mark());
        for (label, position) in self.unit.assigned.clone().into_iter().zip(1..) {
            if let Labelled::Format(format) = self.labelled(label)? {
                self.set(number, Word::Constant(format.into()));
                self.jump_if(Test::EQUAL, choice, Word::Constant(position), found)?;
            }
        }
        self.emit(Op::NoLabel);
        self.bind(found);
        Ok(Word::In(number))
    }

    /// The type of a variable, the span of its first element, and how many it has.
    pub(super) fn memory_item(&mut self, reference: &Reference<'a>) -> Checked<(Type, Word, Word)> {
        let location = self.locate(reference)?;
        Ok((location.ty(), self.span(location)?, self.element_count(reference)?))
    }

    /// The same for any expression.
    pub(super) fn output_item(&mut self, item: &Expression<'a>) -> Checked<(Type, Word, Word)> {
        match item {
            Expression::Reference(reference) if self.is_variable(reference) => {
                self.memory_item(reference)
            }
            _ => {
                let value = self.value(item)?;
                Ok((value.ty(), self.spill(value)?, Word::Constant(1)))
            }
        }
    }

    fn items(&mut self, items: &[Item<'a>], verb: Verb) -> Checked<()> {
        let free = self.unit.next_register;
        for item in items {
            match item {
                Item::One(item) => {
                    let (ty, span, count) = match verb {
                        Verb::Read => self.memory_item(variable(item)?)?,
                        _ => self.output_item(item)?,
                    };
                    let (span, count) = (self.register(span)?, self.register(count)?);
                    self.emit(Op::Item { ty: ItemType::of(ty, self.settings()), span, count });
                }
                Item::Loop(inner, range) => {
                    let state = self.registers(LOOP_REGISTERS)?;
                    let body = self.begin_loop(range, state)?;
                    self.items(inner, verb)?;
                    self.emit(Op::Round);
                    self.end_loop(&body)?;
                }
            }
            self.unit.next_register = free;
        }
        Ok(())
    }
}

fn label(value: &Expression<'_>) -> Checked<u32> {
    match *value {
        Expression::Integer(label @ 0..=99_999) => Ok(label as u32),
        _ => Err("a label is needed here".into()),
    }
}

fn variable<'e, 'a>(value: &'e Expression<'a>) -> Checked<&'e Reference<'a>> {
    match value {
        Expression::Reference(reference) => Ok(reference),
        _ => Err("a variable is needed here".into()),
    }
}
