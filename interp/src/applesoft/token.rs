//! The 107 keywords, and the bytes $80 to $EA that stand for them in a program.

macro_rules! tokens {
    ($($name:ident $text:literal)*) => {
        /// A keyword. The order is the tokenizer's, which takes the first that matches.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Token { $($name),* }

        impl Token {
            pub(crate) const ALL: [Self; 107] = [$(Self::$name),*];
            const TEXTS: [&'static str; 107] = [$($text),*];
        }
    };
}

tokens! {
    End "END" For "FOR" Next "NEXT" Data "DATA" Input "INPUT" Del "DEL" Dim "DIM" Read "READ"
    Gr "GR" Text "TEXT" PrSlot "PR#" InSlot "IN#" Call "CALL" Plot "PLOT" Hlin "HLIN" Vlin "VLIN"
    Hgr2 "HGR2" Hgr "HGR" Hcolor "HCOLOR=" Hplot "HPLOT" Draw "DRAW" Xdraw "XDRAW" Htab "HTAB"
    Home "HOME" Rot "ROT=" Scale "SCALE=" Shload "SHLOAD" Trace "TRACE" Notrace "NOTRACE"
    Normal "NORMAL" Inverse "INVERSE" Flash "FLASH" Color "COLOR=" Pop "POP" Vtab "VTAB"
    Himem "HIMEM:" Lomem "LOMEM:" Onerr "ONERR" Resume "RESUME" Recall "RECALL" Store "STORE"
    Speed "SPEED=" Let "LET" Goto "GOTO" Run "RUN" If "IF" Restore "RESTORE" Ampersand "&"
    Gosub "GOSUB" Return "RETURN" Rem "REM" Stop "STOP" On "ON" Wait "WAIT" Load "LOAD"
    Save "SAVE" Def "DEF" Poke "POKE" Print "PRINT" Cont "CONT" List "LIST" Clear "CLEAR"
    Get "GET" New "NEW"
    Tab "TAB(" To "TO" Fn "FN" Spc "SPC(" Then "THEN" At "AT" Not "NOT" Step "STEP"
    Plus "+" Minus "-" Times "*" Divide "/" Power "^" And "AND" Or "OR"
    Greater ">" Equal "=" Less "<"
    Sgn "SGN" Int "INT" Abs "ABS" Usr "USR" Fre "FRE" Scrn "SCRN(" Pdl "PDL" Pos "POS" Sqr "SQR"
    Rnd "RND" Log "LOG" Exp "EXP" Cos "COS" Sin "SIN" Tan "TAN" Atn "ATN" Peek "PEEK" Len "LEN"
    Str "STR$" Val "VAL" Asc "ASC" Chr "CHR$" Left "LEFT$" Right "RIGHT$" Mid "MID$"
}

impl Token {
    const FIRST_BYTE: u8 = 0x80;

    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        Self::ALL.get(usize::from(byte.checked_sub(Self::FIRST_BYTE)?)).copied()
    }

    pub(crate) const fn byte(self) -> u8 {
        Self::FIRST_BYTE + self as u8
    }

    pub(crate) fn text(self) -> &'static str {
        Self::TEXTS[self as usize]
    }
}

impl From<Token> for u8 {
    fn from(token: Token) -> Self {
        token.byte()
    }
}
