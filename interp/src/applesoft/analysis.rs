//! What can be told of a line without running it: its errors, and the lines and variables that it names.
//!
//! Errors come from the compiler that runs programs, so they are those that the ROM would report.

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::zp;

use super::compile::{Checking, compile};
use super::error::{BasicError, message};
use super::float::Float;
use super::listing::{Line, ORIGIN};
use super::name::Name;
use super::op::{Op, Phrase, Place};
use super::scan::{self, skip_spaces};
use super::token::Token;

/// What one line does.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// The error of each statement that must fail, such as `SYNTAX`.
    pub errors: Vec<&'static str>,
    /// The lines that it may jump to.
    pub targets: Vec<u16>,
    /// The variables that it names.
    pub variables: Vec<Variable>,
}

/// A variable, array or function where a line names it.
#[derive(Debug, PartialEq, Eq)]
pub struct Variable {
    /// As the line has it, such as `WOODS%()`.
    pub written: String,
    /// As Applesoft knows it, such as `WO%()`.
    pub known_as: String,
}

/// Analyses lines, each alone in a memory whose program is empty.
pub struct Analyser {
    memory: Memory,
}

impl Default for Analyser {
    fn default() -> Self {
        let mut memory = Memory::default();
        memory.set_word(zp::TXTTAB, ORIGIN);
        memory.set_word(zp::CURLIN, u16::MAX);
        Self { memory }
    }
}

/// Where a statement is put: after the end of the empty program, and a colon.
const STATEMENT: u16 = ORIGIN + 3;
/// A statement is cut off here, where RAM would end.
const LONGEST_STATEMENT: usize = 0x8000;

impl Analyser {
    /// Goes through the statements of a line.
    pub fn line(&mut self, line: &Line) -> Analysis {
        let mut analysis = Analysis::default();
        let mut rest = line.tokens;
        loop {
            let (statement, after) = rest.split_at(scan::statement_length(rest));
            let statement = &statement[..statement.len().min(LONGEST_STATEMENT)];
            let action = action(statement, &mut analysis.variables);
            self.memory.write(STATEMENT, &[statement, &[0]].concat());
            let outcome = self.check(statement, action, &mut analysis.targets);
            analysis.errors.extend(outcome.err().map(|error| message(error as u8)));
            if after.is_empty() || action.first() == Some(&Token::Rem.byte()) {
                return analysis;
            }
            rest = &after[1..];
        }
    }

    /// `action` is the end of `statement`, after any conditions.
    fn check(
        &self,
        statement: &[u8],
        action: &[u8],
        targets: &mut Vec<u16>,
    ) -> Result<(), BasicError> {
        let address = |left: &[u8]| STATEMENT + (statement.len() - left.len()) as u16;
        let left_at = |at: u16| statement.get(usize::from(at - STATEMENT)..).unwrap_or_default();
        let mut phrase = |phrase, start| self.phrase(Place { phrase, start }, targets).map(left_at);
        let mut left = phrase(Phrase::Statement, STATEMENT - 1)?;
        // These statements read the rest of themselves as they run.
        match action.first().copied().and_then(Token::from_byte) {
            Some(Token::Print) => {
                // The routines for a comma, TAB( and SPC( each take a last character for themselves.
                let mut item = &action[1..];
                while !skip_spaces(item).is_empty() {
                    left = phrase(Phrase::PrintItems, address(item))?;
                    let first = item.iter().copied().find(|byte| !b" ;".contains(byte));
                    let takes_more = first == Some(b',')
                        || matches!(
                            first.and_then(Token::from_byte),
                            Some(Token::Tab | Token::Spc)
                        );
                    item = left.get(takes_more.into()..).unwrap_or_default();
                }
                return Ok(());
            }
            Some(token @ (Token::Input | Token::Get | Token::Read)) => {
                if let (Token::Input, Ok((after, _))) = (token, scan::quoted(left)) {
                    left = skip_spaces(after).strip_prefix(b";").ok_or(BasicError::Syntax)?;
                }
                left = phrase(Phrase::Variable, address(left))?;
                while let Some(after) = left.strip_prefix(b",") {
                    left = phrase(Phrase::Variable, address(after))?;
                }
            }
            Some(Token::Def) => {
                let mut parts = action.splitn(2, |&byte| byte == Token::Equal.byte());
                phrase(Phrase::FunctionBody, address(parts.nth(1).unwrap_or_default()))?;
            }
            Some(Token::Onerr) => {
                let number = left.strip_prefix(&[Token::Goto.byte()]).ok_or(BasicError::Syntax)?;
                targets.extend(u16::try_from(scan::line_number(number).1));
                return Ok(());
            }
            Some(Token::Run) if !left.is_empty() => {
                targets.extend(u16::try_from(scan::line_number(left).1));
                return Ok(());
            }
            // Machine code may take arguments, and nothing looks at what follows a line number.
            Some(
                Token::Ampersand
                | Token::Call
                | Token::List
                | Token::Del
                | Token::Store
                | Token::Recall,
            ) => return Ok(()),
            _ if matches!(action.first(), Some(b'0'..=b'9')) || is_jump(action) => return Ok(()),
            _ => {}
        }
        if left.is_empty() { Ok(()) } else { Err(BasicError::Syntax) }
    }

