//! An Apple's text as a stream that can be read aloud.
//!
//! Its transcript has nothing where the screen had a new row or a gap. Authors counted on that, and left out
//! the space after a word that ends at the margin; but a line that a program puts together is cut anywhere.
//! So at the margin it has to be judged whether the letters on both sides are one word or two.

mod lexicon;
#[cfg(test)]
mod tests;

use trapdoor_core::drive::Driver;
use trapdoor_machine::console::Seam;

use lexicon::{Lexicon, is_letter};

/// No word is longer, so no more than this is held back.
const LONGEST_WORD: usize = 30;
/// The odds that a line was laid out for the screen by hand: at first, and the factors by which its margins change them.
const LAID_OUT: f64 = 3.0;
const AFTER_PADDING: f64 = 20.0;
const AFTER_WORD: f64 = 3.0;
const AFTER_CUT: f64 = 0.02;

#[derive(Default)]
pub(crate) struct Prose {
    lexicon: Lexicon,
    /// The end of the line so far.
    line: Vec<u8>,
    /// What has followed the margin, while its word may go on.
    held: Option<Vec<u8>>,
    /// The factor on [`LAID_OUT`] for this line, as a logarithm.
    evidence: f64,
    out: Vec<u8>,
}

impl Prose {
    /// The text with its words apart. Its last word may come with the next call, unless the machine has stopped.
    pub(crate) fn pass(
        &mut self,
        text: &[u8],
        seams: &[(usize, Seam)],
        driver: &Driver,
    ) -> Vec<u8> {
        let mut seams = seams.iter().peekable();
        for (offset, &byte) in text.iter().enumerate() {
            if let Some((_, seam)) = seams.next_if(|seam| seam.0 == offset) {
                self.release(driver);
                let is_apart = byte == b' ' || self.line.last().is_none_or(|&last| last == b' ');
                match seam {
                    Seam::Margin => self.held = Some(Vec::new()),
                    Seam::Gap if !is_apart => self.put(b' '),
                    Seam::Row if !self.line.is_empty() => self.put(b'\n'),
                    Seam::Gap | Seam::Row => {}
                }
            }
            let Some(held) = &mut self.held else {
                self.put(byte);
                continue;
            };
            held.push(byte);
            if !byte.is_ascii_graphic() || held.len() > LONGEST_WORD {
                self.release(driver);
            }
        }
        if driver.block.is_some() {
            self.release(driver);
        }
        std::mem::take(&mut self.out)
    }

    /// The same for whole lines that were printed earlier, on a screen of this width.
    pub(crate) fn retell(&mut self, text: &[u8], columns: usize, driver: &Driver) -> Vec<u8> {
        (self.line, self.held, self.evidence) = Default::default();
        let (mut seams, mut start) = (Vec::new(), 0);
        for line in text.split(|&byte| byte == b'\n') {
            let margins = (start..start + line.len()).step_by(columns).skip(1);
            seams.extend(margins.map(|offset| (offset, Seam::Margin)));
            start += line.len() + 1;
        }
        let mut told = self.pass(text, &seams, driver);
        self.release(driver);
        told.append(&mut self.out);
        told
    }

    fn put(&mut self, byte: u8) {
        self.out.push(byte);
        self.line.push(byte);
        if byte == b'\n' {
            (self.line, self.evidence) = Default::default();
        } else if self.line.len() > 8 * LONGEST_WORD {
            self.line.drain(..4 * LONGEST_WORD);
        }
    }

    fn release(&mut self, driver: &Driver) {
        let Some(after) = self.held.take() else { return };
        if self.needs_space(&after, driver) {
            self.put(b' ');
        }
        after.into_iter().for_each(|byte| self.put(byte));
    }

    fn needs_space(&mut self, after: &[u8], driver: &Driver) -> bool {
        let (needs_space, factor) = match (&self.line[..], after) {
            ([.., b' ', b' '], _) => (false, AFTER_PADDING),
            ([.., b' '], _) => (false, AFTER_WORD),
            ([], _) | (_, [] | [b' ' | b'\n', ..]) => (false, 1.0),
            ([.., last], [first, ..]) if is_letter(*last) && is_letter(*first) => {
                if self.are_two_words(after, driver) {
                    (true, AFTER_WORD)
                } else {
                    (false, AFTER_CUT)
                }
            }
            (before, _) => (is_parted_by_marks(before, after), 1.0),
        };
        self.evidence = (self.evidence + factor.ln()).clamp(-5.0, 5.0);
        needs_space
    }

    fn are_two_words(&mut self, after: &[u8], driver: &Driver) -> bool {
        let left = self.line.rsplit(|&byte| !is_letter(byte)).next().unwrap_or_default();
        let right = after.split(|&byte| !is_letter(byte)).next().unwrap_or_default();
        let whole = [left, right].concat();
        let [left, right, whole] = [left, right, &whole].map(without_quotes);
        match (left.last(), right.first()) {
            (None, _) => self.line.len() > 1 && !self.line.ends_with(b" '"),
            (_, None) => false,
            (Some(last), Some(first))
                if last.is_ascii_lowercase() && first.is_ascii_uppercase() =>
            {
                true
            }
            _ => {
                let columns = driver.guest.apple().map_or(40, |it| it.apple().columns().into());
                self.lexicon.read(driver, columns);
                let [left, right, whole] = [left, right, whole].map(|it| self.lexicon.chance(it));
                LAID_OUT * self.evidence.exp() * left * right > whole
            }
        }
    }
}

fn without_quotes(word: &[u8]) -> &[u8] {
    let word = word.strip_prefix(b"'").unwrap_or(word);
    word.strip_suffix(b"'").unwrap_or(word)
}

/// Whether a space belongs between two texts, where a digit or a mark stands on one side or both.
fn is_parted_by_marks(before: &[u8], after: &[u8]) -> bool {
    match (before, after) {
        (_, [b'.' | b',' | b';' | b':' | b'!' | b'?' | b')' | b'%' | b'/', ..]) => false,
        ([.., b'0'..=b'9'] | [.., b'0'..=b'9', b'.' | b','], [b'0'..=b'9', ..]) => false,
        ([.., b'(' | b'$' | b'#' | b'/'] | [.., b' ', b'"' | b'\''], _) => false,
        ([.., letter, b'-'], _) if letter.is_ascii_alphanumeric() => false,
        ([.., b' ', b'-'], [b'0'..=b'9', ..]) => false,
        (_, [b'"' | b'\'' | b'-', rest @ ..]) => {
            after[0] != b'-' && rest.first().is_some_and(u8::is_ascii_alphanumeric)
        }
        _ => true,
    }
}
