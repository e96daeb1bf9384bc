//! Files that come from the visitor, and those that go to them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use trapdoor_core::drive::Keys;
use trapdoor_core::files::{SharedFiles, file_name};
use trapdoor_core::replay::{self, DEFAULT_MAX_STEPS, Replay};
use trapdoor_core::{Content, Error, Options, Result, Source, refuse};
use trapdoor_play::saves::{DataFolder, Item};

const SAVE_SIGNATURE: &[u8] = b"trapdoor ";
const MAX_TRANSCRIPT_MEGABYTES: usize = 8;

/// A file for the visitor to keep.
pub struct Download {
    /// What to call it.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Download {
    pub(crate) fn new(title: &str, extension: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let stem = title.rsplit_once('.').filter(|(_, end)| end.len() < 4).map_or(title, |it| it.0);
        let words = stem.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("-").to_lowercase();
        Self { name: format!("{name}.{extension}"), bytes: bytes.into() }
    }
}

/// The saves among dropped files, and any key file and recording. The rest is a game, or what those need.
pub(crate) fn sort(files: &SharedFiles, paths: &[PathBuf]) -> Value {
    let is_save = |path: &&PathBuf| {
        files.start_of(path, SAVE_SIGNATURE.len()).is_ok_and(|start| start == SAVE_SIGNATURE)
    };
    let is_keys =
        |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("keys"));
    let is_recording = |path: &&PathBuf| {
        files.is_file(path)
            && Source::read(files, path).is_ok_and(|it| matches!(it.content, Content::Recording))
    };
    json!({
        "saves": paths.iter().filter(is_save).collect::<Vec<_>>(),
        "keys": paths.iter().find(is_keys),
        "recording": paths.iter().find(is_recording),
    })
}

/// Whether a pasted text is a program, and not answers to a game's questions.
pub(crate) fn is_program(text: &str) -> bool {
    let content = Content::of(Path::new(""), text.as_bytes());
    matches!(content, Content::Basic(_) | Content::Fortran)
        && text.contains(|it: char| it.is_ascii_alphabetic())
}

/// What `trapdoor replay` prints, and what it says if it fails on the way.
pub(crate) fn replay(source: &Source, options: &Options, keys: &Path) -> Result<Value> {
    let keys = Keys::read(&source.files, Some(keys))?;
    let mut printed = Vec::new();
    let mut replay = Replay::new(replay::start::<()>(source, options, keys)?);
    let ended = replay.run(DEFAULT_MAX_STEPS, &mut |output| {
        printed.extend(output.text);
        match printed.len() >> 20 {
            ..MAX_TRANSCRIPT_MEGABYTES => Ok(()),
            _ => refuse(format_args!(
                "{} prints more than the limit of {MAX_TRANSCRIPT_MEGABYTES} MB",
                file_name(&source.path)
            )),
        }
    });
    let failure = ended.err().map(|error| error.to_string());
    Ok(json!({ "text": String::from_utf8_lossy(&printed), "failure": failure }))
}

pub(crate) fn items(data: &DataFolder) -> Value {
    let row = |item: &Item| json!({ "id": item.id, "kind": item.kind, "time": item.time, "about": item.about });
    data.items().iter().map(row).collect()
}

pub(crate) fn item(data: &DataFolder, id: &str) -> Result<Item> {
    let found = data.items().into_iter().find(|item| item.id == id);
    found.ok_or_else(|| Error::new("that is no longer kept"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_makes_a_plain_file_name() {
        assert_eq!(Download::new("../The <b>Pit.dsk", "json", "").name, "the-b-pit.json");
    }

    #[test]
    fn pasted_moves_are_not_taken_for_a_program() {
        assert!(is_program("10 PRINT \"HI\"\n20 GOTO 10\n"));
        assert!(!is_program("north\nget lamp\n") && !is_program("1\n2\n"));
    }
}
