//! A game that is ready to begin.

use std::path::PathBuf;

use trapdoor_core::open::Opened;
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Floppy, Options};
use trapdoor_eamon::Adventure;
use trapdoor_eamon::library::Nearby;

use super::Launch;

pub(crate) struct Subject {
    /// Names the game's saves.
    pub key: String,
    pub title: String,
    pub options: Options,
    pub opening: Opening,
    /// The other disks, and with them the host's files.
    pub nearby: Nearby,
}

impl Subject {
    /// The disks that were opened for it, as their images have them.
    pub(crate) fn floppies(&self) -> impl Iterator<Item = &Floppy> {
        let (first, master) = match &self.opening {
            Opening::Disk { floppy, .. } | Opening::Hall { master: floppy, .. } => {
                (Some(floppy), None)
            }
            Opening::Program { opened, .. } => (opened.drives.in_drive(1), None),
            Opening::Adventure { adventure, master } => (Some(&adventure.floppy), master.as_ref()),
            Opening::Choice(_) | Opening::Shelf { .. } => (None, None),
        };
        first.into_iter().chain(master)
    }
}

/// How a game begins.
pub(crate) enum Opening {
    /// Any Apple disk.
    Disk {
        beginning: Beginning,
        floppy: Floppy,
    },
    /// A listing, or a PDP-11 program, whose files are kept under `files_id`.
    Program {
        path: PathBuf,
        opened: Box<Opened>,
        files_id: String,
    },
    /// An Eamon Master, which perhaps has a folder of adventures to offer.
    Hall {
        master: Floppy,
        offers: bool,
    },
    Adventure {
        adventure: Adventure,
        master: Option<Floppy>,
    },
    /// Nothing yet: one of these, each with its name.
    Choice(Vec<(String, Launch)>),
    /// Nothing yet: one of the adventures nearby, for which there is no Hall, or of these other disks.
    Shelf {
        launch: Launch,
        others: Vec<(String, Launch)>,
    },
}
