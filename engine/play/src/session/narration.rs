//! The game for one who hears it or reads it later: its words apart, and a word about each picture.

use trapdoor_machine::KeyWait;
use trapdoor_machine::console::{Output, Seam};

use super::Session;
use crate::prose::Prose;

const PICTURE: &str = "The screen shows a picture.";

#[derive(Default)]
pub(super) struct Narration {
    prose: Prose,
    has_told_of_picture: bool,
}

impl Session {
    /// Passes on what the machine has just put out.
    pub(super) fn narrate(&mut self, mut output: Output, has_polled: bool) {
        let (driver, narration) = (self.game.driver(), &mut self.narration);
        let mut seams = std::mem::take(&mut output.seams);
        // What is typed has its own spaces.
        seams.retain(|(_, seam)| {
            *seam != Seam::Margin || driver.wait() != Some(KeyWait::RestOfLine)
        });
        output.text = narration.prose.pass(&output.text, &seams, driver);
        // A picture is not told of in the middle of some text.
        let is_pause = output.text.is_empty() || driver.block.is_some();
        self.progress.transcript.extend(&output.text);
        self.progress.output.append(output);

        let is_picture = driver.guest.apple().is_some_and(|it| it.apple().shows_graphics());
        narration.has_told_of_picture &= is_picture;
        if is_picture && is_pause && !std::mem::replace(&mut narration.has_told_of_picture, true) {
            let wants_key =
                has_polled || matches!(driver.wait(), Some(KeyWait::Key | KeyWait::Polling));
            let hint = if wants_key && !self.settings.piped { " Press a key." } else { "" };
            self.progress.transcript.extend(format!("\n[{PICTURE}]\n").bytes());
            if self.settings.streams {
                self.notify(format!("{PICTURE}{hint}"));
            }
        }
    }

    /// The last lines that had been printed at the moment that the game has gone to.
    pub(super) fn recap(&mut self, lines: usize) -> Vec<u8> {
        self.narration.has_told_of_picture = false;
        self.last_lines(lines)
    }

    /// With their words apart.
    pub(super) fn last_lines(&mut self, lines: usize) -> Vec<u8> {
        let (driver, text) = (self.game.driver(), self.game.scrollback.last_lines(lines));
        match driver.guest.apple() {
            Some(apple) => {
                self.narration.prose.retell(text, apple.apple().columns().into(), driver)
            }
            None => text.into(),
        }
    }
}
