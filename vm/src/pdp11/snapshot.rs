//! A running machine as bytes, which only the same program, freshly started, takes back.
//!
//! | bytes | hold |
//! | --- | --- |
//! | 4 | the CRC-32 of the rest |
//! | 4 | the fingerprint of the program and of this layout |
//! | the rest | the machine in postcard's form, without the originals that it has not written to |

use std::hash::Hash;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::files::Omitted;
use super::kernel::{Kernel, Target};
use super::{Binary, Pid, Process, Runtime};
use crate::disk::Overlay;

/// Postcard names no fields, so this goes up whenever a type in a snapshot changes.
const LAYOUT: u32 = 2;

/// The state of a machine. Its size does not grow with the time played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot(ByteBuf);

/// Why a machine does not take a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum SnapshotError {
    #[error("the snapshot is damaged")]
    Damaged,
    #[error("the snapshot is of another program, or of another release's build of it")]
    OtherProgram,
    #[error("a file of the program has changed since the snapshot")]
    OtherFiles,
}

type Stored<P> = (Runtime<P>, Vec<Omitted>, Option<Overlay>);

/// A short name for whatever a snapshot leaves out and depends on.
pub fn fingerprint(program: impl Hash) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    (LAYOUT, env!("CARGO_PKG_VERSION"), program).hash(&mut hasher);
    hasher.finalize()
}

impl<P: Process + Serialize + DeserializeOwned> Runtime<P> {
    /// The state of a machine whose program has this [`fingerprint`].
    pub fn snapshot_of(&self, program: u32) -> Snapshot {
        let mut state = self.clone();
        let omitted = state.kernel.files.omit_originals();
        let overlay = state.kernel.volume.take().map(|volume| volume.overlay().clone());
        let stored: Stored<P> = (state, omitted, overlay);
        let rest = postcard::to_extend(&stored, program.to_le_bytes().to_vec());
        let rest = rest.expect("every part of a machine has a known length");
        Snapshot([&crc32fast::hash(&rest).to_le_bytes()[..], &rest].concat().into())
    }

    /// Goes on from a snapshot, or changes nothing. `adopt` completes each process, and says if it is sound.
    pub fn restore_of(
        &mut self,
        snapshot: &Snapshot,
        program: u32,
        adopt: impl Fn(Pid, &mut P) -> bool,
    ) -> Result<(), SnapshotError> {
        use SnapshotError::{Damaged, OtherFiles, OtherProgram};
        let (sum, rest) = snapshot.0.split_first_chunk().ok_or(Damaged)?;
        if u32::from_le_bytes(*sum) != crc32fast::hash(rest) {
            return Err(Damaged);
        }
        let rest = rest.strip_prefix(&program.to_le_bytes()).ok_or(OtherProgram)?;
        let (mut state, omitted, overlay): Stored<P> =
            postcard::from_bytes(rest).map_err(|_| Damaged)?;
        if !state.processes_mut().all(|(pid, process)| adopt(pid, process)) {
            return Err(Damaged);
        }
        let Kernel { files, open_files, .. } = &mut state.kernel;
        let is_open = |inode| open_files.values().any(|file| file.target == Target::File(inode));
        files.refill(&omitted, &self.kernel.files, is_open).ok_or(OtherFiles)?;
        state.kernel.volume = self.kernel.volume.clone();
        match (&mut state.kernel.volume, overlay) {
            (Some(volume), Some(overlay)) => volume.set_overlay(overlay).map_err(|_| OtherFiles)?,
            (None, None) => {}
            _ => return Err(OtherProgram),
        }
        state.teletype_mut().set_columns(self.teletype().columns());
        *self = state;
        Ok(())
    }
}

impl Runtime<Binary> {
    /// The state of the machine, for [`Self::restore`].
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_of(self.volume_fingerprint())
    }

    /// Goes on from a snapshot, in a machine just started on the same files. It keeps its width.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.restore_of(snapshot, self.volume_fingerprint(), |_, _| true)
    }

    /// Machine code lies in memory, so only the disk under the overlay is left out.
    fn volume_fingerprint(&self) -> u32 {
        fingerprint(self.volume().cloned().map(|mut volume| {
            let _ = volume.set_overlay(Overlay::default());
            volume.to_image()
        }))
    }
}
