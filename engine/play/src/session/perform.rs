//! Carries out what the player has chosen.

use trapdoor_core::drive::{Driver, Input};
use trapdoor_core::{Error, Floppy, Result, sha256};
use trapdoor_eamon::Policy;
use trapdoor_machine::Machine;

use super::Session;
use super::action::Action;
use crate::game::{Game, Phase};
use crate::notes::Note;
use crate::pager::Pager;
use crate::saves::{Left, Save};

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
        // A turn that stands at `[MORE]` must be whole when it is come back to.
        if matches!(
            action,
            Action::Undo | Action::UndoWithNewDice | Action::Read(Note::Program(..))
        ) {
            self.take_turn_if_due();
        }
        self.dialog = None;
        match action {
            Action::Close => {}
            Action::Quit => self.is_leaving = true,
            Action::Undo => match self.game.undo()? {
                Some(command) => self.moved("undone", &command, "Ctrl-Y redoes it."),
                None => self.notify("There is nothing to undo."),
            },
            Action::Redo => match self.game.redo()? {
                Some(command) => self.moved("redone", &command, ""),
                None => self.notify("There is nothing to redo."),
            },
            Action::NewDice => {
                let chance =
                    sha256(format!("{:?} {}", self.now, self.game.driver().dialogue.progress.0));
                self.game.throw_dice(u32::from_str_radix(&chance[..8], 16).map_err(Error::new)?);
                self.notify("New dice are thrown.");
                self.has_unsaved_turn = true;
            }
            Action::UndoWithNewDice => {
                if self.game.undo()?.is_some() {
                    self.moved("undone", "", "");
                }
                self.perform(Action::NewDice)?;
            }
            Action::ToggleSide => self.hides_side = !self.hides_side,
            Action::TogglePaging => {
                self.pages = !self.pages;
                self.pager.skip();
            }
            Action::AskForRoomNote => match self.room_note_menu() {
                None => self.notify("There is no map to write on."),
                menu => self.dialog = menu,
            },
            Action::RoomNote(note) => {
                self.game.write_note(&note);
                self.has_unsaved_turn = true;
            }
            Action::AskForNotes => self.dialog = Some(self.notes_menu()),
            Action::Read(note) => self.read(note)?,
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
                line.iter().for_each(|line| self.type_for_player(line));
            }
            Action::Restart(save) => {
                (self.pager, self.is_turn_due) = Default::default();
                self.restart(save.as_deref())?;
            }
            Action::Embark(candidate) => self.game.embark(*candidate)?,
            Action::CallHome(member) => self.change(|policy, driver| {
                policy.call_home(driver, &member);
                Ok(())
            })?,
            Action::InsertImage(drive, path) => {
                let floppy = Floppy::read(self.game.files(), &path)?;
                self.insert(drive, floppy)?;
            }
            Action::Insert(drive, floppy) => self.insert(drive, *floppy)?,
            Action::Reboot => {
                self.game.mark_turn();
                (self.pager, self.is_turn_due) = (Pager::after(&self.screen()), false);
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
            Action::Eamon(action) => self.perform_eamon(action)?,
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
    pub(super) fn change(
        &mut self,
        change: impl FnOnce(&mut Policy, &mut Driver) -> Result<()>,
    ) -> Result<()> {
        self.game.mark_turn();
        self.game.act(change)?;
        self.game.standing.has_chosen_disk = self.wait().is_some();
        self.save(Left::Cut);
        Ok(())
    }

    /// A turn has been undone or redone.
    fn moved(&mut self, how: &str, command: &str, advice: &str) {
        let command = Some(command.trim()).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
        let notice = format!("One turn {how}{}. {advice}", command.unwrap_or_default());
        self.notify(notice.trim_end());
        self.jumped(&format!("one turn {how}"));
    }

    /// The game has gone to another moment, for the reason that the transcript is given.
    pub(super) fn jumped(&mut self, reason: &str) {
        (self.pager, self.is_turn_due) = (Pager::after(&self.game.driver().guest.screen()), false);
        self.typing.start_line();
        (self.last_turn, self.polls) = (None, self.game.driver().guest.keyboard().0);
        self.pacer.skip(self.now);
        self.progress.recap = Some(self.recap(RECAP_LINES));
        if !reason.is_empty() {
            self.progress.transcript.extend(format!("\n[{reason}]\n").bytes());
        }
        if self.wait().is_some() || self.has_ended() {
            self.offer_eamon();
            self.save(Left::Cut);
        }
    }
}
