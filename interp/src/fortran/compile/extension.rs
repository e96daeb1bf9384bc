//! The intrinsic functions that makers and later standards added. Each gives way to a routine of its name.

use super::intrinsic::{BitOp, Intrinsic};
use super::scope::{Value, Word};
use super::{Checked, Compiler};
use crate::fortran::arithmetic::{Binary, RealBinary, RealUnary, Unary};
use crate::fortran::program::{Op, TextOp};
use crate::fortran::syntax::{Expression, Operator};
use crate::fortran::types::{Type, from_real, unsigned};

#[derive(Clone, Copy)]
pub(super) enum Extension {
    Field,
    Rotate,
    ShiftRight,
    ZeroExtend,
    Whole(RealUnary),
    /// A function of an angle in degrees, and one that gives such an angle.
    OfDegrees(RealUnary),
    InDegrees(RealUnary),
    Cotangent,
    Modulo,
    Merge,
    Adjust(TextOp),
    Repeat,
    Transfer,
    Huge,
    Size,
    Location,
}

impl Intrinsic {
    pub fn extension(name: &str) -> Option<Self> {
        use {Extension as E, RealUnary as U};
        Some(Self::Extension(match name {
            "IBITS" => E::Field,
            "ISHFTC" | "ROT" => E::Rotate,
            "SHIFTR" | "SHFTR" => E::ShiftRight,
            "ZEXT" | "IZEXT" | "JZEXT" => E::ZeroExtend,
            "FLOOR" => E::Whole(U::Floor),
            "CEILING" => E::Whole(U::Ceiling),
            "SIND" | "DSIND" => E::OfDegrees(U::Sin),
            "COSD" | "DCOSD" => E::OfDegrees(U::Cos),
            "TAND" | "DTAND" => E::OfDegrees(U::Tan),
            "ASIND" | "DASIND" => E::InDegrees(U::Asin),
            "ACOSD" | "DACOSD" => E::InDegrees(U::Acos),
            "ATAND" | "DATAND" => E::InDegrees(U::Atan),
            "COTAN" | "DCOTAN" => E::Cotangent,
            "MODULO" => E::Modulo,
            "MERGE" => E::Merge,
            "ADJUSTL" => E::Adjust(TextOp::AdjustLeft),
            "ADJUSTR" => E::Adjust(TextOp::AdjustRight),
            "REPEAT" => E::Repeat,
            "TRANSFER" => E::Transfer,
            "HUGE" => E::Huge,
            "SIZE" => E::Size,
            "LOC" | "IADDR" => E::Location,
            _ => return Self::renamed(name),
        }))
    }

    /// One that is a plain operation, or a standard function under another name.
    fn renamed(name: &str) -> Option<Self> {
        Some(match name {
            "AND" | "IAND" | "LAND" => Self::Bits(Binary::And),
            "OR" | "IOR" | "LOR" => Self::Bits(Binary::Or),
            "XOR" | "IEOR" | "IXOR" | "LXOR" => Self::Bits(Binary::Xor),
            "ISHFT" | "LSHIFT" | "LSH" | "SHIFTL" | "SHFTL" => Self::Bits(Binary::Shift),
            "RSHIFT" | "SHIFTA" => Self::Bits(Binary::Halve),
            "IBSET" => Self::Bit(BitOp::Set),
            "IBCLR" => Self::Bit(BitOp::Clear),
            "BTEST" | "BITEST" | "BJTEST" => Self::Bit(BitOp::Test),
            "NOT" | "INOT" | "JNOT" | "LCOMPL" => Self::Not,
            "LEN_TRIM" | "LNBLNK" => Self::TrimmedLength,
            "TRIM" => Self::Trim,
            "SCAN" => Self::Search(TextOp::Scan),
            "VERIFY" => Self::Search(TextOp::Verify),
            "DCMPLX" => Self::MakeComplex(8),
            "DIMAG" | "IMAG" => Self::Imaginary,
            "DCONJG" => Self::Conjugate,
            "INT2" | "SHORT" | "HFIX" => Self::Convert(Some(Type::Integer(2))),
            "INT4" | "LONG" => Self::Convert(Some(Type::Integer(4))),
            "INT8" => Self::Convert(Some(Type::Integer(8))),
            "DFLOAT" | "DREAL" | "DFLOTI" | "DFLOTJ" => return Self::standard("DBLE"),
            "FLOATI" | "FLOATJ" => return Self::standard("FLOAT"),
            "ARSIN" | "DARSIN" => return Self::standard("ASIN"),
            "ARCOS" | "DARCOS" => return Self::standard("ACOS"),
            "AIMAX0" | "AJMAX0" | "AIMIN0" | "AJMIN0" => {
                return Self::standard(&format!("A{}", &name[2..]));
            }
            "ACHAR" | "IACHAR" => return Self::standard(&name.replacen('A', "", 1)),
            "CDABS" | "CDSQRT" | "CDEXP" | "CDLOG" | "CDSIN" | "CDCOS" => {
                return Self::standard(&name[2..]);
            }
            // DEC puts I before a name for 16 bits, and J for 32.
            _ => match name.strip_prefix(['I', 'J'])? {
                rest @ ("IAND" | "IOR" | "IEOR" | "ISHFT" | "ISHFTC" | "IBSET" | "IBCLR"
                | "IBITS") => {
                    return Self::extension(rest);
                }
                rest @ ("INT" | "IFIX" | "IDINT" | "NINT" | "IABS" | "MOD" | "ISIGN" | "IDIM"
                | "MAX0" | "MIN0" | "MAX1" | "MIN1") => return Self::standard(rest),
                "IDNNT" => Self::NearestInteger,
                _ => return None,
            },
        })
    }
}

