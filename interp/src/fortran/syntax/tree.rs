//! Statements and expressions as they were written.

pub(in crate::fortran) type Label = u32;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::fortran) enum Expression<'a> {
    Integer(i64),
    /// An octal, hexadecimal or binary constant.
    Bits(u64),
    Real {
        value: f64,
        bytes: u8,
    },
    Logical(bool),
    /// A string or a Hollerith constant.
    Text(Vec<u8>),
    Complex(Box<[Self; 2]>),
    Reference(Reference<'a>),
    /// In parentheses, which make a value of a variable.
    Bracketed(Box<Self>),
    Negate(Box<Self>),
    Not(Box<Self>),
    /// Operators of one precedence, from left to right. Flat, so that length costs no stack.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    /// `*10` among arguments.
    ReturnLabel(Label),
    /// `*` as a unit, format, bound or length.
    Star,
    /// An argument that is left empty.
    Omitted,
    /// An argument with its keyword.
    Named(&'a str, Box<Self>),
}

/// A name, perhaps with subscripts or arguments, and perhaps with a substring.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fortran) struct Reference<'a> {
    pub name: &'a str,
    pub arguments: Option<Vec<Expression<'a>>>,
    pub substring: Option<Box<[Option<Expression<'a>>; 2]>>,
}

impl<'a> Reference<'a> {
    pub fn plain(name: &'a str) -> Self {
        Self { name, arguments: None, substring: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, logos::Logos)]
pub(in crate::fortran) enum Operator {
    #[token("**")]
    Power,
    #[token("*")]
    Multiply,
    #[token("/")]
    Divide,
    #[token("+")]
    Add,
    #[token("-")]
    Subtract,
    #[token("//")]
    Join,
    #[token(".LT.")]
    #[token("<")]
    Less,
    #[token(".LE.")]
    #[token("<=")]
    LessOrEqual,
    #[token(".EQ.")]
    #[token("==")]
    Equal,
    #[token(".NE.")]
    #[token("/=")]
    NotEqual,
    #[token(".GE.")]
    #[token(">=")]
    GreaterOrEqual,
    #[token(".GT.")]
    #[token(">")]
    Greater,
    #[token(".AND.")]
    And,
    #[token(".OR.")]
    Or,
    #[token(".EQV.")]
    Equivalent,
    #[token(".NEQV.")]
    #[token(".XOR.")]
    NotEquivalent,
}

#[derive(Debug)]
pub(in crate::fortran) enum Statement<'a> {
    Header(Header<'a>),
    Entry(Header<'a>),
    Declaration(Declaration<'a>),
    Data(Vec<DataSet<'a>>),
    /// With its strings written out.
    Format(Vec<u8>),
    /// A FORMAT with DEC's `<expression>`s: the text around them, and they.
    VariableFormat(Vec<Vec<u8>>, Vec<Expression<'a>>),
    Action(Action<'a>),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::fortran) enum UnitKind {
    Program,
    Subroutine,
    Function,
    BlockData,
}

#[derive(Debug)]
pub(in crate::fortran) struct Header<'a> {
    pub kind: UnitKind,
    pub name: &'a str,
    pub ty: Option<TypeName<'a>>,
    /// Without the `*` of alternate returns.
    pub dummies: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::fortran) enum BaseType {
    Byte,
    Integer,
    Logical,
    Real,
    Double,
    Complex,
    DoubleComplex,
    Character,
}

#[derive(Clone, Debug)]
pub(in crate::fortran) struct TypeName<'a> {
    pub base: BaseType,
    pub size: Option<Expression<'a>>,
}

/// The lower bound, if given, and the upper one.
pub(in crate::fortran) type Bounds<'a> = (Option<Expression<'a>>, Expression<'a>);

/// A name being declared.
#[derive(Debug)]
pub(in crate::fortran) struct Declarator<'a> {
    pub name: &'a str,
    pub bounds: Vec<Bounds<'a>>,
    pub size: Option<Expression<'a>>,
    /// The values of `INTEGER I /1/`.
    pub data: Option<DataSet<'a>>,
    /// The values of `INTEGER :: I = 1`.
    pub initial: Vec<Expression<'a>>,
}

#[derive(Debug)]
pub(in crate::fortran) enum Declaration<'a> {
    /// A type statement, or DIMENSION with no type.
    Names(Option<TypeName<'a>>, Vec<Declarator<'a>>),
    /// A type statement with the attribute PARAMETER.
    Constants(TypeName<'a>, Vec<Declarator<'a>>),
    Namelist(Vec<(&'a str, Vec<&'a str>)>),
    /// DEC's PARAMETER with no parentheses, where a name has the type of its value.
    Untyped(Vec<(&'a str, Expression<'a>)>),
    Common(Vec<(&'a str, Vec<Declarator<'a>>)>),
    Equivalence(Vec<Vec<Reference<'a>>>),
    /// Empty for IMPLICIT NONE.
    Implicit(Vec<(TypeName<'a>, Vec<(char, char)>)>),
    Parameter(Vec<(&'a str, Expression<'a>)>),
    External(Vec<&'a str>),
    Intrinsic(Vec<&'a str>),
    /// Every variable is static already.
    Save,
}

#[derive(Debug)]
pub(in crate::fortran) struct DataSet<'a> {
    pub targets: Vec<Item<'a>>,
    /// Each value with its repeat count.
    pub values: Vec<(Option<Expression<'a>>, Expression<'a>)>,
}

/// A member of a DATA, input or output list.
#[derive(Debug)]
pub(in crate::fortran) enum Item<'a> {
    One(Expression<'a>),
    Loop(Vec<Self>, Box<Range<'a>>),
}

/// `I = FIRST, LAST, STEP`.
#[derive(Debug)]
pub(in crate::fortran) struct Range<'a> {
    pub variable: &'a str,
    pub first: Expression<'a>,
    pub last: Expression<'a>,
    pub step: Option<Expression<'a>>,
}

#[derive(Debug)]
pub(in crate::fortran) enum Repetition<'a> {
    Counted(Box<Range<'a>>),
    While(Expression<'a>),
}

#[derive(Debug)]
pub(in crate::fortran) enum Action<'a> {
    /// An assignment, or the definition of a statement function.
    Assign(Reference<'a>, Expression<'a>),
    AssignLabel(Label, &'a str),
    Goto(Label),
    ComputedGoto(Vec<Label>, Expression<'a>),
    AssignedGoto(&'a str),
    ArithmeticIf(Expression<'a>, [Label; 3]),
    LogicalIf(Expression<'a>, Box<Self>),
    If(Expression<'a>),
    /// ELSE, or ELSE IF.
    Else(Option<Expression<'a>>),
    EndIf,
    Select(Expression<'a>),
    /// The lowest and highest value of each range. Empty for CASE DEFAULT.
    Case(Vec<[Option<Expression<'a>>; 2]>),
    EndSelect,
    Do {
        end: Option<Label>,
        repetition: Repetition<'a>,
    },
    EndDo,
    Exit,
    Cycle,
    Continue,
    Call(Reference<'a>),
    Return(Option<Expression<'a>>),
    Stop(Option<Expression<'a>>),
    Pause(Option<Expression<'a>>),
    Io(Io<'a>),
    DefineFiles(Vec<Io<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::fortran) enum Verb {
    Read,
    Write,
    Open,
    Close,
    Inquire,
    Rewind,
    Backspace,
    EndFile,
    DefineFile,
}

/// An input or output statement. Every specifier has its keyword, also where the source leaves it out.
#[derive(Debug)]
pub(in crate::fortran) struct Io<'a> {
    pub verb: Verb,
    pub specifiers: Vec<(&'a str, Expression<'a>)>,
    pub items: Vec<Item<'a>>,
}
