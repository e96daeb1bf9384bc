//! Turns a source into a machine that is ready to run.

pub mod apple;
mod folder_hash;
pub(crate) mod fortran;
mod guide;
pub(crate) mod pdp11;

use std::path::PathBuf;

pub use folder_hash::whole_folder_hashes;
pub use guide::Guide;

use crate::error::Result;
use crate::floppy::Drives;
use crate::guest::Guest;
use crate::hash::sha256;
use crate::options::{Boot, Dos, Options};
use crate::patch::Patches;
use crate::source::{Content, Source};

/// A machine with its program loaded.
#[derive(Clone)]
pub struct Opened {
    /// It has not run yet.
    pub guest: Guest,
    /// The disks that an Apple starts with.
    pub drives: Drives,
    /// A game's identity: the SHA-256 of its file, or of those in its folder that it is built from.
    pub built_from: String,
    /// The files that it is built from or known to read, which no output may be written to.
    pub originals: Vec<PathBuf>,
    /// What the user should be told. It is no part of the transcript.
    pub notices: Vec<String>,
    /// What helps its player.
    pub guide: Guide,
    /// What is to be applied to it.
    pub patches: Patches,
}

impl Opened {
    /// A machine that is built from one file.
    fn of_file(guest: impl Into<Guest>, source: &Source) -> Self {
        let originals = vec![source.path.clone()];
        let (drives, notices, guide, patches) = Default::default();
        Self {
            guest: guest.into(),
            drives,
            built_from: file_hash(source),
            originals,
            notices,
            guide,
            patches,
        }
    }
}

/// The SHA-256 of a file as it is stored, packed or not. A member of an archive or a pipe counts by its content.
pub(crate) fn file_hash(source: &Source) -> String {
    let stored = source.files.is_file(&source.path).then(|| source.files.read(&source.path).ok());
    sha256(stored.flatten().as_ref().unwrap_or(&source.bytes))
}

/// The identity of several files, each given by its name and hash.
fn hash_of_all<'a>(files: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    sha256(files.into_iter().map(|(name, hash)| format!("{hash} {name}\n")).collect::<String>())
}

/// Loads a program.
pub fn open(source: &Source, options: &Options) -> Result<Opened> {
    let chosen = options.basic.and_then(|basic| source.listing_in(basic));
    let mut opened = match chosen.as_ref().unwrap_or(&source.content) {
        Content::Folder if is_fortran_folder(source, options) => fortran::open(source, options),
        Content::Fortran => fortran::open(source, options),
        Content::Folder | Content::Rt11Volume(_) | Content::Rt11Program => {
            pdp11::rt11::open(source, options)
        }
        Content::UnixProgram => pdp11::unix::open(source, options),
        Content::AppleDisk(disk) => apple::open_disk(source, disk, options),
        Content::Basic(program) => apple::open_program(source, program, options),
        Content::BadImage(cause) => Err(source.error(cause)),
        Content::BadListing(cause) => Err(source.error(cause)),
        Content::Recording => {
            Err(source.error("this is a recording; give it to `trapdoor replay`"))
        }
        Content::Unknown => {
            Err(source.error("not a disk image, BASIC program, FORTRAN source or PDP-11 program"))
        }
    }?;
    opened.notices.extend(idle_flags(source, options));
    Ok(Opened { patches: options.patches.clone(), ..opened })
}

/// Sources come before any program in their folder that is ready built, if their extensions say what they are.
fn is_fortran_folder(source: &Source, options: &Options) -> bool {
    matches!(source.content, Content::Folder)
        && options.run.is_none()
        && (options.recipe.is_some()
            || fortran::holds_sources(&source.files, &source.path)
            || fortran::holds_odd_sources(&source.files, &source.path)
                && pdp11::rt11::programs(source).is_empty())
}

/// The programs to choose from, if the source is an RT-11 volume or a folder of .SAV files.
pub fn programs(source: &Source, options: &Options) -> Vec<String> {
    if is_fortran_folder(source, options) { Vec::new() } else { pdp11::rt11::programs(source) }
}

/// A notice for each flag that means nothing to this kind of source.
pub fn idle_flags(source: &Source, options: &Options) -> Vec<String> {
    let content = &source.content;
    let is_listing = matches!(content, Content::Basic(_) | Content::BadListing(_));
    let is_fortran = matches!(content, Content::Fortran) || is_fortran_folder(source, options);
    let is_apple = is_listing || matches!(content, Content::AppleDisk(_));
    let is_unix = matches!(content, Content::UnixProgram);
    let flags = [
        (options.disk.is_some() && !is_listing, "--disk", "a BASIC listing"),
        (options.basic.is_some() && !is_listing, "--basic", "a BASIC listing"),
        (options.dos != Dos::default() && !is_listing, "--dos", "a BASIC listing"),
        (options.run.is_some() && (is_listing || is_fortran || is_unix), "--run", "a disk"),
        // Every recording of version 1 stands for `--boot builtin`, whatever it is of.
        (options.boot == Boot::Disk && !is_apple, "--boot", "an Apple II disk"),
        (options.root.is_some() && !is_unix, "--root", "a Unix program"),
        (options.recipe.is_some() && !is_fortran, "--recipe", "FORTRAN source"),
        (options.restore.is_some() && !is_fortran, "--restore", "FORTRAN source"),
    ];
    let idle = flags.into_iter().filter(|(is_idle, ..)| *is_idle);
    idle.map(|(_, flag, kind)| format!("{flag} does nothing here: it is for {kind}.")).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::files::MemoryFiles;

    const MAIN: (&str, &str) = ("/game/main.f", "      INCLUDE 'part.h'\n      END\n");
    const PART: (&str, &str) = ("/game/part.h", "      OPEN(1,FILE='rooms.dat')\n");

    fn opened(files: &[(&str, &str)], options: &Options) -> Opened {
        let files = MemoryFiles::of(files.iter().copied());
        open(&Source::read(&files, Path::new("/game")).unwrap(), options).unwrap()
    }

    #[test]
    fn a_folder_is_known_by_what_it_is_built_from() {
        let identity = |files: &[_]| opened(files, &Options::default()).built_from;
        let cluttered = [MAIN, PART, ("/game/.DS_Store", "x"), ("/game/log.txt", "x")];
        assert_eq!(identity(&[MAIN, PART]), identity(&cluttered));
        assert_ne!(identity(&[MAIN, PART]), identity(&[MAIN, (PART.0, "      I=1\n")]));
    }

    #[test]
    fn sources_includes_and_named_data_are_originals() {
        let files = [MAIN, PART, ("/game/rooms.dat", "1"), ("/game/log.txt", "x")];
        let originals = BTreeSet::from_iter(opened(&files, &Options::default()).originals);
        assert_eq!(originals, [MAIN.0, PART.0, "/game/rooms.dat"].map(PathBuf::from).into());
    }

    #[test]
    fn an_erratum_that_matches_nothing_is_reported() {
        let recipe = "[[erratum]]\nfile = 'main.f'\nfind = 'GOTO'\nreplace = ''\nwhy = 'no loop'";
        let options = Options { live: true, ..Options::default() };
        let notices = opened(&[MAIN, PART, ("/game/trapdoor.toml", recipe)], &options).notices;
        assert!(notices.concat().contains("main.f does not hold \"GOTO\""), "{notices:?}");
    }

    #[test]
    fn a_flag_for_another_kind_of_program_is_reported() {
        let options = Options { root: Some("/".into()), ..Options::default() };
        assert!(opened(&[MAIN, PART], &options).notices.concat().contains("--root does nothing"));
    }
}
