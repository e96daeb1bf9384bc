//! Takes files off a disk: one as a listing or text, or all of them into a folder from which they can be put back.

use std::collections::{HashMap, HashSet};

use trapdoor_core::{Error, Result, on_disk};
use trapdoor_machine::disk::inventory::{Attributes, File, Stream, name};
use trapdoor_machine::disk::{Disk, dos33};

use super::file_type::{Reading, aux_type, type_name};
use super::manifest::{self, Form, Manifest, ProdosDetails, Record};
use super::opened::Opened;
use super::{program, text};

/// Names that Windows keeps for devices, whatever follows their first full stop.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

/// A file as people read it.
pub struct Export {
    pub(crate) form: Form,
    /// With line feeds.
    pub text: String,
    /// Whether putting the text back gives the same bytes.
    pub is_exact: bool,
}

/// The listing or text of a file, if it is of a kind that has one.
pub fn export(file: &File, disk: &Disk) -> Option<Export> {
    let bytes = || file.data.read(disk);
    match Reading::of(file) {
        Reading::Program(basic) => {
            let text = on_disk::program(file, disk)?.to_listing();
            let is_exact = program::tokenize(basic, &text).is_ok_and(|again| again == bytes());
            Some(Export { form: Form::Listing, text, is_exact })
        }
        Reading::Text => {
            let pieces = file.data.pieces(disk);
            let text: String = pieces.map(|(_, piece)| text::from_apple(piece)).collect();
            let is_dos = matches!(file.attributes, Attributes::Dos { .. });
            let is_exact = text.len() == file.data.length() as usize
                && text::to_apple(&text, is_dos).is_ok_and(|again| again == bytes());
            Some(Export { form: Form::Text, text, is_exact })
        }
        Reading::Untyped => {
            Some(Export { form: Form::Text, text: text::from_dec(&bytes())?, is_exact: true })
        }
        Reading::Folder | Reading::Other => None,
    }
}

/// What the host is to put at a path.
pub enum Extracted<'a> {
    /// An empty folder.
    Folder,
    /// A text file.
    Text(String),
    /// Bytes on the disk, which may have holes.
    Bytes(&'a Stream),
}

/// All that goes into the folder.
pub struct Extraction<'a> {
    /// Each path within it, with slashes. A folder comes before its files, and the manifest last.
    pub entries: Vec<(String, Extracted<'a>)>,
    /// How many of the disk's files that is.
    pub files: usize,
}

/// The disk's files and a manifest, under names that any host can give them.
pub fn extract_all(opened: &Opened, raw: bool, deleted: bool) -> Result<Extraction<'_>> {
    let (disk, mut entries) = (opened.disk(), Vec::new());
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
        entries.push((
            path.clone(),
            match export {
                _ if file.is_folder => Extracted::Folder,
                Some(export) => Extracted::Text(export.text),
                None => Extracted::Bytes(&file.data),
            },
        ));
        let mut record = record(file, path, form);
        if let Some(fork) = &file.resource {
            let path = paths.claim(&record.path, ".rsrc");
            entries.push((path.clone(), Extracted::Bytes(fork)));
            record.resource = Some(path);
        }
        records.push(record);
    }
    let count = records.iter().filter(|record| record.form != Form::Folder).count();
    let greeting = dos33::greeting(disk).map(|entry| name::from_dos(&entry.name));
    let manifest = Manifest { version: manifest::VERSION, greeting, files: records };
    let text = serde_json::to_string_pretty(&manifest).map_err(Error::new)? + "\n";
    entries.push((manifest::FILE_NAME.into(), Extracted::Text(text)));
    Ok(Extraction { entries, files: count })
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
