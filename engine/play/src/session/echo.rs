//! Shows the line that is being edited, by typing it on a copy of the machine.
//!
//! It then wraps, scrolls and hides as it will when the machine gets it.

use trapdoor_core::Guest;
use trapdoor_machine::console::Screen;
use trapdoor_machine::{KeyWait, Machine, Stop};

use crate::typing::Line;

const BACK: u8 = 8;
/// Enough for a program's own routine to draw a character.
const STEPS_PER_KEY: u64 = 20_000;

pub(super) fn screen_with(mut guest: Guest, line: &Line) -> Screen {
    let after = line.text.len() - line.cursor;
    if guest.apple().is_none() {
        let before = guest.screen();
        line.text.bytes().for_each(|key| guest.press(key));
        guest.run(0);
        let screen = guest.screen();
        return if screen.cells == before.cells && after > 0 {
            before
        } else {
            with_cursor_back(screen, &line.text[line.cursor..])
        };
    }
    // An Apple's left arrow moves the cursor and leaves the text.
    for key in line.text.bytes().chain(std::iter::repeat_n(BACK, after)) {
        guest.press(key);
        if !matches!(
            guest.run(STEPS_PER_KEY),
            Stop::WantsKey(KeyWait::RestOfLine | KeyWait::Line | KeyWait::Prompt)
        ) {
            break;
        }
    }
    guest.screen()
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
