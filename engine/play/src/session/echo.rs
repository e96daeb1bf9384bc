//! Shows the line that is being edited, by typing it on a copy of the machine.
//!
//! It then wraps, scrolls and hides as it will when the machine gets it.

use trapdoor_core::drive::Driver;
use trapdoor_machine::console::Screen;
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::Session;
use crate::typing::Line;

const BACK: u8 = 8;
/// Enough for a program's own routine to draw a character.
const STEPS_PER_KEY: u64 = 100_000;

impl Session {
    pub(super) fn echo_line(&mut self) {
        let line = Some(&self.typing.line).filter(|line| !line.text.is_empty());
        if line != self.echo.as_ref().map(|(shown, _)| shown) {
            self.echo = line.map(|line| (line.clone(), screen_with(self.game.driver(), line)));
        }
    }
}

fn screen_with(driver: &Driver, line: &Line) -> Screen {
    let (mut guest, after) = (driver.guest.clone(), &line.text[line.cursor..]);
    // In an Apple's own lines, the left arrow moves the cursor and leaves the text.
    let has_arrow =
        guest.apple().is_some() && !matches!(driver.wait(), Some(KeyWait::Key | KeyWait::Polling));
    let arrows = std::iter::repeat_n(BACK, if has_arrow { after.len() } else { 0 });
    for key in line.text.bytes().chain(arrows) {
        guest.press(key);
        if !matches!(guest.run(STEPS_PER_KEY), Stop::WantsKey(_)) {
            break;
        }
    }
    let screen = guest.screen();
    let is_hidden = screen.cells == driver.guest.screen().cells;
    if has_arrow || is_hidden { screen } else { with_cursor_back(screen, after) }
}

/// A teletype breaks rows between words, so the cursor goes back by the characters that show.
fn with_cursor_back(mut screen: Screen, after: &str) -> Screen {
    let Some((row, column)) = screen.cursor else { return screen };
    let end = (row * screen.columns + column).min(screen.cells.len());
    let shown = after.bytes().filter(|&byte| byte != b' ').count();
    let mut places = (0..end).rev().filter(|&place| screen.cells[place].character != b' ');
    let first = shown.checked_sub(1).and_then(|count| places.nth(count)).unwrap_or(end);
    let place = first.saturating_sub(after.len() - after.trim_start().len());
    screen.cursor = Some((place / screen.columns, place % screen.columns));
    screen
}
