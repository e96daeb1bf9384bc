//! What the player asks to play.

mod key;
mod patched;
mod resolve;
mod subject;

use std::path::PathBuf;

use trapdoor_core::Options;
use trapdoor_eamon::library::Entry;

pub(crate) use key::save_key;
pub(crate) use subject::{Opening, Subject};

/// What the player asked for.
#[derive(Clone, Debug)]
pub struct Launch {
    /// What to play.
    pub what: What,
    /// How to start it. The host chooses a seed if the player has not.
    pub options: Options,
    /// The Eamon Master to take characters from.
    pub master: Option<PathBuf>,
}

impl Launch {
    /// The same, for an adventure or any other disk of a collection.
    pub(crate) fn of(&self, entry: &Entry) -> Self {
        let options = Options { run: entry.folder.clone(), ..self.options.clone() };
        Self { what: What::Path(entry.path.clone()), options, master: self.master.clone() }
    }
}

/// Something to play.
#[derive(Clone, Debug)]
pub enum What {
    /// A file or folder.
    Path(PathBuf),
    /// The adventure that comes with Trapdoor.
    Bundled,
    /// BASIC's `]` prompt.
    Basic,
}
