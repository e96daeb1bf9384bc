//! Who goes on an Eamon adventure, and where.

use trapdoor_core::{Error, Floppy, Result};
use trapdoor_eamon::conventions::is_prodos;
use trapdoor_eamon::library::{Entry, Library, Listed, key};
use trapdoor_eamon::{Adventure, roster, stand_in};

use super::Session;
use super::action::{Action, Eamon};
use super::tables::{self, adventure_columns, adventure_row, character_columns, character_row};
use crate::dialog::{Choice, Dialog};
use crate::game::Candidate;
use crate::launch::Opening;
use crate::typing::Stroke;

impl Session {
    /// Offers the roster or the adventures, if the Hall has just asked for one of them.
    pub(super) fn offer_eamon(&mut self) {
        let (policy, driver, piped) = (&self.game.policy, self.game.driver(), self.settings.piped);
        let is_folder = matches!(self.game.subject.opening, Opening::Hall { offers: true, .. });
        if policy.desk_is_asking(driver) && !piped {
            self.dialog = self.desk_menu();
        } else if policy.hall_has_just_asked(driver) && (is_folder || !piped) {
            let adventures = self.adventures();
            // A Master with nothing beside it has only its own cave, which it offers itself.
            let is_own = |it: &Listed| self.is_in_the_drive(&it.editions[0].disks[0]);
            if is_folder || !adventures.iter().all(is_own) {
                self.dialog = Some(self.adventure_menu(adventures));
            } else {
                self.notify("To swap the disk, open the menu.");
            }
        }
    }

    pub(super) fn perform_eamon(&mut self, action: Eamon) -> Result<()> {
        match action {
            Eamon::AskForAdventure => self.dialog = Some(self.adventure_menu(self.adventures())),
            Eamon::AskForEdition(adventure) => {
                let used = self.game.data.journal().edition(&adventure);
                self.dialog = Some(tables::editions(&adventure, used));
            }
            Eamon::Prefer(adventure, place) => {
                let kept = self.game.data.change_journal(|it| it.choose_edition(&adventure, place));
                kept.unwrap_or_else(|error| self.notify(error.to_string()));
                self.enter(&adventure.editions[place].disks[0])?;
            }
            Eamon::Enter(entry) => self.enter(&entry)?,
            Eamon::GiveName(name, absent) => {
                if let Some(member) = absent {
                    self.perform(Action::CallHome(member))?;
                }
                self.type_for_player(&format!("{name}\r"));
            }
        }
        Ok(())
    }

    /// Types a line ahead of all that the player has typed.
    pub(super) fn type_for_player(&mut self, line: &str) {
        let codes = line.bytes().filter(u8::is_ascii).rev();
        codes.for_each(|code| self.typing.queue.push_front(Stroke::Code(code)));
    }

    /// Puts a disk in a drive. One that answers the Hall is entered in whatever way it needs.
    pub(super) fn insert(&mut self, drive: u8, floppy: Floppy) -> Result<()> {
        let (policy, driver) = (&self.game.policy, self.game.driver());
        let is_answer = drive == 1 && policy.hall_is_asking(driver);
        let mut adventures = if is_answer { Adventure::all(&floppy) } else { Vec::new() };
        match (adventures.len(), &floppy.label.image) {
            (2.., Some(path)) => {
                let library = Library { entries: Entry::all(path, &floppy.disk) };
                self.dialog = Some(self.adventure_menu(library.adventures()));
                Ok(())
            }
            (0, _) => self.change(|policy, driver| policy.swap(driver, drive, floppy)),
            _ => self.send(adventures.swap_remove(0)),
        }
    }

    fn enter(&mut self, entry: &Entry) -> Result<()> {
        if let Opening::Shelf { launch, .. } = &self.game.subject.opening {
            return self.perform(Action::Launch(Box::new(launch.of(entry))));
        }
        // The Master may be one that was remembered, and whose image has gone.
        let hall = self.game.policy.hall(self.game.driver());
        let floppy = match hall.filter(|hall| hall.label.image.as_ref() == Some(&entry.path)) {
            Some(hall) => hall.clone(),
            None => Floppy::read(self.game.files(), &entry.path)?,
        };
        let adventure = Adventure::at(&floppy, entry.folder.as_deref().unwrap_or_default());
        let cause = "no Hall can start this adventure, as its first program is missing";
        self.send(adventure.ok_or_else(|| Error::file(&entry.path, cause))?)
    }

