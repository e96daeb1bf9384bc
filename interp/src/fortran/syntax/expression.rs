//! Constants, references and operators.

use logos::Logos;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, digit1, oct_digit1, one_of, satisfy, u32};
use nom::combinator::{cut, not, opt, peek, recognize, value};
use nom::sequence::{delimited, preceded, terminated};

use super::{
    Expression, Item, Operator, Parsed, Range, Reference, Rule, Stuck, bracketed, list, stuck,
};
use crate::fortran::source::literal_bytes;

/// How deep operands may nest, which bounds the stack that parsing and compiling take.
const MAX_DEPTH: u32 = 120;

const NOT_PRECEDENCE: u8 = 4;
const SIGN_PRECEDENCE: u8 = 7;

fn precedence(operator: Operator) -> u8 {
    use Operator::*;
    match operator {
        Equivalent | NotEquivalent => 1,
        Or => 2,
        And => 3,
        Less | LessOrEqual | Equal | NotEqual | GreaterOrEqual | Greater => 5,
        Join => 6,
        Add | Subtract => SIGN_PRECEDENCE,
        Multiply | Divide => 8,
        Power => 9,
    }
}

pub(super) fn name(text: &str) -> Parsed<'_, &str> {
    let inner = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    recognize((satisfy(|c| c.is_ascii_alphabetic()), take_while(inner))).parse(text)
}

pub(super) fn expression(text: &str) -> Parsed<'_, Expression<'_>> {
    tighter_than(text, 0, 0)
}

/// An expression, or `*`.
pub(super) fn starred(text: &str) -> Parsed<'_, Expression<'_>> {
    alt((value(Expression::Star, char('*')), expression)).parse(text)
}

pub(super) fn reference(text: &str) -> Parsed<'_, Reference<'_>> {
    nested_reference(text, 0)
}

/// A constant or a name, with no sign.
pub(super) fn atom(text: &str) -> Parsed<'_, Expression<'_>> {
    let plain = name.map(|name| Expression::Reference(Reference::plain(name)));
    alt((constant, |text| parenthesized(text, 0), plain)).parse(text)
}

fn operator(text: &str) -> Option<(&str, Operator)> {
    let mut lexer = Operator::lexer(text);
    let operator = lexer.next()?.ok()?;
    Some((lexer.remainder(), operator))
}

/// An expression of the operators whose precedence is above `floor`.
fn tighter_than(text: &str, floor: u8, depth: u32) -> Parsed<'_, Expression<'_>> {
    if depth > MAX_DEPTH {
        return Err(nom::Err::Failure(Stuck(text)));
    }
    let (mut text, mut left) = operand(text, floor, depth + 1)?;
    while let Some(level) = operator(text).map(|(_, next)| precedence(next)).filter(|&l| l > floor)
    {
        let mut links = Vec::new();
        while let Some((rest, next)) = operator(text).filter(|next| precedence(next.1) == level) {
            // Only ** groups from the right.
            let floor = level - u8::from(next == Operator::Power);
            let (rest, right) = cut(|text| tighter_than(text, floor, depth + 1)).parse(rest)?;
            links.push((next, right));
            text = rest;
        }
        left = Expression::Chain(Box::new(left), links);
    }
    Ok((text, left))
}

fn operand(text: &str, floor: u8, depth: u32) -> Parsed<'_, Expression<'_>> {
    if let Some(rest) = text.strip_prefix(".NOT.") {
        let (rest, inner) = tighter_than(rest, NOT_PRECEDENCE, depth)?;
        return Ok((rest, Expression::Not(Box::new(inner))));
    }
    match text.as_bytes().first() {
        Some(&sign @ (b'+' | b'-')) => {
            let (rest, inner) = tighter_than(&text[1..], floor.max(SIGN_PRECEDENCE), depth)?;
            let wrap = if sign == b'-' { Expression::Negate } else { Expression::Bracketed };
            Ok((rest, wrap(Box::new(inner))))
        }
        Some(b'(') => parenthesized(text, depth),
        // The VAX's %VAL, %REF and %DESCR say how to pass an argument, and every routine here takes a span.
        Some(b'%') => match nested_reference(&text[1..], depth)? {
            (rest, Reference { name: "LOC", arguments, .. }) => Ok((
                rest,
                Expression::Reference(Reference { arguments, ..Reference::plain("LOC") }),
            )),
            (rest, Reference { name: "VAL" | "REF" | "DESCR", arguments: Some(mut one), .. })
                if one.len() == 1 =>
            {
                Ok((rest, one.remove(0)))
            }
            _ => stuck(text),
        },
        Some(b'A'..=b'Z') if text.as_bytes().get(1) != Some(&b'\'') => {
            nested_reference(text, depth).map(|(rest, found)| (rest, Expression::Reference(found)))
        }
        _ => constant(text),
    }
}

fn parenthesized(text: &str, depth: u32) -> Parsed<'_, Expression<'_>> {
    let part = |text| tighter_than(text, 0, depth);
    let parts = bracketed((part, opt(preceded(char(','), part))));
    let build = |(first, second)| match second {
        Some(second) => Expression::Complex(Box::new([first, second])),
        None => Expression::Bracketed(Box::new(first)),
    };
    parts.map(build).parse(text)
}

