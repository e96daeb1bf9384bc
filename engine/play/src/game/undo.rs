//! Takes back commands, and gives them again.

use std::rc::Rc;

use trapdoor_core::drive::{Dialogue, Event, Input, Place};
use trapdoor_core::{Drives, Result, TranscriptHash};
use trapdoor_eamon::Policy;

use super::Game;
use crate::saves::{Base, Standing};

const MOST_TURNS: usize = 1024;

/// A moment to which undo or redo goes, with what lies beside the machine and goes with it.
#[derive(Clone)]
pub(super) struct Turn {
    pub place: Place,
    pub drives: Drives,
    /// `None` for a turn of an earlier run, whose dialogue comes of running it again.
    pub dialogue: Option<Dialogue>,
    pub policy: Policy,
    pub transcript: TranscriptHash,
    pub printed: usize,
    pub standing: Standing,
    /// What was typed then.
    pub command: String,
    /// The machine, if this is the oldest turn that saves keep.
    pub base: Option<Rc<Base>>,
}

/// A turn that was taken back.
pub(super) struct Undone {
    pub start: Turn,
    pub events: Vec<Event>,
    pub text: Vec<u8>,
    pub end: Turn,
}

impl Game {
    fn turn(&mut self) -> Turn {
        self.history.now.read_drives();
        Turn {
            place: self.history.place(),
            drives: self.driver().drives.clone(),
            dialogue: Some(self.driver().dialogue.clone()),
            policy: self.policy.clone(),
            transcript: self.transcript.clone(),
            printed: self.scrollback.printed(),
            standing: self.standing.clone(),
            command: String::new(),
            base: None,
        }
    }

    /// Lets undo come back to the present.
    pub(crate) fn mark_turn(&mut self) {
        if self.driver().has_ended() {
            return;
        }
        if self.turns.len() == MOST_TURNS {
            self.turns.remove(0);
        }
        let turn = self.turn();
        self.turns.push(turn);
        self.undone.clear();
        (self.standing.crash, self.standing.has_chosen_disk) = (None, false);
    }

    /// Goes back to before the last command, and gives that. `None` if there is none.
    pub(crate) fn undo(&mut self) -> Result<Option<String>> {
        let Some(start) = self.turns.pop() else { return Ok(None) };
        let (end, command) = (self.turn(), start.command.clone());
        let events = self.history.events()[start.place.events..end.place.events].to_vec();
        let text = self.scrollback.since(start.printed).to_vec();
        self.go_back_to(&start)?;
        self.take_up(&start);
        self.undone.push(Undone { start, events, text, end });
        Ok(Some(command))
    }

    /// Gives the command that was last undone again, with the same outcome.
    pub(crate) fn redo(&mut self) -> Result<Option<String>> {
        let Some(Undone { mut start, events, text, end }) = self.undone.pop() else {
            return Ok(None);
        };
        start.printed = start.printed.min(self.scrollback.printed());
        // A program that polls the keyboard has run on since.
        self.go_back_to(&start)?;
        self.history.go_on_to(end.place, &events)?;
        self.scrollback.add(&text);
        self.take_up(&end);
        let command = start.command.clone();
        self.turns.push(start);
        Ok(Some(command))
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.turns.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Lets chance fall otherwise from here on.
    pub(crate) fn throw_dice(&mut self, dice: u32) {
        self.undone.clear();
        self.give(Input::Dice(dice));
    }

    fn go_back_to(&mut self, turn: &Turn) -> Result<()> {
        self.history.return_to(turn.place)?;
        self.key_log.truncate(self.history.events().len());
        self.scrollback.truncate(turn.printed);
        Ok(())
    }

    /// Puts back all but the machine.
    fn take_up(&mut self, turn: &Turn) {
        let Turn { drives, dialogue, policy, transcript, standing, .. } = turn.clone();
        (self.transcript, self.standing) = (transcript, standing);
        let now = &mut self.history.now;
        let dialogue = dialogue.unwrap_or_else(|| now.dialogue.clone());
        now.dialogue = Dialogue { is_between_turns: now.wait().is_some(), ..dialogue };
        now.drives = drives;
        if std::mem::replace(&mut self.policy, policy).refreshes != turn.policy.refreshes {
            self.adopt_disks();
        }
        self.is_in_command = false;
        self.examine_wait();
        self.refresh_side();
    }
}