    fn send(&mut self, adventure: Adventure) -> Result<()> {
        self.change(|policy, driver| policy.send(driver, adventure))?;
        if self.game.policy.whereabouts.adventure().is_none() && !self.settings.piped {
            self.notify("It is in the drive. Press C.");
        }
        Ok(())
    }

    /// Whether a DOS 3.3 Hall would start this adventure with no swap.
    fn is_in_the_drive(&self, entry: &Entry) -> bool {
        let hall = self.game.policy.hall(self.game.driver());
        hall.is_some_and(|it| !is_prodos(&it.disk) && it.label.image.as_ref() == Some(&entry.path))
    }

    /// Those nearby, and those on the Master, whose own editions come first.
    fn adventures(&self) -> Vec<Listed> {
        let mut entries = self.game.subject.nearby.library().entries.clone();
        let hall = self.game.policy.hall(self.game.driver());
        let Some((hall, path)) = hall.and_then(|it| Some((it, it.label.image.as_ref()?))) else {
            return Library { entries }.adventures();
        };
        entries.retain(|it| it.path != *path && self.game.files().lasting(&it.path) != *path);
        entries.extend(Entry::all(path, &hall.disk));
        let mut adventures = Library { entries }.adventures();
        for adventure in &mut adventures {
            adventure.editions.sort_by_key(|edition| edition.disks[0].path != *path);
        }
        adventures
    }

    fn adventure_menu(&self, adventures: Vec<Listed>) -> Dialog<Action> {
        let (journal, whereabouts) = (self.game.data.journal(), &self.game.policy.whereabouts);
        let home = whereabouts.home.clone().unwrap_or_else(|| stand_in::disk().label.id);
        let (outings, traveller) = (journal.outings(&home), whereabouts.traveller());
        let row = |adventure: Listed| {
            let edition = journal.edition(&adventure);
            adventure_row(adventure, edition, &outings, traveller)
        };
        let (rows, columns) = (adventures.into_iter().map(row), adventure_columns(traveller));
        let Opening::Shelf { others, .. } = &self.game.subject.opening else {
            return Dialog::table("Which adventure?", columns, rows.collect());
        };
        let others = others.iter().cloned();
        let others = others.map(|(name, it)| Choice::plain((name, Action::Launch(Box::new(it)))));
        Dialog::table("Play which?", columns, rows.chain(others).collect()).or_else(Action::Quit)
    }

    /// What is typed is the answer, as it would be without the list.
    fn desk_menu(&self) -> Option<Dialog<Action>> {
        let hall = self.game.policy.hall(self.game.driver())?;
        let outings = self.game.data.journal().outings(&hall.label.id);
        let at_home = roster::likeliest_first(&hall.disk).into_iter().map(|member| (member, None));
        let absent = self.game.own_absentees().into_iter();
        let absent = absent.map(|out| (out.member, Some(format!("call back from {}", out.title))));
        let rows: Vec<_> = at_home
            .chain(absent)
            .map(|(member, origin)| {
                let name =
                    Eamon::GiveName(member.name().into(), origin.as_ref().map(|_| member.clone()));
                character_row(&member, (origin.as_deref(), None), &outings, Action::Eamon(name))
            })
            .collect();
        let names: Vec<_> = rows.iter().map(|row| row.words.to_ascii_uppercase()).collect();
        let typed = move |name: &str| {
            let name = Some(name.to_ascii_uppercase()).filter(|name| !names.contains(name))?;
            Some((format!("{name}, who is new"), Action::Eamon(Eamon::GiveName(name, None))))
        };
        let title = "Who are you? (or type a new name)";
        (!rows.is_empty()).then(|| Dialog::table(title, character_columns(), rows).or_typed(typed))
    }

    /// Asks who enters the adventure that was opened.
    pub(super) fn candidates_menu(&self, candidates: Vec<Candidate>) -> Dialog<Action> {
        let (journal, title) = (self.game.data.journal(), &self.game.subject.title);
        let row = |candidate: Candidate| {
            let Candidate { member, origin, home } = &candidate;
            let outings = journal.outings(&home.label.id);
            let mut visitors = tables::visitors(&outings, &[key(title)]).into_iter();
            let fate = visitors.find(|(name, _)| name == member.name()).map(|(_, fate)| fate);
            let action = Action::Embark(Box::new(candidate.clone()));
            let row = character_row(member, (Some(origin), fate), &outings, action);
            Choice { words: row.label.clone(), ..row }
        };
        let rows = candidates.into_iter().map(row).collect();
        Dialog::table(format!("Who enters {title}?"), character_columns(), rows)
    }
}
