//! A game's folder under `--out`. Only what an exploration wrote there is ever replaced or removed.

use std::fs;
use std::path::{Component, Path, PathBuf};

use trapdoor_archive::explore::{Exploration, Game, Report};
use trapdoor_core::{AboutFile, Error, Result};

use crate::host::{self, Expected, Originals, write};

const REPORT: &str = "report.json";
const REPORT_START: &[u8] = b"{\n  \"trapdoor_exploration\"";

pub(super) fn make_folder(folder: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(Error::file(folder, "this is a file; --out takes a folder"));
    }
    fs::create_dir_all(folder).about(folder)?;
    write::expect_room(&folder.join(REPORT))
}

/// A name in a .zip file may be anything, so only its plain parts count.
pub(super) fn folder_of(out: &Path, game: &Path) -> PathBuf {
    let parts = game.components().filter(|part| matches!(part, Component::Normal(_)));
    out.join(parts.collect::<PathBuf>())
}

/// With no folder, it writes nothing.
pub(super) struct Out<'a> {
    folder: Option<&'a Path>,
    originals: Originals,
    /// The report that is in the folder.
    written: Option<Report>,
}

impl<'a> Out<'a> {
    /// Fails now if the report could not be written later.
    pub(super) fn open(folder: Option<&'a Path>, game: &Game) -> Result<Self> {
        let (originals, mut written) = (Originals::new(&game.originals), None);
        if let Some(folder) = folder {
            make_folder(folder)?;
            let path = folder.join(REPORT);
            originals.check(&path, Expected::Signature(REPORT_START))?;
            let bytes = host::files().read(&path).unwrap_or_default();
            written = serde_json::from_slice::<Report>(&bytes).ok();
            if let Some(other) =
                written.as_ref().filter(|it| it.sha256 != game.sha256 && it.title != game.title)
            {
                let cause =
                    format!("it holds what was found in {}; choose another folder", other.title);
                return Err(Error::file(folder, cause));
            }
        }
        Ok(Self { folder, originals, written })
    }

    /// The report that is in the folder, if all its files are.
    pub(super) fn earlier(&self) -> Option<Report> {
        let mut report = self.located(self.written.clone()?);
        let is_whole = report.files_mut().flatten().all(|path| Path::new(path).is_file());
        is_whole.then_some(report)
    }

    /// Writes the files and then the report, and gives that with paths that lead to them.
    pub(super) fn write(&mut self, Exploration { report, files }: Exploration) -> Result<Report> {
        let Some(folder) = self.folder else { return Ok(self.located(report)) };
        let json = serde_json::to_string_pretty(&report).map_err(Error::new)? + "\n";
        for (name, content) in files.iter().chain([&(REPORT.into(), json)]) {
            let path = folder.join(name);
            // Each kind of file opens with words of its own.
            let opening = content.as_bytes().get(..12).unwrap_or_default();
            self.originals.check(&path, Expected::Signature(opening))?;
            if path.is_symlink() {
                return Err(Error::file(
                    &path,
                    "this is a link, which may lead out of the folder; remove it",
                ));
            }
            write::replace(&path, content.as_bytes())?;
        }
        let mut stale = self.written.replace(report.clone()).unwrap_or_default();
        for name in
            stale.files_mut().flatten().filter(|name| files.iter().all(|file| file.0 != **name))
        {
            let path = folder.join(&name);
            let is_ours = path.file_name() == Some(name.as_ref()) && path.is_file();
            if is_ours && self.originals.check(&path, Expected::Recording).is_ok() {
                fs::remove_file(&path).about(&path)?;
            }
        }
        Ok(self.located(report))
    }

    fn located(&self, mut report: Report) -> Report {
        for file in report.files_mut() {
            *file = self
                .folder
                .zip(file.take())
                .map(|(folder, name)| folder.join(name).display().to_string());
        }
        report
    }
}
