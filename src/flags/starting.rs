//! The flags of every command that starts a program.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use serde::{Deserialize, Deserializer, de};
use trapdoor_core::patch::Patches;
use trapdoor_core::{Basic, Boot, Columns, Dos, Options, Result};

use super::choice;
use crate::host;

/// An editor's launch request has the same fields.
#[derive(Default, clap::Args, Deserialize)]
#[serde(default)]
#[command(about = None, long_about = None, next_help_heading = "Starting")]
pub(crate) struct StartFlags {
    /// The DOS that a listing runs under
    #[arg(long, value_parser = choice::dos(), default_value = "dos33", ignore_case = true)]
    dos: Dos,
    /// The BASIC that a listing is in [default: applesoft, unless its text shows otherwise]
    #[arg(long, value_parser = choice::basic(), ignore_case = true)]
    basic: Option<Basic>,
    /// The disk image that holds a listing's data files
    #[arg(long, value_name = "IMAGE")]
    disk: Option<PathBuf>,
    /// The program to start on a disk image
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Whether an Apple disk starts by its own code, or on Trapdoor's DOS
    #[arg(long, value_parser = choice::boot(), default_value = "auto", ignore_case = true)]
    boot: Boot,
    #[arg(skip)]
    joystick: bool,
    /// The folder that a Unix program sees as /
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The width of a PDP-11's screen; at 40, paragraphs are refilled [default: 40]
    #[arg(long, value_parser = choice::columns())]
    columns: Option<Columns>,
    /// Throw the same dice each time [default: random in play, fixed in a replay]
    #[arg(long, value_name = "N", value_parser = seed)]
    seed: Option<u16>,
    /// How to build FORTRAN sources: a built-in recipe such as `large`, or a .toml file
    #[arg(long, value_name = "NAME")]
    recipe: Option<String>,
    /// Start Dungeon from the game that its SAVE wrote, or from FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    restore: Option<String>,
    /// Play FORTRAN sources with their bugs: apply no errata
    #[arg(long)]
    as_shipped: bool,
    /// Apply a patch in memory, such as `diff --patch` or the debugger writes; may be repeated
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(read_patches))]
    #[serde(deserialize_with = "patches_named")]
    patch: Vec<Patches>,
    /// Whether a person is playing, as opposed to an exact replay.
    #[arg(skip)]
    live: bool,
}

impl From<StartFlags> for Options {
    fn from(flags: StartFlags) -> Self {
        let StartFlags {
            dos,
            basic,
            boot,
            joystick,
            disk,
            run,
            root,
            columns,
            seed,
            recipe,
            restore,
            as_shipped,
            patch,
            live,
        } = flags;
        Self {
            dos,
            boot,
            joystick,
            basic,
            disk,
            run,
            root,
            columns,
            seed,
            recipe,
            restore,
            as_shipped,
            patches: patch.iter().fold(Patches::default(), Patches::and),
            live,
            before_inference: false,
        }
    }
}

fn read_patches(path: PathBuf) -> Result<Patches> {
    Patches::read(&host::files(), &path)
}

/// A launch request names one file.
fn patches_named<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Patches>, D::Error> {
    let path = Option::<PathBuf>::deserialize(from)?;
    path.into_iter().map(read_patches).collect::<Result<_>>().map_err(de::Error::custom)
}

/// The machines take 16 bits, and a larger number is folded into them.
fn seed(text: &str) -> Result<u16, std::num::ParseIntError> {
    text.parse::<u64>().map(|seed| (seed ^ seed >> 16 ^ seed >> 32 ^ seed >> 48) as u16)
}
