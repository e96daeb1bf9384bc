//! The tokens, and the other things that a stored line holds.
//!
//! | bytes | are |
//! | --- | --- |
//! | $00 to $7F | a token |
//! | a digit with bit 7 set, and two more | a number: its first digit as typed, and its value |
//! | a letter with bit 7 set, and all such bytes after it | a name |
//! | after an opening quote or REM, all bytes with bit 7 set | text |

use trapdoor_machine::apple2::key::HIGH_BIT;

/// Bytes from here up start a name, and those between the tokens and here a number.
pub(super) const FIRST_LETTER: u8 = 0xC0;

/// When a token is acted on. Those from `Clause` to `StringRelation` bind ever more tightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Ends a statement.
    End,
    /// Starts a part of a statement, and is acted on when the next starts.
    Clause,
    /// Is acted on when its parenthesis is closed.
    Open,
    /// Closes one parenthesis and opens another.
    Separator,
    Close,
    Or,
    And,
    Relation,
    Sum,
    Product,
    Power,
    Prefix,
    StringRelation,
    /// Is acted on as soon as it is read.
    Immediate,
}

macro_rules! tokens {
    ($($name:ident = $byte:literal $text:literal $role:ident)*) => {
        /// A keyword or sign, in one of its uses.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Token { $($name = $byte),* }

        const TOKENS: [(Token, Role); 128] = [$((Token::$name, Role::$role)),*];
        const TEXTS: [&str; 128] = [$($text),*];
    };
}

tokens! {
    Unused00 = 0x00 "HIMEM:" Clause
    EndOfLine = 0x01 "" End
    Underscore = 0x02 "_" End
    Colon = 0x03 ":" End
    Load = 0x04 "LOAD" Clause
    Save = 0x05 "SAVE" Clause
    Con = 0x06 "CON" Clause
    RunFrom = 0x07 "RUN" Clause
    Run = 0x08 "RUN" Clause
    Del = 0x09 "DEL" Clause
    DelTo = 0x0A "," Clause
    New = 0x0B "NEW" Clause
    Clr = 0x0C "CLR" Clause
    Auto = 0x0D "AUTO" Clause
    AutoStep = 0x0E "," Clause
    Man = 0x0F "MAN" Clause
    Himem = 0x10 "HIMEM:" Clause
    Lomem = 0x11 "LOMEM:" Clause
    Add = 0x12 "+" Sum
    Subtract = 0x13 "-" Sum
    Multiply = 0x14 "*" Product
    Divide = 0x15 "/" Product
    Equal = 0x16 "=" Relation
    Unequal = 0x17 "#" Relation
    AtLeast = 0x18 ">=" Relation
    Greater = 0x19 ">" Relation
    AtMost = 0x1A "<=" Relation
    Differs = 0x1B "<>" Relation
    Less = 0x1C "<" Relation
    And = 0x1D "AND" And
    Or = 0x1E "OR" Or
    Mod = 0x1F "MOD" Product
    Power = 0x20 "^" Power
    Unused21 = 0x21 "+" Sum
    StringSize = 0x22 "(" Open
    SubstringTo = 0x23 "," Separator
    ThenLine = 0x24 "THEN" Clause
    Then = 0x25 "THEN" Clause
    AlsoInputString = 0x26 "," Clause
    AlsoInputNumber = 0x27 "," Clause
    OpenQuote = 0x28 "\"" Immediate
    CloseQuote = 0x29 "\"" Immediate
    Substring = 0x2A "(" Open
    Unused2B = 0x2B "!" Immediate
    Unused2C = 0x2C "!" Immediate
    Element = 0x2D "(" Open
    Peek = 0x2E "PEEK" Prefix
    Rnd = 0x2F "RND" Prefix
    Sgn = 0x30 "SGN" Prefix
    Abs = 0x31 "ABS" Prefix
    Pdl = 0x32 "PDL" Prefix
    Unused33 = 0x33 "RNDX" Prefix
    ArraySize = 0x34 "(" Open
    Plus = 0x35 "+" Prefix
    Minus = 0x36 "-" Prefix
    Not = 0x37 "NOT" Prefix
    Group = 0x38 "(" Open
    StringsEqual = 0x39 "=" StringRelation
    StringsUnequal = 0x3A "#" StringRelation
    Len = 0x3B "LEN(" Open
    Asc = 0x3C "ASC(" Open
    Scrn = 0x3D "SCRN(" Open
    ScrnRow = 0x3E "," Separator
    Argument = 0x3F "(" Open
    Dollar = 0x40 "$" Immediate
    Unused41 = 0x41 "$" Immediate
    StringFrom = 0x42 "(" Open
    AlsoDimString = 0x43 "," Clause
    AlsoDimArray = 0x44 "," Clause
    JoinString = 0x45 ";" Clause
    JoinNumber = 0x46 ";" Clause
    Join = 0x47 ";" Clause
    ZoneString = 0x48 "," Clause
    ZoneNumber = 0x49 "," Clause
    Zone = 0x4A "," Clause
    Text = 0x4B "TEXT" Clause
    Gr = 0x4C "GR" Clause
    Call = 0x4D "CALL" Clause
    DimString = 0x4E "DIM" Clause
    DimArray = 0x4F "DIM" Clause
    Tab = 0x50 "TAB" Clause
    End = 0x51 "END" Clause
    InputString = 0x52 "INPUT" Clause
    InputPrompt = 0x53 "INPUT" Clause
    InputNumber = 0x54 "INPUT" Clause
    For = 0x55 "FOR" Clause
    ForFrom = 0x56 "=" Clause
    To = 0x57 "TO" Clause
    Step = 0x58 "STEP" Clause
    Next = 0x59 "NEXT" Clause
    AlsoNext = 0x5A "," Clause
    Return = 0x5B "RETURN" Clause
    Gosub = 0x5C "GOSUB" Clause
    Rem = 0x5D "REM" Immediate
    Let = 0x5E "LET" Clause
    Goto = 0x5F "GOTO" Clause
    If = 0x60 "IF" Clause
    PrintString = 0x61 "PRINT" Clause
    PrintNumber = 0x62 "PRINT" Clause
    Print = 0x63 "PRINT" Clause
    Poke = 0x64 "POKE" Clause
    PokeValue = 0x65 "," Clause
    Color = 0x66 "COLOR=" Clause
    Plot = 0x67 "PLOT" Clause
    PlotRow = 0x68 "," Clause
    Hlin = 0x69 "HLIN" Clause
    HlinTo = 0x6A "," Clause
    HlinAt = 0x6B "AT" Clause
    Vlin = 0x6C "VLIN" Clause
    VlinTo = 0x6D "," Clause
    VlinAt = 0x6E "AT" Clause
    Vtab = 0x6F "VTAB" Clause
    AssignString = 0x70 "=" Clause
    Assign = 0x71 "=" Clause
    Close = 0x72 ")" Close
    Unused73 = 0x73 ")" Close
    ListFrom = 0x74 "LIST" Clause
    ListTo = 0x75 "," Clause
    List = 0x76 "LIST" Clause
    Pop = 0x77 "POP" Clause
    NodspString = 0x78 "NODSP" Clause
    Nodsp = 0x79 "NODSP" Clause
    Notrace = 0x7A "NOTRACE" Clause
    DspString = 0x7B "DSP" Clause
    Dsp = 0x7C "DSP" Clause
    Trace = 0x7D "TRACE" Clause
    PrSlot = 0x7E "PR#" Clause
    InSlot = 0x7F "IN#" Clause
}

