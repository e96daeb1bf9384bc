//! What `explore` found, read from its reports.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use trapdoor_core::files::{self, SharedFiles};
use trapdoor_core::{Content, Error, Result};
use trapdoor_eamon::library::Entry;

use crate::explore::{Proof, Report};

const REPORT: &str = "report.json";

#[derive(Default)]
pub(super) struct Explored(Vec<Filed>);

/// A report, and where it was read from.
pub(super) struct Filed {
    pub report: Report,
    path: PathBuf,
}

/// What `--json` prints for a folder, or any one report.
#[derive(Deserialize)]
#[serde(untagged)]
enum Reports {
    Several { games: Vec<Report> },
    One(Box<Report>),
}

impl Explored {
    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let found = files::find(files, path)?;
        let is_wanted = |it: &Path| it == path || files::file_name(it) == REPORT;
        let mut reports = Vec::new();
        for location in found.iter().filter(|location| is_wanted(location.path())) {
            let text = trapdoor_core::text::decode(&location.read()?).into_owned();
            let read = match serde_json::from_str(&text) {
                Ok(Reports::Several { games }) => games,
                Ok(Reports::One(report)) => vec![*report],
                Err(_) => {
                    return Err(Error::file(location.path(), "not a report of `trapdoor explore`"));
                }
            };
            reports.extend(
                read.into_iter().map(|report| Filed { report, path: location.path().into() }),
            );
        }
        if reports.is_empty() {
            return Err(Error::file(
                path,
                "no report is here; name the folder that `explore --out` wrote",
            ));
        }
        Ok(Self(reports))
    }

    /// That of the game which starts from the disk with this id.
    pub fn of(&self, id: &str, first: &Entry) -> Option<&Filed> {
        // A ProDOS volume has one id for all its adventures.
        let is_titled = |report: &Report| {
            first.folder.is_none()
                || report.title.to_uppercase().contains(&first.title.to_uppercase())
        };
        let fitting = self.0.iter().filter(|it| it.report.sha256 == id && is_titled(&it.report));
        fitting.max_by_key(|it| it.report.turns)
    }
}

impl Filed {
    /// A run's recording. A report names the file, so whatever else that is stays unpublished.
    pub fn recording(&self, files: &SharedFiles, run: &Proof) -> Option<Vec<u8>> {
        let named = Path::new(run.recording.as_deref()?);
        let beside = self.path.with_file_name("").join(named);
        let bytes = files.read(&beside).or_else(|_| files.read(named)).ok()?;
        matches!(Content::of(named, &bytes), Content::Recording).then_some(bytes)
    }
}
