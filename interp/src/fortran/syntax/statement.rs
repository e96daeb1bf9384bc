//! Tells the kinds of statement apart, and parses the executable ones.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, u32};
use nom::combinator::{cut, eof, not, opt};
use nom::sequence::{preceded, separated_pair, terminated};

use super::declaration::{data, declaration, header, signature, typed_function};
use super::expression::{expression, is_assignment_sign, item, name, range, reference, starred};
use super::{
    Action, Expression, Io, Item, Parsed, Repetition, Rule, Statement, UnitKind, Verb, bracketed,
    list, outermost, stuck,
};
use crate::fortran::source::restore_literals;

type Specifiers<'a> = Vec<(&'a str, Expression<'a>)>;

pub(super) fn statement(text: &str, first: bool) -> Parsed<'_, Statement<'_>> {
    let declares = text.starts_with("PARAMETER ") || text.contains("::");
    if !declares && outermost(text).any(|(_, byte)| byte == b'=') {
        return action(text, true).map(|(rest, action)| (rest, Statement::Action(action)));
    }
    let text = text.strip_prefix("RECURSIVE").filter(|_| first).unwrap_or(text);
    if first && let Ok((rest, header)) = typed_function(text) {
        return Ok((rest, Statement::Header(header)));
    }
    let unit = alt((tag("PROGRAM"), tag("SUBROUTINE"), tag("FUNCTION"), tag("BLOCKDATA")));
    alt((
        declaration.map(Statement::Declaration),
        preceded(tag("DATA"), cut(data)).map(Statement::Data),
        preceded(tag("FORMAT"), cut(format)),
        (tag("END"), opt((unit, opt(name))), eof).map(|_| Statement::End),
        header.map(Statement::Header),
        preceded(tag("ENTRY"), cut(signature(UnitKind::Subroutine))).map(Statement::Entry),
        (|text| action(text, true)).map(Statement::Action),
    ))
    .parse(text)
}

fn format(text: &str) -> Parsed<'_, Statement<'_>> {
    let (mut pieces, mut values, mut text) = (Vec::new(), Vec::new(), text);
    while let Some((before, inside)) = text.split_once('<') {
        let Some((inside, after)) = inside.split_once('>') else { return stuck(inside) };
        values.push(terminated(expression, eof).parse(inside).or_else(|_| stuck(text))?.1);
        pieces.push(restore_literals(before));
        text = after;
    }
    if values.is_empty() {
        return Ok(("", Statement::Format(restore_literals(text))));
    }
    pieces.push(restore_literals(text));
    Ok(("", Statement::VariableFormat(pieces, values)))
}

/// Whether this is `name(...)(...) = ...` with no comma outside parentheses, which would make it a DO.
fn is_assignment(text: &str) -> bool {
    let Ok((after_name, _)) = name(text) else { return false };
    let mut outside = outermost(after_name).skip_while(|&(_, byte)| byte == b'(' || byte == b')');
    outside.next().is_some_and(|(at, byte)| byte == b'=' && is_assignment_sign(after_name, at))
        && !(text.starts_with("DO") && outside.any(|(_, byte)| byte == b','))
}

/// An executable statement. That of a logical IF is not `whole`, and cannot be another.
fn action(text: &str, whole: bool) -> Parsed<'_, Action<'_>> {
    if is_assignment(text) {
        let sides = separated_pair(reference, char('='), expression);
        return cut(sides).map(|(target, value)| Action::Assign(target, value)).parse(text);
    }
    if let Some(condition) = text.strip_prefix("IF").filter(|rest| rest.starts_with('(')) {
        return cut(|text| conditional(text, whole)).parse(condition);
    }
    let else_if = preceded(tag("IF"), cut(terminated(bracketed(expression), tag("THEN"))));
    let assign_label = separated_pair(u32, tag("TO"), name);
    alt((
        preceded(tag("CALL"), cut(reference)).map(Action::Call),
        preceded(tag("GOTO"), cut(goto)),
        preceded(tag("RETURN"), opt(expression)).map(Action::Return),
        alt((tag("CONTINUE"), eof)).map(|_| Action::Continue),
        preceded(tag("DO"), repetition),
        preceded(tag("ELSE"), opt(else_if)).map(Action::Else),
        tag("ENDIF").map(|_| Action::EndIf),
        tag("ENDDO").map(|_| Action::EndDo),
        tag("EXIT").map(|_| Action::Exit),
        tag("CYCLE").map(|_| Action::Cycle),
        preceded(tag("STOP"), opt(expression)).map(Action::Stop),
        preceded(tag("PAUSE"), opt(expression)).map(Action::Pause),
        preceded(tag("ASSIGN"), cut(assign_label)).map(|(to, name)| Action::AssignLabel(to, name)),
        selection,
        preceded(tag("DEFINEFILE"), list(define_file)).map(Action::DefineFiles),
        // FIND only moved the disk's arm ahead of a READ, and FLUSH has nothing to do.
        (alt((tag("FIND"), tag("FLUSH"))), specifiers(&["UNIT"])).map(|_| Action::Continue),
        io.map(Action::Io),
    ))
    .parse(text)
}

fn conditional(text: &str, whole: bool) -> Parsed<'_, Action<'_>> {
    let (text, condition) = bracketed(expression).parse(text)?;
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let label = || preceded(char(','), u32);
        let (text, labels) = (u32, label(), label()).parse(text)?;
        Ok((text, Action::ArithmeticIf(condition, labels.into())))
    } else if !whole || text.is_empty() {
        stuck(text)
    } else if text == "THEN" {
        Ok(("", Action::If(condition)))
    } else {
        let (text, action) = action(text, false)?;
        Ok((text, Action::LogicalIf(condition, Box::new(action))))
    }
}

