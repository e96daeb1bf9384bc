//! The statements that begin a unit, declare names and give initial values.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i64, one_of, satisfy};
use nom::combinator::{cut, eof, not, opt, peek, rest, success, value};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::expression::{atom, expression, item, name, reference, starred};
use super::{
    BaseType, Bounds, DataSet, Declaration, Declarator, Expression, Header, Item, Parsed,
    Reference, Rule, TypeName, UnitKind, bracketed, list,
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
    // IBM's /X/ asks for a call by reference, which every call is.
    let dummy = alt((
        name.map(Some),
        delimited(char('/'), name, char('/')).map(Some),
        value(None, one_of("*&$")),
    ));
    let dummies = bracketed(opt(separated_list1(char(','), dummy)));
    dummies.map(|dummies| dummies.into_iter().flatten().flatten().collect()).parse(text)
}

fn base_type(text: &str) -> Parsed<'_, BaseType> {
    alt((
        value(BaseType::Integer, tag("INTEGER")),
        value(BaseType::Logical, tag("LOGICAL")),
        value(BaseType::Real, tag("REAL")),
        value(BaseType::Character, tag("CHARACTER")),
        value(BaseType::Double, tag("DOUBLEPRECISION")),
        value(BaseType::DoubleComplex, tag("DOUBLECOMPLEX")),
        value(BaseType::Complex, tag("COMPLEX")),
        value(BaseType::Byte, tag("BYTE")),
    ))
    .parse(text)
}

fn implicit_type(text: &str) -> Parsed<'_, TypeName<'_>> {
    (base_type, opt(size)).map(|(base, size)| TypeName { base, size }).parse(text)
}

/// Also as Fortran 90 writes it: `CHARACTER(LEN=2)`, `REAL(8)`.
fn type_name(text: &str) -> Parsed<'_, TypeName<'_>> {
    let (text, ty) = implicit_type(text)?;
    let (text, kind) =
        opt(bracketed(preceded(opt(alt((tag("LEN="), tag("KIND=")))), starred))).parse(text)?;
    let size = match (ty.base, kind) {
        (BaseType::Complex, Some(Expression::Integer(part))) => {
            Some(Expression::Integer(part.saturating_mul(2)))
        }
        (_, kind) => kind.or(ty.size),
    };
    Ok((text, TypeName { size, ..ty }))
}

/// A type statement, with the attributes that need no more than FORTRAN 77 has.
fn typed(text: &str) -> Parsed<'_, Declaration<'_>> {
    let idle = alt((
        tag("SAVE"),
        tag("INTENT(IN)"),
        tag("INTENT(OUT)"),
        tag("INTENT(INOUT)"),
        tag("VOLATILE"),
    ));
    let attribute = alt((
        preceded(tag("DIMENSION"), bounds).map(|bounds| ("DIMENSION", bounds)),
        alt((tag("PARAMETER"), tag("EXTERNAL"), idle)).map(|word| (word, Vec::new())),
    ));
    let attributes = terminated(many0(preceded(char(','), attribute)), tag("::"));
    let attributes = alt((attributes, opt(char(',')).map(|_| Vec::new())));
    let (text, (ty, attributes, mut names)) =
        (type_name, attributes, list(initialized)).parse(text)?;
    for (_, bounds) in &attributes {
        names
            .iter_mut()
            .filter(|name| name.bounds.is_empty())
            .for_each(|name| name.bounds = bounds.clone());
    }
    let constant = attributes.iter().any(|attribute| attribute.0 == "PARAMETER");
    Ok((
        text,
        if constant {
            Declaration::Constants(ty, names)
        } else {
            Declaration::Names(Some(ty), names)
        },
    ))
}

fn size(text: &str) -> Parsed<'_, Expression<'_>> {
    preceded(char('*'), alt((i64.map(Expression::Integer), bracketed(starred)))).parse(text)
}

