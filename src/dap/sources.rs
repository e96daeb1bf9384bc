//! Listings as an editor has them: a file of its own, or text that the adapter serves. It counts rows, not BASIC's numbers.

use std::path::{self, Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};
use trapdoor_core::text::decode_listing;
use trapdoor_debug::{Debugger, Listing};

use crate::host;

/// A source as a request names it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Named {
    name: Option<String>,
    pub path: Option<PathBuf>,
    pub source_reference: usize,
}

/// What an editor's source is to the adapter.
#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    /// A file of the host's, by its real path.
    File(PathBuf),
    /// A listing of the debugger's, by its name.
    Listing(String),
}

/// A listing as the editor shows it.
pub(super) struct Shown {
    pub source: Value,
    /// The number of the line on each row that has one.
    lines: Vec<Option<u32>>,
    pub is_served: bool,
}

impl Shown {
    /// The row of a line, from 0. Of two rows with one number, the later counts.
    pub(super) fn row_of(&self, line: u32) -> Option<usize> {
        self.lines.iter().rposition(|&number| number == Some(line))
    }

    /// The line on a row, or else the next one.
    pub(super) fn line_at(&self, row: usize) -> Option<u32> {
        self.lines.iter().skip(row).find_map(|&number| number)
    }
}

#[derive(Default)]
pub(super) struct Sources {
    /// What was launched.
    pub program: PathBuf,
    /// The names of the served listings. A reference is an index plus one.
    served: Vec<String>,
}

impl Sources {
    pub(super) fn origin_of(&self, named: &Named) -> Origin {
        let is_served = (1..=self.served.len()).contains(&named.source_reference);
        // An editor makes up a path for what was served to it.
        let real = named
            .path
            .as_deref()
            .filter(|_| !is_served)
            .and_then(|path| host::files().real_path(path).ok());
        real.map_or_else(|| Origin::Listing(self.name_of(named)), Origin::File)
    }

    /// The listing that a source shows. A file counts only if it is the very one that the program was read from.
    pub(super) fn listing_of(&self, debugger: &Debugger, origin: &Origin) -> Option<Rc<Listing>> {
        let name = match origin {
            Origin::Listing(name) => name.clone(),
            Origin::File(file) => debugger.sources().into_iter().find(|name| {
                self.path_of(debugger, name).is_some_and(|path| {
                    host::files().real_path(&path).is_ok_and(|real| real == *file)
                })
            })?,
        };
        debugger.listing(Some(&name))
    }

    /// Where on the host the listing of this name would have been read from.
    fn path_of(&self, debugger: &Debugger, name: &str) -> Option<PathBuf> {
        let path = match self.program.is_dir() {
            true => self.program.join(name),
            false => self.program.with_file_name(name),
        };
        (debugger.guest().apple().is_none() || path == self.program).then_some(path)
    }

    /// What the debugger calls a source.
    pub(super) fn name_of(&self, named: &Named) -> String {
        let served = self.served.get(named.source_reference.wrapping_sub(1)).cloned();
        let file = named.path.as_deref().and_then(Path::file_name);
        let file = file.map(|name| name.to_string_lossy().into_owned());
        served.or(file).or(named.name.clone()).unwrap_or_default()
    }

    /// Serves a listing under a new reference from now on, since an editor keeps the text of an old one.
    pub(super) fn renew(&mut self, name: &str) {
        self.served.push(name.into());
    }

    pub(super) fn show(&mut self, debugger: &Debugger, listing: &Listing) -> Shown {
        let name = &listing.name;
        if let Some((path, lines)) = self.file_of(debugger, listing) {
            let source = json!({ "name": name, "path": path.to_string_lossy() });
            return Shown { source, lines, is_served: false };
        }
        if !self.served.contains(name) {
            self.served.push(name.clone());
        }
        let reference = self.served.iter().rposition(|known| known == name).map_or(0, |at| at + 1);
        let source = json!({ "name": name, "sourceReference": reference });
        Shown {
            source,
            lines: listing.rows.iter().map(|row| Some(row.0)).collect(),
            is_served: true,
        }
    }

    /// The host's text file that holds a listing, if one does.
    fn file_of(
        &self,
        debugger: &Debugger,
        listing: &Listing,
    ) -> Option<(PathBuf, Vec<Option<u32>>)> {
        let is_basic = debugger.guest().apple().is_some();
        let path = self.path_of(debugger, &listing.name)?;
        let text = decode_listing(&host::files().read(&path).ok()?).replace("\r\n", "\n");
        let number = |row: &str| {
            row.trim_start_matches([' ', '\t', ']', '>'])
                .split(|it: char| !it.is_ascii_digit())
                .next()?
                .parse()
                .ok()
        };
        let rows = text.split_terminator(['\r', '\n']);
        let lines: Vec<_> = match is_basic {
            true => rows.map(number).collect(),
            false => (1..).zip(rows).map(|(line, _)| Some(line)).collect(),
        };
        // Errata may have moved FORTRAN's lines.
        let agrees =
            if is_basic { !text.contains('\0') } else { lines.len() == listing.rows.len() };
        agrees.then_some((path::absolute(path).ok()?, lines))
    }
}
