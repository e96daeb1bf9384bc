//! The front ends for a terminal: the whole screen, or a plain stream of text.

mod blocks;
mod debugger;
mod draw;
mod events;
mod plain;
mod raw;

use std::io;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::debug::{Debugger, Start};
use crate::error::{Error, Result};
use crate::play::{Key, Next, Session};
use draw::Look;
use events::{Event, Events};
pub(crate) use plain::run as run_plain;
use raw::RawMode;

/// Ctrl-G opens the debugger.
const DEBUG: char = '\x07';

fn take_over() -> Result<(RawMode, Events, Terminal<CrosstermBackend<io::Stdout>>)> {
    let (raw, events) = (RawMode::with_own_screen()?, Events::from_keyboard()?);
    Ok((raw, events, Terminal::new(CrosstermBackend::new(io::stdout())).map_err(Error::output)?))
}

/// Shows the debugger until the user leaves it.
pub(crate) fn debug(debugger: &mut Debugger) -> Result<()> {
    let (_raw, events, mut terminal) = take_over()?;
    debugger::run(debugger, &mut terminal, &events).map(drop)
}

/// Shows the machine's screen until the player quits.
pub(crate) fn run(session: &mut Session) -> Result<()> {
    let (_raw, events, mut terminal) = take_over()?;
    let look = Look::from_environment();
    loop {
        let next = session.advance();
        if next == Next::Quit {
            return Ok(());
        }
        terminal.draw(|frame| draw::session(frame, session, look)).map_err(Error::output)?;
        match events.next(next) {
            Some(Event::Key(Key::Char(DEBUG))) if session.dialog().is_none() => {
                let (guest, events_so_far) = session.past();
                let start = Start { events: events_so_far, ..Start::of(guest, &session.title()) };
                if !debugger::run(&mut Debugger::at_last_event(start), &mut terminal, &events)? {
                    return Ok(());
                }
            }
            Some(Event::Key(key)) => session.key(key),
            Some(Event::Paste(text)) => session.paste(&text),
            Some(Event::Stop) => return Ok(()),
            _ => {}
        }
    }
}
