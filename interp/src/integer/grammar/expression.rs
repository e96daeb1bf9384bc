//! The rules for numbers, strings and variables.

use trapdoor_machine::apple2::key::HIGH_BIT;

use super::Parser;
use crate::integer::token::Token::{self, *};

/// Each comes before any shorter one that it starts with.
const OPERATORS: [Token; 15] = [
    Add, Subtract, Multiply, Divide, Equal, Unequal, AtLeast, Greater, AtMost, Differs, Less, And,
    Or, Mod, Power,
];
const FUNCTIONS: [Token; 5] = [Peek, Rnd, Sgn, Abs, Pdl];
/// A name ends where one of these starts, so `SCORE` is `SC OR E`.
const NOT_IN_NAMES: [Token; 7] = [And, HlinAt, Mod, Or, Step, Then, To];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> bool {
        self.operand() && self.repeated(|parser| parser.any_token(&OPERATORS) && parser.operand())
    }

    fn operand(&mut self) -> bool {
        self.attempt(|parser| {
            parser.any_token(&[Plus, Minus, Not]) && parser.nested(1, Self::operand)
        }) || self.number()
            || self.function()
            || self.attempt(|parser| {
                parser.string()
                    && parser.any_token(&[StringsEqual, StringsUnequal])
                    && parser.string()
            })
            || self.variable()
            || self.enclosed(Group, 2, Self::expression)
    }

    fn function(&mut self) -> bool {
        self.attempt(|parser| {
            parser.any_token(&FUNCTIONS) && parser.enclosed(Argument, 2, Self::expression)
        }) || self.enclosed(Len, 1, Self::string)
            || self.enclosed(Asc, 1, Self::string)
            || self.enclosed(Scrn, 2, |parser| {
                parser.expression() && parser.clause(ScrnRow, Self::expression)
            })
    }

    pub(super) fn enclosed(&mut self, open: Token, cost: u8, rule: fn(&mut Self) -> bool) -> bool {
        self.clause(open, |parser| parser.nested(cost, rule) && parser.token(Close))
    }

    pub(super) fn number(&mut self) -> bool {
        let Some((first, value)) = self.peek().zip(self.digits()) else { return false };
        self.stored.push(first | HIGH_BIT);
        self.stored.extend(value.to_le_bytes());
        true
    }

    pub(super) fn name(&mut self) -> bool {
        let mut next = self.take_if(u8::is_ascii_uppercase);
        let has_matched = next.is_some();
        while let Some(character) = next {
            self.stored.push(character | HIGH_BIT);
            let at = self.at;
            if NOT_IN_NAMES.iter().any(|keyword| self.word(keyword.text())) {
                self.at = at;
                break;
            }
            next = self.take_if(|next| next.is_ascii_uppercase() || next.is_ascii_digit());
        }
        has_matched
    }

    pub(super) fn variable(&mut self) -> bool {
        self.name() && self.optional(|parser| parser.enclosed(Element, 3, Self::expression))
    }

    pub(super) fn string_name(&mut self) -> bool {
        self.attempt(|parser| parser.name() && parser.token(Dollar))
    }

    /// A string that is to be changed.
    pub(super) fn string_variable(&mut self) -> bool {
        self.string_name()
            && self.optional(|parser| parser.enclosed(StringFrom, 3, Self::expression))
    }

    pub(super) fn string(&mut self) -> bool {
        let range = |parser: &mut Self| {
            parser.expression()
                && parser.optional(|parser| parser.clause(SubstringTo, Self::expression))
        };
        self.clause(OpenQuote, |parser| parser.text_until(Some(b'"')) && parser.token(CloseQuote))
            || self.string_name() && self.optional(|parser| parser.enclosed(Substring, 3, range))
    }
}
