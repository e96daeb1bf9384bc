//! The grammar: a squeezed statement becomes a tree that borrows its names from the text.
//!
//! No word is reserved, and nothing here knows what a name stands for: `A(I)` may yet be an array
//! element or a call.

mod declaration;
mod expression;
mod statement;
mod tree;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{cut, eof};
use nom::error::{ErrorKind, ParseError};
use nom::multi::separated_list1;
use nom::sequence::{delimited, terminated};

pub(super) use tree::*;

use super::source::restore_literals;

/// Where parsing gave up: the text that is left.
#[derive(Debug)]
struct Stuck<'a>(&'a str);

impl<'a> ParseError<&'a str> for Stuck<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Self(rest)
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }

    /// The attempt that got furthest is most likely the one that was meant.
    fn or(self, other: Self) -> Self {
        if self.0.len() < other.0.len() { self } else { other }
    }
}

type Parsed<'a, T> = nom::IResult<&'a str, T, Stuck<'a>>;

/// A parser of squeezed text.
trait Rule<'a, T>: Parser<&'a str, Output = T, Error = Stuck<'a>> {}

impl<'a, T, P: Parser<&'a str, Output = T, Error = Stuck<'a>>> Rule<'a, T> for P {}

/// What is wrong with a statement, and at which offset.
pub(super) type SyntaxError = (usize, String);

/// Parses a statement. Only the first of a unit can be a FUNCTION statement, as `REAL FUNCTION A(N)` shows.
pub(super) fn parse(text: &str, first: bool) -> Result<Statement<'_>, SyntaxError> {
    whole(text, |text| statement::statement(text, first))
}

pub(super) fn parse_expression(text: &str) -> Result<Expression<'_>, SyntaxError> {
    whole(text, expression::expression)
}

fn whole<'a, T>(text: &'a str, rule: impl Rule<'a, T>) -> Result<T, SyntaxError> {
    const MAX_NESTING: i32 = 90;
    let mut depth = 0;
    for (offset, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth < 0 {
            return Err((offset, "a ) has no ( before it".into()));
        } else if depth > MAX_NESTING {
            return Err((offset, format!("parentheses nest more than {MAX_NESTING} deep")));
        }
    }
    if depth > 0 {
        return Err((text.len(), "a ( is never closed".into()));
    }
    let rest = match terminated(rule, eof).parse(text) {
        Ok((_, parsed)) => return Ok(parsed),
        Err(nom::Err::Error(Stuck(rest)) | nom::Err::Failure(Stuck(rest))) => rest,
        Err(nom::Err::Incomplete(_)) => "",
    };
    let shown: String =
        String::from_utf8_lossy(&restore_literals(rest)).trim_end().chars().take(20).collect();
    let message = match rest.len() {
        _ if let Some(what) = unsupported(text) => return Err((0, what.into())),
        0 => "syntax error: the statement ends too soon".into(),
        length if length == text.len() => "this is not a FORTRAN 77 statement".into(),
        _ => format!("syntax error at {shown}"),
    };
    Err((text.len() - rest.len(), message))
}

/// Names the language of a statement that belongs to another.
fn unsupported(text: &str) -> Option<&'static str> {
    let begins = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
    if begins(&["MODULE", "USE", "CONTAINS", "INTERFACE", "ALLOCATE(", "TYPE(", "TYPE::", "WHERE("])
    {
        Some("this statement is Fortran 90, which Trapdoor does not compile")
    } else {
        begins(&["STRUCTURE/", "RECORD/"]).then_some("DEC's STRUCTURE and RECORD are not supported")
    }
}

fn stuck<T>(rest: &str) -> Parsed<'_, T> {
    Err(nom::Err::Error(Stuck(rest)))
}

fn bracketed<'a, T>(inside: impl Rule<'a, T>) -> impl Rule<'a, T> {
    delimited(char('('), inside, char(')'))
}

/// Items with commas between. An item that fails is the error, not the comma before it.
fn list<'a, T>(item: impl Rule<'a, T>) -> impl Rule<'a, Vec<T>> {
    separated_list1(char(','), cut(item))
}

/// The characters outside all parentheses, with their offsets. The outermost parentheses are among them.
fn outermost(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        depth -= i32::from(byte == b')');
        let outside = depth == 0;
        depth += i32::from(byte == b'(');
        outside
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_tells_a_loop_from_an_assignment() {
        assert!(matches!(parse("DO10I=1,5", false), Ok(Statement::Action(Action::Do { .. }))));
        assert!(matches!(parse("DO10I=1.5", false), Ok(Statement::Action(Action::Assign(..)))));
    }

    #[test]
    fn keywords_are_not_reserved() {
        for text in ["IF(I)=1", "FORMAT(I)=2", "END=3", "CALLX=GOTO"] {
            assert!(matches!(parse(text, false), Ok(Statement::Action(Action::Assign(..)))));
        }
    }

    #[test]
    fn only_a_first_statement_begins_a_function() {
        assert!(matches!(parse("REALFUNCTIONA(N)", true), Ok(Statement::Header(_))));
        assert!(matches!(parse("REALFUNCTIONA(N)", false), Ok(Statement::Declaration(_))));
    }

    #[test]
    fn an_error_points_at_its_cause() {
        assert_eq!(parse("CALLX(1,2+*3)", false).unwrap_err(), (10, "syntax error at *3)".into()));
    }

    #[test]
    fn deep_nesting_is_refused_and_a_long_sum_is_not() {
        assert!(parse(&format!("I={}1", "-".repeat(50_000)), false).is_err());
        assert!(parse(&format!("{}I=1", "IF(A)".repeat(20_000)), false).is_err());
        assert!(parse(&format!("I=1{}", "+1".repeat(50_000)), false).is_ok());
    }
}
