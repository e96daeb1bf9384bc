//! A rectangle of characters to draw in.

use serde::Serialize;

/// What a character is part of, for a front end to choose its colour by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ink {
    /// Ordinary text.
    Plain,
    /// A name or a heading.
    Strong,
    /// A frame or a caption.
    Dim,
    /// The room that the player is in.
    Here,
    /// What the player wrote.
    Note,
}

/// Rows of characters. They are ASCII, or lines and arrows: `─│┌┐└┘├┤┬┴╱╲╳·↑↓↕`.
pub type Drawing = Vec<Vec<(char, Ink)>>;

pub(super) const BLANK: (char, Ink) = (' ', Ink::Plain);

/// Whatever is put outside it is lost.
pub(super) struct Canvas(pub Drawing);

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self(vec![vec![BLANK; width]; height])
    }

    pub(super) fn at(&mut self, x: i32, y: i32) -> Option<&mut (char, Ink)> {
        self.0.get_mut(usize::try_from(y).ok()?)?.get_mut(usize::try_from(x).ok()?)
    }

    pub(super) fn put(&mut self, x: i32, y: i32, symbol: char, ink: Ink) {
        self.at(x, y).into_iter().for_each(|cell| *cell = (symbol, ink));
    }

    pub(super) fn write(&mut self, x: i32, y: i32, text: &str, ink: Ink) {
        (x..).zip(text.chars()).for_each(|(x, symbol)| self.put(x, y, symbol, ink));
    }
}

/// Sets phrases in rows, with `gap` between them. A phrase is broken, at its spaces, only if no row can hold it.
pub(super) fn flow(phrases: &[Vec<(char, Ink)>], gap: usize, width: usize) -> Drawing {
    let mut rows: Drawing = Vec::new();
    for phrase in phrases {
        match rows.last_mut() {
            Some(row) if row.len() + gap + phrase.len() <= width => {
                row.extend(std::iter::repeat_n(BLANK, gap).chain(phrase.iter().copied()));
            }
            _ if phrase.len() <= width => rows.push(phrase.clone()),
            _ => {
                let words = phrase.split(|cell| cell.0 == ' ');
                let words: Vec<_> =
                    words.map(|word| word[..word.len().min(width)].to_vec()).collect();
                rows.extend(flow(&words, 1, width));
            }
        }
    }
    rows
}

pub(super) fn inked(text: &str, ink: Ink) -> Vec<(char, Ink)> {
    text.chars()
        .map(|symbol| (if matches!(symbol, ' '..='~') { symbol } else { '?' }, ink))
        .collect()
}