pub(super) fn declaration(text: &str) -> Parsed<'_, Declaration<'_>> {
    let definitions = || list(separated_pair(name, char('='), expression));
    let group = (
        delimited(char('/'), name, char('/')),
        terminated(separated_list1(char(','), name), opt(char(','))),
    );
    let idle =
        alt((tag("SAVE"), tag("VOLATILE"), tag("AUTOMATIC"), tag("STATIC"), tag("OPTIONS/")));
    alt((
        preceded(tag("COMMON"), cut(many1(common_block))).map(Declaration::Common),
        typed,
        preceded(tag("NAMELIST"), cut(many1(group))).map(Declaration::Namelist),
        preceded(alt((tag("DIMENSION"), tag("VIRTUAL"))), list(declarator))
            .map(|names| Declaration::Names(None, names)),
        preceded(tag("EQUIVALENCE"), list(bracketed(list(reference))))
            .map(Declaration::Equivalence),
        alt((tag("IMPLICITNONE"), tag("IMPLICITUNDEFINED(A-Z)")))
            .map(|_| Declaration::Implicit(Vec::new())),
        preceded(tag("IMPLICIT"), list((implicit_type, bracketed(list(letters)))))
            .map(Declaration::Implicit),
        preceded(tag("PARAMETER"), bracketed(definitions())).map(Declaration::Parameter),
        preceded(tag("PARAMETER "), definitions()).map(Declaration::Untyped),
        preceded(tag("EXTERNAL"), list(preceded(opt(one_of("*&")), name)))
            .map(Declaration::External),
        preceded(tag("INTRINSIC"), list(name)).map(Declaration::Intrinsic),
        (idle, rest).map(|_| Declaration::Save),
    ))
    .parse(text)
}

fn letters(text: &str) -> Parsed<'_, (char, char)> {
    let letter = || satisfy(|c| c.is_ascii_uppercase());
    let range = (letter(), opt(preceded(char('-'), letter())));
    range.map(|(first, last)| (first, last.unwrap_or(first))).parse(text)
}

fn bounds(text: &str) -> Parsed<'_, Vec<Bounds<'_>>> {
    let dimension = (starred, opt(preceded(char(':'), starred))).map(|ends| match ends {
        (lower, Some(upper)) => (Some(lower), upper),
        (upper, None) => (None, upper),
    });
    bracketed(list(dimension)).parse(text)
}

fn declarator(text: &str) -> Parsed<'_, Declarator<'_>> {
    let parts = (name, opt(size), opt(bounds), opt(size));
    let build = |(name, early, bounds, late): (_, Option<_>, Option<_>, _)| Declarator {
        name,
        bounds: bounds.unwrap_or_default(),
        size: early.or(late),
        data: None,
        initial: Vec::new(),
    };
    parts.map(build).parse(text)
}

fn initialized(text: &str) -> Parsed<'_, Declarator<'_>> {
    // A closing `/)` would be taken for a division, so only simple values are listed.
    let listed = || separated_list1(char(','), signed);
    let array =
        alt((delimited(tag("(/"), listed(), tag("/)")), delimited(char('['), listed(), char(']'))));
    let initial = preceded(char('='), cut(alt((array, expression.map(|value| vec![value])))));
    let (text, (declarator, values, initial)) =
        (declarator, opt(values), opt(initial)).parse(text)?;
    let target = || Item::One(Expression::Reference(Reference::plain(declarator.name)));
    let data = values.map(|values| DataSet { targets: vec![target()], values });
    Ok((text, Declarator { data, initial: initial.unwrap_or_default(), ..declarator }))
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

fn signed(text: &str) -> Parsed<'_, Expression<'_>> {
    let negate =
        |(sign, value)| if sign == Some('-') { Expression::Negate(Box::new(value)) } else { value };
    (opt(one_of("+-")), atom).map(negate).parse(text)
}

fn values(text: &str) -> Parsed<'_, Vec<(Option<Expression<'_>>, Expression<'_>)>> {
    delimited(char('/'), list((opt(terminated(atom, char('*'))), signed)), char('/')).parse(text)
}
