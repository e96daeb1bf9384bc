//! What the words of a source give away about the compiler that it was written for.

use logos::Logos;

use crate::fortran::Dialect;
use crate::fortran::source::{code_of, is_comment};

/// A piece of a line, in capitals. Strings are one piece, so that their words count for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t]+")]
pub(super) enum Token {
    #[regex(r"[A-Z][A-Z0-9_$]*")]
    Word,
    #[regex(r"[0-9]+")]
    Number,
    #[regex(r"[0-9]+H")]
    Hollerith,
    #[regex(br"'[^']*'")]
    Text,
    #[regex(r#""[0-7]+"#)]
    Octal,
    #[token("::")]
    #[token(";")]
    Modern,
    #[regex(r"%(VAL|REF|DESCR|LOC)")]
    Passing,
    #[regex(br".", priority = 0)]
    Other,
}

/// The statements of a source, roughly: continuation lines are joined, and nothing is included.
pub(super) fn statements(text: &[u8]) -> Vec<Vec<u8>> {
    let mut statements: Vec<Vec<u8>> = Vec::new();
    let is_code = |line: &&[u8]| !is_comment(line) && !line.starts_with(b"#");
    for (field, continues) in text.split(|&byte| byte == b'\n').filter(is_code).map(code_of) {
        let mut quoted = false;
        let code = field.iter().take_while(|&&byte| {
            quoted ^= byte == b'\'';
            quoted || byte != b'!'
        });
        match statements.last_mut().filter(|_| continues) {
            Some(statement) => statement.extend(code),
            None => statements.push(code.copied().collect()),
        }
    }
    statements
}

/// The pieces of a statement in capitals. A Hollerith constant is given as its text.
pub(super) fn tokens(statement: &[u8]) -> Vec<(Token, &[u8])> {
    let (mut lexer, mut tokens) = (Token::lexer(statement), Vec::new());
    while let Some(token) = lexer.next() {
        let (token, mut text) = (token.unwrap_or(Token::Other), lexer.slice());
        if token == Token::Hollerith {
            let count: usize =
                String::from_utf8_lossy(&text[..text.len() - 1]).parse().unwrap_or(0);
            text = &lexer.remainder()[..count.min(lexer.remainder().len())];
            lexer.bump(text.len());
        }
        tokens.push((token, text));
    }
    tokens
}

/// How often each sign was seen.
#[derive(Debug, Default)]
pub(super) struct Clues {
    /// The A edits of each width.
    widths: [u32; 6],
    pdp10: u32,
    pdp11: u32,
    vax: u32,
    ibm: u32,
    unix: u32,
    /// What all of DEC's compilers had, and no others.
    dec: u32,
    /// Formats that begin with `$`.
    prompts: u32,
    /// Types with a size in bytes, and CHARACTER.
    sizes: u32,
    characters: u32,
    /// What no compiler for a PDP-11 read as it is meant.
    recent: u32,
    /// Backslashes that can only be escapes, those that may be, and those that cannot.
    escapes: [u32; 3],
    /// Formats that begin with a blank, with a digit or sign that moves the paper, and with other text.
    openings: [u32; 3],
    pub lower_case: bool,
}

impl Clues {
    pub fn add(&mut self, text: &[u8]) {
        for statement in statements(text) {
            let capitals = statement.to_ascii_uppercase();
            self.lower_case |= capitals != statement;
            let tokens = tokens(&capitals);
            self.statement(&tokens);
            for (index, &(token, text)) in tokens.iter().enumerate() {
                match token {
                    Token::Word => self.word(
                        text,
                        &tokens[index + 1..],
                        index > 0 && tokens[index - 1].1 == b"CALL",
                    ),
                    Token::Text => self.string(text),
                    Token::Octal if !capitals.contains(&b'\'') => self.dec += 1,
                    Token::Passing => self.vax += 5,
                    _ => {}
                }
            }
        }
    }

    fn statement(&mut self, tokens: &[(Token, &[u8])]) {
        let has = |wanted: &[u8]| tokens.iter().any(|token| token.1 == wanted);
        match tokens {
            [(_, b"FORMAT"), (_, b"("), edits @ ..] => self.format(edits),
            [(_, b"PARAMETER"), (Token::Word, _), ..] => {
                (self.dec, self.recent) = (self.dec + 3, self.recent + 1)
            }
            [(_, b"TYPE" | b"ACCEPT"), (Token::Number, _) | (_, b"*"), ..] => self.dec += 1,
            [(_, b"ENCODE" | b"DECODE"), (_, b"("), ..] | [(_, b"BYTE"), (Token::Word, _), ..] => {
                self.dec += 1
            }
            [(_, b"VIRTUAL"), (Token::Word, _), ..] => self.pdp11 += 5,
            [(_, b"INCLUDE"), (_, name), ..]
                if name.ends_with(b"LIST'") || name.contains(&b'$') =>
            {
                self.vax += 5
            }
            [(_, b"NAMELIST"), (_, b"/"), ..] => self.recent += 1,
            [(_, b"CHARACTER"), rest @ ..] => {
                self.characters += 1;
                self.recent += u32::from(matches!(rest, [(_, b"("), ..]));
            }
            [(_, b"INTEGER" | b"LOGICAL" | b"REAL"), (_, b"*"), ..] => self.sizes += 1,
            _ => {}
        }
        // A string in double quotes is no piece, so what lies in one proves nothing.
        let quotes = has(b"\"") || tokens.iter().any(|token| token.0 == Token::Octal);
        if !quotes
            && (has(b";") || has(b"::") && (has(b"=") || has(b"DIMENSION")))
            && !has(b"FORMAT")
        {
            (self.unix, self.recent) = (self.unix + 3, self.recent + 1);
        }
    }

