//! A question of Trapdoor's own: a list that typing narrows.

use trapdoor_core::text::printable;
use trapdoor_machine::console::{Screen, Style};

use crate::key::Key;
use crate::scrollback::put_row;

const PAGE: usize = 10;

/// Makes a choice of the text that was typed, if it can be one.
type Typed<A> = Box<dyn Fn(&str) -> Option<(String, A)>>;

/// A dialog as a front end shows it.
pub struct Question {
    /// What is asked.
    pub title: String,
    /// The choices that match what has been typed.
    pub labels: Vec<String>,
    /// The place of the highlighted one among them.
    pub selected: usize,
    /// What has been typed.
    pub filter: String,
    /// Whether the list is short enough to be read out.
    pub is_numbered: bool,
}

/// Each choice stands for an `A`, whose default is to do nothing.
pub(crate) struct Dialog<A> {
    title: String,
    choices: Vec<(String, A)>,
    typed: Option<Typed<A>>,
    /// What Escape does.
    cancel: A,
    filter: String,
    selected: usize,
}

impl<A: Clone + Default> Dialog<A> {
    pub(crate) fn new(title: impl Into<String>, choices: Vec<(String, A)>) -> Self {
        let (filter, cancel) = (String::new(), A::default());
        Self { title: printable(&title.into()), choices, typed: None, cancel, filter, selected: 0 }
    }

    pub(crate) fn or_typed(self, typed: impl Fn(&str) -> Option<(String, A)> + 'static) -> Self {
        Self { typed: Some(Box::new(typed)), ..self }
    }

    pub(crate) fn or_else(self, cancel: A) -> Self {
        Self { cancel, ..self }
    }

    pub(crate) fn question(&self) -> Question {
        Question {
            title: self.title.clone(),
            labels: self.matches().iter().map(|(label, _)| printable(label)).collect(),
            selected: self.selected,
            filter: self.filter.clone(),
            is_numbered: self.is_numbered(),
        }
    }

    /// Those with every word in them; first the ones in which each is a whole word.
    fn matches(&self) -> Vec<(String, A)> {
        let filter = self.filter.to_lowercase();
        let rank = |label: &str| {
            let label = label.to_lowercase();
            let is_word = |word| label.split([' ', '#', ',']).any(|whole| whole == word);
            let words = || filter.split_whitespace();
            words().all(|word| label.contains(word)).then(|| !words().all(is_word))
        };
        let mut found: Vec<_> =
            self.choices.iter().filter(|(label, _)| rank(label).is_some()).collect();
        found.sort_by_cached_key(|(label, _)| rank(label));
        let typed = self.typed.as_ref().filter(|_| !self.filter.trim().is_empty());
        let typed = typed.and_then(|typed| typed(self.filter.trim()));
        typed.into_iter().chain(found.into_iter().cloned()).collect()
    }

    /// Takes a key, and gives the action if it settles the question.
    pub(crate) fn key(&mut self, key: Key) -> Option<A> {
        let last = self.matches().len().saturating_sub(1);
        match key {
            Key::Enter => {
                return self.matches().into_iter().nth(self.selected).map(|found| found.1);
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
        if let Some((_, action)) = numbered.and_then(|at| self.matches().into_iter().nth(at)) {
            return Some(action);
        }
        if line.trim().is_empty() {
            return self.key(if self.is_numbered() && !is_final {
                Key::Enter
            } else {
                Key::Escape
            });
        }
        line.clone_into(&mut self.filter);
        let is_settled = is_final || self.matches().len() == 1;
        is_settled.then(|| self.key(Key::Enter)).flatten()
    }

    fn is_numbered(&self) -> bool {
        self.matches().len() <= 2 * PAGE
    }

    /// Draws itself over the bottom of a character display.
    pub(crate) fn draw_on(&self, screen: &mut Screen) {
        let labels = self.question().labels;
        let shown = labels.len().min(Screen::ROWS - 3);
        let top = Screen::ROWS - shown - 2;
        let first = (self.selected + 1).saturating_sub(shown);
        screen.graphics = None;
        put_row(screen, top, format!(" {}", self.title).as_bytes(), Style::Inverse);
        for (row, (at, label)) in (top + 1..).zip(labels.iter().enumerate().skip(first).take(shown))
        {
            let mark = if at == self.selected { '>' } else { ' ' };
            put_row(screen, row, format!("{mark} {label}").as_bytes(), Style::Normal);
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
        let labels = ["#12 THE OLD MILL", "#2 THE CAVE", "#21 MILL RACE"];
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
        assert_eq!(dialog.line("2", false), Some("#21 MILL RACE"));
    }
}
