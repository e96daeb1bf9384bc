//! Variables, array elements and substrings: finding, reading and writing them.

use super::scope::{Class, Value, Word};
use super::{Checked, Compiler};
use crate::fortran::arithmetic::{Binary, Unary};
use crate::fortran::program::{At, Op, RESULT, TextOp};
use crate::fortran::syntax::{Expression, Reference};
use crate::fortran::types::{Cell, Span, Type};

/// Where a value lies.
#[derive(Clone, Copy)]
pub(super) enum Location {
    Number(Type, At),
    /// A string's type and span.
    Text(Type, Word),
}

impl Location {
    pub fn ty(self) -> Type {
        let (Self::Number(ty, _) | Self::Text(ty, _)) = self;
        ty
    }
}

impl<'a> Compiler<'a> {
    /// Whether a reference is to memory, rather than to a constant or a function.
    pub(super) fn is_variable(&mut self, reference: &Reference<'a>) -> bool {
        let index = self.intern(reference.name);
        let symbol = self.symbol(index);
        let stored = matches!(
            symbol.class,
            Class::Undecided | Class::Static(_) | Class::Dummy(_) | Class::Result
        );
        stored
            && self.binding(reference.name).is_none()
            && (reference.arguments.is_none() || !symbol.dimensions.is_empty())
    }

    /// The symbol of a reference that is a whole array.
    pub(super) fn whole_array(&mut self, reference: &Reference<'a>) -> Option<usize> {
        let index = self.find(reference.name)?;
        let whole = reference.arguments.is_none() && !self.symbol(index).dimensions.is_empty();
        (whole && self.is_variable(reference)).then_some(index)
    }

    /// How many elements a reference stands for in a list.
    pub(super) fn element_count(&mut self, reference: &Reference<'a>) -> Checked<Word> {
        let mut count = Word::Constant(1);
        let array = self.whole_array(reference);
        for dimension in
            array.map(|array| self.symbol(array).dimensions.clone()).unwrap_or_default()
        {
            let unknown = || format!("the size of {} is not known", reference.name);
            count = self.wide(Binary::Multiply, dimension.extent.ok_or_else(unknown)?, count)?;
        }
        Ok(count)
    }

    fn base(&mut self, index: usize) -> Checked<At> {
        let symbol = self.symbol(index);
        match symbol.class {
            _ if !self.laid_out => Err(format!("{} is not a constant", symbol.name)),
            Class::Static(address) => Ok(At::fixed(address)),
            Class::Dummy(register) => Ok(At::within(register)),
            Class::Result => Ok(At::within(RESULT)),
            _ if self.inspecting => Err(format!("there is no variable {} here", symbol.name)),
            _ => {
                let address = self.allocate(self.size_of(index)?)?;
                self.symbol_mut(index).class = Class::Static(address);
                Ok(At::fixed(address))
            }
        }
    }

