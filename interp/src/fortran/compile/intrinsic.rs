//! The intrinsic functions. Every name is generic: the type of the arguments picks the operation.

use super::extension::Extension;
use super::scope::{Value, Word};
use super::{Checked, Compiler};
use crate::fortran::Settings;
use crate::fortran::arithmetic::{Binary, ComplexFunction, RealBinary, RealUnary, Unary};
use crate::fortran::program::{At, TextOp};
use crate::fortran::syntax::Operator;
use crate::fortran::types::Type;

#[derive(Clone, Copy)]
pub(super) enum Intrinsic {
    /// To the given type as a byte machine has it, or else to INTEGER.
    Convert(Option<Type>),
    /// REAL, which keeps the precision of a complex number.
    RealPart,
    Imaginary,
    Conjugate,
    MakeComplex(u8),
    NearestInteger,
    Abs,
    Math(RealUnary, Option<ComplexFunction>),
    Pair(Option<Binary>, RealBinary),
    /// MAX and MIN, with the conversion that AMAX0, MAX1 and their kin end with.
    Extreme(Binary, RealBinary, Option<&'static Self>),
    DoubleProduct,
    Bits(Binary),
    /// An operation with the bit that the second argument numbers.
    Bit(BitOp),
    Not,
    Lexical(Operator),
    Char,
    Code,
    Length,
    TrimmedLength,
    Trim,
    /// A position in a string.
    Search(TextOp),
    Extension(Extension),
}

#[derive(Clone, Copy)]
pub(super) enum BitOp {
    Set,
    Clear,
    Test,
}

impl Intrinsic {
    /// One of FORTRAN 77's own, which a routine of the same name replaces only if declared EXTERNAL.
    pub fn standard(name: &str) -> Option<Self> {
        use {Binary as I, ComplexFunction as C, RealBinary as R, RealUnary as U};
        const TO_REAL: &Intrinsic = &Intrinsic::Convert(Some(Type::Real(4)));
        const TO_INTEGER: &Intrinsic = &Intrinsic::Convert(None);
        Some(match name {
            "INT" | "IFIX" | "IDINT" => *TO_INTEGER,
            "FLOAT" | "SNGL" => *TO_REAL,
            "DBLE" => Self::Convert(Some(Type::Real(8))),
            "REAL" => Self::RealPart,
            "AIMAG" => Self::Imaginary,
            "CONJG" => Self::Conjugate,
            "CMPLX" => Self::MakeComplex(4),
            "NINT" | "IDNINT" => Self::NearestInteger,
            "ABS" | "IABS" | "DABS" | "CABS" => Self::Abs,
            "AINT" | "DINT" => Self::Math(U::Whole, None),
            "ANINT" | "DNINT" => Self::Math(U::Nearest, None),
            "SQRT" | "DSQRT" | "CSQRT" => Self::Math(U::Sqrt, Some(C::Sqrt)),
            "EXP" | "DEXP" | "CEXP" => Self::Math(U::Exp, Some(C::Exp)),
            "LOG" | "ALOG" | "DLOG" | "CLOG" => Self::Math(U::Log, Some(C::Log)),
            "LOG10" | "ALOG10" | "DLOG10" => Self::Math(U::Log10, None),
            "SIN" | "DSIN" | "CSIN" => Self::Math(U::Sin, Some(C::Sin)),
            "COS" | "DCOS" | "CCOS" => Self::Math(U::Cos, Some(C::Cos)),
            "TAN" | "DTAN" => Self::Math(U::Tan, None),
            "ASIN" | "DASIN" => Self::Math(U::Asin, None),
            "ACOS" | "DACOS" => Self::Math(U::Acos, None),
            "ATAN" | "DATAN" => Self::Math(U::Atan, None),
            "SINH" | "DSINH" => Self::Math(U::Sinh, None),
            "COSH" | "DCOSH" => Self::Math(U::Cosh, None),
            "TANH" | "DTANH" => Self::Math(U::Tanh, None),
            "ATAN2" | "DATAN2" => Self::Pair(None, R::Atan2),
            "MOD" | "AMOD" | "DMOD" => Self::Pair(Some(I::Modulo), R::Modulo),
            "SIGN" | "ISIGN" | "DSIGN" => Self::Pair(Some(I::Sign), R::Sign),
            "DIM" | "IDIM" | "DDIM" => Self::Pair(Some(I::Excess), R::Excess),
            "MAX" | "MAX0" | "AMAX1" | "DMAX1" => Self::Extreme(I::Max, R::Max, None),
            "MIN" | "MIN0" | "AMIN1" | "DMIN1" => Self::Extreme(I::Min, R::Min, None),
            "AMAX0" => Self::Extreme(I::Max, R::Max, Some(TO_REAL)),
            "AMIN0" => Self::Extreme(I::Min, R::Min, Some(TO_REAL)),
            "MAX1" => Self::Extreme(I::Max, R::Max, Some(TO_INTEGER)),
            "MIN1" => Self::Extreme(I::Min, R::Min, Some(TO_INTEGER)),
            "DPROD" => Self::DoubleProduct,
            "LGE" => Self::Lexical(Operator::GreaterOrEqual),
            "LGT" => Self::Lexical(Operator::Greater),
            "LLE" => Self::Lexical(Operator::LessOrEqual),
            "LLT" => Self::Lexical(Operator::Less),
            "CHAR" => Self::Char,
            "ICHAR" => Self::Code,
            "LEN" => Self::Length,
            "INDEX" => Self::Search(TextOp::Index),
            _ => return None,
        })
    }

