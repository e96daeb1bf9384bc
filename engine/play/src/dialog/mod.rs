//! A question of Trapdoor's own: a list that typing narrows.

mod question;

use std::borrow::Cow;

use trapdoor_core::text::printable;
use trapdoor_machine::console::{Screen, Style};

pub use question::{Column, Emphasis, Question};

use crate::key::Key;
use crate::scrollback::put_row;

const PAGE: usize = 10;

/// Makes a choice of the text that was typed, if it can be one.
type Typed<A> = Box<dyn Fn(&str) -> Option<(String, A)>>;

/// A row of a table.
#[derive(Clone, Default)]
pub(crate) struct Choice<A> {
    /// The row in a line.
    pub label: String,
    /// What typing finds it by.
    pub words: String,
    pub cells: Vec<String>,
    pub detail: Vec<String>,
    pub action: A,
    /// What Tab leads to, and its name.
    pub more: Option<(String, A)>,
}

impl<A: Default> Choice<A> {
    pub(crate) fn plain((label, action): (String, A)) -> Self {
        Self { words: label.clone(), label, action, ..Self::default() }
    }
}

/// Each choice stands for an `A`, whose default is to do nothing.
pub(crate) struct Dialog<A> {
    title: String,
    columns: Vec<Column>,
    choices: Vec<Choice<A>>,
    typed: Option<Typed<A>>,
    /// What Escape does.
    cancel: A,
    filter: String,
    selected: usize,
}

impl<A: Clone + Default> Dialog<A> {
    pub(crate) fn new(title: impl Into<String>, choices: Vec<(String, A)>) -> Self {
        Self::table(title, Vec::new(), choices.into_iter().map(Choice::plain).collect())
    }

    pub(crate) fn table(
        title: impl Into<String>,
        columns: Vec<Column>,
        choices: Vec<Choice<A>>,
    ) -> Self {
        let (title, filter, cancel) = (printable(&title.into()), String::new(), A::default());
        Self { title, columns, choices, typed: None, cancel, filter, selected: 0 }
    }

    pub(crate) fn or_typed(self, typed: impl Fn(&str) -> Option<(String, A)> + 'static) -> Self {
        Self { typed: Some(Box::new(typed)), ..self }
    }

    pub(crate) fn or_else(self, cancel: A) -> Self {
        Self { cancel, ..self }
    }

    pub(crate) fn question(&self) -> Question {
        let matches = self.matches();
        let all = |texts: &[String]| texts.iter().map(|text| printable(text)).collect();
        let (chosen, rows) = (matches.get(self.selected), matches.iter());
        let longest =
            self.choices.iter().max_by_key(|it| it.detail.iter().map(String::len).sum::<usize>());
        Question {
            title: self.title.clone(),
            labels: matches.iter().map(|choice| printable(&choice.label)).collect(),
            selected: self.selected,
            filter: self.filter.clone(),
            is_numbered: self.is_numbered(),
            columns: self.columns.clone(),
            cells: rows.filter(|_| !self.columns.is_empty()).map(|it| all(&it.cells)).collect(),
            detail: chosen.map(|choice| all(&choice.detail)).unwrap_or_default(),
            more: chosen.and_then(|choice| Some(choice.more.as_ref()?.0.clone())),
            longest_detail: longest.map(|choice| choice.detail.clone()).unwrap_or_default(),
        }
    }

