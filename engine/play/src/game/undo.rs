//! Takes back turns.

use trapdoor_core::drive::{Dialogue, Place};
use trapdoor_core::{Drives, Result, TranscriptHash};
use trapdoor_eamon::Policy;

use super::Game;

const MOST_TURNS: usize = 1024;

/// A moment to which undo goes back, with what lies beside the machine and goes back with it.
pub(super) struct Turn {
    place: Place,
    drives: Drives,
    dialogue: Dialogue,
    policy: Policy,
    transcript: TranscriptHash,
    printed: usize,
}

impl Game {
    /// Lets undo come back to the present.
    pub(crate) fn mark_turn(&mut self) {
        if self.driver().has_ended() {
            return;
        }
        if self.turns.len() == MOST_TURNS {
            self.turns.remove(0);
        }
        self.history.now.read_drives();
        self.turns.push(Turn {
            place: self.history.place(),
            drives: self.driver().drives.clone(),
            dialogue: self.driver().dialogue.clone(),
            policy: self.policy.clone(),
            transcript: self.transcript.clone(),
            printed: self.scrollback.printed(),
        });
    }

    /// Goes back to the start of the last turn. False if there is none.
    pub(crate) fn undo(&mut self) -> Result<bool> {
        let Some(turn) = self.turns.pop() else { return Ok(false) };
        self.history.return_to(turn.place)?;
        self.key_log.truncate(self.history.events().len());
        self.scrollback.truncate(turn.printed);
        self.transcript = turn.transcript;
        let now = &mut self.history.now;
        now.dialogue = Dialogue { is_between_turns: now.wait().is_some(), ..turn.dialogue };
        now.drives = turn.drives;
        if std::mem::replace(&mut self.policy, turn.policy.clone()).refreshes
            != turn.policy.refreshes
        {
            self.adopt_disks();
        }
        Ok(true)
    }
}