    /// The number of an element from 0, as a part known at run time and a part known now.
    pub(super) fn element(
        &mut self,
        array: usize,
        subscripts: Option<&[Expression<'a>]>,
    ) -> Checked<(Word, i64)> {
        let (mut index, mut bias, mut stride) = (Word::Constant(0), 0i64, Word::Constant(1));
        let Some(subscripts) = subscripts else { return Ok((index, bias)) };
        let symbol = self.symbol(array);
        let dimensions = symbol.dimensions.clone();
        // FORTRAN 66 lets EQUIVALENCE count through any array with one subscript.
        let flat = subscripts.len() == 1 && !self.laid_out && !dimensions.is_empty();
        if subscripts.len() != dimensions.len() && !flat {
            let (name, wanted) = (&symbol.name, dimensions.len());
            return Err(format!("{name} takes {wanted} subscripts, not {}", subscripts.len()));
        }
        for (position, (subscript, dimension)) in subscripts.iter().zip(&dimensions).enumerate() {
            let subscript = self.integer(subscript)?;
            let below = self.wide(Binary::Subtract, Word::Constant(0), dimension.lower)?;
            for term in [subscript, below] {
                match self.wide(Binary::Multiply, term, stride)? {
                    Word::Constant(known) => bias = bias.saturating_add(known),
                    unknown => index = self.wide(Binary::Add, index, unknown)?,
                }
            }
            if position + 1 < subscripts.len() {
                let extent = dimension.extent.ok_or("only the last dimension can be *")?;
                stride = self.wide(Binary::Multiply, extent, stride)?;
            }
        }
        Ok((index, bias))
    }

    /// Finds a variable. A whole array gives its first element.
    pub(super) fn locate(&mut self, reference: &Reference<'a>) -> Checked<Location> {
        let name = reference.name;
        if !self.is_variable(reference) {
            let what = if reference.arguments.is_some() { "an array" } else { "a variable" };
            return Err(format!("{name} is not {what}"));
        }
        let symbol = self.intern(name);
        let (ty, mut at) = (self.type_of(symbol)?, self.base(symbol)?);
        let (mut index, mut bias) = self.element(symbol, reference.arguments.as_deref())?;
        let mut length = Word::Constant(ty.size().into());
        at.scale = ty.size();
        if ty == Type::Character(None) {
            length = self.unary(Unary::Length, Word::In(at.base), 8)?;
            index = self.wide(Binary::Add, index, Word::Constant(bias))?;
            index = self.wide(Binary::Multiply, index, length)?;
            (bias, at.scale) = (0, 1);
        }
        let offset = bias.saturating_mul(at.scale.into()).saturating_add(at.offset.into());
        at.offset = offset.clamp(-1 << 30, 1 << 30) as i32;
        at.index = self.register(index)?;
        match (ty, &reference.substring) {
            (Type::Character(_), ends) => {
                let span = self.span_at(at, length)?;
                self.substring(span, length, ends.as_deref())
            }
            (_, None) => Ok(Location::Number(ty, at)),
            (_, Some(_)) => Err(format!("{name} has no substring, since it is {ty}")),
        }
    }

    /// Finds a variable that must be a single value.
    pub(super) fn locate_one(&mut self, reference: &Reference<'a>) -> Checked<Location> {
        match self.whole_array(reference) {
            Some(_) => Err(format!("the array {} needs a subscript here", reference.name)),
            None => self.locate(reference),
        }
    }

    pub(super) fn substring(
        &mut self,
        mut span: Word,
        mut length: Word,
        ends: Option<&[Option<Expression<'a>>; 2]>,
    ) -> Checked<Location> {
        if let Some([first, last]) = ends {
            let first = first.as_ref().map_or(Ok(Word::Constant(1)), |end| self.integer(end))?;
            let last = last.as_ref().map_or(Ok(length), |end| self.integer(end))?;
            let skipped = self.wide(Binary::Subtract, first, Word::Constant(1))?;
            length = self.wide(Binary::Subtract, last, skipped)?;
            span = self.wide(Binary::Add, span, skipped)?;
            span = self.wide(Binary::Resize, span, length)?;
        }
        let known = match length {
            Word::Constant(length) => Some(length.clamp(0, i32::MAX.into()) as u32),
            Word::In(_) => None,
        };
        Ok(Location::Text(Type::Character(known), span))
    }

    fn span_at(&mut self, at: At, length: Word) -> Checked<Word> {
        let start = match (at.as_fixed(), length) {
            (Some(_), _) => Word::Constant(Span::new(at.offset.into(), 0).pack()),
            (None, Word::Constant(length @ 0..=255)) => {
                return self.compute(|to| Op::Locate { length: length as u8, to, at });
            }
            (None, _) => self.compute(|to| Op::Locate { length: 0, to, at })?,
        };
        self.wide(Binary::Resize, start, length)
    }

    pub(super) fn span(&mut self, location: Location) -> Checked<Word> {
        match location {
            Location::Number(ty, at) => self.span_at(at, Word::Constant(ty.size().into())),
            Location::Text(_, span) => Ok(span),
        }
    }

    /// The span of a value, which is put in memory if it is not there.
    pub(super) fn spill(&mut self, value: Value) -> Checked<Word> {
        match value {
            Value::Word(Type::Character(_), span) => Ok(span),
            Value::Literal(text) => {
                let address = self.string_address(&text)?;
                Ok(Word::Constant(Span::new(address.into(), text.len() as i64).pack()))
            }
            _ => {
                let (ty, to) = (value.ty(), self.registers(1)?);
                self.emit(Op::Reserve { to, length: ty.size() });
                self.write(Location::Number(ty, At::within(to)), value)?;
                Ok(Word::In(to))
            }
        }
    }

    /// The bytes of a value as another type.
    pub(super) fn reinterpret(&mut self, value: Value, ty: Type) -> Checked<Value> {
        let span = self.spill(value)?;
        let copy = self
            .convert(Value::Word(Type::Character(None), span), Type::Character(Some(ty.size())))?;
        let span = self.string(copy)?;
        let at = At::within(self.register(span)?);
        self.read(if ty.is_text() { Location::Text(ty, span) } else { Location::Number(ty, at) })
    }

    pub(super) fn assign(
        &mut self,
        target: &Reference<'a>,
        source: &Expression<'a>,
    ) -> Checked<()> {
        if self.whole_array(target).is_some() {
            return self.assign_array(target, source);
        }
        let location = self.locate_one(target)?;
        self.assign_at(location, source)
    }

    /// Programs keep text and integers in reals, so a real that a register would alter is moved as bytes.
    fn assign_at(&mut self, location: Location, source: &Expression<'a>) -> Checked<()> {
        let ty = location.ty();
        let fragile = matches!((ty, self.settings().cell(ty)), (Type::Real(_), Cell::Foreign(_)));
        let value = match source {
            Expression::Reference(other) if fragile && self.is_variable(other) => {
                let origin = self.locate_one(other)?;
                if origin.ty() == ty {
                    Value::Word(Type::Character(None), self.span(origin)?)
                } else {
                    self.read(origin)?
                }
            }
            Expression::Bits(_) if fragile => {
                let bits = self.value(source)?;
                Value::Word(Type::Character(None), self.spill(bits)?)
            }
            _ => self.value(source)?,
        };
        let as_bytes = !ty.is_text() && value.ty().is_text() && (fragile || !value.is_constant());
        if as_bytes && self.settings().rules().lenient {
            if let Value::Literal(text) = &value {
                self.check_text(text, ty);
            }
            let span = self.span(location)?;
            return self.write(Location::Text(Type::Character(None), span), value);
        }
        self.write(location, value)
    }

    /// Fortran 90's assignment to a whole array, of one value or of an array of its type.
    fn assign_array(&mut self, target: &Reference<'a>, source: &Expression<'a>) -> Checked<()> {
        let (first, whole) = (self.locate(target)?, self.whole_span(target)?);
        let pattern = match source {
            Expression::Reference(other) if self.whole_array(other).is_some() => {
                if self.locate(other)?.ty() != first.ty() {
                    return Err(format!("{} and {} differ in type", target.name, other.name));
                }
                self.whole_span(other)?
            }
            _ => self.assign_at(first, source).and_then(|()| self.span(first))?,
        };
        self.text(TextOp::Fill, whole, pattern).map(drop)
    }

    /// The span of all that a reference stands for.
    pub(super) fn whole_span(&mut self, reference: &Reference<'a>) -> Checked<Word> {
        let (_, span, count) = self.memory_item(reference)?;
        let size = self.unary(Unary::Length, span, 8)?;
        let length = self.wide(Binary::Multiply, size, count)?;
        self.wide(Binary::Resize, span, length)
    }

    pub(super) fn read(&mut self, location: Location) -> Checked<Value> {
        let cell = self.settings().cell(location.ty());
        Ok(match location {
            Location::Text(ty, span) => Value::Word(ty, span),
            Location::Number(Type::Complex(bytes), at) => {
                Value::Complex(bytes, [self.load(cell, at)?, self.load(cell, second(at, bytes))?])
            }
            Location::Number(ty, at) => Value::Word(ty, self.load(cell, at)?),
        })
    }

    pub(super) fn write(&mut self, location: Location, value: Value) -> Checked<()> {
        let cell = self.settings().cell(location.ty());
        match location {
            Location::Text(_, span) => {
                let text = self.string(value)?;
                self.text(TextOp::Assign, span, text).map(drop)
            }
            Location::Number(Type::Complex(bytes), at) => {
                let [real, imaginary] = self.parts(value, bytes)?;
                self.store(cell, at, real)?;
                self.store(cell, second(at, bytes), imaginary)
            }
            Location::Number(ty, at) => {
                let word = self.number(value, ty)?;
                self.store(cell, at, word)
            }
        }
    }
}

/// Where the imaginary part lies.
fn second(at: At, bytes: u8) -> At {
    At { offset: at.offset + i32::from(bytes), ..at }
}