    /// Those with every word in them; first the ones in which each is a whole word.
    fn matches(&self) -> Vec<Cow<'_, Choice<A>>> {
        // Editions disagree about the apostrophe in BEGINNER'S CAVE, and so will the player.
        let plain = |text: &str| text.to_lowercase().replace('\'', "");
        let filter = plain(&self.filter);
        let rank = |choice: &Choice<A>| {
            let text = plain(&choice.words);
            let is_word = |word| text.split([' ', '#', ',']).any(|whole| whole == word);
            let words = || filter.split_whitespace();
            let is_all = text == filter.trim();
            words().all(|word| text.contains(word)).then(|| (!is_all, !words().all(is_word)))
        };
        let mut found: Vec<_> = self.choices.iter().filter(|it| rank(it).is_some()).collect();
        found.sort_by_cached_key(|choice| rank(choice));
        let typed = self.typed.as_ref().filter(|_| !self.filter.trim().is_empty());
        let typed = typed.and_then(|typed| typed(self.filter.trim())).map(Choice::plain);
        typed.map(Cow::Owned).into_iter().chain(found.into_iter().map(Cow::Borrowed)).collect()
    }

    /// Moves the highlight to a place among the choices that match.
    pub(crate) fn highlight(&mut self, place: usize) {
        self.selected = place.min(self.matches().len().saturating_sub(1));
    }

    /// Puts this in the place of what has been typed.
    pub(crate) fn narrow(&mut self, text: &str) {
        (self.filter, self.selected) = (text.replace(char::is_control, ""), 0);
    }

    /// Takes a key, and gives the action if it settles the question.
    pub(crate) fn key(&mut self, key: Key) -> Option<A> {
        let last = self.matches().len().saturating_sub(1);
        match key {
            Key::Enter => return Some(self.matches().get(self.selected)?.action.clone()),
            Key::Right | Key::Char('\t') => {
                return Some(self.matches().get(self.selected)?.more.clone()?.1);
            }
            Key::Escape | Key::Menu | Key::Char('\x03') => return Some(self.cancel.clone()),
            Key::Up => self.selected = self.selected.checked_sub(1).unwrap_or(last),
            Key::Down => self.selected = if self.selected < last { self.selected + 1 } else { 0 },
            Key::PageUp => self.selected = self.selected.saturating_sub(PAGE),
            Key::PageDown => self.selected = last.min(self.selected + PAGE),
            Key::Backspace => (_, self.selected) = (self.filter.pop(), 0),
            Key::Char(letter) if !letter.is_control() => {
                self.filter.push(letter);
                self.selected = 0;
            }
            _ => {}
        }
        None
    }

    /// Takes a whole line: a place in the list, or words. Words that fit several choices only narrow the list, unless
    /// the answer `is_final`.
    pub(crate) fn line(&mut self, line: &str, is_final: bool) -> Option<A> {
        let place = line.trim().parse::<usize>().ok().filter(|_| !is_final);
        let numbered = place.filter(|_| self.is_numbered()).and_then(|place| place.checked_sub(1));
        if let Some(choice) = numbered.and_then(|at| self.matches().into_iter().nth(at)) {
            return Some(choice.action.clone());
        }
        if line.trim().is_empty() {
            return self.key(if self.is_numbered() && !is_final {
                Key::Enter
            } else {
                Key::Escape
            });
        }
        if let Some(words) = line.trim().strip_suffix('+').filter(|_| !self.columns.is_empty()) {
            // A stream has no Tab key.
            let chosen = words.trim().parse::<usize>().ok().filter(|_| self.is_numbered());
            match chosen {
                Some(place) if !is_final => self.highlight(place.saturating_sub(1)),
                _ => self.narrow(words),
            }
            return self.key(Key::Right);
        }
        self.narrow(line);
        let is_settled = is_final || self.matches().len() == 1;
        is_settled.then(|| self.key(Key::Enter)).flatten()
    }

    fn is_numbered(&self) -> bool {
        self.matches().len() <= 2 * PAGE
    }

    /// Draws itself over the bottom of a character display.
    pub(crate) fn draw_on(&self, screen: &mut Screen) {
        let lines = self.question().lines(screen.columns, Screen::ROWS - 2);
        let top = Screen::ROWS - lines.len() - 2;
        screen.graphics = None;
        put_row(screen, top, format!(" {}", self.title).as_bytes(), Style::Inverse);
        for (row, (line, emphasis)) in (top + 1..).zip(lines) {
            let is_lit = emphasis == Emphasis::Selected && !self.columns.is_empty();
            put_row(
                screen,
                row,
                line.as_bytes(),
                if is_lit { Style::Inverse } else { Style::Normal },
            );
        }
        let filter = format!("? {}", self.filter);
        put_row(screen, Screen::ROWS - 1, filter.as_bytes(), Style::Normal);
        screen.cursor = Some((Screen::ROWS - 1, filter.len().min(screen.columns - 1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles() -> Dialog<&'static str> {
        let labels = ["#12 THE OLD MILL", "#2 THE CAVE", "#21 MILLER'S RACE"];
        Dialog::new("Which?", labels.map(|label| (label.to_owned(), label)).into())
    }

    #[test]
    fn words_match_in_any_order_and_whole_ones_come_first() {
        let mut dialog = titles();
        assert_eq!(dialog.line("2", true), Some("#2 THE CAVE"));
        assert_eq!(dialog.line("mill old", false), Some("#12 THE OLD MILL"));
    }

    #[test]
    fn a_number_picks_from_the_narrowed_list() {
        let mut dialog = titles();
        assert_eq!(dialog.line("mill", false), None);
        assert_eq!(dialog.line("2", false), Some("#21 MILLER'S RACE"));
        assert_eq!(dialog.line("millers", false), Some("#21 MILLER'S RACE"));
    }
}
