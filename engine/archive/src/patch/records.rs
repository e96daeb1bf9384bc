//! One record of a random-access text file, such as EAMON.DESC, as text.

use trapdoor_core::Result;
use trapdoor_core::patch::{Action, Change, Hunk, Row, Sign, Unit, record, text_lines, text_of};
use trapdoor_interp::pasted::plain;
use trapdoor_machine::disk::inventory::{Attributes, File};

use crate::change::Editor;
use crate::file_type::Reading;
use crate::opened::Opened;
use crate::text;

/// A smaller distance between all the records of a file is taken for chance.
const SHORTEST_GUESS: usize = 8;

/// The length of a file's records, if it has any. DOS does not store that, so it is taken from a program
/// that opens the file, or else from where the records start.
pub(super) fn length_of(opened: &Opened, file: &File) -> Option<u16> {
    let stored = match file.attributes {
        Attributes::Prodos(info) => Some(info.aux_type).filter(|&length| length > 0),
        _ => None,
    };
    let contents = || file.data.read(opened.disk());
    let starts = || {
        let bytes = contents();
        (1..bytes.len()).filter(move |&at| bytes[at - 1] == 0 && bytes[at] != 0)
    };
    let guessed = || {
        let spacing = starts().fold(0, greatest_common_divisor);
        u16::try_from(spacing).ok().filter(|_| spacing >= SHORTEST_GUESS)
    };
    stored.or_else(|| length_in_programs(opened, file)).or_else(guessed)
}

fn greatest_common_divisor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

/// The length that most OPENs give, as in `OPEN EAMON.DESC,L256`.
fn length_in_programs(opened: &Opened, file: &File) -> Option<u16> {
    let opening = format!("OPEN{},L", file.name.rsplit('/').next()?.replace(' ', ""));
    let mut lengths = Vec::new();
    for (_, program) in opened.programs() {
        let letters = program.bytes().iter().map(|byte| char::from(byte & 0x7F));
        let letters: String = letters.filter(|&letter| letter != ' ').collect();
        let length = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
        lengths
            .extend(letters.split(&opening).skip(1).filter_map(length).filter(|&it: &u16| it > 0));
    }
    lengths.sort_unstable();
    lengths.chunk_by(u16::eq).max_by_key(|same| same.len()).map(|same| same[0])
}

/// A record of a text file.
pub struct Record {
    file: String,
    number: u32,
    length: u16,
    text: Vec<u8>,
}

impl Record {
    /// Reads one. With no `length`, the disk has to show it.
    pub fn read(opened: &Opened, name: &str, number: u32, length: Option<u16>) -> Result<Self> {
        let (_, file) = opened.find(name, false)?;
        if Reading::of(file) != Reading::Text {
            return Err(opened.error(format!("{name} is not a text file, so it has no records")));
        }
        let length = length.or_else(|| length_of(opened, file)).ok_or_else(|| {
            opened.error(format!("nothing shows how long the records of {name} are; give --length"))
        })?;
        let text = record(&text_of(file, opened.disk()), length, number).into();
        Ok(Self { file: file.name.clone(), number, length, text })
    }

    /// Its lines. `None` if it was never written.
    pub fn text(&self) -> Option<String> {
        (!self.text.is_empty()).then(|| text::from_apple(&self.text))
    }

    /// Puts the lines of a text in its place.
    pub fn replace(&self, editor: &mut Editor, text: &str) -> Result<()> {
        let lines = plain(text).trim_end_matches('\n').to_owned() + "\n";
        let new = text::to_apple(&lines, false).map_err(|cause| editor.opened().error(cause))?;
        let rows = [(Sign::Old, &self.text), (Sign::New, &new)]
            .into_iter()
            .flat_map(|(sign, text)| text_lines(text).map(move |line| Row::of_text(sign, line)));
        let hunks = vec![Hunk { place: self.number, rows: rows.collect() }];
        let action = Action::Parts(Unit::Record(self.length), hunks);
        let (change, mut disk) =
            (Change { file: self.file.clone(), action }, editor.disk().clone());
        change.make(&mut disk).map_err(|cause| editor.opened().error(cause))?;
        editor.take_up(disk, [&*self.file].into_iter());
        Ok(())
    }
}
