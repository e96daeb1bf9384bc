//! What a debugger can see and change: the place in the program, the tables, variables and expressions.

use std::fmt;
use std::ops::Range;

use trapdoor_machine::apple2::Apple2;
use trapdoor_machine::apple2::key::HIGH_BIT;
use trapdoor_roms::integer::{entry, zp};
use trapdoor_roms::zp::INPUT_BUFFER;

use super::error::{BasicError, message};
use super::lines::{HEADER, number_of};
use super::listing::{Line, Program, unescaped};
use super::nouns::NO_NOUNS;
use super::token::{Item, Token, items};
use super::variables::{self, Variable};
use super::verbs::control::{Field, MOST_OPEN};
use super::{Integer, grammar};
use crate::applesoft::inspect::Upcoming;

const LONGEST: usize = 250;

/// A number or a string. It displays as PRINT shows it, with `{$0D}` for a control character.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Value {
    Number(i16),
    String(Vec<u8>),
}

impl Value {
    /// Whether it is other than zero or the empty string.
    pub fn is_true(&self) -> bool {
        *self != Self::Number(0) && *self != Self::String(Vec::new())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::String(bytes) => bytes.iter().try_for_each(|byte| match byte & !HIGH_BIT {
                byte @ b' '..=b'~' => write!(formatter, "{}", char::from(byte)),
                byte => write!(formatter, "{{${byte:02X}}}"),
            }),
        }
    }
}

/// An entry of the table of subroutines or of loops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`line` is that of the GOSUB or FOR")]
pub enum Frame {
    Gosub { line: u16 },
    For { variable: String, line: u16, value: i16, limit: i16, step: i16 },
}

/// An Apple in which Integer BASIC is switched in.
#[derive(Clone, Copy)]
pub struct Inspector<'a>(&'a Apple2);

impl<'a> Inspector<'a> {
    /// `None` while Applesoft is switched in.
    #[inline]
    pub fn of(apple: &'a Apple2) -> Option<Self> {
        apple.runs_integer().then_some(Self(apple))
    }

    /// What the next step is.
    pub fn upcoming(self) -> Upcoming {
        let (Self(apple), memory) = (self, &self.0.memory);
        match (apple.cpu.pc, self.line()) {
            (entry::STATEMENT, None) => Upcoming::Typed,
            (entry::STATEMENT, Some(line)) => {
                let is_first = memory.word(zp::PX).wrapping_sub(memory.word(zp::PR)) < HEADER;
                Upcoming::Statement { line, is_first }
            }
            (address, _) if apple.is_firmware(address) => Upcoming::Rest,
            (address, _) => Upcoming::Instruction(address),
        }
    }

    /// The line that is running, unless a command is.
    pub fn line(self) -> Option<u16> {
        let memory = &self.0.memory;
        self.0.runs_integer_program().then(|| number_of(memory, memory.word(zp::PR)))
    }

    /// The program in memory.
    pub fn program(self) -> Program {
        let [start, end] = [zp::PP, zp::HIMEM].map(|pointer| self.0.memory.word(pointer));
        Program::from_tokenized(self.0.memory.slice(start, end.saturating_sub(start).into()))
    }

    /// The text of the running line, and the part of it that is the statement next or under way.
    pub fn statement(self) -> Option<(String, Range<usize>)> {
        let (number, memory) = (self.line()?, &self.0.memory);
        let start = memory.word(zp::PR).checked_add(HEADER)?;
        let length = u16::from(memory.byte(start - HEADER)).checked_sub(HEADER + 1)?;
        let line = Line { number, tokens: memory.slice(start, length.into()), offset: 0 };
        // PX is before a statement that is next, and may be at the colon after one under way.
        let next = memory.word(zp::PX).saturating_add((self.0.cpu.pc == entry::STATEMENT).into());
        let place = usize::from(next.saturating_sub(start));
        let colons =
            || items(line.tokens).filter(|it| it.0 == Item::Token(Token::Colon)).map(|it| it.1);
        let first = colons().take_while(|&after| after <= place).last().unwrap_or(0);
        let last =
            colons().find(|&after| after > place).map_or(line.tokens.len(), |after| after - 1);
        let text = line.text();
        let [start, end] = [first, last].map(|length| {
            Line { tokens: &line.tokens[..length], ..line }.text().len().min(text.len())
        });
        let start = end - text.get(start..end)?.trim_start().len();
        Some((text, start..end))
    }

    /// How many subroutines have not returned.
    pub fn depth(self) -> u8 {
        self.0.memory.byte(zp::GOSUBNDX).min(MOST_OPEN)
    }

    /// The open loops and then the subroutines, each newest first.
    pub fn frames(self) -> impl Iterator<Item = Frame> {
        let memory = &self.0.memory;
        let loops = (0..memory.byte(zp::FORNDX).min(MOST_OPEN)).rev().map(move |index| {
            let [address, line, limit, step] =
                [Field::VARIABLE, Field::LOOP_LINE, Field::LIMIT, Field::STEP]
                    .map(|field| field.get(memory, index));
            let variable = variables::all(memory).find(|variable| variable.value == address);
            Frame::For {
                variable: variable.map(|variable| variable.spelling()).unwrap_or_default(),
                line: number_of(memory, line),
                value: memory.word(address).cast_signed(),
                limit: limit.cast_signed(),
                step: step.cast_signed(),
            }
        });
        let line = move |index| number_of(memory, Field::RETURN_LINE.get(memory, index));
        loops.chain((0..self.depth()).rev().map(move |index| Frame::Gosub { line: line(index) }))
    }