impl<'a> Compiler<'a> {
    /// The value of a function that asks about a variable, rather than taking its value.
    pub(super) fn inquiry(
        &mut self,
        function: Intrinsic,
        arguments: &[Expression<'a>],
    ) -> Checked<Option<Value>> {
        let answer = match (function, arguments) {
            (Intrinsic::Extension(Extension::Size), [Expression::Reference(array)]) => {
                self.element_count(array)?
            }
            (Intrinsic::Extension(Extension::Location), [Expression::Reference(variable)]) => {
                let span = self.memory_item(variable)?.1;
                self.unary(Unary::Wrap, span, 4)?
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::Word(self.settings().integer(), answer)))
    }

    /// `None` if the function takes no such arguments.
    pub(super) fn extension(
        &mut self,
        function: Extension,
        arguments: &[Value],
    ) -> Checked<Option<Value>> {
        use Extension as E;
        use Type::{Integer, Real};
        let math = |kind| Intrinsic::Math(kind, None);
        let degree = |ty| Value::Word(ty, Word::Constant(from_real(1f64.to_radians())));
        Ok(Some(match (function, arguments) {
            (E::Field, [Value::Word(ty @ Integer(_), word), start, length]) => {
                let (start, length) = (self.count(start)?, self.count(length)?);
                let field = self.field(*word, *ty, start, length)?;
                Value::Word(*ty, self.unary(Unary::Wrap, field, ty.size() as u8)?)
            }
            (E::Rotate, [Value::Word(ty @ Integer(bytes), word), by, size @ ..])
                if size.len() < 2 =>
            {
                let all = Word::Constant(unsigned(-1, *bytes).count_ones().into());
                let (by, size) =
                    (self.count(by)?, size.first().map_or(Ok(all), |size| self.count(size))?);
                Value::Word(*ty, self.rotate(*word, *ty, by, size)?)
            }
            (E::ShiftRight, [Value::Word(ty @ Integer(bytes), word), by]) => {
                let by = self
                    .count(by)
                    .and_then(|by| self.wide(Binary::Subtract, Word::Constant(0), by))?;
                Value::Word(*ty, self.binary(Binary::Shift, *word, by, *bytes)?)
            }
            (E::ZeroExtend, [Value::Word(Integer(bytes) | Type::Logical(bytes), word)]) => {
                let bits =
                    self.wide(Binary::And, *word, Word::Constant(unsigned(-1, *bytes) as i64))?;
                Value::Word(self.settings().integer(), bits)
            }
            (E::Whole(kind), [Value::Word(ty @ Real(bytes), word)]) => {
                let whole = self.unary(Unary::Real(kind), *word, *bytes)?;
                self.convert(Value::Word(*ty, whole), self.settings().integer())?
            }
            (E::OfDegrees(kind), [angle @ Value::Word(ty @ Real(_), _)]) => {
                let radians = self.operate(
                    Operator::Multiply,
                    angle.clone(),
                    degree(self.settings().double()),
                )?;
                let Some(value) = self.with_one(math(kind), radians)? else { return Ok(None) };
                self.convert(value, *ty)?
            }
            (E::InDegrees(kind), [Value::Word(ty @ Real(bytes), word)]) => {
                let radians = Value::Word(*ty, self.unary(Unary::Real(kind), *word, *bytes)?);
                self.operate(Operator::Divide, radians, degree(*ty))?
            }
            (E::Cotangent, [Value::Word(ty @ Real(bytes), word)]) => {
                let tangent =
                    Value::Word(*ty, self.unary(Unary::Real(RealUnary::Tan), *word, *bytes)?);
                self.operate(Operator::Divide, Value::Word(Integer(1), Word::Constant(1)), tangent)?
            }
            (E::Modulo, [number, divisor]) => {
                let remainder = Intrinsic::Pair(Some(Binary::Modulo), RealBinary::Modulo);
                let Some(signed) = self.with_two(remainder, number.clone(), divisor.clone())?
                else {
                    return Ok(None);
                };
                let raised = self.operate(Operator::Add, signed, divisor.clone())?;
                return self.with_two(remainder, raised, divisor.clone());
            }
            (E::Merge, [if_true, if_false, condition]) => {
                let ty = if if_true.ty().is_text() { Type::Character(None) } else { if_true.ty() };
                let mut word = |value: &Value| {
                    if ty.is_text() {
                        self.string(value.clone())
                    } else {
                        self.number(value.clone(), ty)
                    }
                };
                let (if_true, if_false) = (word(if_true)?, word(if_false)?);
                let (chosen, settled) = (self.gather(&[if_true])?, self.mark());
                self.jump_if_true(condition.clone(), true, settled)?;
                self.set(chosen, if_false);
                self.bind(settled);
                Value::Word(ty, Word::In(chosen))
            }
            (E::Adjust(kind), [text]) => {
                let span = self.string(text.clone())?;
                Value::Word(Type::Character(None), self.text(kind, span, span)?)
            }
            (E::Repeat, [text, times]) => {
                let (span, times) = (self.string(text.clone())?, self.count(times)?);
                let length = self
                    .unary(Unary::Length, span, 8)
                    .and_then(|one| self.wide(Binary::Multiply, one, times))?;
                // Joining is the one way to make a temporary of any length. What it copies is then replaced.
                let empty = self.compute(|to| Op::Reserve { to, length: 0 })?;
                let room = self
                    .wide(Binary::Resize, empty, length)
                    .and_then(|free| self.text(TextOp::Join, free, empty))?;
                self.text(TextOp::Fill, room, span)?;
                Value::Word(Type::Character(None), room)
            }
            (E::Transfer, [source, mold]) if mold.ty().size() > 0 => {
                self.reinterpret(source.clone(), mold.ty())?
            }
            (E::Huge, [Value::Word(ty @ Integer(bytes), _)]) => {
                Value::Word(*ty, Word::Constant((unsigned(-1, *bytes) >> 1) as i64))
            }
            (E::Huge, [Value::Word(ty @ Real(bytes), _)]) => Value::Word(
                *ty,
                Word::Constant(from_real(if *bytes < 8 { f32::MAX.into() } else { f64::MAX })),
            ),
            _ => return Ok(None),
        }))
    }

    fn count(&mut self, value: &Value) -> Checked<Word> {
        self.number(value.clone(), Type::WIDE)
    }

    /// So many bits of an integer, from a position up.
    fn field(&mut self, word: Word, ty: Type, start: Word, length: Word) -> Checked<Word> {
        let down = self.wide(Binary::Subtract, Word::Constant(0), start)?;
        let shifted = self.binary(Binary::Shift, word, down, ty.size() as u8)?;
        let above = self.wide(Binary::Shift, Word::Constant(-1), length)?;
        let mask = self.wide(Binary::Xor, above, Word::Constant(-1))?;
        self.wide(Binary::And, shifted, mask)
    }

    /// Turns the lowest `size` bits to the left.
    fn rotate(&mut self, word: Word, ty: Type, by: Word, size: Word) -> Checked<Word> {
        let by =
            self.wide(Binary::Add, by, size).and_then(|by| self.wide(Binary::Modulo, by, size))?;
        let rest = self.wide(Binary::Subtract, size, by)?;
        let low = self.field(word, ty, Word::Constant(0), rest)?;
        let (raised, high) = (self.wide(Binary::Shift, low, by)?, self.field(word, ty, rest, by)?);
        let old = self.field(word, ty, Word::Constant(0), size)?;
        [raised, high, old]
            .into_iter()
            .try_fold(word, |so_far, part| self.binary(Binary::Xor, so_far, part, ty.size() as u8))
    }
}
