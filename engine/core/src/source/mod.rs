//! What a user named, read and told apart. The content tells the kind, never the name.

pub(crate) mod fortran;

use std::path::{Path, PathBuf};

use trapdoor_interp::basic::{Basic, ListingError, Program};
use trapdoor_machine::disk::{Disk, ImageError, STANDARD_TRACKS, dos33, image, prodos, rt11};
use trapdoor_machine::pdp11::{is_a_out, is_save_image};

use crate::error::{Error, Result};
use crate::files::{Location, SharedFiles};
use crate::text::{decode, decode_listing, decode_marked};

/// What a file is.
pub enum Content {
    /// No file, but a folder.
    Folder,
    /// A recorded game.
    Recording,
    /// An Apple II disk, with a file system or without.
    AppleDisk(Disk),
    /// A disk image that cannot be used as it is.
    BadImage(ImageError),
    /// A program in either BASIC, as a listing or tokenized.
    Basic(Program),
    /// A listing with a mistake in it.
    BadListing(ListingError),
    /// FORTRAN source.
    Fortran,
    /// An a.out file.
    UnixProgram,
    /// An RT-11 disk.
    Rt11Volume(Disk),
    /// A .SAV file.
    Rt11Program,
    /// None of these.
    Unknown,
}

impl Content {
    /// Tells what the unpacked `bytes` of a file are. The kinds with the surest signature come first.
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        if is_recording(bytes) {
            return Self::Recording;
        }
        match Disk::open(bytes) {
            Ok(_)
                if let Some(text) = image::lone_text(bytes)
                    && let listing @ Self::Basic(_) = Self::of_text(None, &text) =>
            {
                listing
            }
            Ok(disk) if dos33::is_present(&disk) || prodos::is_present(&disk) => {
                Self::AppleDisk(disk)
            }
            Ok(disk) if is_apple_floppy(path, bytes, &disk) => Self::AppleDisk(disk),
            _ if is_a_out(bytes) => Self::UnixProgram,
            _ if fortran::is_fortran(path, &decode_marked(bytes)) => Self::Fortran,
            _ if let Some(volume) = rt11::open_image(bytes) => Self::Rt11Volume(volume),
            _ if is_save_image(bytes) => Self::Rt11Program,
            _ if let Some(program) = Program::recognize(bytes) => Self::Basic(program),
            Ok(disk) => Self::AppleDisk(disk),
            Err(ImageError::Unknown | ImageError::Empty) => Self::of_text(None, bytes),
            Err(cause) => Self::BadImage(cause),
        }
    }

    fn of_text(basic: Option<Basic>, bytes: &[u8]) -> Self {
        let text = decode_listing(bytes);
        match Program::from_listing(basic, &text) {
            Ok(program) => Self::Basic(program),
            Err(cause) if cause.has_no_lines() || text.contains('\0') => Self::Unknown,
            Err(cause) => Self::BadListing(cause),
        }
    }
}

/// A floppy with no catalog is known by its shape. A boot sector can pass for the header of a PDP-11 program.
fn is_apple_floppy(path: &Path, bytes: &[u8], disk: &Disk) -> bool {
    let is_named_as_program = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sav"));
    (disk.tracks() == STANDARD_TRACKS || disk.has_bits())
        && !is_named_as_program
        && !bytes.is_ascii()
        && !rt11::is_present(disk)
}

/// A recording is a JSON object with a field of this name.
fn is_recording(bytes: &[u8]) -> bool {
    const ROOM_FOR_SPACE: usize = 64;
    decode(&bytes[..bytes.len().min(ROOM_FOR_SPACE)]).trim_start().starts_with('{')
        && decode(bytes).contains("\"trapdoor_recording\"")
}

/// A file or folder that has been read.
pub struct Source {
    /// Where it was read from, with all that lies beside it.
    pub files: SharedFiles,
    /// As it was named.
    pub path: PathBuf,
    /// A file's content, unpacked.
    pub bytes: Vec<u8>,
    /// What it is.
    pub content: Content,
}

impl Source {
    /// Reads the file at `path` and unpacks it, or notes that it is a folder.
    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let (bytes, content) = if files.is_folder(path) {
            (Vec::new(), Content::Folder)
        } else {
            let bytes = Location::at(files, path)?.read()?;
            if bytes.is_empty() {
                return Err(Error::file(path, ImageError::Empty));
            }
            let content = Content::of(path, &bytes);
            (bytes, content)
        };
        Ok(Self { files: files.clone(), path: path.to_owned(), bytes, content })
    }

    /// What a listing is when it is read in the BASIC that the user named. `None` for any other file.
    pub fn listing_in(&self, basic: Basic) -> Option<Content> {
        let is_text = matches!(self.content, Content::Basic(_) | Content::BadListing(_))
            && Program::recognize(&self.bytes).is_none();
        is_text.then(|| {
            Content::of_text(
                Some(basic),
                image::lone_text(&self.bytes).as_ref().unwrap_or(&self.bytes),
            )
        })
    }

    /// An error that names it.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(&self.path, cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(name: &str, bytes: impl AsRef<[u8]>) -> Content {
        Content::of(Path::new(name), bytes.as_ref())
    }

    #[test]
    fn the_name_does_not_count() {
        assert!(matches!(content("a.dsk", "10 PRINT"), Content::Basic(_)));
        assert!(matches!(content("a.bas", "      STOP\n      END\n"), Content::Fortran));
        assert!(matches!(content("a.f", dos33::empty_disk().to_image()), Content::AppleDisk(_)));
        assert!(matches!(content("a.bas", "Dear reader"), Content::Unknown));
    }

    #[test]
    fn a_listing_is_known_as_an_apple_saved_it_and_in_a_wrapper() {
        let wrapped =
            [&b"\0\x01L"[..], &[0; 62], b"TEXT", &[0; 17], &[8], &[0; 41], b"10 PRINT"].concat();
        for bytes in [&b"\xB1\xA0\xC5\xCE\xC4\x8D\0\0"[..], b"1 END\r\0\0", &wrapped] {
            assert!(matches!(content("a", bytes), Content::Basic(_)));
        }
    }

    #[test]
    fn a_recording_is_known_however_an_editor_saved_it() {
        let text = "\u{feff}\n { \"trapdoor_recording\": 1 }";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(matches!(content("a", text), Content::Recording));
        assert!(matches!(content("a", utf16), Content::Recording));
    }
}
