//! The front ends for a terminal: the whole screen, or a plain stream of text.

mod blocks;
mod debugger;
mod dialog;
mod draw;
mod events;
mod look;
mod panels;
mod pictures;
mod plain;
mod raw;

use std::io;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::player::Player;
use events::{DEBUG, Event, Events};
use look::Look;
use pictures::{Pictures, inquiry};
pub(crate) use plain::run as run_plain;
use raw::RawMode;
use trapdoor_core::{Error, Result};
use trapdoor_debug::Debugger;
use trapdoor_play::{Key, Next, Session};

type Screen = Terminal<CrosstermBackend<io::Stdout>>;

fn take_over(asks: bool) -> Result<(RawMode, Events, Screen)> {
    let raw = RawMode::with_own_screen()?;
    let events = match asks {
        true => inquiry::ask().map_err(Error::output).and(Events::from_keyboard_with_answers()),
        false => Events::from_keyboard(),
    }?;
    Ok((raw, events, Terminal::new(CrosstermBackend::new(io::stdout())).map_err(Error::output)?))
}

/// Draws a frame, with any picture over it. Under a question, graphics are block characters, which that can cover.
fn show(
    terminal: &mut Screen,
    pictures: &mut Pictures,
    session: &Session,
    look: Look,
) -> io::Result<()> {
    let look = Look { has_pictures: pictures.are_possible() && !session.is_asking(), ..look };
    let mut area = None;
    let whole = terminal.draw(|frame| area = draw::session(frame, session, look))?.area;
    if pictures.is_in_the_way(area, whole) {
        erase(terminal, pictures)?;
        return show(terminal, pictures, session, look);
    }
    area.map_or(Ok(()), |area| pictures.show(&session.screen(), area, whole))
}

fn erase(terminal: &mut Screen, pictures: &mut Pictures) -> io::Result<()> {
    pictures.erase().map(|has_cleared| {
        if has_cleared {
            draw::forget_screen(terminal)
        }
    })
}

/// Shows the debugger until the user leaves it.
pub(crate) fn debug(debugger: &mut Debugger) -> Result<()> {
    let (_raw, events, mut terminal) = take_over(false)?;
    debugger::run(debugger, &mut terminal, &events).map(drop)
}

/// Shows the machine's screen until the player quits.
pub(crate) fn run(session: &mut Player) -> Result<()> {
    let look = Look::from_environment();
    let mut pictures = Pictures::from_environment(look.has_colour);
    let (_raw, events, mut terminal) = take_over(pictures.asks)?;
    loop {
        let next = session.advance_a_frame();
        if next == Next::Quit {
            return Ok(());
        }
        show(&mut terminal, &mut pictures, session, look).map_err(Error::output)?;
        match events.next(next) {
            Some(Event::Key(Key::Char(DEBUG))) if !session.is_asking() => {
                erase(&mut terminal, &mut pictures).map_err(Error::output)?;
                let mut debugger = Debugger::at_last_event(session.past(), &session.title());
                if !debugger::run(&mut debugger, &mut terminal, &events)? {
                    return Ok(());
                }
            }
            Some(Event::Key(key)) => session.key(key),
            Some(Event::Paste(text)) => session.paste(&text),
            Some(Event::Answers(answers)) => pictures.learn(answers),
            Some(Event::Resumed) => {
                pictures.erase().map_err(Error::output)?;
                draw::forget_screen(&mut terminal);
            }
            Some(Event::Stop) => return Ok(()),
            _ => {}
        }
    }
}
