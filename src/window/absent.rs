//! What stands for the window in a build without it.

use trapdoor_core::{Error, Result};

use super::Options;
use crate::player::Player;

/// A display, which this build can never reach.
pub(crate) enum Desktop {}

impl Desktop {
    pub(crate) fn connect() -> Result<Self> {
        Err(Error::new(
            "this build has no window; leave out --window, or build with `--features window`",
        ))
    }

    pub(crate) fn play(self, _: &mut Player, _: &Options) -> Result<()> {
        match self {}
    }
}
