//! Parses the text of a line into the bytes that Integer BASIC stores.
//!
//! A rule tries its alternatives in order, and once one has matched no other is tried. So `ENDX=1`
//! is an error, though `LET=1` assigns. Blanks and control characters count only in quotes and REM.

mod expression;
mod statement;

use trapdoor_machine::apple2::key::HIGH_BIT;

use super::error::BasicError;
use super::token::Token;

/// How deeply rules may nest, where a parenthesis counts 2 and a subscript 3.
const DEEPEST: u8 = 27;

/// Where a line comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Keyboard,
    /// A file may be in lower case, and its lines may hold commands such as `LOMEM:`, as patched programs do.
    File,
}

/// What a typed line is.
pub(super) enum Typed {
    /// A line of the program, with no tokens if it is to be deleted.
    Line {
        number: u16,
        tokens: Vec<u8>,
    },
    Command(Vec<u8>),
}

/// The text is ASCII. A byte with bit 7 set stands for itself, even if it is a quote.
pub(super) fn parse(text: &[u8], origin: Origin) -> Result<Typed, BasicError> {
    let mut parser = Parser::new(text, origin);
    let number = parser.digits();
    let is_sound =
        parser.is_at_end() || if number.is_some() { parser.statements() } else { parser.command() };
    let tokens = parser.finish(is_sound)?;
    Ok(match number {
        Some(number) => Typed::Line { number, tokens },
        None => Typed::Command(tokens),
    })
}

/// The numbers in a reply to INPUT, each with the offset of whatever follows its comma.
pub(super) fn numbers(text: &[u8]) -> Result<Vec<(i16, usize)>, BasicError> {
    let mut parser = Parser::new(text, Origin::Keyboard);
    let mut numbers = Vec::new();
    loop {
        let sign = if !parser.word("+") && parser.word("-") { -1 } else { 1 };
        let Some(number) = parser.digits() else { return parser.finish(false).map(|_| numbers) };
        let has_more = parser.word(",");
        numbers.push((sign * number.cast_signed(), parser.at));
        if !has_more {
            return parser.finish(true).map(|_| numbers);
        }
    }
}

/// A number or a string on its own, and whether it is a string.
pub(super) fn expression(text: &[u8]) -> Result<(Vec<u8>, bool), BasicError> {
    let mut parser = Parser::new(text, Origin::File);
    let is_string = parser.attempt(|parser| parser.string() && parser.is_at_end());
    let is_sound = is_string || parser.expression();
    Ok((parser.finish(is_sound)?, is_string))
}

/// An assignment on its own.
pub(super) fn assignment(text: &[u8]) -> Result<Vec<u8>, BasicError> {
    let mut parser = Parser::new(text, Origin::File);
    let is_sound = parser.assignment();
    parser.finish(is_sound)
}

/// Each rule says whether it has matched. One that has not may have moved on, unless it is under [`Parser::attempt`].
struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    origin: Origin,
    stored: Vec<u8>,
    depth: u8,
    /// An error that no other alternative can mend.
    fatal: Option<BasicError>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], origin: Origin) -> Self {
        Self { text, at: 0, origin, stored: Vec::new(), depth: 0, fatal: None }
    }

    fn finish(mut self, is_sound: bool) -> Result<Vec<u8>, BasicError> {
        let is_whole = is_sound && self.is_at_end();
        match self.fatal {
            None if is_whole => Ok(self.stored),
            error => Err(error.unwrap_or(BasicError::Syntax)),
        }
    }

    /// Skips blanks, and gives the character after them.
    fn peek(&mut self) -> Option<u8> {
        self.at += self.text[self.at..].iter().take_while(|&&byte| byte <= b' ').count();
        let next = self.text.get(self.at)?;
        Some(if self.origin == Origin::File { next.to_ascii_uppercase() } else { *next })
    }

    fn is_at_end(&mut self) -> bool {
        self.peek().is_none()
    }

    fn take_if(&mut self, is_wanted: impl FnOnce(&u8) -> bool) -> Option<u8> {
        self.peek().filter(is_wanted).inspect(|_| self.at += 1)
    }

    fn attempt(&mut self, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        let (at, length) = (self.at, self.stored.len());
        let has_matched = self.fatal.is_none() && rule(self);
        if !has_matched {
            self.at = at;
            self.stored.truncate(length);
        }
        has_matched
    }

    fn optional(&mut self, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempt(rule);
        true
    }

    fn repeated(&mut self, rule: impl Fn(&mut Self) -> bool) -> bool {
        while self.attempt(&rule) {}
        true
    }

    fn nested(&mut self, cost: u8, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        self.depth += cost;
        if self.depth > DEEPEST {
            self.fatal.get_or_insert(BasicError::TooLong);
        }
        let has_matched = self.attempt(rule);
        self.depth -= cost;
        has_matched
    }

    fn word(&mut self, word: &str) -> bool {
        self.attempt(|parser| word.bytes().all(|it| parser.take_if(|&next| next == it).is_some()))
    }

    fn token(&mut self, token: Token) -> bool {
        let has_matched = self.word(token.text());
        self.stored.extend(has_matched.then_some(token as u8));
        has_matched
    }

    fn any_token(&mut self, tokens: &[Token]) -> bool {
        tokens.iter().any(|&token| self.token(token))
    }

    /// A token and what follows it, or neither.
    fn clause(&mut self, token: Token, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempt(|parser| parser.token(token) && rule(parser))
    }

    fn digits(&mut self) -> Option<u16> {
        let mut value = None;
        while let Some(digit) = self.take_if(u8::is_ascii_digit) {
            let number = value.unwrap_or(0_i16).checked_mul(10);
            value = number.and_then(|number| number.checked_add((digit - b'0').into()));
            if value.is_none() {
                self.fatal.get_or_insert(BasicError::Overflow);
                break;
            }
        }
        value.map(i16::cast_unsigned)
    }

    /// Stores text as it is, up to a character or the end of the line.
    fn text_until(&mut self, end: Option<u8>) -> bool {
        let text = self.text[self.at..].iter().take_while(|&&byte| Some(byte) != end);
        for byte in text {
            self.stored.push(byte | HIGH_BIT);
            self.at += 1;
        }
        true
    }
}