    fn format(&mut self, edits: &[(Token, &[u8])]) {
        let opening = match edits {
            [(Token::Text, [_, first, ..]) | (Token::Hollerith, [first, ..]), ..] => Some(*first),
            [(Token::Number, _), (Token::Word, [b'X', ..]), ..] => Some(b' '),
            _ => None,
        };
        match opening {
            Some(b' ') => self.openings[0] += 1,
            Some(b'0' | b'1' | b'+') => self.openings[1] += 1,
            Some(b'$') => self.prompts += 1,
            Some(_) => self.openings[2] += 1,
            None => {}
        }
        let quotes = edits.iter().any(|edit| edit.1.starts_with(b"\""));
        for (index, edit) in edits.iter().enumerate() {
            let ends = matches!(edits.get(index + 1), Some((_, b"," | b")")));
            match *edit {
                (Token::Word, [b'A', width @ b'1'..=b'5']) => {
                    self.widths[usize::from(width - b'0')] += 1
                }
                (Token::Word, b"G" | b"I" | b"F") if ends => self.pdp10 += 1,
                (Token::Word, b"Q") | (Token::Other, b"<") if !quotes => {
                    (self.dec, self.recent) = (self.dec + 1, self.recent + 1)
                }
                _ => {}
            }
        }
    }

    fn word(&mut self, word: &[u8], after: &[(Token, &[u8])], called: bool) {
        match (word, after) {
            (
                [b'S', b'Y', b'S', b'$', ..]
                | [b'L', b'I', b'B', b'$', ..]
                | [b'F', b'O', b'R', b'$', ..],
                _,
            ) => self.vax += 5,
            (b"IFILE" | b"OFILE" | b"SETRAN" | b"SAVRAN" | b"RELEAS", _) if called => {
                self.pdp10 += 5
            }
            (b"CMS" | b"RDMIN", _) if called => self.ibm += 5,
            (b"ASSIGN" | b"ERRSET" | b"CLOSE", _) if called => self.dec += 1,
            (
                b"SRAND" | b"ITIME" | b"LTIME" | b"FDATE" | b"GETARG" | b"GETENV" | b"SYSTEM"
                | b"FLUSH" | b"SYSTEM_CLOCK" | b"RANDOM_NUMBER" | b"RANDOM_SEED" | b"DATE_AND_TIME",
                _,
            ) if called => self.unix += 5,
            (b"RAN", [(_, b"("), (Token::Word, _), (_, b","), (Token::Word, _), (_, b")"), ..]) => {
                self.pdp11 += 1
            }
            (b"READONLY" | b"CARRIAGECONTROL" | b"RECORDSIZE", [(_, b"=" | b"," | b")"), ..])
            | (b"SECNDS", _) => self.dec += 1,
            (b"TYPE", [(_, b"="), (Token::Text, b"'OLD'" | b"'NEW'" | b"'UNKNOWN'"), ..]) => {
                self.dec += 1
            }
            _ => {}
        }
    }

    fn string(&mut self, text: &[u8]) {
        self.pdp10 +=
            5 * u32::from(matches!(text, b"'SEQIN'" | b"'SEQOUT'" | b"'SEQINOUT'" | b"'RANDIN'"));
        let mut rest = text;
        while let Some(at) = rest.iter().position(|&byte| byte == b'\\') {
            let kind = match rest[at + 1..] {
                [b'X', a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit() => 0,
                [b'0', b'0'..=b'7', b'0'..=b'7', ..] => 0,
                [b'N' | b'T' | b'B' | b'F' | b'R' | b'0' | b'\\', ..] => 1,
                _ => 2,
            };
            self.escapes[kind] += 1;
            rest = rest.get(at + 2..).unwrap_or_default();
        }
    }

    /// Whether the source has something that Seventh Edition f77 would refuse or misread.
    pub fn rules_out_f77(&self) -> bool {
        self.recent > 0 || self.escapes[0] > self.escapes[2] || self.prompts > 1 && self.dec > 0
    }

    /// Whether its backslashes are escapes, rather than parts of a drawing or a path.
    pub fn has_escapes(&self) -> bool {
        let [certain, possible, impossible] = self.escapes;
        certain > impossible || possible > 0 && impossible == 0
    }

    /// Whether the formats were written for a printer that obeys their first character.
    pub fn moves_paper(&self) -> bool {
        let [blank, moving, other] = self.openings;
        moving > 0 && blank + moving >= 10 * other
    }

    /// Every dialect, the likeliest first, each with whether anything speaks for it.
    pub fn ranking(&self) -> Vec<(Dialect, bool)> {
        let [_, _, two, _, four, five] = self.widths;
        let old = self.characters == 0;
        let words_of_five = if old && self.sizes == 0 && five > four {
            2 * (five - four) + self.dec + self.prompts
        } else {
            0
        };
        let small = old && self.vax == 0 && (self.pdp11 > 0 || self.dec > 0 && two > four);
        let mut scores = [
            (Dialect::Unix, self.unix + 3 * self.escapes[0]),
            (Dialect::Vax, self.vax + self.dec + self.prompts / 2),
            (
                Dialect::Pdp10,
                if self.sizes == 0 {
                    self.pdp10 + words_of_five.max(self.dec * u32::from(self.pdp10 >= 5))
                } else {
                    0
                },
            ),
            (Dialect::Dec, if small { self.pdp11 + self.dec + self.prompts + 1 } else { 0 }),
            (Dialect::Ibm, self.ibm),
        ];
        scores.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        scores.into_iter().map(|(dialect, score)| (dialect, score > 0)).collect()
    }
}
