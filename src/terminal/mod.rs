//! The front ends for a terminal: the whole screen, or a plain stream of text.

mod blocks;
mod draw;
mod events;
mod plain;
mod raw;

use std::io;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::error::{Error, Result};
use crate::play::{Next, Session};
use draw::Look;
use events::{Event, Events};
pub(crate) use plain::run as run_plain;
use raw::RawMode;

/// Shows the machine's screen until the player quits.
pub(crate) fn run(session: &mut Session) -> Result<()> {
    let _raw = RawMode::with_own_screen()?;
    let events = Events::from_keyboard()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::stdout())).map_err(Error::output)?;
    let look = Look::from_environment();
    loop {
        let next = session.advance();
        if next == Next::Quit {
            return Ok(());
        }
        terminal.draw(|frame| draw::session(frame, session, look)).map_err(Error::output)?;
        match events.next(next) {
            Some(Event::Key(key)) => session.key(key),
            Some(Event::Paste(text)) => session.paste(&text),
            Some(Event::Stop) => return Ok(()),
            _ => {}
        }
    }
}
