//! The expression of `#if`: integers, symbols, `defined`, `!`, comparisons, `&&` and `||`.

use std::iter::Peekable;

use logos::{Lexer, Logos};

use super::preprocess::Macros;

const MAX_LENGTH: usize = 500;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip "[ \t]+")]
enum Token<'a> {
    #[regex("[A-Za-z0-9_]+")]
    Word(&'a str),
    #[regex(r"[!()<>]|[=!<>]=|&&|\|\|")]
    Sign(&'a str),
}

struct Evaluator<'a> {
    tokens: Peekable<Lexer<'a, Token<'a>>>,
    macros: &'a Macros,
}

pub(super) fn holds(text: &str, macros: &Macros) -> Result<bool, String> {
    let mut evaluator = Evaluator { tokens: Token::lexer(text).peekable(), macros };
    let value = (text.len() <= MAX_LENGTH).then(|| evaluator.binary(0)).flatten();
    match (value, evaluator.tokens.next()) {
        (Some(value), None) => Ok(value != 0),
        _ => Err("#if takes integers, symbols, defined(), !, comparisons, && and ||".into()),
    }
}

impl Evaluator<'_> {
    fn binary(&mut self, level: usize) -> Option<i64> {
        const LEVELS: [&[&str]; 4] = [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="]];
        let Some(signs) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(&sign) = signs.iter().find(|sign| self.take(sign)) {
            let right = self.binary(level + 1)?;
            left = i64::from(match sign {
                "||" => left != 0 || right != 0,
                "&&" => left != 0 && right != 0,
                "==" => left == right,
                "!=" => left != right,
                "<" => left < right,
                "<=" => left <= right,
                ">" => left > right,
                _ => left >= right,
            });
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<i64> {
        match self.tokens.next()?.ok()? {
            Token::Sign("!") => Some((self.operand()? == 0).into()),
            Token::Sign("(") => self.binary(0).filter(|_| self.take(")")),
            Token::Sign(_) => None,
            Token::Word("defined") => {
                let bracketed = self.take("(");
                let Token::Word(name) = self.tokens.next()?.ok()? else { return None };
                let defined = self.macros.contains_key(name.as_bytes());
                (!bracketed || self.take(")")).then_some(defined.into())
            }
            Token::Word(word) => {
                let text = self.macros.get(word.as_bytes()).map_or(word.as_bytes(), Vec::as_slice);
                Some(String::from_utf8_lossy(text).parse().unwrap_or(0))
            }
        }
    }

    fn take(&mut self, sign: &str) -> bool {
        self.tokens.next_if(|token| *token == Ok(Token::Sign(sign))).is_some()
    }
}
