//! Puts the terminal into raw mode, and back however the program ends or is stopped.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, panic};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use trapdoor_core::{Error, Result};

/// There is one terminal, and signals and panics have to know what was done to it.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static HAS_OWN_SCREEN: AtomicBool = AtomicBool::new(false);

pub(super) struct RawMode(());

impl RawMode {
    /// Keys come one at a time, and the screen is left as it is.
    pub(super) fn for_keys() -> Result<Self> {
        Self::enter(false)
    }

    pub(super) fn with_own_screen() -> Result<Self> {
        Self::enter(true)
    }

    fn enter(has_own_screen: bool) -> Result<Self> {
        // A panic aborts, so that nothing is dropped.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        HAS_OWN_SCREEN.store(has_own_screen, Relaxed);
        IS_TAKEN.store(true, Relaxed);
        let raw = Self(());
        take().map_err(|cause| Error::new(format_args!("cannot use the terminal: {cause}")))?;
        Ok(raw)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        give_back();
        IS_TAKEN.store(false, Relaxed);
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    if HAS_OWN_SCREEN.load(Relaxed) {
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))?;
        // Without it, a paste arrives as keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
    }
    Ok(())
}

/// The terminal may be gone, and then there is nothing to restore.
pub(super) fn give_back() {
    if IS_TAKEN.load(Relaxed) && HAS_OWN_SCREEN.load(Relaxed) {
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show, DisableBracketedPaste);
    }
    let _ = terminal::disable_raw_mode();
}

/// After a stop, in which the shell has set the terminal its own way. False if it was never ours.
#[cfg(unix)]
pub(super) fn take_again() -> bool {
    // After a stop that could not be caught, crossterm takes the terminal to be raw still.
    IS_TAKEN.load(Relaxed) && terminal::disable_raw_mode().and_then(|()| take()).is_ok()
}
