//! How a session begins: afresh, from its autosave, or with a question.

use std::rc::Rc;

use trapdoor_core::Result;
use trapdoor_machine::KeyWait;

use super::Session;
use super::action::{Action, Eamon, restart_label};
use crate::dialog::Dialog;
use crate::game::Phase;
use crate::launch::{Launch, Opening};
use crate::saves::{Left, Save};

impl Session {
    /// Begins the game, or asks what must be known first.
    pub fn begin(&mut self) -> Result<()> {
        if let Opening::Choice(choices) = &self.game.subject.opening {
            let choice = |(label, launch): &(String, Launch)| {
                (label.clone(), Action::Launch(Box::new(launch.clone())))
            };
            let dialog = Dialog::new("Play which?", choices.iter().map(choice).collect());
            self.dialog = Some(dialog.or_else(Action::Quit));
            return Ok(());
        }
        if let Opening::Shelf { .. } = self.game.subject.opening {
            return self.perform(Action::Eamon(Eamon::AskForAdventure));
        }
        let save = self.game.claim_autosave()?.filter(Save::is_under_way).map(Rc::new);
        let Some(save) = save else { return self.perform(Action::Restart(None)) };
        let mut choices = Vec::new();
        if (save.wait == Some(KeyWait::Prompt) || save.has_ended)
            && save.whereabouts.saved_on.is_some()
        {
            choices.push((
                "Resume the saved game".into(),
                Action::ResumeSavedGame(Some(save.clone())),
            ));
        }
        choices.push(("Go on where you left off".into(), Action::Resume(save.clone())));
        choices.push((
            restart_label(save.whereabouts.traveller()),
            Action::Restart(Some(save.clone())),
        ));

        // A script expects the start, unless that would strand a character or follow a crash.
        let is_script =
            self.settings.piped && save.left != Left::Cut && save.whereabouts.away.is_none();
        let is_new = self.settings.new || self.game.subject.options.restore.is_some();
        if is_new || is_script && !self.settings.resume {
            let is_worth_keeping = save.left != Left::InputEnded || save.whereabouts.away.is_some();
            return self.perform(Action::Restart(Some(save).filter(|_| is_worth_keeping)));
        }
        if self.settings.resume || self.settings.piped {
            let hint = if self.settings.piped { "; --new starts afresh" } else { "" };
            self.notify(format!("Going on where you left off{hint}."));
            return self.perform(choices.swap_remove(0).1);
        }
        // A save that cannot be shown can still be put aside.
        match self.game.restore(&save) {
            Ok(()) => self.game.phase = Phase::Preview,
            Err(error) => self.notify(error.to_string()),
        }
        self.dialog = Some(Dialog::new("A game is in progress", choices).or_else(Action::Quit));
        Ok(())
    }

    pub(super) fn restart(&mut self, save: Option<&Save>) -> Result<()> {
        match save {
            Some(save) => self.game.put_aside(save, None)?,
            None => self.game.put_aside_present(None)?,
        }
        self.typing.start_line();
        self.game.scrollback.replace(b"");
        self.game.begin_afresh()?;
        if let Opening::Hall { .. } = self.game.subject.opening
            && let Some(out) = self.game.own_absentees().first()
        {
            self.notify(format!(
                "{} is out in {}; the menu calls them back.",
                out.member.name(),
                out.title
            ));
        }
        let mut candidates = self.game.candidates()?;
        match candidates.len() {
            0 => Ok(()),
            _ if self.settings.piped => self.game.embark(candidates.swap_remove(0)),
            _ => {
                self.game.phase = self.game.phase.min(Phase::Preview);
                self.dialog = Some(self.candidates_menu(candidates).or_else(Action::Quit));
                Ok(())
            }
        }
    }
}
