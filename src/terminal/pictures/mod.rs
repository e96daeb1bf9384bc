//! Graphics as true pictures, in a terminal that speaks kitty's protocol, sixel or iTerm2's.

pub(super) mod inquiry;
mod protocol;

use std::env;
use std::io::{self, Write};

use crossterm::cursor::{MoveTo, RestorePosition, SavePosition};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, window_size};
use crossterm::{execute, queue};
use ratatui::layout::{Rect, Size};
use trapdoor_machine::console::{Graphics, Screen};
use trapdoor_media::picture::{Blink, Monitor, Picture};

use inquiry::{Abilities, protocol_of};
use protocol::Protocol;

/// A VT340's, for a terminal that does not tell its own.
const USUAL_CELL: Size = Size::new(10, 20);

/// A picture on the terminal.
#[derive(PartialEq)]
struct Shown {
    area: Rect,
    /// The size of the terminal, which is cleared when that changes.
    whole: Rect,
    graphics: Graphics,
    is_mixed: bool,
}

#[derive(Default)]
pub(super) struct Pictures {
    abilities: Abilities,
    /// Whether the terminal is to be asked what it can do.
    pub asks: bool,
    /// Whether the user has chosen the protocol.
    is_chosen: bool,
    shown: Option<Shown>,
}

impl Pictures {
    /// What the environment says. `TRAPDOOR_PICTURES` has the last word.
    pub(super) fn from_environment(has_colour: bool) -> Self {
        let variable = |name| env::var(name).unwrap_or_default().to_ascii_lowercase();
        let chosen = match &*variable("TRAPDOOR_PICTURES") {
            "" => None,
            "sixel" => Some(Some(Protocol::Sixel)),
            name => Some(protocol_of(name)),
        };
        // A multiplexer answers for itself and inherits its variables, whatever terminal it is shown on.
        let is_multiplexed = ["tmux", "screen"].iter().any(|it| variable("TERM").starts_with(it));
        let may_look = has_colour && !is_multiplexed && variable("TMUX").is_empty();
        let names = ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(variable).concat();
        let is_kitty = env::var_os("KITTY_WINDOW_ID").map(|_| Protocol::Kitty);
        let protocol = chosen.unwrap_or(protocol_of(&names).or(is_kitty).filter(|_| may_look));
        let asks = cfg!(unix) && chosen.map_or(may_look, |it| it == Some(Protocol::Sixel));
        let abilities = Abilities { protocol, cell: None };
        Self { abilities, asks, is_chosen: chosen.is_some(), shown: None }
    }

    /// Takes in the terminal's answers. Sixel is the last resort, as it has to be scaled here.
    pub(super) fn learn(&mut self, answers: Abilities) {
        let known = self.abilities.protocol;
        let protocol =
            known.filter(|_| self.is_chosen || answers.protocol <= Some(Protocol::Sixel));
        self.abilities = Abilities { protocol: protocol.or(answers.protocol), ..answers };
    }

    pub(super) fn are_possible(&self) -> bool {
        self.abilities.protocol.is_some()
    }

    /// Whether a picture is on the terminal that does not lie where the next one would.
    pub(super) fn is_in_the_way(&self, area: Option<Rect>, whole: Rect) -> bool {
        self.shown.as_ref().is_some_and(|shown| Some(shown.area) != area || shown.whole != whole)
    }

    /// Clears the screen, if a picture is on it. True if it did.
    pub(super) fn erase(&mut self) -> io::Result<bool> {
        let Some((protocol, _)) = self.abilities.protocol.zip(self.shown.take()) else {
            return Ok(false);
        };
        execute!(io::stdout(), Print(protocol.erase()), Clear(ClearType::All)).map(|()| true)
    }

    /// Draws a screen's graphics over some blank cells, unless they are there already.
    pub(super) fn show(&mut self, screen: &Screen, area: Rect, whole: Rect) -> io::Result<()> {
        let Some((protocol, graphics)) = self.abilities.protocol.zip(screen.graphics.clone())
        else {
            return Ok(());
        };
        let wanted = Some(Shown { area, whole, graphics, is_mixed: screen.mixed });
        if self.shown == wanted || area.is_empty() {
            return Ok(());
        }
        self.shown = wanted;
        let picture = Picture::of(screen, Monitor::Colour, Blink::Off).without_text(screen);
        let (drawn, mut out) =
            (protocol.draw(&picture, area.as_size(), self.cell()), io::stdout().lock());
        queue!(out, SavePosition, MoveTo(area.x, area.y), Print(drawn), RestorePosition)?;
        out.flush()
    }

    /// The size of a cell in pixels. The system's figure follows a change of font, but not every terminal gives one.
    fn cell(&self) -> Size {
        let measured = window_size().ok().and_then(|size| {
            Some(Size::new(
                size.width.checked_div(size.columns)?,
                size.height.checked_div(size.rows)?,
            ))
        });
        let mut sizes = measured.into_iter().chain(self.abilities.cell);
        sizes.find(|cell| cell.width > 0 && cell.height > 0).unwrap_or(USUAL_CELL)
    }
}
