//! Turns a path into a machine that is ready to run. The content tells the kind, never the name.

pub(crate) mod apple;
pub(crate) mod fortran;
pub(crate) mod pdp11;
mod source;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapdoor_machine::console::Teletype;

pub(crate) use source::{Source, decode_marked, read_file, read_within_limit};

use crate::error::{Error, Result};
use crate::guest::Guest;

/// Opens one kind of source, or gives `None` for a source of another kind.
type Opener = fn(&Source, &Options) -> Result<Option<Guest>>;

/// Every kind that Trapdoor runs. Those with the surest signature come first.
const KINDS: &[Opener] = &[
    pdp11::open_unix,
    fortran::open,
    pdp11::open_rt11,
    apple::open_tokenized,
    apple::open_disk,
    apple::open_listing,
];

/// How to start a program. Each field is also a flag of every command that runs one.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(about = None, long_about = None, next_help_heading = "Starting")]
pub(crate) struct Options {
    /// The DOS that a listing runs under
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub dos: Dos,
    /// The disk image that holds a listing's data files
    #[arg(long, value_name = "IMAGE")]
    pub disk: Option<PathBuf>,
    /// The program to start on a disk image
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
    /// The folder that a Unix program sees as /
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// The width of a PDP-11's screen; at 40, paragraphs are refilled [default: 40]
    #[arg(long, value_enum)]
    pub columns: Option<Columns>,
    /// Throw the same dice each time [default: random in play, fixed in a replay]
    #[arg(long, value_name = "N", value_parser = seed)]
    pub seed: Option<u16>,
    /// How to build FORTRAN sources: a built-in recipe such as `large`, or a .toml file
    #[arg(long, value_name = "NAME")]
    pub recipe: Option<String>,
    /// Start Dungeon from the game that its SAVE wrote, or from FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub restore: Option<String>,
    /// Play FORTRAN sources with their bugs: apply no errata
    #[arg(long)]
    pub as_shipped: bool,
    /// Whether a person is playing, as opposed to an exact replay.
    #[arg(skip)]
    pub live: bool,
}

impl Options {
    /// The terminal for a PDP-11 program.
    pub(crate) fn teletype(&self) -> Teletype {
        Teletype::new(self.live, self.columns.unwrap_or(Columns::Forty) as usize)
    }
}

/// The width of the text screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub(crate) enum Columns {
    #[value(name = "40")]
    #[serde(rename = "40")]
    Forty = 40,
    #[value(name = "80")]
    #[serde(rename = "80")]
    Eighty = 80,
}

/// The machines take 16 bits, and a larger number is folded into them.
fn seed(text: &str) -> Result<u16, std::num::ParseIntError> {
    text.parse::<u64>().map(|seed| (seed ^ seed >> 16 ^ seed >> 32 ^ seed >> 48) as u16)
}

/// An Apple II disk operating system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dos {
    #[default]
    #[value(alias = "3.3", alias = "dos3.3")]
    Dos33,
    Prodos,
}

/// Loads whatever is at `path`.
pub(crate) fn open(path: &Path, options: &Options) -> Result<Guest> {
    open_source(&Source::read(path)?, options)
}

/// Loads a source that has been read already.
pub(crate) fn open_source(source: &Source, options: &Options) -> Result<Guest> {
    let opened = KINDS.iter().find_map(|kind| kind(source, options).transpose());
    opened.unwrap_or_else(|| {
        let cause = match source.bytes() {
            Some(_) => "not a disk image, BASIC program, FORTRAN source or PDP-11 program",
            None => "this folder holds nothing that Trapdoor can run",
        };
        Err(Error::file(source.path(), cause))
    })
}
