//! What Tab offers: the game's verbs, and the words that it has printed.

use std::collections::BTreeSet;

use super::line::Line;

/// For a game that keeps no table of its verbs where one can be read.
const USUAL_VERBS: &str = "look take drop examine inventory open close read attack kill get give put north south east west \
    northeast northwest southeast southwest up down enter exit climb move push pull turn light extinguish unlock lock \
    eat drink fill pour throw tie untie wave say wait again diagnose score save restore help quit";
const BASIC_VERBS: &str = "RUN LIST CATALOG LOAD SAVE PRINT HOME TEXT NEW CONT GOTO GOSUB INPUT DELETE RENAME LOCK UNLOCK \
    BRUN BLOAD BSAVE EXEC PREFIX";
/// Words that name nothing.
const FILLERS: &str = "about above all also and any appears are around been before behind below but can command continue could does \
    each for from has have here his how into its just key large leads like looks may not now off one only onto out over press see \
    seems small some standing than that the their them then there these they this through too under very was were what when \
    where which while who will with would you your";

/// What a game's commands are made of.
#[derive(Default)]
pub(crate) struct Vocabulary<'a> {
    /// Its own table of verbs, if one was found.
    pub verbs: Vec<String>,
    /// The names of its things. One is offered only once it has been printed.
    pub things: Vec<String>,
    /// What it has printed lately.
    pub printed: &'a [u8],
    pub is_basic: bool,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

impl Vocabulary<'_> {
    /// The words that begin with `start`, in small letters, the likeliest first.
    fn words(&self, start: &str, is_first_word: bool) -> Vec<String> {
        let start = start.to_ascii_lowercase();
        let verbs = match &self.verbs[..] {
            _ if self.is_basic => BASIC_VERBS.into(),
            [] => USUAL_VERBS.into(),
            own => own.join(" "),
        };
        let (verbs, things) =
            (verbs.to_ascii_lowercase(), self.things.join(" ").to_ascii_lowercase());
        let things: BTreeSet<_> = words(&things).collect();
        let printed = String::from_utf8_lossy(self.printed).to_ascii_lowercase();
        let is_noun = |word: &&str| {
            word.len() > 2 && word.starts_with(&start) && !words(FILLERS).any(|it| it == *word)
        };
        let mut nouns: Vec<_> = words(&printed).rev().filter(is_noun).collect();
        let is_unlikely = |noun: &str| {
            ["ing", "ly", "ed"].iter().any(|end| noun.len() > 5 && noun.ends_with(end))
        };
        nouns.sort_by_key(|noun| (!things.contains(noun), is_unlikely(noun)));
        let verbs: Vec<_> = words(&verbs).filter(|verb| verb.starts_with(&start)).collect();
        let (likely, others) = if is_first_word { (verbs, nouns) } else { (nouns, verbs) };
        let mut offered = BTreeSet::from([&start[..]]);
        let all = if likely.is_empty() { others } else { likely }.into_iter();
        all.filter(|word| offered.insert(word)).map(str::to_owned).collect()
    }
}

/// The choices for one word, through which each further Tab goes.
pub(super) struct Completion {
    start: usize,
    /// The last is what had been typed.
    choices: Vec<String>,
    next: usize,
}

impl Completion {
    pub(super) fn of(line: &Line, vocabulary: &Vocabulary) -> Self {
        let before = line.before().trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let typed = &line.before()[before.len()..];
        let is_first_word = before.trim_end().chars().last().is_none_or(|it| ".,;:".contains(it));
        let is_capitals = line.text.contains(|it: char| it.is_ascii_uppercase())
            && !line.text.contains(|it: char| it.is_ascii_lowercase());
        let completed = |word: String| {
            let word = if is_capitals { word.to_ascii_uppercase() } else { word };
            format!("{typed}{}", &word[typed.len()..])
        };
        let choices = vocabulary.words(typed, is_first_word).into_iter().map(completed);
        Self { start: before.len(), choices: choices.chain([typed.into()]).collect(), next: 0 }
    }

    /// Takes the last choice out of the line, and gives the next.
    pub(super) fn next(&mut self, line: &mut Line) -> String {
        line.erase_to(self.start);
        self.next += 1;
        self.choices[(self.next - 1) % self.choices.len()].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_is_offered_first_but_never_before_it_is_printed() {
        let things = vec!["SILVER SWORD".into(), "SECRET DOOR".into()];
        let printed = b"A SWORD IS ON SOME STAIRS. THE STAIRS ARE STEEP.";
        let vocabulary = Vocabulary { things, printed, ..Vocabulary::default() };
        assert_eq!(vocabulary.words("S", false), ["sword", "steep", "stairs"]);
    }

    #[test]
    fn a_first_word_is_one_of_the_games_own_verbs() {
        let verbs = vec!["BLAST".into(), "BRIBE".into()];
        let vocabulary = Vocabulary { verbs, printed: b"A BOX, A LAMP", ..Vocabulary::default() };
        assert_eq!(vocabulary.words("b", true), ["blast", "bribe"]);
        assert_eq!(vocabulary.words("la", true), ["lamp"]);
    }
}
