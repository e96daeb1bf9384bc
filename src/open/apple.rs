//! Apple II disks, tokenized Applesoft files and text listings.

use std::path::Path;

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::{ListingError, Program};
use trapdoor_machine::apple2::scratch_volume;
use trapdoor_machine::disk::{Disk, ImageError, dos33, prodos};

use super::{Dos, Options, Source};
use crate::archive::shelf::Location;
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;
use crate::replay::starter;

pub(super) fn open_disk(source: &Source, options: &Options) -> Result<Option<Guest>> {
    let disk = match source.bytes().map(Disk::open) {
        None | Some(Err(ImageError::Unknown)) => return Ok(None),
        Some(opened) => opened.about(source.path())?,
    };
    if !dos33::is_present(&disk) && !prodos::is_present(&disk) {
        return Err(Error::file(source.path(), "this disk has no DOS 3.3 or ProDOS catalog"));
    }
    let machine = match &options.run {
        None => Applesoft::boot(disk),
        Some(name) => Applesoft::run_program(&starter(&name.to_ascii_uppercase())?, disk)
            .about(source.path())?,
    };
    Ok(Some(machine.into()))
}

pub(super) fn open_tokenized(source: &Source, options: &Options) -> Result<Option<Guest>> {
    let program = source.bytes().and_then(Program::recognize);
    program.map(|program| run(&program, source, options)).transpose()
}

pub(super) fn open_listing(source: &Source, options: &Options) -> Result<Option<Guest>> {
    let text = encoding_rs::UTF_8.decode(source.bytes().unwrap_or_default()).0;
    match Program::from_listing(&text) {
        Ok(program) => run(&program, source, options).map(Some),
        Err(cause) if cause == ListingError::NoLines || text.contains('\0') => Ok(None),
        Err(cause) => Err(Error::file(source.path(), cause)),
    }
}

pub(crate) fn read_disk(path: &Path) -> Result<Disk> {
    Disk::open(&Location::at(path)?.read()?).about(path)
}

fn run(program: &Program, source: &Source, options: &Options) -> Result<Guest> {
    let disk = match &options.disk {
        Some(path) => read_disk(path)?,
        None if options.dos == Dos::Prodos => scratch_volume(),
        None => dos33::empty_disk(),
    };
    Ok(Applesoft::run_program(program, disk).about(source.path())?.into())
}
