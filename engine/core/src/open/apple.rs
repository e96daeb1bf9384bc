//! Apple II disks and BASIC programs.

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing;
use trapdoor_interp::basic::{Basic, Program};
use trapdoor_machine::apple2::scratch_volume;
use trapdoor_machine::disk::{Disk, dos33, prodos};

use super::Opened;
use crate::error::{AboutFile, Error, Result};
use crate::files::file_name;
use crate::floppy::{Drives, Floppy};
use crate::options::{Boot, Dos, Options};
use crate::source::Source;

const SEEDING: &str = "X=RND(-1-PEEK(78)-256*PEEK(79))";

/// Whether the disk has a file system that an Apple II starts from.
pub fn has_catalog(disk: &Disk) -> bool {
    dos33::is_present(disk) || prodos::is_present(disk)
}

/// Refuses a disk that cannot be started in the way that is asked for.
pub fn check_start(source: &Source, disk: &Disk, options: &Options) -> Result<()> {
    let cause = match options.boot {
        Boot::Disk if options.run.is_some() => {
            "--run needs Trapdoor's own DOS; leave out --boot disk"
        }
        _ if has_catalog(disk) => return Ok(()),
        _ if disk.holds_nothing() => {
            "this disk is blank: it has no DOS 3.3 or ProDOS catalog, and no boot code"
        }
        _ if options.run.is_none() && options.boot != Boot::Builtin => return Ok(()),
        _ => "this disk has no DOS 3.3 or ProDOS catalog, so only its own code can start it",
    };
    Err(source.error(cause))
}

/// A machine that is about to start a disk.
pub fn boot(disk: Disk, options: &Options) -> Applesoft {
    prepared(Applesoft::boot(disk), options)
}

/// A machine that is about to show its prompt.
pub(crate) fn at_prompt(disk: Disk, options: &Options) -> Applesoft {
    let is_integer = options.basic == Some(Basic::Integer) && !prodos::is_present(&disk);
    let start = if is_integer { Applesoft::at_integer_prompt } else { Applesoft::at_prompt };
    prepared(start(disk), options)
}

/// A machine that seeds its dice, as the Eamon Master does, and runs a program from a disk.
pub fn run_named(name: &str, disk: Disk, options: &Options) -> Result<Applesoft> {
    // A system program is loaded at once, before a driver could patch it.
    let mut patched = disk.clone();
    options.patches.apply(&mut patched);
    if let Some(machine) = Applesoft::run_system_program(name, patched) {
        return Ok(prepared(machine, options));
    }
    run_after("", name, disk, options)
}

/// The same for a BASIC program, with the prefix at its folder if the disk is ProDOS's. The top has an empty name.
pub fn run_in(folder: &str, name: &str, disk: Disk, options: &Options) -> Result<Applesoft> {
    let mut commands = String::new();
    if !dos33::is_present(&disk) {
        commands += "PRINT CHR$(4);\"PREFIX,S6,D1\":";
        for part in prodos::parse_path(folder).map_err(Error::new)? {
            commands += &format!("PRINT CHR$(4);\"PREFIX {part}\":");
        }
    }
    run_after(&commands, name, disk, options)
}

fn run_after(statements: &str, name: &str, disk: Disk, options: &Options) -> Result<Applesoft> {
    let codes: String = name.bytes().map(|code| format!("+CHR$({code})")).collect();
    let listing = format!("1 {SEEDING}:N$=\"\"{codes}:{statements}PRINT CHR$(4);\"RUN \";N$");
    let starter = listing::Program::from_listing(&listing).map_err(Error::new)?;
    Ok(prepared(Applesoft::run_program(&starter, disk).map_err(Error::new)?, options))
}

/// Whether the program in memory is the one by which [`run_named`] starts the real one.
pub fn is_starting(machine: &Applesoft) -> bool {
    let is_starter =
        |line: listing::Line| line.text().replace(' ', "").starts_with(&format!("1{SEEDING}:N$="));
    machine.program().lines().next().is_some_and(is_starter)
}

fn prepared(mut machine: Applesoft, options: &Options) -> Applesoft {
    options.seed.into_iter().for_each(|seed| machine.set_seed(seed));
    machine.set_boot(options.boot);
    if options.joystick {
        machine.plug_in_joystick();
    }
    machine
}

pub(super) fn open_disk(source: &Source, disk: &Disk, options: &Options) -> Result<Opened> {
    check_start(source, disk, options)?;
    let machine = match &options.run {
        None => boot(disk.clone(), options),
        Some(name) => {
            run_named(&name.to_ascii_uppercase(), disk.clone(), options).about(&source.path)?
        }
    };
    let drives = Drives::with(Floppy::of_image(&source.files, &source.path, disk.clone()));
    Ok(Opened { drives, ..Opened::of_file(machine, source) })
}

pub(super) fn open_program(
    source: &Source,
    program: &Program,
    options: &Options,
) -> Result<Opened> {
    let floppy = match &options.disk {
        Some(path) => Floppy::read(&source.files, path)?,
        None => scratch_disk(source, options.dos),
    };
    let disk = floppy.disk.clone();
    let machine = match program {
        Program::Applesoft(program) => Applesoft::run_program(program, disk),
        Program::Integer(_) if prodos::is_present(&disk) && !dos33::is_present(&disk) => {
            return Err(source.error("Integer BASIC runs under DOS 3.3 only, and not ProDOS"));
        }
        Program::Integer(program) => Applesoft::run_integer_program(program, disk),
    };
    let machine = machine.about(&source.path)?;
    let mut opened = Opened::of_file(prepared(machine, options), source);
    opened.originals.extend(options.disk.clone());
    Ok(Opened { drives: Drives::with(floppy), ..opened })
}

/// It is known by the listing's path, so that a listing keeps its data files while it is being edited.
fn scratch_disk(source: &Source, dos: Dos) -> Floppy {
    let (system, disk) = match dos {
        Dos::Dos33 => ("Dos33", dos33::empty_disk()),
        Dos::Prodos => ("Prodos", scratch_volume()),
    };
    let path = source.files.absolute(&source.path);
    let name = format!("disk of {}", file_name(&path));
    Floppy::made(&format!("{system} disk of {}", path.display()), name, disk)
}
