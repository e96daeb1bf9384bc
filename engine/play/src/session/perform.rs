//! Carries out what the player has chosen.

use trapdoor_core::drive::{Driver, Input};
use trapdoor_core::{Error, Floppy, Result};
use trapdoor_eamon::Policy;

use super::Session;
use super::action::Action;
use crate::game::{Game, Phase};
use crate::saves::{Left, Save};
use crate::typing::Stroke;

const RECAP_LINES: usize = 12;

impl Session {
    /// Does something that was asked for.
    pub(super) fn act(&mut self, action: Action) {
        self.progress.hushes = true;
        if let Err(error) = self.perform(action) {
            self.fail(error);
        }
    }

    /// A failure is only reported, once there is a game to go on with.
    pub(super) fn fail(&mut self, error: Error) {
        match self.game.phase {
            Phase::Playing => self.notify(error.to_string()),
            _ => self.error = Some(error),
        }
    }

    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        self.dialog = None;
        match action {
            Action::Close => {}
            Action::Quit => self.is_leaving = true,
            Action::Undo if self.game.undo()? => {
                self.notify("One turn undone.");
                self.jumped("one turn undone");
            }
            Action::Undo => self.notify("There is nothing to undo."),
            Action::Launch(launch) => {
                let (files, data) = (self.game.files(), self.game.data.clone());
                self.game = Game::prepare(&launch, files, data, self.settings.records)?;
                self.begin()?;
            }
            Action::Resume(save) => {
                self.resume(&save)?;
                self.jumped("");
            }
            Action::ResumeSavedGame(save) => {
                save.map_or(Ok(()), |save| self.resume(&save))?;
                self.game.mark_turn();
                let line = self.game.act(Policy::ready_saved_game);
                for code in line.iter().flat_map(|line| line.bytes().rev()) {
                    self.typing.queue.push_front(Stroke::Code(code));
                }
            }
            Action::Restart(save) => self.restart(save.as_deref())?,
            Action::Embark(candidate) => self.game.embark(*candidate)?,
            Action::CallHome(member) => self.change(|policy, driver| {
                policy.call_home(driver, &member);
                Ok(())
            })?,
            Action::InsertImage(drive, path) => {
                let floppy = Floppy::read(self.game.files(), &path)?;
                self.change(|policy, driver| policy.swap(driver, drive, floppy))?;
            }
            Action::Insert(drive, floppy) => {
                self.change(|policy, driver| policy.swap(driver, drive, *floppy))?
            }
            Action::Reboot => {
                self.game.mark_turn();
                self.game.give(Input::Reboot);
                self.typing.start_line();
            }
            Action::Save(name) => {
                self.game.save_as(&name)?;
                self.notify(format!("Saved as {name}."));
            }
            Action::Load(save) => {
                self.game.load(&save)?;
                let title = save.title();
                self.notify(format!("Loaded {title}; the game before it is kept as \"earlier\"."));
                self.jumped(&format!("loaded {title}"));
            }
            Action::KeepCase(keeps) => self.typing.keeps_case = keeps,
            Action::AskForDisk(drive) => self.dialog = Some(self.disk_menu(drive)),
            Action::AskForEdition(editions) => self.dialog = Some(Self::edition_menu(&editions)),
            Action::AskForName => self.dialog = Some(self.slot_name_menu()),
            Action::AskForSave => self.dialog = Some(self.load_menu()),
        }
        Ok(())
    }

    /// Goes on from the autosave, which may be on show already.
    fn resume(&mut self, save: &Save) -> Result<()> {
        if self.game.phase != Phase::Preview {
            self.game.restore(save)?;
        }
        self.game.phase = Phase::Playing;
        Ok(())
    }

    /// Makes a change that can be undone, and saves it.
    fn change(
        &mut self,
        change: impl FnOnce(&mut Policy, &mut Driver) -> Result<()>,
    ) -> Result<()> {
        self.game.mark_turn();
        self.game.act(change)?;
        self.save(Left::Cut);
        Ok(())
    }

    /// The game has gone to another moment, for the reason that the transcript is given.
    fn jumped(&mut self, reason: &str) {
        self.typing.start_line();
        (self.last_turn, self.polls) = (None, self.game.driver().guest.keyboard().0);
        self.pacer.skip(self.now);
        self.progress.recap = Some(self.game.scrollback.last_lines(RECAP_LINES).to_vec());
        if !reason.is_empty() {
            self.progress.transcript.extend(format!("\n[{reason}]\n").bytes());
        }
        if self.wait().is_some() {
            self.offer_adventures();
            self.save(Left::Cut);
        }
    }
}