    /// The types of the arguments when the function called `name` is passed to a routine.
    pub fn dummies(self, name: &str, settings: &Settings) -> Vec<Type> {
        let ty = match (self, name) {
            (Self::Length | Self::Search(_) | Self::Code | Self::Lexical(_), _) => {
                Type::Character(None)
            }
            (Self::Imaginary | Self::Conjugate, _) => Type::Complex(settings.sized(4)),
            (_, "DIM" | "DPROD" | "COS" | "COSH") => settings.real(),
            (_, "IDNINT") => settings.double(),
            _ if name.starts_with('C') => Type::Complex(settings.sized(4)),
            _ if name.starts_with('D') => settings.double(),
            _ if name.starts_with(['I', 'M']) => settings.integer(),
            _ => settings.real(),
        };
        let two = matches!(
            self,
            Self::Pair(..)
                | Self::DoubleProduct
                | Self::Search(_)
                | Self::Lexical(_)
                | Self::Bits(_)
        );
        vec![ty; 1 + usize::from(two)]
    }
}

impl Compiler<'_> {
    pub(super) fn intrinsic(
        &mut self,
        function: Intrinsic,
        name: &str,
        arguments: &[Value],
    ) -> Checked<Value> {
        let value = match (function, arguments) {
            (Intrinsic::Extreme(integer, real, then), [first, rest @ ..]) if !rest.is_empty() => {
                let extreme = rest.iter().try_fold(first.clone(), |so_far, next| {
                    self.arithmetic(Some(integer), Some(real), so_far, next.clone())
                })?;
                match then {
                    Some(&conversion) => self.with_one(conversion, extreme)?,
                    None => Some(extreme),
                }
            }
            (Intrinsic::Extension(function), _) => self.extension(function, arguments)?,
            (_, [only]) => self.with_one(function, only.clone())?,
            (_, [left, right]) => self.with_two(function, left.clone(), right.clone())?,
            _ => None,
        };
        value.ok_or_else(|| {
            let types: Vec<_> = arguments.iter().map(|value| value.ty().to_string()).collect();
            format!("{name} does not take ({})", types.join(", "))
        })
    }

