//! DATA: initial values, written straight into the image of the data space.

use super::scope::{Value, Word};
use super::variable::Location;
use super::{Checked, Compiler};
use crate::fortran::syntax::{DataSet, Expression, Item, Reference};
use crate::fortran::types::{Span, Type};

/// The values not yet used, each with its repeat count, the next one last.
type Supply = Vec<(i64, Value)>;

impl<'a> Compiler<'a> {
    /// Variables past the last value keep their zeros.
    pub(super) fn data(&mut self, set: &DataSet<'a>) -> Checked<()> {
        let mut supply = Supply::new();
        for (count, value) in set.values.iter().rev() {
            let count = count.as_ref().map_or(Ok(1), |count| self.constant_integer(count))?;
            let value = self.datum(value)?;
            supply.extend((count > 0).then_some((count, value)));
        }
        self.fill(&set.targets, &mut supply)?;
        let surplus = "DATA has more values than variables";
        match supply.last() {
            None => {}
            Some((_, Value::Literal(rest)))
                if supply.len() == 1 && rest.trim_ascii().is_empty() => {}
            Some(_) if self.settings().rules().lenient => self.doubt(true, surplus.into()),
            Some(_) => return Err(surplus.into()),
        }
        Ok(())
    }

    /// A constant, also as IBM's `Z1F` and the PDP-10's `O17`.
    fn datum(&mut self, value: &Expression<'a>) -> Checked<Value> {
        if let Expression::Reference(Reference { name, .. }) = value
            && self.find(name).is_none()
            && let Some(radix) = [("Z", 16), ("O", 8)].iter().find(|base| name.starts_with(base.0))
            && let Ok(bits) = u64::from_str_radix(&name[1..], radix.1)
        {
            return self.constant(&Expression::Bits(bits));
        }
        self.constant(value)
    }

    fn fill(&mut self, targets: &[Item<'a>], supply: &mut Supply) -> Checked<()> {
        for target in targets {
            match target {
                Item::One(Expression::Reference(reference)) => {
                    self.fill_variable(reference, supply)?
                }
                Item::One(_) => return Err("DATA needs a variable here".into()),
                Item::Loop(inner, range) => {
                    let mut index = self.constant_integer(&range.first)?;
                    let last = self.constant_integer(&range.last)?;
                    let step =
                        range.step.as_ref().map_or(Ok(1), |step| self.constant_integer(step))?;
                    while !supply.is_empty()
                        && (if step < 0 { index >= last } else { index <= last })
                    {
                        self.charge()?;
                        let value = Value::Word(Type::Integer(4), Word::Constant(index));
                        self.bindings.push((range.variable, value));
                        self.fill(inner, supply)?;
                        self.bindings.pop();
                        index = index.saturating_add(step);
                    }
                }
            }
        }
        Ok(())
    }

    fn fill_variable(&mut self, reference: &Reference<'a>, supply: &mut Supply) -> Checked<()> {
        let name = reference.name;
        let location = self.locate(reference)?;
        let (Word::Constant(span), Word::Constant(count)) =
            (self.span(location)?, self.element_count(reference)?)
        else {
            return Err(format!("DATA cannot set {name}, since its place is not fixed"));
        };
        let (first, count) = (Span::unpack(span), count.max(0) as usize);
        let mut done = 0;
        while done < count
            && let Some((repeats, mut value)) = supply.pop()
        {
            let used = (repeats as usize).min(count - done);
            if used < repeats as usize {
                supply.push((repeats - used as i64, value.clone()));
            } else if let (Value::Literal(text), Location::Number(..)) = (&value, location)
                && self.settings().rules().text_runs_on
                && (done + used < count || self.fills_words(reference))
                && text.len() > first.length
            {
                supply.push((1, Value::Literal(text[first.length..].into())));
                value = Value::Literal(text[..first.length].into());
            }
            let bytes = self.bytes_of(value, location.ty())?;
            let range = first.step(done).address..first.step(done + used).address;
            let room = self.program.image.get_mut(range);
            let room = room.ok_or_else(|| format!("a subscript of {name} is out of range"))?;
            room.iter_mut().zip(bytes.iter().cycle()).for_each(|(to, from)| *to = *from);
            self.work += room.len() as u64 / 16;
            self.charge()?;
            done += used;
        }
        Ok(())
    }

    /// On a word machine, a string also runs on from one listed element to the next.
    fn fills_words(&self, reference: &Reference<'a>) -> bool {
        reference.arguments.is_some() && self.settings().sized(1) > 1
    }

    /// A constant as it lies in a variable of type `ty`.
    fn bytes_of(&mut self, value: Value, ty: Type) -> Checked<Vec<u8>> {
        let words = match (value, ty) {
            (Value::Word(Type::Integer(_), Word::Constant(code)), Type::Character(_)) => {
                return self
                    .bytes_of(Value::Literal([self.settings().character_of(code)].into()), ty);
            }
            (Value::Literal(text), Type::Real(_) | Type::Complex(_)) => {
                self.check_text(&text, ty);
                return self.bytes_of(Value::Literal(text), Type::Character(Some(ty.size())));
            }
            (value, _) => match self.convert(value, ty)? {
                Value::Literal(text) => return Ok(text.to_vec()),
                Value::Word(_, word) => vec![word],
                Value::Complex(_, parts) => parts.into(),
            },
        };
        let (cell, mut bytes) = (self.settings().cell(ty), vec![0; ty.size() as usize]);
        for (part, word) in words.into_iter().enumerate() {
            let Word::Constant(bits) = word else { return Err("a constant is needed here".into()) };
            cell.store(&mut bytes, part * cell.size(), bits);
        }
        Ok(bytes)
    }
}
