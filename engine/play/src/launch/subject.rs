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
}
