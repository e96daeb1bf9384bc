//! The 107 keywords, and the bytes $80 to $EA that stand for them in a program.

use std::sync::LazyLock;

use trapdoor_roms::tables::{KEYWORDS, STATEMENTS};

macro_rules! tokens {
    ($($name:ident)*) => {
        /// A keyword. The order is the tokenizer's, which takes the first that matches.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Token { $($name),* }

        impl Token {
            pub(crate) const ALL: [Self; 107] = [$(Self::$name),*];
        }
    };
}

tokens! {
    End For Next Data Input Del Dim Read Gr Text PrSlot InSlot Call Plot Hlin Vlin Hgr2 Hgr Hcolor
    Hplot Draw Xdraw Htab Home Rot Scale Shload Trace Notrace Normal Inverse Flash Color Pop Vtab
    Himem Lomem Onerr Resume Recall Store Speed Let Goto Run If Restore Ampersand Gosub Return Rem
    Stop On Wait Load Save Def Poke Print Cont List Clear Get New Tab To Fn Spc Then At Not Step
    Plus Minus Times Divide Power And Or Greater Equal Less Sgn Int Abs Usr Fre Scrn Pdl Pos Sqr Rnd
    Log Exp Cos Sin Tan Atn Peek Len Str Val Asc Chr Left Right Mid
}

impl Token {
    const FIRST_BYTE: u8 = 0x80;

    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        Self::ALL.get(usize::from(byte.checked_sub(Self::FIRST_BYTE)?)).copied()
    }

    pub(crate) const fn byte(self) -> u8 {
        Self::FIRST_BYTE + self as u8
    }

    /// The address of its routine, if it starts a statement.
    pub(crate) fn routine(self) -> Option<u16> {
        STATEMENTS.get(self as usize).copied()
    }

    /// The keywords that start with a character, in order.
    pub(crate) fn starting_with(first: u8) -> impl Iterator<Item = Self> {
        static FIRSTS: LazyLock<[u8; 107]> =
            LazyLock::new(|| KEYWORDS.map(|text| text.as_bytes()[0]));
        FIRSTS.iter().zip(&Self::ALL).filter(move |pair| *pair.0 == first).map(|pair| *pair.1)
    }

    pub(crate) fn text(self) -> &'static str {
        KEYWORDS[self as usize]
    }
}

impl From<Token> for u8 {
    fn from(token: Token) -> Self {
        token.byte()
    }
}