    /// The names of the variables in the order in which they were made, and whether each has several elements.
    pub fn variables(self) -> impl Iterator<Item = (String, bool)> {
        let is_array = |it: &Variable| !it.is_string() && it.end.saturating_sub(it.value) > 2;
        variables::all(&self.0.memory)
            .map(move |variable| (variable.spelling(), is_array(&variable)))
    }

    /// What a variable holds: a string, or each of its numbers. One that does not exist yet holds zero or nothing.
    pub fn values(self, name: &str) -> Vec<Value> {
        let memory = &self.0.memory;
        match variables::all(memory).find(|variable| variable.spelling() == name) {
            Some(variable) if variable.is_string() => {
                let length = variables::text_at(memory, variable.value).length;
                vec![Value::String(memory.slice(variable.value, length.into()).into())]
            }
            Some(Variable { value, end, .. }) => (value..end)
                .step_by(2)
                .map(|at| Value::Number(memory.word(at).cast_signed()))
                .collect(),
            None if name.ends_with('$') => vec![Value::String(Vec::new())],
            None => vec![Value::Number(0)],
        }
    }

    /// The variable that some text names, and its subscript as it is now, if it has one.
    pub fn cell(self, text: &str) -> Result<(String, Option<u16>), String> {
        let (tokens, _) =
            grammar::expression(&unescaped(text)).map_err(|error| error.to_string())?;
        let name = variables::name_at(&tokens);
        let subscript =
            text.split_once('(').and_then(|(_, rest)| rest.trim_end().strip_suffix(')'));
        let is_named = matches!(items(name).next(), Some((Item::Name(_), _)));
        match (tokens.get(name.len()).map(|&next| Token::of(next)), subscript) {
            (None, _) if is_named => Ok((variables::spelling(name), None)),
            (Some(Token::Element), Some(subscript)) => match self.value_of_expression(subscript)? {
                Value::Number(index @ 0..) => {
                    Ok((variables::spelling(name), Some(index.cast_unsigned())))
                }
                _ => Err(BasicError::Range.to_string()),
            },
            _ => Err("name a variable or an element".into()),
        }
    }

    /// Fails if an expression is wrong whatever the variables hold.
    pub fn check_expression(text: &str) -> Result<(), String> {
        grammar::expression(&unescaped(text)).map(drop).map_err(|error| error.to_string())
    }

    /// The value of an expression. The error is the message that BASIC would give.
    pub fn value_of_expression(self, text: &str) -> Result<Value, String> {
        let (tokens, is_string) =
            grammar::expression(&unescaped(text)).map_err(|error| error.to_string())?;
        try_out(&mut self.0.clone(), tokens, |basic| {
            if is_string {
                let text = basic.pull_text();
                Value::String(basic.characters_of(text).into())
            } else {
                Value::Number(basic.pull_number())
            }
        })
    }
}

/// Carries out an assignment such as `A$(2) = "RUG"`. Only variables change.
pub(crate) fn assign(apple: &mut Apple2, text: &str) -> Result<(), String> {
    let tokens = grammar::assignment(&unescaped(text)).map_err(|error| error.to_string())?;
    try_out(&mut apple.clone(), tokens, |basic| {
        let [start, end] = [zp::LOMEM, zp::PV].map(|pointer| basic.word(pointer));
        apple
            .memory
            .write(start, basic.apple.memory.slice(start, end.saturating_sub(start).into()));
        apple.memory.set_word(zp::PV, end);
    })
}

/// Runs some tokens as a command on a copy of the machine, and then looks at it.
fn try_out<T>(
    copy: &mut Apple2,
    mut tokens: Vec<u8>,
    look: impl FnOnce(&mut Integer) -> T,
) -> Result<T, String> {
    if tokens.len() > LONGEST {
        return Err(BasicError::TooLong.to_string());
    }
    tokens.push(Token::EndOfLine as u8);
    copy.memory.write(INPUT_BUFFER, &tokens);
    copy.memory.set_word(zp::PX, INPUT_BUFFER - 1);
    copy.memory.set_byte(zp::RUNFLAG, 0);
    copy.memory.set_byte(zp::XSAVE, NO_NOUNS);
    (copy.cpu.pc, copy.clock.limit) = (entry::STATEMENT, u64::MAX);
    let mut basic =
        Integer { apple: copy, unsaid: &mut Default::default(), prompt_screen: &mut None };
    basic.dispatch();
    match basic.apple.cpu.pc {
        entry::RESTART => Ok(look(&mut basic)),
        entry::ERRMESS => Err(format!("*** {} ERR", message(basic.apple.cpu.y))),
        _ => Err("the expression waits for a key".into()),
    }
}
