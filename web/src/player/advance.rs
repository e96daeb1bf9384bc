//! How a player's time passes, and the frames that come of it.

use std::time::Duration;

use trapdoor_core::text::printable;
use trapdoor_machine::console::Screen;
use trapdoor_play::{Activity, Next};

use super::Player;
use crate::display::Display;
use crate::frame::{Frame, wants};

/// The longest that a run goes without a look at the keys.
const TIME_SLICE: Duration = Duration::from_millis(30);
/// More than this of a frame's text is not worth reading out.
const MOST_SAID: usize = 4 << 10;
const MOST_PRINTOUT: usize = 16 << 20;

impl Player {
    /// Lets the game or the debugger go on a little.
    pub(super) fn play(&mut self) -> Next {
        if self.debugging.as_ref().is_some_and(|debugging| debugging.is_leaving) {
            self.toggle_debugger().expect("closing it cannot fail");
        }
        let next = match (&mut self.debugging, &mut self.session) {
            (Some(debugging), _) if debugging.is_running() => {
                debugging.advance();
                self.said.append(&mut debugging.debugger.printed);
                if debugging.is_running() { Next::Busy } else { Next::Input }
            }
            (None, Some(session)) => {
                let progress = session.advance((self.clock)());
                if progress.hushes {
                    (self.hushes, self.toggles) = (true, Vec::new());
                }
                self.toggles.extend(progress.output.speaker);
                self.said.extend(progress.recap.into_iter().flatten().chain(progress.output.text));
                self.printout.extend(progress.output.printer);
                self.printout.truncate(MOST_PRINTOUT);
                progress.next
            }
            _ => Next::Input,
        };
        self.said.drain(..self.said.len().saturating_sub(MOST_SAID));
        if next == Next::Quit {
            self.close();
        }
        next
    }

    /// Runs until it is time to draw, and gives what is to be drawn.
    pub fn advance(&mut self) -> Frame {
        let (deadline, mut next) = ((self.clock)() + TIME_SLICE, self.play());
        while next == Next::Busy && (self.clock)() < deadline {
            next = self.play();
        }
        let (frame, screen) = self.view();
        Frame {
            pause: match next {
                Next::Busy => Some(0),
                Next::Sleep(pause) => Some(pause.as_millis() as u64),
                Next::Input | Next::Quit => None,
            },
            display: screen.as_ref().map(Display::of),
            picture: screen.and_then(|screen| self.canvas.redraw(&screen)),
            has_printout: !self.printout.is_empty(),
            said: printable(&String::from_utf8_lossy(&std::mem::take(&mut self.said))),
            sound: self.speaker.samples(&std::mem::take(&mut self.toggles)),
            hushes: std::mem::take(&mut self.hushes),
            ..frame
        }
    }

    fn view(&mut self) -> (Frame, Option<Screen>) {
        match (&mut self.debugging, &self.session) {
            (Some(debugging), _) => {
                let frame = Frame {
                    place: self.title.clone(),
                    wants: wants(debugging.debugger.wait()),
                    is_busy: debugging.is_running(),
                    debugger: Some(debugging.view()),
                    ..Frame::default()
                };
                (frame, Some(debugging.debugger.screen()))
            }
            (None, Some(session)) => {
                self.title = session.adventure();
                let frame = Frame {
                    place: session.place(),
                    status: session.status(),
                    wants: match session.activity() {
                        Activity::More => "key",
                        _ => wants(session.wait()),
                    },
                    is_busy: session.activity() == Activity::Busy,
                    has_typed: session.line().is_some_and(|line| !line.text.is_empty()),
                    question: session.question(),
                    side: session.side(),
                    ..Frame::default()
                };
                (frame, Some(session.screen()))
            }
            (None, None) => {
                (Frame { farewell: Some(self.farewell.clone()), ..Frame::default() }, None)
            }
        }
    }
}
