//! The notes, hints and manuals that authors left on their disks.

use trapdoor_core::{Floppy, on_disk};
use trapdoor_machine::disk::dos33::FileType;
use trapdoor_machine::disk::inventory::{Attributes, File, Inventory};
use trapdoor_machine::disk::prodos::file_type::TXT;

/// A word of a file's name begins with one of these.
const SIGNS: [&str; 14] = [
    "NOTE",
    "HINT",
    "SOLUTION",
    "CLUE",
    "MANUAL",
    "INSTRUCTION",
    "README",
    "HELP",
    "ABOUT",
    "DOCS",
    "DOCUMENTATION",
    "RULES",
    "TIPS",
    "WALKTHR",
];
/// The tools by which such files are made or printed.
const TOOLS: [&str; 4] = ["EDIT", "EDITOR", "PRINT", "MAKE"];
const LONGEST_TEXT: usize = 1 << 18;

/// Something to read.
#[derive(Clone)]
pub(crate) enum Note {
    Text(Vec<u8>),
    /// A program on this disk, by its name there.
    Program(Box<Floppy>, String),
}

fn is_named_as_note(name: &str) -> bool {
    let name = name.to_ascii_uppercase().replace("READ.ME", "README").replace("READ ME", "README");
    let words = || name.split(|letter: char| !letter.is_ascii_alphabetic());
    words().any(|word| SIGNS.iter().any(|sign| word.starts_with(sign)))
        && !words().any(|word| TOOLS.contains(&word))
}

fn is_text(file: &File) -> bool {
    match file.attributes {
        Attributes::Dos { type_byte, .. } => FileType::from_byte(type_byte) == FileType::Text,
        Attributes::Prodos(info) => info.file_type == TXT,
        Attributes::Rt11 => false,
    }
}

/// The records of a random-access file come one after another.
fn as_lines(bytes: &[u8]) -> Vec<u8> {
    let letters = bytes.iter().take(LONGEST_TEXT).map(|byte| byte & 0x7F);
    let letters = letters.map(|byte| if byte == b'\r' { b'\n' } else { byte });
    letters.filter(|byte| matches!(byte, b'\n' | b' '..=b'~')).collect()
}

/// Those of a disk, each with its name. Of a volume with folders, those in its root and in `folder`.
pub(crate) fn on(floppy: &Floppy, folder: Option<&str>) -> Vec<(String, Note)> {
    let note = |file: &File| {
        let (place, name) = file.name.rsplit_once('/').unwrap_or(("", &file.name));
        if !is_named_as_note(name) || !place.is_empty() && folder.is_some_and(|it| it != place) {
            return None;
        }
        let note = match on_disk::program(file, &floppy.disk) {
            Some(_) => Note::Program(Box::new(floppy.clone()), file.name.clone()),
            None if is_text(file) => Note::Text(as_lines(&file.data.read(&floppy.disk))),
            None => return None,
        };
        let is_empty = matches!(&note, Note::Text(text) if text.trim_ascii().is_empty());
        (!is_empty).then(|| (file.name.clone(), note))
    };
    Inventory::of(&floppy.disk).files().filter_map(note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_known_by_a_word_of_its_name() {
        let names = [
            "DESIGNER'S NOTES",
            "INTERZONE.HINTS",
            "Read Me",
            "HINTS.EDIT",
            "TIME READ",
            "KEYNOTE",
        ];
        assert_eq!(names.map(is_named_as_note), [true, true, true, false, false, false]);
    }
}
