//! An RT-11 program on its volume. For loose files, a volume is made of those in the folder.

use std::fs;
use std::path::{Path, PathBuf};

use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::rt11::{self, Directory, Name};
use trapdoor_machine::pdp11::{Binary, Runtime, is_save_image};

use crate::error::{AboutFile, Error, Result};
use crate::open::{Options, Source, read_file};

const PROGRAM_TYPE: &str = "SAV";
/// The name of a loose program whose own name RT-11 cannot spell.
const STAND_IN_NAME: &str = "PROG.SAV";
/// The most of a folder that goes on a volume, smallest files first.
const MAX_LOOSE_BYTES: u64 = 16 << 20;
const MAX_LOOSE_FILES: usize = 1000;
/// The room for new files on such a volume: 1 MB.
const FREE_BLOCKS: u16 = 2048;

/// The programs to choose from, if the source is an RT-11 volume or a folder of .SAV files.
pub(crate) fn programs(source: &Source) -> Vec<String> {
    match find_volume(source) {
        Ok(Some((volume, None))) => program_names(&Directory::read(&volume)),
        _ => Vec::new(),
    }
}

pub(super) fn open(source: &Source, options: &Options) -> Result<Option<Runtime<Binary>>> {
    let Some((volume, given)) = find_volume(source)? else { return Ok(None) };
    let program = match given.filter(|_| options.run.is_none()) {
        Some(program) => program,
        None => choose(&volume, options.run.as_deref()).about(source.path())?,
    };
    let about = |cause| {
        if given == Some(program) { format!("{cause}") } else { format!("{program}: {cause}") }
    };
    Runtime::rt11(volume, program, options.teletype()).map_err(about).about(source.path()).map(Some)
}

/// The volume, and the program on it if the source is one.
fn find_volume(source: &Source) -> Result<Option<(Disk, Option<Name>)>> {
    let path = source.path();
    let Some(bytes) = source.bytes() else {
        let files = loose_files(path);
        let is_program = |(name, path): &(Name, PathBuf)| {
            name.file_type() == PROGRAM_TYPE
                && read_file(path).is_ok_and(|bytes| is_save_image(&bytes))
        };
        return files
            .iter()
            .any(is_program)
            .then(|| Ok((volume_of(files, None)?, None)))
            .transpose();
    };
    if let Some(volume) = rt11::open_image(bytes) {
        return Ok(Some((volume, None)));
    }
    let name = name_of(path).or(Name::parse(STAND_IN_NAME)).filter(|_| is_save_image(bytes));
    let Some(name) = name else { return Ok(None) };
    let folder = std::path::absolute(path).about(path)?.with_file_name("");
    Ok(Some((volume_of(loose_files(&folder), Some((name, bytes))).about(path)?, Some(name))))
}

fn name_of(path: &Path) -> Option<Name> {
    Name::parse(path.file_name()?.to_str()?)
}

/// The plain files in a folder that have names which RT-11 can spell. Links might lead anywhere, and are left out.
fn loose_files(folder: &Path) -> Vec<(Name, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let name = name_of(&entry.path())?;
        Some((entry.metadata().ok().filter(fs::Metadata::is_file)?.len(), entry.path(), name))
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let mut total = 0;
    let fitting = files.into_iter().take(MAX_LOOSE_FILES).take_while(|(length, ..)| {
        total += length;
        total <= MAX_LOOSE_BYTES
    });
    fitting.map(|(_, path, name)| (name, path)).collect()
}

fn volume_of(files: Vec<(Name, PathBuf)>, program: Option<(Name, &[u8])>) -> Result<Disk> {
    let read: Vec<_> =
        files.iter().filter_map(|(name, path)| Some((*name, read_file(path).ok()?))).collect();
    let mut contents: Vec<_> =
        program.into_iter().chain(read.iter().map(|(name, bytes)| (*name, &bytes[..]))).collect();
    contents.sort_by_key(|(name, _)| name.0);
    contents.dedup_by_key(|(name, _)| *name);
    rt11::volume_of(&contents, FREE_BLOCKS).map_err(Error::new)
}

fn program_names(directory: &Directory) -> Vec<String> {
    let programs = directory.files().filter(|file| file.name.file_type() == PROGRAM_TYPE);
    let mut names: Vec<String> = programs.map(|file| file.name.stem()).collect();
    names.sort();
    names
}

/// The program that is asked for, with or without its type, or else the only one.
fn choose(volume: &Disk, wanted: Option<&str>) -> Result<Name> {
    let directory = Directory::read(volume);
    let names = program_names(&directory);
    let only = names.first().filter(|_| names.len() == 1 && directory.damage.is_none());
    let found = wanted.or(only.map(String::as_str)).map(str::trim).and_then(|text| {
        // The monitor reads only six characters of a name, so DUNGEON finds DUNGEO.
        let (stem, file_type) = text.split_once('.').unwrap_or((text, PROGRAM_TYPE));
        Name::parse(&format!("{stem:.6}.{file_type}"))
            .filter(|&name| rt11::find(volume, name).is_ok())
    });
    found.ok_or_else(|| {
        let cause = match (directory.damage, wanted) {
            (Some(damage), _) => damage.to_string(),
            (None, Some(wanted)) => format!("there is no program {wanted}"),
            (None, None) => "this is an RT-11 volume".to_owned(),
        };
        match names.join(" ").as_str() {
            "" => Error::new(format_args!("{cause}; no .SAV file was found on it")),
            names => Error::new(format_args!("{cause}; choose with --run NAME from: {names}")),
        }
    })
}
