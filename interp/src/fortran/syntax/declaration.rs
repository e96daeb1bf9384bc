//! The statements that begin a unit, declare names and give initial values.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i64, one_of, satisfy};
use nom::combinator::{cut, eof, not, opt, peek, rest, success, value};
use nom::multi::{many1, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::expression::{atom, expression, item, name, reference, starred};
use super::{
    BaseType, DataSet, Declaration, Declarator, Expression, Header, Item, Parsed, Reference, Rule,
    TypeName, UnitKind, bracketed, list,
};

/// PROGRAM, SUBROUTINE, BLOCK DATA, and FUNCTION with no type.
pub(super) fn header(text: &str) -> Parsed<'_, Header<'_>> {
    let block_data = preceded(tag("BLOCKDATA"), opt(name)).map(|name| Header {
        kind: UnitKind::BlockData,
        name: name.unwrap_or("BLOCK DATA"),
        ty: None,
        dummies: Vec::new(),
    });
    alt((
        preceded(tag("PROGRAM"), cut(signature(UnitKind::Program))),
        preceded(tag("SUBROUTINE"), cut(signature(UnitKind::Subroutine))),
        preceded(tag("FUNCTION"), cut(signature(UnitKind::Function))),
        block_data,
    ))
    .parse(text)
}

pub(super) fn typed_function(text: &str) -> Parsed<'_, Header<'_>> {
    let (text, (ty, _, name, size)) = (type_name, tag("FUNCTION"), name, opt(size)).parse(text)?;
    let (text, dummies) = terminated(dummies, eof).parse(text)?;
    let ty = Some(TypeName { size: size.or(ty.size), ..ty });
    Ok((text, Header { kind: UnitKind::Function, name, ty, dummies }))
}

pub(super) fn signature<'a>(kind: UnitKind) -> impl Rule<'a, Header<'a>> {
    (name, opt(dummies)).map(move |(name, dummies)| Header {
        kind,
        name,
        ty: None,
        dummies: dummies.unwrap_or_default(),
    })
}

fn dummies(text: &str) -> Parsed<'_, Vec<&str>> {
    let dummy = alt((name.map(Some), value(None, one_of("*&$"))));
    let dummies = bracketed(opt(separated_list1(char(','), dummy)));
    dummies.map(|dummies| dummies.into_iter().flatten().flatten().collect()).parse(text)
}

fn type_name(text: &str) -> Parsed<'_, TypeName<'_>> {
    let base = alt((
        value(BaseType::Integer, tag("INTEGER")),
        value(BaseType::Logical, tag("LOGICAL")),
        value(BaseType::Real, tag("REAL")),
        value(BaseType::Character, tag("CHARACTER")),
        value(BaseType::Double, tag("DOUBLEPRECISION")),
        value(BaseType::DoubleComplex, tag("DOUBLECOMPLEX")),
        value(BaseType::Complex, tag("COMPLEX")),
        value(BaseType::Byte, tag("BYTE")),
    ));
    (base, opt(size)).map(|(base, size)| TypeName { base, size }).parse(text)
}

fn size(text: &str) -> Parsed<'_, Expression<'_>> {
    preceded(char('*'), alt((i64.map(Expression::Integer), bracketed(starred)))).parse(text)
}

pub(super) fn declaration(text: &str) -> Parsed<'_, Declaration<'_>> {
    let typed = (type_name, opt(alt((tag(","), tag("::")))), list(initialized));
    let definition = separated_pair(name, char('='), expression);
    alt((
        preceded(tag("COMMON"), cut(many1(common_block))).map(Declaration::Common),
        typed.map(|(ty, _, names)| Declaration::Names(Some(ty), names)),
        preceded(alt((tag("DIMENSION"), tag("VIRTUAL"))), list(declarator))
            .map(|names| Declaration::Names(None, names)),
        preceded(tag("EQUIVALENCE"), list(bracketed(list(reference))))
            .map(Declaration::Equivalence),
        tag("IMPLICITNONE").map(|_| Declaration::Implicit(Vec::new())),
        preceded(tag("IMPLICIT"), list((type_name, bracketed(list(letters)))))
            .map(Declaration::Implicit),
        preceded(tag("PARAMETER"), bracketed(list(definition))).map(Declaration::Parameter),
        preceded(tag("EXTERNAL"), list(name)).map(Declaration::External),
        preceded(tag("INTRINSIC"), list(name)).map(Declaration::Intrinsic),
        (tag("SAVE"), rest).map(|_| Declaration::Save),
    ))
    .parse(text)
}

fn letters(text: &str) -> Parsed<'_, (char, char)> {
    let letter = || satisfy(|c| c.is_ascii_uppercase());
    let range = (letter(), opt(preceded(char('-'), letter())));
    range.map(|(first, last)| (first, last.unwrap_or(first))).parse(text)
}

fn declarator(text: &str) -> Parsed<'_, Declarator<'_>> {
    let dimension = (starred, opt(preceded(char(':'), starred))).map(|ends| match ends {
        (lower, Some(upper)) => (Some(lower), upper),
        (upper, None) => (None, upper),
    });
    let parts = (name, opt(size), opt(bracketed(list(dimension))), opt(size));
    let build = |(name, early, bounds, late): (_, Option<_>, Option<_>, _)| Declarator {
        name,
        bounds: bounds.unwrap_or_default(),
        size: early.or(late),
        data: None,
    };
    parts.map(build).parse(text)
}

fn initialized(text: &str) -> Parsed<'_, Declarator<'_>> {
    let (text, (declarator, values)) = (declarator, opt(values)).parse(text)?;
    let target = || Item::One(Expression::Reference(Reference::plain(declarator.name)));
    let data = values.map(|values| DataSet { targets: vec![target()], values });
    Ok((text, Declarator { data, ..declarator }))
}

fn common_block(text: &str) -> Parsed<'_, (&str, Vec<Declarator<'_>>)> {
    let block = alt((delimited(char('/'), alt((name, success(""))), char('/')), success("")));
    let members =
        terminated(separated_list1(char(','), declarator), opt((char(','), peek(char('/')))));
    (block, members).parse(text)
}

/// What follows the word DATA.
pub(super) fn data(text: &str) -> Parsed<'_, Vec<DataSet<'_>>> {
    let target = |text| item(text, |text| reference.map(Expression::Reference).parse(text));
    let set = (list(target), cut(values)).map(|(targets, values)| DataSet { targets, values });
    many1(delimited(not(eof), set, opt(char(',')))).parse(text)
}

fn values(text: &str) -> Parsed<'_, Vec<(Option<Expression<'_>>, Expression<'_>)>> {
    let signed = (opt(one_of("+-")), atom).map(|(sign, value)| match sign {
        Some('-') => Expression::Negate(Box::new(value)),
        _ => value,
    });
    delimited(char('/'), list((opt(terminated(atom, char('*'))), signed)), char('/')).parse(text)
}
