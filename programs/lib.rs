//! The adventure that plays when no file is named. It is kept as text in `hush`, and made into a disk here.

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

/// What the adventure is called.
pub const TITLE: &str = "The Hush";

/// What saves know its disk by. It stays the same when the game is mended, so that none is lost.
pub const ID: &str = "efa2a5278ac5af91c618b0931d6ebed555cdd6d09c143b30d06d3169af5b0b78";

/// The length that the game gives to OPEN for its random-access file.
const RECORD_LENGTH: usize = 256;

/// How the text of a file becomes its bytes.
#[derive(Clone, Copy)]
enum Form {
    Listing,
    /// A sequential file, line for line.
    Lines,
    /// A random-access file. A line is the number of a record, a space and the text.
    Records,
}

/// The greeting program comes first.
const FILES: [(&str, Form, &str); 5] = [
    ("HELLO", Form::Listing, include_str!("hush/hello.bas")),
    ("HUSH", Form::Listing, include_str!("hush/hush.bas")),
    ("HUSH.WORLD", Form::Lines, include_str!("hush/world.txt")),
    ("HUSH.TEXT", Form::Records, include_str!("hush/text.txt")),
    ("HUSH.SAVE", Form::Lines, include_str!("hush/save.txt")),
];

/// The adventure's DOS 3.3 disk, the same every time.
pub fn disk() -> Disk {
    let mut disk = dos33::empty_disk();
    for (name, form, text) in FILES {
        let (file_type, bytes) = match form {
            Form::Listing => (FileType::Applesoft, tokenized(text)),
            Form::Lines => (FileType::Text, data_lines(text).flat_map(dos_line).collect()),
            Form::Records => (FileType::Text, records(text)),
        };
        dos33::write_file(&mut disk, &Name::new(name), file_type, 0, &bytes)
            .expect("the files fit on a disk");
    }
    // Opened as an image, the files are the original that saves are laid over.
    Disk::open(&disk.to_image()).expect("a disk's own image opens")
}

fn tokenized(listing: &str) -> Vec<u8> {
    Program::from_listing(listing).expect("the listing is well formed").bytes().to_vec()
}

fn data_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// DOS keeps text with bit 7 set, and ends a line with RETURN.
fn dos_line(line: &str) -> Vec<u8> {
    line.bytes().chain([b'\r']).map(|byte| byte | 0x80).collect()
}

fn records(text: &str) -> Vec<u8> {
    let mut file = Vec::new();
    for (number, text) in data_lines(text).map(numbered) {
        file.resize(number * RECORD_LENGTH, 0);
        // Without quotes, INPUT would stop at the first comma or colon.
        file.extend(dos_line(&format!("\"{text}\"")));
    }
    file
}

fn numbered(line: &str) -> (usize, &str) {
    let parts = line.split_once(' ').and_then(|(number, text)| Some((number.parse().ok()?, text)));
    parts.expect("a record starts with its number")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_starts_with_the_title_screen() {
        assert_eq!(dos33::greeting(&disk()).unwrap().name, Name::new("HELLO"));
    }

    #[test]
    fn records_are_in_order_and_one_input_reads_each_whole() {
        let files = FILES.iter().filter(|(_, form, _)| matches!(form, Form::Records));
        let records: Vec<_> = files.flat_map(|(.., text)| data_lines(text).map(numbered)).collect();
        assert!(records.len() > 100 && records.is_sorted_by(|a, b| a.0 < b.0));
        for (number, text) in records {
            assert!(text.len() <= 237 && text.is_ascii() && !text.contains('"'), "{number}");
        }
    }
}