impl Token {
    /// Bit 7 is ignored.
    #[inline(always)]
    pub(super) fn of(byte: u8) -> Self {
        TOKENS[usize::from(byte & !HIGH_BIT)].0
    }

    #[inline(always)]
    pub(super) fn role(self) -> Role {
        TOKENS[self as usize].1
    }

    pub(super) fn text(self) -> &'static str {
        TEXTS[self as usize]
    }

    /// Whether LIST puts a space before it and after it.
    pub(super) fn spaces(self) -> (bool, bool) {
        let is_letter = |character: char| character >= 'A';
        (self.text().starts_with(is_letter), self.text().ends_with(is_letter))
    }
}

/// A piece of a stored line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item<'a> {
    Token(Token),
    Number(u16),
    Name(&'a [u8]),
    Text(&'a [u8]),
}

/// The bytes with bit 7 set that a slice starts with.
#[inline]
pub(super) fn characters(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().position(|&byte| byte < HIGH_BIT).unwrap_or(bytes.len())]
}

/// The pieces of some stored bytes, each with the offset of its end.
pub(super) fn items(bytes: &[u8]) -> impl Iterator<Item = (Item<'_>, usize)> {
    let (mut offset, mut is_text) = (0, false);
    std::iter::from_fn(move || {
        let rest = &bytes[offset..];
        let (item, length) = match *rest {
            _ if is_text => (Item::Text(characters(rest)), characters(rest).len()),
            [byte @ ..HIGH_BIT, ..] => (Item::Token(Token::of(byte)), 1),
            [FIRST_LETTER..=u8::MAX, ..] => (Item::Name(characters(rest)), characters(rest).len()),
            [_, low, high, ..] => (Item::Number(u16::from_le_bytes([low, high])), 3),
            _ => return None,
        };
        is_text = matches!(item, Item::Token(Token::OpenQuote | Token::Rem));
        offset += length;
        Some((item, offset))
    })
}
