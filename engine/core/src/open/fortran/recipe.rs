//! A recipe: which files make which process, and how they are compiled.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use trapdoor_interp::fortran::{Dialect, LARGEST_MEMORY, Library, Settings};

const VERSION: u32 = 1;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("recipes/", $name, ".toml")))),*] };
}

/// Each name with its text. Where two fit a folder, the first is its default.
pub(super) const BUILT_IN: &[(&str, &str)] = built_in![
    "dungeon-1987",
    "dungeon-1987-vax",
    "dungeon-3.2b",
    "adventure-decus",
    "large",
    "dec",
    "pdp10",
    "vax",
    "unix",
    "ibm"
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Recipe {
    version: Option<u32>,
    /// Short for one process with these sources.
    sources: Vec<String>,
    /// Files that the program cannot do without.
    pub data: Vec<String>,
    /// For a name that the program opens, the file that it gets.
    pub files: BTreeMap<String, String>,
    symbols: Vec<String>,
    libraries: Vec<Library>,
    integer_bits: Option<u32>,
    /// In units of 1024 bytes.
    memory: Option<u32>,
    dialect: Option<Dialect>,
    carriage_control: Option<CarriageControl>,
    /// The variable that holds the player's room, for the map.
    pub room: Option<String>,
    /// Variables to show beside the game, each by what it is called there.
    pub facts: BTreeMap<String, String>,
    #[serde(rename = "process")]
    pub processes: Vec<Process>,
    #[serde(rename = "erratum")]
    pub errata: Vec<Erratum>,
    /// The file that it was read from, unless it is built in.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The SHA-256 of that file. A built-in recipe has none, since a later release may better it.
    #[serde(skip)]
    pub hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CarriageControl {
    Never,
    /// Only where errata apply.
    Live,
    Always,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Process {
    pub name: Option<String>,
    pub sources: Vec<String>,
    /// A routine to start in place of a main program.
    pub main: Option<String>,
    pub arguments: Vec<String>,
    /// The file whose name `--restore` adds to the arguments.
    pub restore: Option<String>,
    symbols: Vec<String>,
}

/// A correction to a source file, made in memory.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Erratum {
    pub file: String,
    pub find: String,
    pub replace: String,
    pub why: String,
}

impl Recipe {
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let Versioned { version } = toml::from_str(text).map_err(|error| error.to_string())?;
        if version > Some(VERSION) {
            return Err("this recipe is for a later release; update Trapdoor".into());
        }
        let mut recipe: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        let most = LARGEST_MEMORY >> 10;
        if !matches!(recipe.integer_bits, None | Some(16 | 32)) {
            return Err("integer-bits is 16 or 32".into());
        } else if recipe.integer_bits.is_some() && recipe.dialect == Some(Dialect::Pdp10) {
            return Err("a PDP-10's integers have 36 bits: leave integer-bits out".into());
        } else if recipe.memory.is_some_and(|memory| !(1..=most).contains(&memory)) {
            return Err(format!("memory is in units of 1024 bytes, from 1 to {most}"));
        } else if recipe.processes.is_empty() {
            recipe.processes.push(Process {
                sources: std::mem::take(&mut recipe.sources),
                ..Process::default()
            });
        } else if !recipe.sources.is_empty() {
            return Err("with [[process]], each process lists its own sources".into());
        }
        Ok(recipe)
    }

    pub(crate) fn all_sources(&self) -> impl Iterator<Item = &String> {
        self.processes.iter().flat_map(|process| &process.sources)
    }

    /// Whether it leaves the dialect and the size of integers to be told from the source.
    pub(crate) fn is_open(&self) -> bool {
        self.dialect.is_none() && self.integer_bits.is_none()
    }

    pub fn settings(&self, process: &Process, mended: bool) -> Settings {
        let definition = |symbol: &String| {
            let (name, text) = symbol.split_once('=').unwrap_or((symbol, "1"));
            (name.to_owned(), text.to_owned())
        };
        let usual = Settings::of(self.dialect.unwrap_or_default());
        Settings {
            long_integers: self.integer_bits.map_or(usual.long_integers, |bits| bits == 32),
            memory: self.memory.map_or(usual.memory, |memory| memory << 10),
            carriage_control: match self.carriage_control {
                None => usual.carriage_control && !usual.dialect.is_small(),
                Some(CarriageControl::Never) => false,
                Some(CarriageControl::Live) => mended,
                Some(CarriageControl::Always) => true,
            },
            symbols: self.symbols.iter().chain(&process.symbols).map(definition).collect(),
            libraries: self.libraries.clone(),
            ..usual
        }
    }
}

impl Erratum {
    /// The corrected text, or `None` if there is nothing to correct.
    pub fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let (find, mut rest, mut mended) = (self.find.as_bytes(), text, Vec::new());
        while let Some(at) = position(rest, find) {
            mended.extend([&rest[..at], self.replace.as_bytes()].concat());
            rest = &rest[at + find.len()..];
        }
        (rest.len() < text.len()).then(|| [&mended, rest].concat())
    }
}

fn position(text: &[u8], part: &[u8]) -> Option<usize> {
    text.windows(part.len().max(1)).position(|window| window == part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_recipe_parses() {
        for (name, text) in BUILT_IN {
            assert!(Recipe::parse(text).is_ok(), "{name}");
        }
    }

    #[test]
    fn a_misspelt_key_is_named() {
        assert!(Recipe::parse("integer_bits = 32").unwrap_err().contains("integer-bits"));
    }

    #[test]
    fn a_later_version_is_refused_before_its_new_keys_are() {
        assert!(Recipe::parse("version = 2\nnovelty = 1").unwrap_err().contains("later release"));
    }
}
