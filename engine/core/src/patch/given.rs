//! The patches that a game is started with. They are made in memory, to each disk that they fit.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;

use super::lines;
use super::model::{Action, Patch, Sign};
use super::on_disk::Misfit;
use crate::error::{AboutFile, Error, Result};
use crate::files::SharedFiles;

/// Patches in order, each with the name of its file. One that came with a recording has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Texts", try_from = "Texts")]
pub struct Patches(Vec<Arc<(String, Patch)>>);

/// The name and the text of each.
type Texts = Vec<(String, String)>;

impl From<Patches> for Texts {
    fn from(patches: Patches) -> Self {
        patches.0.iter().map(|given| (given.0.clone(), given.1.to_string())).collect()
    }
}

impl TryFrom<Texts> for Patches {
    type Error = Error;

    fn try_from(texts: Texts) -> Result<Self> {
        let add = |all: Self, (name, text): &(String, String)| {
            Ok(all.and(&Self::parse(text.as_bytes(), name)?))
        };
        texts.iter().try_fold(Self::default(), add)
    }
}

impl Patches {
    /// Those in a file.
    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        Self::parse(&files.read(path)?, &path.display().to_string()).about(path)
    }

    /// Those in the contents of the file with this name.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        Ok(Self(Patch::parse(bytes)?.into_iter().map(|it| Arc::new((name.into(), it))).collect()))
    }

    /// These, and then any of `others` that are not among them.
    pub fn and(mut self, others: &Self) -> Self {
        let new = others.0.iter().filter(|other| !self.iter().any(|patch| *patch == other.1));
        self.0.extend(new.cloned().collect::<Vec<_>>());
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each patch.
    pub fn iter(&self) -> impl Iterator<Item = &Patch> {
        self.0.iter().map(|given| &given.1)
    }

    /// All of them as one file would have them, if there are any.
    pub fn text(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.iter().map(Patch::to_string).collect())
    }

    /// Applies each that fits the disk. False if none does.
    pub fn apply(&self, disk: &mut Disk) -> bool {
        self.iter().filter(|patch| patch.applied_to(disk).map(|new| *disk = new).is_ok()).count()
            > 0
    }

    /// Changes the lines of the program in memory. With `disks`, it is one of their programs, and else a listing.
    pub(crate) fn apply_in_memory(
        &self,
        apple: &mut Applesoft,
        disks: Option<&[&Disk]>,
    ) -> Result<()> {
        let is_meant = |patch: &&Patch| match disks {
            Some(disks) => disks.iter().any(|disk| patch.is_for(disk)),
            None => patch.changes.len() == 1,
        };
        for change in self.iter().filter(is_meant).flat_map(|patch| &patch.changes) {
            let Action::Program { rows, .. } = &change.action else { continue };
            let is_anchored = rows.iter().any(|row| row.sign != Sign::New);
            let edits = lines::due(&apple.basic_program(), rows).ok();
            for (number, edit) in
                edits.filter(|_| is_anchored || disks.is_none()).unwrap_or_default()
            {
                apple.revise(number, &edit.new).map_err(|cause| {
                    Error::new(format_args!("cannot patch line {number} in memory: {cause}"))
                })?;
            }
        }
        Ok(())
    }

    /// Refuses a patch that fits neither a game's listing nor any of its disks, which are read only as far as need be.
    pub fn check(
        &self,
        listing: Option<Program>,
        disks: impl IntoIterator<Item = Disk>,
    ) -> Result<()> {
        let unproven = |given: &Arc<(String, _)>| (!given.0.is_empty()).then_some(Misfit::NoApple);
        let mut misfits: Vec<_> = self.0.iter().map(unproven).collect();
        if let Some(program) = listing {
            self.try_on(program, Patch::applied_to_program, &mut misfits);
        }
        let mut disks = disks.into_iter();
        while let Some((index, misfit)) =
            misfits.iter().enumerate().find_map(|(at, it)| Some((at, it.as_ref()?)))
        {
            let Some(disk) = disks.next() else {
                let name = &self.0[index].0;
                return Err(Error::new(format_args!("{name} does not fit this game: {misfit}")));
            };
            self.try_on(disk, Patch::applied_to, &mut misfits);
        }
        Ok(())
    }

    fn try_on<T>(
        &self,
        mut subject: T,
        apply: impl Fn(&Patch, &T) -> Result<T, Misfit>,
        misfits: &mut [Option<Misfit>],
    ) {
        for (patch, known) in self.iter().zip(misfits) {
            *known = match apply(patch, &subject) {
                Ok(changed) => {
                    subject = changed;
                    None
                }
                Err(misfit) => known.take().map(|known| known.max(misfit)),
            };
        }
    }
}