    /// `None` if the function takes no such argument.
    pub(super) fn with_one(&mut self, function: Intrinsic, value: Value) -> Checked<Option<Value>> {
        use Intrinsic as F;
        use Type::{Character, Integer, Logical, Real};
        let integer = self.settings().integer();
        Ok(Some(match (function, value) {
            (F::Convert(Some(Real(bytes))), value) => {
                self.convert(value, Real(self.settings().sized(bytes)))?
            }
            (F::Convert(ty), value) => self.convert(value, ty.unwrap_or(integer))?,
            (F::RealPart, Value::Complex(bytes, [x, _])) => Value::Word(Real(bytes), x),
            (F::RealPart, value) => self.convert(value, self.settings().real())?,
            (F::Imaginary, Value::Complex(bytes, [_, y])) => Value::Word(Real(bytes), y),
            (F::Conjugate, Value::Complex(bytes, [x, y])) => {
                Value::Complex(bytes, [x, self.unary(Unary::Real(RealUnary::Negate), y, bytes)?])
            }
            (F::MakeComplex(bytes), value) => {
                self.convert(value, Type::Complex(self.settings().sized(bytes)))?
            }
            (F::NearestInteger, Value::Word(ty @ Real(bytes), x)) => {
                let nearest = self.unary(Unary::Real(RealUnary::Nearest), x, bytes)?;
                self.convert(Value::Word(ty, nearest), integer)?
            }
            (F::Abs, Value::Word(ty @ Integer(bytes), x)) => {
                Value::Word(ty, self.unary(Unary::Abs, x, bytes)?)
            }
            (F::Abs, Value::Complex(bytes, [x, y])) => {
                Value::Word(Real(bytes), self.binary(Binary::Real(RealBinary::Hypot), x, y, bytes)?)
            }
            (F::Abs, value) => return self.with_one(F::Math(RealUnary::Abs, None), value),
            (F::Math(kind, _), Value::Word(ty @ Real(bytes), x)) => {
                Value::Word(ty, self.unary(Unary::Real(kind), x, bytes)?)
            }
            (F::Math(_, Some(kind)), Value::Complex(bytes, [x, y])) => {
                Value::Complex(bytes, self.complex(kind, [x, y, x, y], bytes)?)
            }
            // The makers' compilers took an integer where the standard wants a real.
            (F::Math(..) | F::NearestInteger, value @ Value::Word(Integer(_), _))
                if self.settings().rules().lenient =>
            {
                let real = self.convert(value, self.settings().real())?;
                return self.with_one(function, real);
            }
            (F::Not, value) => self.not(value)?,
            (F::Char, Value::Word(Integer(_), Word::Constant(code))) => {
                Value::Literal([self.settings().character_of(code)].into())
            }
            (F::Char, Value::Word(Integer(_) | Logical(_), code)) => {
                Value::Word(Character(Some(1)), self.spill(Value::Word(Integer(1), code))?)
            }
            // Unix f77 passes an integer through ICHAR.
            (F::Code, value @ Value::Word(Integer(_), _)) => value,
            (F::Code, Value::Literal(text)) => Value::Word(
                integer,
                Word::Constant(text.first().map_or(0, |&first| self.settings().code_of(first))),
            ),
            (F::Code, Value::Word(Character(_), span)) => {
                let at = At::within(self.register(span)?);
                let byte = self.load(self.settings().integer_cell(1), at)?;
                Value::Word(integer, self.wide(Binary::And, byte, Word::Constant(0xFF))?)
            }
            (F::Length, value) => match (value.ty(), value) {
                (Character(Some(length)), _) => Value::Word(integer, Word::Constant(length.into())),
                (Character(None), Value::Word(_, span)) => {
                    Value::Word(integer, self.unary(Unary::Length, span, 8)?)
                }
                _ => return Ok(None),
            },
            (F::Trim | F::TrimmedLength, value) => {
                let span = self.string(value)?;
                let trimmed = Value::Word(Character(None), self.text(TextOp::Trim, span, span)?);
                match function {
                    F::Trim => trimmed,
                    _ => return self.with_one(F::Length, trimmed),
                }
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn with_two(
        &mut self,
        function: Intrinsic,
        left: Value,
        right: Value,
    ) -> Checked<Option<Value>> {
        use Intrinsic as F;
        Ok(Some(match function {
            F::MakeComplex(bytes) => {
                self.make_complex([left, right], self.settings().sized(bytes))?
            }
            F::Pair(integer, real) => self.arithmetic(integer, Some(real), left, right)?,
            F::DoubleProduct => {
                let left = self.convert(left, self.settings().double())?;
                self.operate(Operator::Multiply, left, right)?
            }
            F::Bits(kind @ (Binary::Shift | Binary::Halve)) => {
                let count = self.convert(right, left.ty())?;
                self.arithmetic(Some(kind), None, left, count)?
            }
            F::Bits(kind) => self.bitwise(kind, left, right)?,
            F::Bit(operation) => {
                let constant = |value| Value::Word(left.ty(), Word::Constant(value));
                let (zero, one) = (constant(0), constant(1));
                let bit = self.arithmetic(Some(Binary::Shift), None, one, right)?;
                match operation {
                    BitOp::Set => self.bitwise(Binary::Or, left, bit)?,
                    BitOp::Clear => {
                        self.not(bit).and_then(|rest| self.bitwise(Binary::And, left, rest))?
                    }
                    BitOp::Test => {
                        let masked = self.bitwise(Binary::And, left, bit)?;
                        self.operate(Operator::NotEqual, masked, zero)?
                    }
                }
            }
            F::Lexical(operator) => {
                let (left, right) = (self.string(left)?, self.string(right)?);
                let order = Value::Word(Type::WIDE, self.text(TextOp::Compare, left, right)?);
                self.operate(operator, order, Value::Word(Type::WIDE, Word::Constant(0)))?
            }
            F::Search(kind) => {
                let (text, part) = (self.string(left)?, self.string(right)?);
                Value::Word(self.settings().integer(), self.text(kind, text, part)?)
            }
            _ => return Ok(None),
        }))
    }
}
