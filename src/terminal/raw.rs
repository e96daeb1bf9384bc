//! Puts the terminal into raw mode, and back however the program ends.

use std::io;
use std::panic;

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use crate::error::{Error, Result};

pub(super) struct RawMode {
    has_own_screen: bool,
}

impl RawMode {
    /// Keys come one at a time, and the screen is left as it is.
    pub(super) fn for_keys() -> Result<Self> {
        Self::enter(false)
    }

    pub(super) fn with_own_screen() -> Result<Self> {
        let raw = Self::enter(true)?;
        execute!(io::stdout(), EnterAlternateScreen).map_err(Error::output)?;
        // Without it, a paste arrives as keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(raw)
    }

    fn enter(has_own_screen: bool) -> Result<Self> {
        // A panic aborts, so that nothing is dropped.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore(has_own_screen);
            report(panic);
        }));
        terminal::enable_raw_mode()
            .map_err(|cause| Error::new(format_args!("cannot use the terminal: {cause}")))?;
        Ok(Self { has_own_screen })
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        restore(self.has_own_screen);
    }
}

/// The terminal may be gone, and then there is nothing to restore.
fn restore(has_own_screen: bool) {
    if has_own_screen {
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show, DisableBracketedPaste);
    }
    let _ = terminal::disable_raw_mode();
}
