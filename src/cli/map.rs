//! `trapdoor map`.

use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::map::Map;
use trapdoor_core::{Error, Result};

use super::report::{print_json, print_lines, remark};
use crate::host::{self, Expected, Originals};

const EXAMPLES: &str = "\
Examples:
  trapdoor map lair.dsk
  trapdoor map lair.dsk --svg lair.svg
  trapdoor map hard-disk.hdv --adventure 'death star' --json";

/// Show an Eamon adventure's rooms, exits, doors, monsters, artifacts, effects and synonyms
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// An image of the adventure, for DOS 3.3 or ProDOS
    #[arg(required_unless_present = "svg")]
    disk: Option<PathBuf>,
    /// The folder, number or title of one adventure, on a volume that has several
    #[arg(long, alias = "run", value_name = "NAME")]
    adventure: Option<String>,
    /// Also print every description
    #[arg(long, conflicts_with_all = ["json", "svg"])]
    full: bool,
    /// Print an object with `rooms`, `monsters`, `artifacts` and more
    #[arg(long)]
    json: bool,
    /// Draw the map by compass direction, to FILE or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    svg: Option<Option<PathBuf>>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let (disk, svg) = match (self.disk, self.svg) {
            (Some(disk), svg) => (disk, svg.map(|file| file.filter(|it| it.as_os_str() != "-"))),
            // In `map --svg DISK`, the flag has taken the disk for its file.
            (None, Some(Some(disk))) => (disk, Some(None)),
            (None, _) => return Err(Error::new("name the disk image to map")),
        };
        if self.json && svg == Some(None) {
            return Err(Error::new("--json and --svg cannot both print; give --svg a file"));
        }
        let map = Map::at(&host::files(), &disk, self.adventure.as_deref())?;
        match &svg {
            Some(Some(file)) => {
                Originals::default().check(file, Expected::Signature(b"<svg "))?;
                host::write::replace(file, map.svg().as_bytes())?;
            }
            Some(None) => print_lines([map.svg().trim_end()])?,
            None if !self.json => print_lines(map.lines(self.full))?,
            None => {}
        }
        if self.json {
            print_json(&map)?;
        }
        map.world.warnings.iter().for_each(remark);
        Ok(ExitCode::SUCCESS)
    }
}
