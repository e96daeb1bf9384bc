//! `trapdoor disk ls`, `get` and `check`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};
use trapdoor_archive::patch::Record;
use trapdoor_archive::{Opened, aux_type, export, type_name};
use trapdoor_core::text::counted;
use trapdoor_core::{Error, Result};
use trapdoor_machine::disk::inventory::{File, Volume};

use super::extract::extract_into;
use crate::cli::report::{print_json, print_lines, remark, status};
use crate::guarded::Guarded;
use crate::host::{self, write};

/// List the files on an image
#[derive(clap::Args)]
pub(super) struct List {
    image: PathBuf,
    /// Include what remains of deleted files
    #[arg(long)]
    deleted: bool,
    /// Print an object with `files`, each with `name`, `type` and `size`
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self) -> Result<()> {
        let opened = Opened::at(&host::files(), &self.image)?;
        let is_shown = |file: &File| self.deleted || !file.deleted;
        if self.json {
            let files = opened.files().filter(|(_, file)| is_shown(file));
            let mut object = image_json(&opened);
            object["files"] = files.map(|(volume, file)| file_json(volume, file)).collect();
            return print_json(&object);
        }
        for volume in &opened.inventory.volumes {
            let Volume { file_system, name, free, files } = volume;
            let count = counted(files.iter().filter(|file| !file.deleted).count(), "file");
            let container = opened.image.container;
            print_lines([
                format!("{file_system} volume {name} ({container}): {count}, {free} bytes free"),
                " TYPE     SIZE    AUX  NAME".into(),
            ])?;
            print_lines(files.iter().filter(|file| is_shown(file)).map(file_line))?;
        }
        if !opened.inventory.damage.is_empty() {
            remark(opened.error("the disk has damage; `disk check` describes it"));
        }
        Ok(())
    }
}

fn file_line(file: &File) -> String {
    let lock = if file.locked { '*' } else { ' ' };
    let aux =
        aux_type(file).filter(|&aux| aux != 0).map_or(String::new(), |aux| format!("${aux:04X}"));
    let state = match (file.deleted, file.damaged) {
        (true, true) => "  (deleted, overwritten)",
        (true, false) => "  (deleted)",
        (false, true) => "  (damaged)",
        (false, false) => "",
    };
    format!("{lock}{:4} {:8} {aux:>6}  {}{state}", type_name(file), file.data.length(), file.name)
}

fn image_json(opened: &Opened) -> Value {
    let volumes = opened.inventory.volumes.iter().map(|volume| {
        json!({ "file_system": volume.file_system.to_string(), "name": volume.name, "free": volume.free })
    });
    json!({
        "path": opened.path.to_string_lossy(),
        "container": opened.image.container.to_string(),
        "volumes": volumes.collect::<Value>(),
        "damage": opened.inventory.damage,
        "notes": opened.inventory.notes,
    })
}

fn file_json(volume: &Volume, file: &File) -> Value {
    json!({
        "name": file.name,
        "type": type_name(file),
        "size": file.data.length(),
        "aux_type": aux_type(file),
        "units": file.units,
        "locked": file.locked,
        "deleted": file.deleted,
        "damaged": file.damaged,
        "file_system": volume.file_system.to_string(),
    })
}

/// Print a file (a program as a listing, text as text), or extract them all
#[derive(clap::Args)]
pub(super) struct Get {
    image: PathBuf,
    /// The file, as `disk ls` shows it, in either case
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Extract every file into a new folder, from which `disk put` can put them back
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["name", "output", "sectors"])]
    all: Option<PathBuf>,
    /// Give the bytes as they are, without DOS's header
    #[arg(long)]
    raw: bool,
    /// Give every sector of the file, with DOS's header and whatever follows the end
    #[arg(long, conflicts_with = "raw")]
    sectors: bool,
    /// Give only this record of a text file, counted from 0
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "raw", "sectors", "deleted"])]
    record: Option<u32>,
    /// The length of its records [default: what the disk shows]
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u16).range(1..))]
    length: Option<u16>,
    /// Recover a deleted file; with --all, include them
    #[arg(long)]
    deleted: bool,
    /// Write a new file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Get {
    pub(super) fn run(self) -> Result<ExitCode> {
        let opened = Opened::at(&host::files(), &self.image)?;
        if let Some(folder) = &self.all {
            let count = extract_into(&opened, folder, self.raw, self.deleted)?;
            remark(format_args!("wrote {} to {}", counted(count, "file"), folder.display()));
            let files = opened.files().filter(|(_, file)| self.deleted || !file.deleted);
            files.for_each(|(_, file)| warn_of_damage(file));
            return Ok(ExitCode::SUCCESS);
        }
        let (_, file) = opened.find(self.name.as_deref().unwrap_or_default(), self.deleted)?;
        let bytes = self.contents(&opened, file)?;
        match &self.output {
            Some(path) => write::new(path, &bytes)?,
            None => {
                let mut stdout = Guarded::new(io::stdout().lock());
                stdout.write_all(&bytes).and_then(|()| stdout.flush()).map_err(Error::output)?;
            }
        }
        warn_of_damage(file);
        Ok(ExitCode::SUCCESS)
    }

    fn contents(&self, opened: &Opened, file: &File) -> Result<Vec<u8>> {
        let (disk, name) = (opened.disk(), &file.name);
        if file.is_folder {
            return Err(opened.error(format!("{name} is a folder; --all extracts folders")));
        }
        if let Some(number) = self.record {
            let text = Record::read(opened, name, number, self.length)?.text();
            let empty = || opened.error(format!("record {number} of {name} is empty"));
            return text.map(String::into_bytes).ok_or_else(empty);
        }
        match (!self.raw && !self.sectors).then(|| export(file, disk)).flatten() {
            Some(export) => {
                if !export.is_exact {
                    remark(format_args!(
                        "{name} has padding or bytes that text leaves out; --raw keeps them"
                    ));
                }
                Ok(export.text.into_bytes())
            }
            None if self.output.is_none() && io::stdout().is_terminal() => Err(opened
                .error(format!("these bytes of {name} are not text; pipe them, or use --output"))),
            None if self.sectors => Ok(file.data.as_stored().read(disk)),
            None => Ok(file.data.read(disk)),
        }
    }
}

fn warn_of_damage(file: &File) {
    if file.damaged {
        remark(format_args!("{} is damaged: some of its bytes may be missing or wrong", file.name));
    }
}

/// Report damage, file by file, and exit with 1 if there is any
#[derive(clap::Args)]
pub(super) struct Check {
    #[arg(required = true)]
    images: Vec<PathBuf>,
    /// Print an object with `damage` for each image
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<ExitCode> {
        let mut all_are_sound = true;
        for path in &self.images {
            all_are_sound &= self.check(path)?;
        }
        Ok(status(all_are_sound))
    }

    fn check(&self, path: &Path) -> Result<bool> {
        let Ok(opened) = Opened::at(&host::files(), path).inspect_err(|error| remark(error)) else {
            return Ok(false);
        };
        let damage = &opened.inventory.damage;
        let path = opened.path.display();
        if self.json {
            print_json(&image_json(&opened))?;
        } else {
            let files = counted(opened.inventory.files().count(), "file");
            let sound =
                damage.is_empty().then(|| format!("sound ({}, {files})", opened.file_systems()));
            let notes = opened.inventory.notes.iter().map(|note| format!("note: {note}"));
            let lines = damage.iter().map(ToString::to_string).chain(sound).chain(notes);
            print_lines(lines.map(|line| format!("{path}: {line}")))?;
        }
        Ok(damage.is_empty())
    }
}
