//! `trapdoor saves`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trapdoor_core::files::Location;
use trapdoor_core::text::printable;
use trapdoor_core::{AboutFile, Error, Result};
use trapdoor_machine::disk::Layout;
use trapdoor_machine::disk::image::{self, Container};
use trapdoor_play::saves::{DataFolder, Item};

use super::report::remark;
use crate::host::{self, write};

const EXAMPLES: &str = "\
Examples:
  trapdoor saves
  trapdoor saves export 3fa2 my-master.dsk
  trapdoor saves export 7be1 my-game.save
  trapdoor saves import my-game.save
  trapdoor saves remove 91c0";

/// List, export, import or remove saved games and the disks that games wrote to
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List all that is kept (the default)
    List,
    /// Write a saved game as one .save file, or a disk as an image that emulators open
    Export {
        /// An id from the list, or its start
        id: String,
        /// The file to make; it must not exist. Unless it ends in .save, a game gives the disk in its drive 1
        image: PathBuf,
    },
    /// Take in a game that was exported, here or in a browser
    Import {
        /// A .save file
        file: PathBuf,
    },
    /// Remove a save, or all that games wrote to a disk
    Remove {
        /// Ids from the list, or their starts
        #[arg(required = true)]
        ids: Vec<String>,
    },
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let data = host::data_folder()?;
        let items = data.items();
        let report = match self.command.unwrap_or(Command::List) {
            Command::List => table(&data, &items),
            Command::Export { id, image } => export(&data, find(&items, &id)?, &image)?,
            Command::Import { file } => {
                let bytes = Location::at(&host::files(), &file)?.read()?;
                data.import(&bytes).about(&file)? + "\n"
            }
            Command::Remove { ids } => {
                let chosen = ids.iter().map(|id| find(&items, id)).collect::<Result<Vec<_>>>()?;
                let remove =
                    |item: &Item| data.remove(item).map(|()| format!("Removed {}\n", item.about));
                chosen.into_iter().map(remove).collect::<Result<_>>()?
            }
        };
        data.notices.take().iter().for_each(remark);
        io::stdout().write_all(printable(&report).as_bytes()).map_err(Error::output)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn table(data: &DataFolder, items: &[Item]) -> String {
    if items.is_empty() {
        return format!("Nothing is saved in {}\n", data.place("").display());
    }
    let row = |id: &str, kind: &str, time: &str, about: &str| {
        format!("{id:8}  {kind:8}  {time:16}  {about}\n")
    };
    let rows = items.iter().map(|item| row(&item.id, item.kind, &item.time, &item.about));
    row("ID", "KIND", "WRITTEN", "WHAT") + &rows.collect::<String>()
}

fn find<'a>(items: &'a [Item], id: &str) -> Result<&'a Item> {
    let start = id.to_ascii_lowercase();
    let mut found = items.iter().filter(|item| !id.is_empty() && item.id.starts_with(&start));
    match (found.next(), found.next()) {
        (Some(item), None) => Ok(item),
        (None, _) => Err(Error::new(format_args!("nothing has the id {id}; see `trapdoor saves`"))),
        _ => Err(Error::new(format_args!("several ids start with {id}; give more of it"))),
    }
}

fn export(data: &DataFolder, item: &Item, path: &Path) -> Result<String> {
    if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("save")) {
        write::new(path, &data.export(item)?)?;
        return Ok(format!("Wrote {} to {}\n", item.about, path.display()));
    }
    let floppy = data.floppy_of(item)?;
    let is_block_order = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("po"));
    let in_blocks = image::write(&floppy.disk, Container::Plain(Layout::ProdosOrder)).ok();
    let image = in_blocks.filter(|_| is_block_order).unwrap_or_else(|| floppy.disk.to_image());
    write::new(path, &image)?;
    Ok(format!("Wrote {} to {}\n", floppy.label.name, path.display()))
}
