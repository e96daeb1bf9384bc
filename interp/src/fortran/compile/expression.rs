//! Expressions: their types, conversions and operators.

use super::scope::{Class, Value, Word};
use super::{Checked, Compiler};
use crate::fortran::arithmetic::{Binary, ComplexFunction, RealBinary, RealUnary, Test, Unary};
use crate::fortran::dialect::Storage;
use crate::fortran::program::{Op, TextOp};
use crate::fortran::run::compare_padded;
use crate::fortran::syntax::{Expression, Operator, Reference};
use crate::fortran::types::{Type, bits_in, from_real, wrap};

/// Statement functions can nest deeper than any one statement does.
const MAX_DEPTH: u32 = 200;

pub(super) const FALSE: Word = Word::Constant(0);

pub(super) fn test_of(operator: Operator) -> Option<Test> {
    Some(match operator {
        Operator::Less => Test::LESS,
        Operator::LessOrEqual => Test::LESS_OR_EQUAL,
        Operator::Equal => Test::EQUAL,
        Operator::NotEqual => Test::NOT_EQUAL,
        Operator::GreaterOrEqual => Test::GREATER_OR_EQUAL,
        Operator::Greater => Test::GREATER,
        _ => return None,
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn value(&mut self, expression: &Expression<'a>) -> Checked<Value> {
        self.charge()?;
        if self.depth > MAX_DEPTH {
            return Err("this expression nests too deeply".into());
        }
        self.depth += 1;
        let value = self.nested_value(expression);
        self.depth -= 1;
        value
    }

    fn nested_value(&mut self, expression: &Expression<'a>) -> Checked<Value> {
        let constant = |ty, bits| Ok(Value::Word(ty, Word::Constant(bits)));
        match expression {
            &Expression::Integer(value) => {
                constant(Type::Integer(self.size_for(|bytes| wrap(value, bytes) == value)), value)
            }
            &Expression::Bits(bits) => {
                let bytes = self.size_for(|bytes| bits >> bits_in(bytes) == 0);
                constant(Type::Integer(bytes), wrap(bits as i64, bytes))
            }
            &Expression::Real { value, bytes } => {
                let bytes = self.settings().sized(bytes);
                constant(
                    Type::Real(bytes),
                    Unary::Real(RealUnary::Same).apply(from_real(value), bytes),
                )
            }
            &Expression::Logical(truth) => {
                constant(self.settings().logical(), self.settings().rules().truth.value(truth))
            }
            Expression::Text(text) => Ok(Value::Literal(text[..].into())),
            Expression::Complex(parts) => {
                let parts = [self.value(&parts[0])?, self.value(&parts[1])?];
                let double = parts.iter().any(|part| part.ty() == self.settings().double());
                self.make_complex(parts, self.settings().sized(if double { 8 } else { 4 }))
            }
            Expression::Reference(reference) => self.reference(reference),
            Expression::Bracketed(inner) => self.value(inner),
            Expression::Negate(inner) => self.value(inner).and_then(|value| self.negate(value)),
            Expression::Not(inner) => self.value(inner).and_then(|value| self.not(value)),
            Expression::Chain(first, links) => self.chain(first, links),
            Expression::ReturnLabel(_) | Expression::Star => Err("* is not a value".into()),
            Expression::Omitted => Err("an argument or subscript is missing".into()),
            Expression::Named(keyword, _) => {
                Err(format!("the keyword {keyword} has no meaning here"))
            }
        }
    }

    /// A constant that is too large for INTEGER has the next size that holds it.
    fn size_for(&self, fits: impl Fn(u8) -> bool) -> u8 {
        [self.settings().integer().size() as u8, 4]
            .into_iter()
            .find(|&bytes| fits(bytes))
            .unwrap_or(8)
    }

    fn reference(&mut self, reference: &Reference<'a>) -> Checked<Value> {
        if self.is_variable(reference) {
            let location = self.locate_one(reference)?;
            return self.read(location);
        }
        let symbol = self.intern(reference.name);
        let value = match (&reference.arguments, self.binding(reference.name)) {
            (Some(arguments), _) => self.function(symbol, arguments)?,
            (None, Some(bound)) => bound,
            (None, None) => match &self.symbol(symbol).class {
                Class::Constant(value) => (**value).clone(),
                _ => return Err(format!("{} is a routine, not a value", reference.name)),
            },
        };
        if reference.substring.is_none() {
            return Ok(value);
        }
        let span = self.string(value)?;
        let length = self.unary(Unary::Length, span, 8)?;
        let part = self.substring(span, length, reference.substring.as_deref())?;
        self.read(part)
    }

    pub(super) fn constant(&mut self, expression: &Expression<'a>) -> Checked<Value> {
        let value = self.value(expression)?;
        if value.is_constant() { Ok(value) } else { Err("a constant is needed here".into()) }
    }

    pub(super) fn constant_integer(&mut self, expression: &Expression<'a>) -> Checked<i64> {
        match self.integer(expression)? {
            Word::Constant(value) => Ok(value),
            Word::In(_) => Err("a constant is needed here".into()),
        }
    }

    pub(super) fn integer(&mut self, expression: &Expression<'a>) -> Checked<Word> {
        let value = self.value(expression)?;
        self.number(value, Type::WIDE)
    }

    /// The span of a value that must be a string.
    pub(super) fn string(&mut self, value: Value) -> Checked<Word> {
        match value.ty() {
            Type::Character(_) => self.spill(value),
            other => Err(format!("CHARACTER is needed here, not {other}")),
        }
    }

    /// A value as an integer, a logical or a real. Integers and logicals mix freely, as DEC's did.
    pub(super) fn number(&mut self, value: Value, to: Type) -> Checked<Word> {
        use Type::{Integer, Logical, Real};
        self.check_width(&value, to, true);
        let (from, word) = match value {
            Value::Word(ty, word) => (ty, word),
            Value::Complex(bytes, [real, _]) => (Real(bytes), real),
            Value::Literal(text) => {
                self.check_text(&text, to);
                let mut padded = [b' '; 16];
                padded.iter_mut().zip(text.iter()).for_each(|(to, from)| *to = *from);
                return Ok(Word::Constant(self.settings().cell(to).load(&padded, 0).unwrap_or(0)));
            }
        };
        match (from, to) {
            (Integer(old) | Logical(old), Integer(new) | Logical(new)) | (Real(old), Real(new))
                if new >= old =>
            {
                Ok(word)
            }
            (Integer(_) | Logical(_), Integer(new) | Logical(new)) => {
                self.unary(Unary::Wrap, word, new)
            }
            (Real(_), Real(new)) => self.unary(Unary::Real(RealUnary::Same), word, new),
            (Logical(_), Real(new)) if self.settings().rules().lenient => {
                self.unary(Unary::Float, word, new)
            }
            (Real(_), Logical(new)) if self.settings().rules().lenient => {
                self.unary(Unary::Fix, word, new)
            }
            (Integer(_), Real(new)) => self.unary(Unary::Float, word, new),
            (Real(_), Integer(new)) => self.unary(Unary::Fix, word, new),
            _ => Err(format!("{from} cannot be used as {}", to.to_string().trim_end_matches("*8"))),
        }
    }

    pub(super) fn parts(&mut self, value: Value, bytes: u8) -> Checked<[Word; 2]> {
        let imaginary = match value {
            Value::Complex(old, [_, imaginary]) => Value::Word(Type::Real(old), imaginary),
            _ => Value::Word(Type::Real(bytes), Word::Constant(0)),
        };
        Ok([self.number(value, Type::Real(bytes))?, self.number(imaginary, Type::Real(bytes))?])
    }

    pub(super) fn make_complex(&mut self, [x, y]: [Value; 2], bytes: u8) -> Checked<Value> {
        let part = Type::Real(bytes);
        Ok(Value::Complex(bytes, [self.number(x, part)?, self.number(y, part)?]))
    }

    /// A value as assignment would leave it in a variable of type `to`.
    pub(super) fn convert(&mut self, value: Value, to: Type) -> Checked<Value> {
        match (to, value) {
            (Type::Complex(bytes), value) => Ok(Value::Complex(bytes, self.parts(value, bytes)?)),
            (Type::Character(length), Value::Literal(text)) => {
                let mut text = text.to_vec();
                text.resize(length.map_or(text.len(), |length| length as usize), b' ');
                Ok(Value::Literal(text.into()))
            }
            (Type::Character(length), value) => {
                let text = self.string(value)?;
                let Some(length) = length else { return Ok(Value::Word(to, text)) };
                let copy = self.compute(|to| Op::Reserve { to, length })?;
                self.text(TextOp::Assign, copy, text)?;
                Ok(Value::Word(to, copy))
            }
            (_, value) => Ok(Value::Word(to, self.number(value, to)?)),
        }
    }

    /// The type in which values are combined. A literal takes the type of the others.
    pub(super) fn common_type(&self, values: &[&Value]) -> Checked<Type> {
        use Type::{Character, Complex, Integer, Logical, Real};
        let mut typed =
            values.iter().filter(|value| !matches!(value, Value::Literal(_))).peekable();
        if typed.peek().is_none() {
            let word = self.settings().rules().lenient.then(|| self.settings().integer());
            return word.ok_or_else(|| "a number is needed here, not a string".into());
        }
        typed.try_fold(Integer(1), |so_far, value| {
            Ok(match (so_far, value.ty()) {
                (Character(_) | Logical(_), _) | (_, Character(_)) => {
                    return Err("a number is needed here, not a string".into());
                }
                (Integer(a), Integer(b) | Logical(b)) => Integer(a.max(b)),
                (Integer(_), wider) | (wider, Integer(_) | Logical(_)) => wider,
                (Real(a), Real(b)) => Real(a.max(b)),
                (Real(a) | Complex(a), Real(b) | Complex(b)) => Complex(a.max(b)),
            })
        })
    }

    fn negate(&mut self, value: Value) -> Checked<Value> {
        let kind = Unary::Real(RealUnary::Negate);
        match value {
            Value::Word(ty @ Type::Real(bytes), word) => {
                Ok(Value::Word(ty, self.unary(kind, word, bytes)?))
            }
            Value::Complex(bytes, [x, y]) => Ok(Value::Complex(
                bytes,
                [self.unary(kind, x, bytes)?, self.unary(kind, y, bytes)?],
            )),
            Value::Literal(_) => self.operate(
                Operator::Subtract,
                Value::Word(self.settings().integer(), FALSE),
                value,
            ),
            _ => self.operate(Operator::Subtract, Value::Word(Type::Integer(1), FALSE), value),
        }
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Checked<Value> {
        use {Binary as I, ComplexFunction as C, RealBinary as R};
        let (integer, real, complex) = match operator {
            Operator::Add => (I::Add, R::Add, C::Add),
            Operator::Subtract => (I::Subtract, R::Subtract, C::Subtract),
            Operator::Multiply => (I::Multiply, R::Multiply, C::Multiply),
            Operator::Divide => (I::Divide, R::Divide, C::Divide),
            Operator::Power => (I::Power, R::Power, C::Power),
            Operator::Join => return self.join(left, right),
            Operator::And => return self.bitwise(I::And, left, right),
            Operator::Or => return self.bitwise(I::Or, left, right),
            Operator::NotEquivalent => return self.bitwise(I::Xor, left, right),
            Operator::Equivalent => {
                return self.bitwise(I::Xor, left, right).and_then(|differ| self.not(differ));
            }
            _ => {
                let test = test_of(operator).unwrap_or(Test::EQUAL);
                let (test, left, right) = self.comparison(test, left, right)?;
                return self.logical(test, left, right);
            }
        };
        match (self.common_type(&[&left, &right])?, &right) {
            (Type::Complex(bytes), _) => {
                let ([a, b], [c, d]) = (self.parts(left, bytes)?, self.parts(right, bytes)?);
                Ok(Value::Complex(bytes, self.complex(complex, [a, b, c, d], bytes)?))
            }
            (ty @ Type::Real(bytes), &Value::Word(Type::Integer(_), power)) if real == R::Power => {
                let base = self.number(left, ty)?;
                Ok(Value::Word(ty, self.binary(I::RealPower, base, power, bytes)?))
            }
            _ => self.arithmetic(Some(integer), Some(real), left, right),
        }
    }

    /// Combines two numbers by the operation for their common type.
    pub(super) fn arithmetic(
        &mut self,
        integer: Option<Binary>,
        real: Option<RealBinary>,
        left: Value,
        right: Value,
    ) -> Checked<Value> {
        let ty = self.common_type(&[&left, &right])?;
        let kind = match ty {
            Type::Integer(_) => integer,
            Type::Real(_) => real.map(Binary::Real),
            _ => None,
        };
        let kind = kind.ok_or_else(|| format!("this operation does not take {ty}"))?;
        self.check_widths(&left, &right);
        let (left, right) = (self.number(left, ty)?, self.number(right, ty)?);
        if let (
            Binary::Add | Binary::Multiply | Binary::Power,
            Word::Constant(_),
            Word::Constant(_),
        ) = (kind, left, right)
        {
            let exact = self.wide(kind, left, right)?;
            self.check_width(&Value::Word(Type::WIDE, exact), ty, true);
        }
        Ok(Value::Word(ty, self.binary(kind, left, right, ty.size() as u8)?))
    }

    fn check_widths(&mut self, left: &Value, right: &Value) {
        for (one, other) in [(left, right), (right, left)] {
            if !other.is_constant() {
                self.check_width(one, other.ty(), false);
            }
        }
    }

    fn join(&mut self, left: Value, right: Value) -> Checked<Value> {
        if let (Value::Literal(left), Value::Literal(right)) = (&left, &right) {
            if left.len() + right.len() > usize::from(u16::MAX) {
                return Err("a constant string is longer than 65,535 characters".into());
            }
            return Ok(Value::Literal([&left[..], right].concat().into()));
        }
        let (left, right) = (self.string(left)?, self.string(right)?);
        Ok(Value::Word(Type::Character(None), self.text(TextOp::Join, left, right)?))
    }

    /// Brings any comparison down to one of two integers.
    pub(super) fn comparison(
        &mut self,
        test: Test,
        left: Value,
        right: Value,
    ) -> Checked<(Test, Word, Word)> {
        let ebcdic = self.settings().rules().storage == Storage::Ebcdic;
        if let (Value::Literal(left), Value::Literal(right), false) = (&left, &right, ebcdic) {
            let order = compare_padded(left, right);
            return Ok((test, Word::Constant(order as i64), FALSE));
        }
        if left.ty().is_text() && right.ty().is_text() {
            let (left, right) = (self.string(left)?, self.string(right)?);
            let order = if ebcdic { TextOp::CompareEbcdic } else { TextOp::Compare };
            return Ok((test, self.text(order, left, right)?, FALSE));
        }
        self.check_widths(&left, &right);
        match self.common_type(&[&left, &right])? {
            Type::Complex(bytes) if test == Test::EQUAL || test == Test::NOT_EQUAL => {
                let ([a, b], [c, d]) = (self.parts(left, bytes)?, self.parts(right, bytes)?);
                let differ = Binary::RealTest(Test::NOT_EQUAL);
                let (real, imaginary) = (self.wide(differ, a, c)?, self.wide(differ, b, d)?);
                Ok((test, self.wide(Binary::Or, real, imaginary)?, FALSE))
            }
            Type::Complex(_) => Err("complex numbers have no order".into()),
            ty => {
                let (left, right) = (self.number(left, ty)?, self.number(right, ty)?);
                Ok(match ty {
                    Type::Real(_) => {
                        (Test::NOT_EQUAL, self.wide(Binary::RealTest(test), left, right)?, FALSE)
                    }
                    _ => (test, left, right),
                })
            }
        }
    }
}
