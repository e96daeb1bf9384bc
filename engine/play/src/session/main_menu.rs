//! The menu, and the questions that only it leads to.

use trapdoor_machine::Stop;

use super::Session;
use super::action::{Action, Eamon, restart_label};
use crate::dialog::Dialog;
use crate::notes::{self, Note};
use crate::saves::SaveFile;

/// More does not fit beside a map.
const LONGEST_NOTE: usize = 120;

const KEYS: &str = "\
Ctrl-Q      save and quit
Ctrl-O, F1  the menu
Ctrl-Z      undo a command
Ctrl-Y      redo it
Ctrl-T      hide or show the map
Ctrl-N      write a note on this room
Ctrl-G      the debugger (in a terminal)
Ctrl-C      the machine's own break
PgUp, PgDn  scroll back

Tab         complete a word; again
            for the next
Up, Down    earlier commands
Left, Right move; with Ctrl, by words
Home, End   or Ctrl-A, Ctrl-E
Ctrl-W      erase a word
Ctrl-U, -K  erase to the start, the end
Esc         erase the line

At [MORE], Space turns the page, and
Esc lets the rest go by.";

impl Session {
    pub(super) fn main_menu(&self) -> Dialog<Action> {
        let (game, mut choices) = (&self.game, Vec::new());
        let mut offer = |is_offered: bool, label: &str, action| {
            choices.extend(is_offered.then(|| (label.to_owned(), action)));
        };
        let either = |is_so: bool, yes, no| if is_so { yes } else { no };
        let (guest, has_screen) = (&game.driver().guest, !self.settings.streams);
        let (is_apple, has_map) = (guest.apple().is_some(), game.side.map.is_some());
        let has_side = has_screen && (has_map || game.side.character.is_some());
        let errata = game.guide().map_or(&[][..], |guide| &guide.errata);
        let has_crashed =
            game.standing.crash.is_some() || matches!(game.driver().block, Some(Stop::Fault(_)));

        offer(true, "Back to the game", Action::Close);
        offer(self.has_own_saved_game(), "Resume the saved game", Action::ResumeSavedGame(None));
        let is_choosing = game.policy.hall_is_asking(game.driver());
        offer(is_choosing, "Choose an adventure", Action::Eamon(Eamon::AskForAdventure));
        offer(true, "Undo a turn", Action::Undo);
        offer(game.can_redo(), "Redo a turn", Action::Redo);
        let can_retry = has_crashed && game.can_undo();
        offer(can_retry && guest.has_dice(), "Undo, and throw new dice", Action::UndoWithNewDice);
        offer(
            guest.has_dice() && !self.has_ended() && !can_retry,
            "Throw new dice",
            Action::NewDice,
        );
        offer(true, "Save in a slot", Action::AskForName);
        offer(true, "Load a slot", Action::AskForSave);
        offer(has_map && has_screen, "Write a note on this room", Action::AskForRoomNote);
        offer(
            has_side,
            either(self.hides_side, "Show the map", "Hide the map"),
            Action::ToggleSide,
        );
        offer(
            !self.disk_notes().is_empty(),
            "Read the disk's notes and hints",
            Action::AskForNotes,
        );
        offer(!errata.is_empty(), "Read the errata", Action::Read(errata_page(errata)));
        offer(is_apple, "Swap the disk in drive 1", Action::AskForDisk(1));
        offer(is_apple, "Swap the disk in drive 2", Action::AskForDisk(2));
        offer(is_apple, "Reboot", Action::Reboot);
        let keeps = self.typing.keeps_case;
        offer(
            is_apple,
            either(keeps, "Type in capitals", "Type small letters"),
            Action::KeepCase(!keeps),
        );
        offer(
            has_screen,
            either(self.pages, "Never wait at [MORE]", "Wait at [MORE]"),
            Action::TogglePaging,
        );
        offer(has_screen, "List the keys", Action::Read(Note::Text(KEYS.into())));
        for out in game.own_absentees() {
            let label = format!("Call {} back from {}", out.member.name(), out.title);
            offer(true, &label, Action::CallHome(out.member));
        }
        offer(true, &restart_label(game.policy.whereabouts.traveller()), Action::Restart(None));
        offer(true, "Quit", Action::Quit);
        Dialog::new("Menu", choices)
    }

    fn disk_notes(&self) -> Vec<(String, Note)> {
        let disks = self.game.disks_in_play();
        let mut all = Vec::new();
        for floppy in &disks {
            let disk =
                if disks.len() > 1 { format!("  ({})", floppy.label.name) } else { String::new() };
            let notes = notes::on(floppy, self.game.folder()).into_iter();
            all.extend(notes.map(|(name, note)| (name + &disk, note)));
        }
        all
    }

    pub(super) fn notes_menu(&self) -> Dialog<Action> {
        let choices = self.disk_notes().into_iter().map(|(name, note)| (name, Action::Read(note)));
        Dialog::new("Read which? It may spoil the game.", choices.collect())
    }

    pub(super) fn room_note_menu(&self) -> Option<Dialog<Action>> {
        let map = self.game.side.map.as_ref()?;
        let room = &map.rooms[map.here];
        let old = room.note.clone();
        let choices = [
            (format!("Keep: {old}"), Action::Close),
            ("Erase it".into(), Action::RoomNote(String::new())),
        ];
        let choices = choices.into_iter().filter(|_| !old.is_empty()).collect();
        let typed = |note: &str| {
            let note: String = note.chars().take(LONGEST_NOTE).collect();
            Some((format!("Write: {note}"), Action::RoomNote(note)))
        };
        Some(Dialog::new(format!("Type a note on {}", room.label), choices).or_typed(typed))
    }

    pub(super) fn slot_name_menu(&self) -> Dialog<Action> {
        let slots = self.game.other_saves().into_iter().filter(SaveFile::is_slot);
        let choice = |save: SaveFile| {
            let label = format!("Replace {}  {}", save.title(), self.game.data.place_in(&save));
            (label, Action::Save(save.title().into()))
        };
        let typed = |name: &str| Some((format!("Save as {name}"), Action::Save(name.into())));
        Dialog::new("Type a name", slots.map(choice).collect()).or_typed(typed)
    }

    pub(super) fn load_menu(&self) -> Dialog<Action> {
        let choice = |save: SaveFile| {
            let place = self.game.data.place_in(&save);
            (format!("{}  {place}  {}", save.title(), save.file.time), Action::Load(save))
        };
        let choices: Vec<_> = self.game.other_saves().into_iter().map(choice).collect();
        Dialog::new(
            if choices.is_empty() { "Nothing is saved yet" } else { "Load which?" },
            choices,
        )
    }
}

fn errata_page(errata: &[String]) -> Note {
    let list: String = errata.iter().map(|erratum| format!("\n- {erratum}")).collect();
    let page = format!(
        "These bugs are corrected in memory.\nYour files are as they were, and\n--as-shipped plays them so.\n{list}"
    );
    Note::Text(page.into())
}