fn nested_reference(text: &str, depth: u32) -> Parsed<'_, Reference<'_>> {
    let part = |text| tighter_than(text, 0, depth);
    let (mut text, mut reference) = name.map(Reference::plain).parse(text)?;
    if text.starts_with('(') && !has_outermost(text, b':') {
        let keyword = terminated(name, (char('='), not(char('='))));
        let argument = alt((
            preceded(one_of("*&$"), u32).map(Expression::ReturnLabel),
            value(Expression::Omitted, peek(one_of(",)"))),
            (keyword, part).map(|(keyword, value)| Expression::Named(keyword, Box::new(value))),
            part,
        ));
        let arguments = alt((value(Vec::new(), tag("()")), cut(bracketed(list(argument)))));
        (text, reference.arguments) = arguments.map(Some).parse(text)?;
    }
    if text.starts_with('(') && has_outermost(text, b':') {
        let ends = cut(bracketed((terminated(opt(part), char(':')), opt(part))));
        (text, reference.substring) = ends.map(|ends| Some(Box::new(ends.into()))).parse(text)?;
    }
    Ok((text, reference))
}

/// Whether the parentheses that open `text` hold `wanted` at their own level. `==` and its kin are no `=`.
fn has_outermost(text: &str, wanted: u8) -> bool {
    let mut depth = 0;
    let mut inside = text.bytes().enumerate().map_while(|(at, byte)| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        (depth > 0).then_some((at, byte, depth))
    });
    inside.any(|(at, byte, depth)| {
        byte == wanted && depth == 1 && (byte != b'=' || is_assignment_sign(text, at))
    })
}

/// Whether the `=` at `offset` stands alone.
pub(super) fn is_assignment_sign(text: &str, offset: usize) -> bool {
    !text[..offset].ends_with(['=', '<', '>', '/']) && !text[offset + 1..].starts_with('=')
}

fn constant(text: &str) -> Parsed<'_, Expression<'_>> {
    let logical = alt((
        value(true, alt((tag(".TRUE."), tag(".T.")))),
        value(false, alt((tag(".FALSE."), tag(".F.")))),
    ));
    let string = alt((quoted('\''), quoted('"'))).map(Expression::Text);
    alt((number, logical.map(Expression::Logical), bits, string)).parse(text)
}

fn quoted<'a>(quote: char) -> impl Rule<'a, Vec<u8>> {
    delimited(char(quote), take_while(move |c| c != quote), char(quote)).map(literal_bytes)
}

/// `O'17'`, `'17'O` and DEC's `"17`, with Z or X for hexadecimal and B for binary.
fn bits(text: &str) -> Parsed<'_, Expression<'_>> {
    let base = || one_of("OZXB");
    let prefixed = (base(), quoted('\''));
    let suffixed = (quoted('\''), base()).map(|(digits, base)| (base, digits));
    let dec = preceded(char('#'), oct_digit1).map(|digits: &str| ('O', digits.into()));
    let negative = preceded(tag("#-"), oct_digit1)
        .map_opt(|digits| Some(Expression::Integer(-i64::from_str_radix(digits, 8).ok()?)));
    let convert = |(base, digits): (char, Vec<u8>)| {
        let radix = match base {
            'B' => 2,
            'O' => 8,
            _ => 16,
        };
        u64::from_str_radix(&str::from_utf8(&digits).ok()?.replace(' ', ""), radix)
            .ok()
            .map(Expression::Bits)
    };
    alt((alt((prefixed, suffixed, dec)).map_opt(convert), negative)).parse(text)
}

fn number(text: &str) -> Parsed<'_, Expression<'_>> {
    // The point in 1.EQ.2 belongs to the operator.
    let no_operator = not(|rest| operator(rest).map_or(stuck(rest), Ok));
    let fraction = opt((no_operator, char('.'), opt(digit1)));
    let mantissa = alt((recognize((digit1, fraction)), recognize((char('.'), digit1))));
    let exponent = opt((one_of("ED"), opt(one_of("+-")), digit1));
    let convert = |digits: &str| {
        Some(if digits.contains('D') {
            Expression::Real { value: digits.replace('D', "E").parse().ok()?, bytes: 8 }
        } else if digits.contains(['.', 'E']) {
            Expression::Real { value: single(digits)?, bytes: 4 }
        } else {
            Expression::Integer(digits.parse().ok()?)
        })
    };
    recognize((mantissa, exponent)).map_opt(convert).parse(text)
}

/// A REAL constant with all its digits, for a machine that has more, unless two roundings would differ from one.
fn single(digits: &str) -> Option<f64> {
    let (once, exact) = (digits.parse::<f32>().ok()?, digits.parse::<f64>().ok()?);
    Some(if exact as f32 == once { exact } else { once.into() })
}

/// `I=FIRST,LAST,STEP`.
pub(super) fn range(text: &str) -> Parsed<'_, Box<Range<'_>>> {
    let further = || preceded(char(','), expression);
    let parts = (terminated(name, char('=')), cut((expression, further(), opt(further()))));
    let build = |(variable, (first, last, step))| Box::new(Range { variable, first, last, step });
    parts.map(build).parse(text)
}

/// A member of a list, which is an implied DO or else what `one` takes.
pub(super) fn item<'a>(
    text: &'a str,
    one: fn(&'a str) -> Parsed<'a, Expression<'a>>,
) -> Parsed<'a, Item<'a>> {
    if !(text.starts_with('(') && has_outermost(text, b'=')) {
        return one.map(Item::One).parse(text);
    }
    let mut items = Vec::new();
    let mut text = &text[1..];
    loop {
        let (rest, member) = terminated(|text| item(text, one), char(',')).parse(text)?;
        items.push(member);
        if (name, char('='), not(char('='))).parse(rest).is_ok() {
            let (rest, range) = terminated(range, char(')')).parse(rest)?;
            return Ok((rest, Item::Loop(items, range)));
        }
        text = rest;
    }
}
