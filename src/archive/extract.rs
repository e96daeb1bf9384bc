//! Takes files off a disk: one as a listing or text, or all of them into a folder from which they can be put back.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use trapdoor_machine::disk::inventory::{Attributes, File, Stream, name};
use trapdoor_machine::disk::{Disk, dos33};

use super::manifest::{self, Form, Manifest, ProdosDetails, Record};
use super::{Kind, Opened, aux_type, program, text, type_name};
use crate::error::{AboutFile, Error, Result};

/// Names that Windows keeps for devices, whatever follows their first full stop.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

/// A file as people read it.
pub(crate) struct Export {
    pub form: Form,
    pub text: String,
    /// Whether putting the text back gives the same bytes.
    pub is_exact: bool,
}

/// The listing or text of a file, if it is of a kind that has one.
pub(crate) fn export(file: &File, disk: &Disk) -> Option<Export> {
    let bytes = || file.data.read(disk);
    match Kind::of(file) {
        Kind::Applesoft => {
            let text = program::on_disk(file, disk)?.to_listing();
            let is_exact = program::tokenize(&text).is_ok_and(|again| again == bytes());
            Some(Export { form: Form::Listing, text, is_exact })
        }
        Kind::Text => {
            let pieces = file.data.pieces(disk);
            let text: String = pieces.map(|(_, piece)| text::from_apple(piece)).collect();
            let is_dos = matches!(file.attributes, Attributes::Dos { .. });
            let is_exact = text.len() == file.data.length() as usize
                && text::to_apple(&text, is_dos).is_ok_and(|again| again == bytes());
            Some(Export { form: Form::Text, text, is_exact })
        }
        Kind::Untyped => {
            Some(Export { form: Form::Text, text: text::from_dec(&bytes())?, is_exact: true })
        }
        Kind::Folder | Kind::Other => None,
    }
}

/// Writes the disk's files and a manifest into a new or empty folder. Gives the number of files.
pub(crate) fn extract_all(
    opened: &Opened,
    folder: &Path,
    raw: bool,
    deleted: bool,
) -> Result<usize> {
    fs::create_dir_all(folder).about(folder)?;
    if fs::read_dir(folder).about(folder)?.next().is_some() {
        return Err(Error::file(folder, "the folder is not empty; name a new one"));
    }
    let disk = opened.disk();
    let mut paths = HostPaths::default();
    let mut records = Vec::new();
    for (_, file) in opened.files().filter(|(_, file)| deleted || !file.deleted) {
        let export = (!raw).then(|| export(file, disk)).flatten().filter(|export| export.is_exact);
        let form = if file.is_folder {
            Form::Folder
        } else {
            export.as_ref().map_or(Form::Raw, |export| export.form)
        };
        let path = paths.choose(file, form);
        let target = folder.join(&path);
        match &export {
            _ if file.is_folder => fs::create_dir(&target),
            Some(export) => fs::File::create_new(&target)
                .and_then(|mut new| new.write_all(export.text.as_bytes())),
            None => write_sparse(&target, &file.data, disk),
        }
        .about(&target)?;
        let mut record = record(file, path, form);
        if let Some(fork) = &file.resource {
            let path = paths.claim(&record.path, ".rsrc");
            write_sparse(&folder.join(&path), fork, disk).about(&folder.join(&path))?;
            record.resource = Some(path);
        }
        records.push(record);
    }
    let count = records.iter().filter(|record| record.form != Form::Folder).count();
    let greeting = dos33::greeting(disk).map(|entry| name::from_dos(&entry.name));
    let manifest = Manifest { version: manifest::VERSION, greeting, files: records };
    let path = folder.join(manifest::FILE_NAME);
    fs::write(&path, serde_json::to_string_pretty(&manifest).about(&path)? + "\n").about(&path)?;
    Ok(count)
}

fn record(file: &File, path: String, form: Form) -> Record {
    let prodos = match file.attributes {
        Attributes::Prodos(info) => Some(ProdosDetails {
            access: info.access,
            created: info.created,
            modified: info.modified,
        }),
        _ => None,
    };
    Record {
        name: file.name.clone(),
        path,
        form,
        type_name: type_name(file),
        aux_type: aux_type(file),
        locked: file.locked,
        holes: if form == Form::Raw { file.data.holes() } else { Vec::new() },
        prodos,
        resource: None,
        deleted: file.deleted,
        damaged: file.damaged,
    }
}

/// Leaves the holes as holes, where the host's file system has them.
fn write_sparse(path: &Path, stream: &Stream, disk: &Disk) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    for (offset, piece) in stream.pieces(disk) {
        file.seek(SeekFrom::Start(offset.into()))?;
        file.write_all(piece)?;
    }
    file.set_len(stream.length().into())
}

/// Gives each file a path of its own under the target, on any host and whatever its name.
#[derive(Default)]
struct HostPaths {
    /// In lower case, since some hosts do not tell cases apart.
    taken: HashSet<String>,
    /// How many files have wanted each path.
    wanted: HashMap<String, usize>,
    /// The path of each ProDOS folder, by its name.
    folders: HashMap<String, String>,
}

impl HostPaths {
    fn choose(&mut self, file: &File, form: Form) -> String {
        let nested =
            file.name.rsplit_once('/').filter(|_| matches!(file.attributes, Attributes::Prodos(_)));
        let (folder, name) = nested
            .and_then(|(folder, name)| Some((format!("{}/", self.folders.get(folder)?), name)))
            .unwrap_or((String::new(), &file.name));
        let extension = match form {
            Form::Listing => ".bas",
            Form::Text if file.attributes != Attributes::Rt11 => ".txt",
            _ => "",
        };
        let mark = if file.deleted { " (deleted)" } else { "" };
        let path = self.claim(&format!("{folder}{}{mark}", host_name(name)), extension);
        if file.is_folder {
            self.folders.insert(file.name.clone(), path.clone());
        }
        path
    }

    fn claim(&mut self, stem: &str, extension: &str) -> String {
        let count = self.wanted.entry(format!("{stem}{extension}").to_lowercase()).or_default();
        loop {
            *count += 1;
            let path = if *count == 1 {
                format!("{stem}{extension}")
            } else {
                format!("{stem}~{count}{extension}")
            };
            if !path.eq_ignore_ascii_case(manifest::FILE_NAME)
                && self.taken.insert(path.to_lowercase())
            {
                return path;
            }
        }
    }
}

/// A name that is one ordinary file's on every host. It unescapes to the same bytes.
fn host_name(text: &str) -> String {
    let escape = |byte: u8| format!("%{byte:02X}");
    let mut safe = name::escape(&name::unescape(text), |byte| br#"/\:*?"<>|"#.contains(&byte));
    let stem = safe
        .split('.')
        .next()
        .unwrap_or("")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    if safe.starts_with(['.', ' ', '-'])
        || DEVICES.iter().any(|device| device.eq_ignore_ascii_case(stem))
    {
        safe.replace_range(..1, &escape(safe.as_bytes()[0]));
    }
    if let Some(&last @ (b'.' | b' ')) = safe.as_bytes().last() {
        safe.replace_range(safe.len() - 1.., &escape(last));
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_names_stay_in_their_folder_and_unescape_to_the_original() {
        for (text, safe) in [
            ("../X", "%2E.%2FX"),
            ("..", "%2E%2E"),
            ("C:\\A%01", "C%3A%5CA%01"),
            ("com1.DAT", "%63om1.DAT"),
            ("MAIN PGM", "MAIN PGM"),
        ] {
            assert_eq!(host_name(text), safe);
            assert_eq!(name::unescape(safe), name::unescape(text));
        }
    }
}