/// The parts of Fortran 90's SELECT CASE.
fn selection(text: &str) -> Parsed<'_, Action<'_>> {
    let range = (opt(expression), opt(preceded(char(':'), opt(expression))))
        .map(|(low, high)| [low.clone(), high.unwrap_or(low)]);
    alt((
        preceded(tag("SELECTCASE"), cut(bracketed(expression))).map(Action::Select),
        tag("CASEDEFAULT").map(|_| Action::Case(Vec::new())),
        preceded(tag("CASE"), bracketed(list(range))).map(Action::Case),
        tag("ENDSELECT").map(|_| Action::EndSelect),
    ))
    .parse(text)
}

fn goto(text: &str) -> Parsed<'_, Action<'_>> {
    let labels = || bracketed(list(u32));
    let computed = separated_pair(labels(), opt(char(',')), expression);
    alt((
        u32.map(Action::Goto),
        computed.map(|(labels, choice)| Action::ComputedGoto(labels, choice)),
        terminated(name, opt((opt(char(',')), labels()))).map(Action::AssignedGoto),
    ))
    .parse(text)
}

fn repetition(text: &str) -> Parsed<'_, Action<'_>> {
    let repetition = alt((
        preceded(tag("WHILE"), bracketed(expression)).map(Repetition::While),
        range.map(Repetition::Counted),
        eof.map(|_| Repetition::While(Expression::Logical(true))),
    ));
    let parts = (opt(terminated(u32, opt(char(',')))), repetition);
    parts.map(|(end, repetition)| Action::Do { end, repetition }).parse(text)
}

fn io(text: &str) -> Parsed<'_, Io<'_>> {
    const UNIT: &[&str] = &["UNIT"];
    const TRANSFER: &[&str] = &["UNIT", "FMT"];
    // DEC's ENCODE and DECODE: a count of characters, a format, and any variable as the record.
    const CODING: &[&str] = &["RECL", "FMT", "BUFFER"];
    let listed =
        |keyword, verb, positional| {
            preceded(tag(keyword), (specifiers(positional), items))
                .map(move |(specifiers, items)| Io { verb, specifiers, items })
        };
    let terminal = |keyword, verb| {
        preceded(tag(keyword), (starred, items)).map(move |(format, items)| Io {
            verb,
            specifiers: vec![("UNIT", Expression::Star), ("FMT", format)],
            items,
        })
    };
    let auxiliary = |keyword, verb| {
        let bare = expression.map(|unit| vec![("UNIT", unit)]);
        preceded(tag(keyword), cut(alt((terminated(specifiers(UNIT), eof), bare))))
            .map(move |specifiers| Io { verb, specifiers, items: Vec::new() })
    };
    alt((
        listed("READ", Verb::Read, TRANSFER),
        listed("WRITE", Verb::Write, TRANSFER),
        listed("DECODE", Verb::Read, CODING),
        listed("ENCODE", Verb::Write, CODING),
        terminal("READ", Verb::Read),
        terminal("ACCEPT", Verb::Read),
        terminal("PRINT", Verb::Write),
        terminal("TYPE", Verb::Write),
        auxiliary("OPEN", Verb::Open),
        auxiliary("CLOSE", Verb::Close),
        auxiliary("INQUIRE", Verb::Inquire),
        auxiliary("REWIND", Verb::Rewind),
        auxiliary("BACKSPACE", Verb::Backspace),
        auxiliary("ENDFILE", Verb::EndFile),
    ))
    .parse(text)
}

/// A control list, whose first members take the `positional` keywords if they have none.
fn specifiers<'a>(positional: &'static [&'static str]) -> impl Rule<'a, Specifiers<'a>> {
    let keyword = terminated(name, (char('='), not(char('='))));
    bracketed(list((opt(keyword), starred))).map(move |given| {
        let named = given.into_iter().enumerate().map(|(index, given)| match given {
            (Some(keyword), value) => (keyword, value),
            (None, value) if index < positional.len() => (positional[index], value),
            // DEC's READONLY and the like stand alone.
            (None, Expression::Reference(word)) => (word.name, Expression::Star),
            (None, value) => ("a value with no keyword", value),
        });
        named.collect()
    })
}

fn items(text: &str) -> Parsed<'_, Vec<Item<'_>>> {
    let items = preceded(opt(char(',')), list(|text| item(text, expression)));
    alt((eof.map(|_| Vec::new()), items)).parse(text)
}

/// `unit (records, size, U, variable)`. With IBM's E or L for the U, the size counts bytes.
fn define_file(text: &str) -> Parsed<'_, Io<'_>> {
    let shape =
        (expression, char(','), expression, char(','), one_of("UEL"), char(','), expression);
    let (text, (unit, (_, _, size, _, form, _, next))) =
        (super::expression::atom, bracketed(shape)).parse(text)?;
    let mut specifiers = vec![("UNIT", unit), ("RECL", size), ("ASSOCIATEVARIABLE", next)];
    specifiers.extend((form != 'U').then(|| ("FORM", Expression::Text(b"FORMATTED".into()))));
    Ok((text, Io { verb: Verb::DefineFile, specifiers, items: Vec::new() }))
}
