//! The front ends for a terminal: the whole screen, or a plain stream of text.

mod blocks;
mod debugger;
mod dialog;
mod draw;
mod events;
mod look;
mod panels;
mod plain;
mod raw;

use std::io;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::player::Player;
use events::{DEBUG, Event, Events};
use look::Look;
pub(crate) use plain::run as run_plain;
use raw::RawMode;
use trapdoor_core::{Error, Result};
use trapdoor_debug::Debugger;
use trapdoor_play::{Key, Next};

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
pub(crate) fn run(session: &mut Player) -> Result<()> {
    let (_raw, events, mut terminal) = take_over()?;
    let look = Look::from_environment();
    loop {
        let next = session.advance_a_frame();
        if next == Next::Quit {
            return Ok(());
        }
        terminal.draw(|frame| draw::session(frame, session, look)).map_err(Error::output)?;
        match events.next(next) {
            Some(Event::Key(Key::Char(DEBUG))) if !session.is_asking() => {
                let mut debugger = Debugger::at_last_event(session.past(), &session.title());
                if !debugger::run(&mut debugger, &mut terminal, &events)? {
                    return Ok(());
                }
            }
            Some(Event::Key(key)) => session.key(key),
            Some(Event::Paste(text)) => session.paste(&text),
            Some(Event::Resumed) => draw::forget_screen(&mut terminal),
            Some(Event::Stop) => return Ok(()),
            _ => {}
        }
    }
}