    /// Compiles a phrase, and gives the address at which it ends.
    fn phrase(&self, place: Place, targets: &mut Vec<u16>) -> Result<u16, BasicError> {
        let mut instructions = Vec::new();
        targets
            .extend(compile(&self.memory, place, Checking::Ahead, &mut instructions).lines_named);
        for instruction in &instructions {
            if let Op::Fail(error) = instruction.op
                && error != BasicError::UndefinedStatement
            {
                return Err(error);
            }
        }
        Ok(instructions.last().map_or(u16::MAX, |last| last.text))
    }
}

fn is_jump(action: &[u8]) -> bool {
    action.iter().any(|&byte| byte == Token::Goto.byte() || byte == Token::Gosub.byte())
}

/// Collects the variables of a statement, and gives what follows its last THEN, or else all of it.
fn action<'a>(statement: &'a [u8], variables: &mut Vec<Variable>) -> &'a [u8] {
    let mut action = skip_spaces(statement);
    let (mut rest, mut previous) = (action, None);
    while let Some(&first) = rest.first() {
        let token = Token::from_byte(first);
        let left = if matches!(token, Some(Token::Rem | Token::Data)) {
            break;
        } else if let Ok((left, _)) = scan::quoted(rest) {
            left
        } else if let Ok((left, name)) = scan::name(rest) {
            let text = &rest[..rest.len() - left.len()];
            variables.push(variable(text, name, previous == Some(Token::Fn), skip_spaces(left)));
            left
        } else if first.is_ascii_digit() || first == b'.' {
            // An exponent's E is no variable.
            &rest[Float::parse(rest).map_or_else(|(_, used)| used, |(_, used)| used).max(1)..]
        } else {
            &rest[1..]
        };
        (rest, previous) = (skip_spaces(left), token);
        if token == Some(Token::Then) {
            action = rest;
        }
    }
    action
}

fn variable(text: &[u8], name: Name, is_function: bool, after: &[u8]) -> Variable {
    let written = String::from_utf8_lossy(text).replace(' ', "");
    let (start, end) = match after.first() {
        _ if is_function => ("FN ", ""),
        Some(b'(') => ("", "()"),
        _ => ("", ""),
    };
    Variable { written: format!("{start}{written}{end}"), known_as: format!("{start}{name}{end}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::applesoft::listing::Program;

    fn analyse(text: &str) -> Analysis {
        let program = Program::from_listing(&format!("10 {text}")).unwrap();
        Analyser::default().line(&program.lines().next().unwrap())
    }

    #[test]
    fn what_the_rom_accepts_has_no_errors() {
        for text in [
            r#"PRINT "A:"B$;,TAB(3)C,: PRINT "OPEN"#,
            r#"INPUT "N? ";N$,A(I): GET K$: READ A,B"#,
            "IF X THEN IF Y THEN REM : NOT CODE",
            "DEF FN A(X) = X * 2: DATA 1,IF: & S,A$: CALL 520\"NAME\"",
            "GOSUB 20 THE SUBROUTINE: FOR I = 1 TO 2 STEP 1: NEXT I,J",
        ] {
            assert_eq!(analyse(text).errors, [""; 0], "{text}");
        }
    }

    #[test]
    fn each_statement_that_must_fail_has_its_error() {
        for text in [
            "A = INT RND(45)",
            "PRINT 1;2;(3",
            "PRINT A)",
            "A = 1)",
            "INPUT \"A\"B",
            "HOME 3",
            "DEF FN A(X) = *",
        ] {
            assert_eq!(analyse(text).errors, ["SYNTAX"], "{text}");
        }
        assert_eq!(analyse("A$ = 1: END: PRIMT").errors, ["TYPE MISMATCH", "SYNTAX"]);
    }

    #[test]
    fn targets_and_variables_are_listed() {
        let analysis = analyse("ON WOODS%(N) GOSUB 1,2: IF FN FA(1E5) THEN 3: RUN 4: ONERR GOTO 5");
        assert_eq!(analysis.targets, [1, 2, 3, 4, 5]);
        let names =
            analysis.variables.iter().map(|name| (name.written.as_str(), name.known_as.as_str()));
        assert_eq!(
            names.collect::<Vec<_>>(),
            [("WOODS%()", "WO%()"), ("N", "N"), ("FN FA", "FN FA")]
        );
    }
}
