//! Applesoft programs, on a disk and off it.

use std::path::Path;

use trapdoor_interp::applesoft::listing::{ListingError, Program};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::image::ImageError;
use trapdoor_machine::disk::inventory::File;

use super::shelf::Location;
use super::{Kind, Opened, text};
use crate::error::{AboutFile, Error, Result};

/// What a path holds, for a command that takes either.
pub(crate) enum Subject {
    Image(Box<Opened>),
    Program(Program),
}

impl Subject {
    pub(crate) fn at(path: &Path) -> Result<Self> {
        let location = Location::at(path)?;
        let (path, bytes) = (location.path(), location.read()?);
        match Opened::read(path, &bytes) {
            Err(ImageError::Unknown) => {}
            opened => return Ok(Self::Image(Box::new(opened.about(path)?.with_files()?))),
        }
        let listing = text::decode(&bytes);
        match Program::recognize(&bytes) {
            Some(program) => Ok(Self::Program(program)),
            None if listing.contains('\0') => {
                Err(Error::file(path, "not a disk image or a BASIC program"))
            }
            None => Program::from_listing(&listing).map(Self::Program).about(path),
        }
    }
}

/// The program in a file, if it is an Applesoft file that would fit in memory.
pub(crate) fn on_disk(file: &File, disk: &Disk) -> Option<Program> {
    let is_program = Kind::of(file) == Kind::Applesoft && file.data.length() <= u16::MAX.into();
    is_program.then(|| Program::from_tokenized(&file.data.read(disk)))
}

/// The programs of an image.
pub(crate) fn all(image: &Opened) -> impl Iterator<Item = (&File, Program)> {
    image.inventory.files().filter_map(|file| Some((file, on_disk(file, image.disk())?)))
}

/// The program that a user named.
pub(crate) fn named(image: &Opened, name: &str) -> Result<Program> {
    let program = on_disk(image.find(name, false)?.1, image.disk());
    program.ok_or_else(|| image.error(format!("{name} is not an Applesoft program")))
}

pub(super) fn tokenize(listing: &str) -> Result<Vec<u8>, ListingError> {
    Ok(Program::from_listing(listing)?.bytes().to_vec())
}

/// A tokenized program without the length that DOS puts before it, if it has that.
pub(super) fn without_header(bytes: Vec<u8>) -> Vec<u8> {
    Program::recognize(&bytes).map_or(bytes, |program| program.bytes().to_vec())
}

/// Whether text is a program, and not data that has numbers in it: most of its lines start with a keyword or assign.
pub(super) fn is_listing(text: &str) -> bool {
    const FIRST_TOKEN: u8 = 0x80;
    const EQUALS: u8 = 0xD0;
    let Ok(program) = Program::from_listing(text) else { return false };
    let statements = program.lines().filter(|line| {
        line.tokens.first().is_some_and(|&first| first >= FIRST_TOKEN)
            || line.tokens.contains(&EQUALS)
    });
    let statements = statements.count();
    2 * statements > program.lines().count() && 8 * statements >= text.lines().count()
}
