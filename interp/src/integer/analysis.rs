//! What can be told of a program without running it, and whether a listing is in this BASIC at all.
//!
//! Lines are parsed as they are entered, so few mistakes are left to find.

use std::collections::BTreeSet;

use trapdoor_machine::apple2::key::HIGH_BIT;

use super::error::{BasicError, message};
use super::listing::{Line, Program};
use super::token::{Item, Token, items};
use super::variables::spelling;
use crate::applesoft::analysis::{Analysis, Variable};

const CONTROL_D: u8 = 0x04 | HIGH_BIT;

/// The items of a line, with its end twice so that each has two after it.
fn items_of<'a>(line: &Line<'a>) -> Vec<Item<'a>> {
    items(line.tokens).map(|(item, _)| item).chain([Item::Token(Token::EndOfLine); 2]).collect()
}

fn ends_statement(item: Item) -> bool {
    matches!(item, Item::Token(Token::Colon | Token::EndOfLine))
}

/// The analysis of each line in turn.
pub fn analyse(program: &Program) -> Vec<Analysis> {
    use Item::{Name, Number};
    let lines: Vec<Vec<Item>> = program.lines().map(|line| items_of(&line)).collect();
    let looped: BTreeSet<&[u8]> = (lines.iter().flat_map(|line| line.windows(2)))
        .filter_map(|pair| match *pair {
            [Item::Token(Token::For), Name(name)] => Some(name),
            _ => None,
        })
        .collect();
    let analyse_line = |line: &Vec<Item>| {
        let mut analysis = Analysis::default();
        for window in line.windows(3) {
            match *window {
                [
                    Item::Token(Token::Goto | Token::Gosub | Token::ThenLine),
                    Number(target),
                    end,
                ] if ends_statement(end) => {
                    analysis.targets.push(target);
                }
                [Item::Token(Token::Next | Token::AlsoNext), Name(name), _]
                    if !looped.contains(name) =>
                {
                    analysis.errors.push(message(BasicError::BadNext as u8));
                }
                [Name(name), next, _] => {
                    let mut written = spelling(name);
                    written.extend((next == Item::Token(Token::Dollar)).then_some('$'));
                    analysis.variables.push(Variable { known_as: written.clone(), written });
                }
                _ => {}
            }
        }
        analysis
    };
    let mut analyses: Vec<Analysis> = lines.iter().map(analyse_line).collect();
    if let Some(last) = analyses.last_mut().filter(|_| must_run_off_the_end(&lines)) {
        last.errors.push(message(BasicError::NoEnd as u8));
    }
    analyses
}

/// Whether nothing in a program could keep it from its last line's end: it neither stops, jumps nor leaves BASIC.
fn must_run_off_the_end(lines: &[Vec<Item>]) -> bool {
    !lines.iter().flatten().any(|item| match item {
        Item::Token(token) => {
            use Token::*;
            matches!(token, End | Goto | ThenLine | Call | PrSlot | InSlot | Run | RunFrom)
        }
        Item::Text(text) => text.contains(&CONTROL_D),
        _ => false,
    })
}

/// The program in a listing whose text shows that it is Integer BASIC and not Applesoft.
///
/// All of it must parse, and it must have the `>` prompt, a directive of ours, or things that only
/// this BASIC has: two kinds of them, or one and the END that Applesoft does not need.
pub fn evident_program(text: &str) -> Option<Program> {
    let program = Program::from_listing(text).ok()?;
    let is_marked = text.lines().map(str::trim_start).any(|row| {
        let typed = row.strip_prefix('>').unwrap_or_default().trim_start();
        row.starts_with("#tokens") || typed.starts_with(|first: char| first.is_ascii_digit())
    });
    let lines: Vec<Vec<Item>> = program.lines().map(|line| items_of(&line)).collect();
    let mut signs: BTreeSet<u8> =
        lines.iter().flat_map(|line| line.windows(3)).filter_map(sign).collect();
    // In Applesoft these letters could be part of a name.
    if !text.to_ascii_uppercase().contains(" MOD ") {
        signs.remove(&(Token::Mod as u8));
    }
    let has_end = lines.iter().flatten().any(|&item| item == Item::Token(Token::End));
    let is_evident = signs.len() + usize::from(has_end) >= 2 || has_cut_string(&lines);
    (is_marked || is_evident).then_some(program)
}

/// The token, if some items start with one that Applesoft lacks or would read otherwise.
fn sign(window: &[Item]) -> Option<u8> {
    use Token::*;
    let token = match *window {
        [Item::Token(token @ (Unequal | StringsUnequal | Mod | Dsp | DspString)), ..] => token,
        [Item::Token(Tab), next, _] if next != Item::Token(Group) => Tab,
        [Item::Token(CloseQuote), Item::Token(AlsoInputNumber | AlsoInputString), _] => InputPrompt,
        [Item::Token(Goto | Gosub), _, Item::Token(Multiply)] => Goto,
        [Item::Token(Goto | Gosub), Item::Number(_), Item::Token(Add)] => Goto,
        [Item::Token(StringFrom), Item::Token(Len), _] => StringFrom,
        _ => return None,
    };
    Some(token as u8)
}

/// Whether strings have DIMs with one subscript and are used with two, in a program that ends.
fn has_cut_string(lines: &[Vec<Item>]) -> bool {
    let has = |wanted| lines.iter().flatten().any(|&item| item == Item::Token(wanted));
    has(Token::StringSize) && has(Token::SubstringTo) && has(Token::End)
}
