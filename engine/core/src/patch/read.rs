//! Reads a patch as people save it: in any usual encoding, indented or quoted, in the middle of a message.

use trapdoor_interp::pasted::plain;

use super::model::{Action, Change, HEADING, Hunk, Patch, Row, Sign, Unit, VERSION};
use crate::error::{Error, Result, refuse};
use crate::text::decode_listing;

/// Room to replace every byte of a floppy several times over.
const MAX_MEGABYTES: usize = 4;
const MOST_CHANGES: usize = 500;

/// Why a row cannot be followed.
type Fault = String;

impl Patch {
    /// The patches in a file, of which there are several if files have been joined.
    pub fn parse(bytes: &[u8]) -> Result<Vec<Self>> {
        if bytes.len() > MAX_MEGABYTES << 20 {
            return refuse(format_args!("larger than the limit of {MAX_MEGABYTES} MB for a patch"));
        }
        let text = plain(&decode_listing(bytes)).replace('\t', " ");
        // No row of a patch starts with the mark of a quoted message.
        let mut rows = (1..).zip(text.lines().map(|row| row.trim_start_matches([' ', '>']).trim()));
        let (mut patches, mut room) = (Vec::new(), MOST_CHANGES);
        while let Some(version) = rows.find_map(|(_, row)| version_in(row)) {
            if version > VERSION {
                return refuse(format_args!("a patch of version {version} needs a newer Trapdoor"));
            }
            patches.push(read_body(&mut rows, &mut room)?);
        }
        if patches.is_empty() {
            return refuse(format_args!(
                "not a patch: no row is `{HEADING} {VERSION}`; `trapdoor diff OLD NEW --patch` makes one"
            ));
        }
        Ok(patches)
    }
}

fn version_in(row: &str) -> Option<u32> {
    let (heading, version) = row.split_at_checked(HEADING.len())?;
    version.trim().parse().ok().filter(|&it| it > 0 && heading.eq_ignore_ascii_case(HEADING))
}

fn read_body<'a>(
    rows: &mut impl Iterator<Item = (usize, &'a str)>,
    room: &mut usize,
) -> Result<Patch> {
    let mut patch = Patch::default();
    for (number, row) in rows.filter(|(_, row)| !row.is_empty() && !row.starts_with('#')) {
        let (word, rest) = split_word(row);
        if word == "end" {
            *room = room.checked_sub(patch.changes.len()).ok_or_else(too_many)?;
            return finished(patch, rest);
        }
        let fault = |cause| Error::new(format_args!("row {number} of the patch {cause}"));
        follow(&mut patch, row).map_err(fault)?;
        if patch.changes.len() > *room {
            return Err(too_many());
        }
    }
    refuse("the patch is cut short: its last row should be `end`")
}

fn too_many() -> Error {
    Error::new(format_args!("the patch changes more than the limit of {MOST_CHANGES} files"))
}

fn finished(patch: Patch, sum: &str) -> Result<Patch> {
    if !sum.is_empty() && !sum.eq_ignore_ascii_case(&patch.sum()) {
        return refuse(
            "the patch is damaged: it is not as it was written. \
             If you changed it yourself, remove the number after `end`",
        );
    }
    if patch.changes.iter().all(|change| change.action.is_empty()) {
        refuse("the patch changes nothing")
    } else {
        Ok(patch)
    }
}

fn split_word(row: &str) -> (String, &str) {
    let (word, rest) = row.split_once(' ').unwrap_or((row, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn follow(patch: &mut Patch, row: &str) -> Result<(), Fault> {
    if let Some(stranger) = row.chars().find(|it| !it.is_ascii() || it.is_control()) {
        return Err(format!("has {stranger:?}, which an Apple II lacks; replace it"));
    }
    let sign = [Sign::Old, Sign::New, Sign::Same].into_iter();
    let sign = sign.into_iter().find(|&sign| row.starts_with(char::from(sign as u8)));
    let signed = |sign| Row { sign, text: row[1..].trim().into() };
    let (word, rest) = split_word(row);
    match (sign, &*word, patch.changes.last_mut().map(|change| &mut change.action)) {
        (Some(sign), _, Some(Action::Program { rows, .. })) => rows.push(signed(sign)),
        (Some(sign), _, Some(Action::Parts(unit, hunks))) => {
            let missing = || format!("needs `{} NUMBER` above it", unit.words().1);
            hunks.last_mut().ok_or_else(missing)?.rows.push(signed(sign));
        }
        (Some(_), ..) => return Err("needs `program NAME` or the like above it".into()),
        (_, "for", None) if !rest.is_empty() => patch.game = Some(rest.into()),
        (_, "origin", Some(Action::Program { origin, .. })) => *origin = Some(number(rest)?),
        (_, "tail", Some(Action::Program { tail, .. })) => {
            let bytes = bytes_in(rest).ok_or("needs bytes in hexadecimal, as in `tail 00 00`")?;
            tail.get_or_insert_default().extend(bytes);
        }
        (_, word, Some(Action::Parts(unit, hunks))) if word == unit.words().1 => {
            let place = number(rest)?;
            if hunks.last().is_some_and(|last| last.place >= place) {
                return Err(format!("is out of order; put each {word} after the lower ones"));
            }
            hunks.push(Hunk { place, rows: Vec::new() });
        }
        _ => patch.changes.push(begin_change(&word, rest)?),
    }
    Ok(())
}

/// Reads `WORD NAME, SETTING VALUE, ...`.
fn begin_change(word: &str, rest: &str) -> Result<Change, Fault> {
    let mut parts = rest.split(',').map(str::trim);
    let file = parts.next().unwrap_or_default().to_owned();
    let settings: Vec<_> = parts.map(split_word).collect();
    let settings: Vec<_> = settings.iter().map(|(name, value)| (&**name, *value)).collect();
    let action = match (word, &settings[..]) {
        ("program", []) => Action::Program { rows: Vec::new(), origin: None, tail: None },
        ("records", [("length", length)]) if number(length) != Ok(0_u16) => {
            Action::Parts(Unit::Record(number(length)?), Vec::new())
        }
        ("records", _) => return Err("should be `records NAME, length N`".into()),
        ("text", []) => Action::Parts(Unit::Line, Vec::new()),
        ("bytes", []) => Action::Parts(Unit::Byte, Vec::new()),
        ("add", [("type", file_type), ("address", address)]) => {
            Action::Add { file_type: number(file_type)?, address: number(address)? }
        }
        ("add", _) => return Err("should be `add NAME, type N, address N`".into()),
        ("remove", []) => Action::Remove(None),
        ("remove", [("sum", sum)]) => Action::Remove(Some(sum.to_ascii_lowercase())),
        _ => {
            return Err("starts with none of `-`, `+` and `=`, nor with a word that fits there; \
                if a long row was wrapped, join it to the one above"
                .into());
        }
    };
    let is_named = !file.is_empty() || word == "program";
    is_named.then_some(Change { file, action }).ok_or_else(|| "needs a file's name".into())
}

fn number<T: TryFrom<u32>>(text: &str) -> Result<T, Fault> {
    let (digits, radix) = text.strip_prefix('$').map_or((text, 10), |digits| (digits, 16));
    let number = u32::from_str_radix(digits, radix).ok().and_then(|it| it.try_into().ok());
    number.ok_or_else(|| format!("has `{text:.20}` where a number, or a smaller one, belongs"))
}

/// The bytes that a row gives in hexadecimal.
pub(super) fn bytes_in(text: &str) -> Option<Vec<u8>> {
    hex::decode(text.replace(' ', "")).ok()
}
