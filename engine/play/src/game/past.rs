//! Keeps the latest turns in a save, so that undo and redo outlast a restart.

use std::rc::Rc;

use trapdoor_core::drive::{Driver, Event, Place};
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Drives, Floppy, Result};
use trapdoor_machine::Stop;
use trapdoor_machine::disk::Overlay;

use super::Game;
use super::key_log::KeyLog;
use super::undo::{Turn, Undone};

use crate::launch::Opening;
use crate::saves::{Base, DiskState, KeptTurn, KeptUndone, Past, Stored};

/// When a save has more turns than this, it drops half.
const MOST_TURNS: usize = 100;
/// Room for the earlier states of the disks.
const MOST_SECTORS: usize = 2048;

/// Puts turns in the terms of a save. Each method fails if the save lacks a disk, or the room for its earlier state.
struct Packer<'a> {
    present: &'a Drives,
    printed: usize,
    /// The events before the first turn that is kept.
    dropped: usize,
    disks: Vec<(String, Option<Overlay>)>,
}

impl Packer<'_> {
    fn disk(&mut self, floppy: &Floppy) -> Option<DiskState> {
        let (id, overlay) = (&floppy.label.id, floppy.disk.overlay());
        let Some(present) = self.present.get(id) else {
            return floppy.is_none().then_some(None);
        };
        let overlay = Some(overlay).filter(|&overlay| overlay != present.disk.overlay());
        let known = self.disks.iter().position(|it| it.0 == *id && it.1.as_ref() == overlay);
        if known.is_none() {
            let kept = self.disks.iter().flat_map(|it| &it.1).chain(overlay);
            (kept.map(Overlay::len).sum::<usize>() <= MOST_SECTORS).then_some(())?;
            self.disks.push((id.clone(), overlay.cloned()));
        }
        Some(known.or(Some(self.disks.len() - 1)))
    }

    fn events(&mut self, events: &[Event]) -> Option<Vec<Event<DiskState>>> {
        events.iter().map(|event| event.map(|disk| self.disk(disk).ok_or(())).ok()).collect()
    }

    fn turn(&mut self, turn: &Turn) -> Option<KeptTurn> {
        let disks = turn.drives.disks.iter().map(|it| self.disk(it)).collect::<Option<_>>()?;
        let mut place = turn.place;
        place.events -= self.dropped;
        Some(KeptTurn {
            place,
            disks,
            inserted: [1, 2].map(|drive| self.disk(turn.drives.in_drive(drive)?)?),
            whereabouts: turn.policy.whereabouts.clone(),
            refreshes: turn.policy.refreshes,
            printed: turn.printed.wrapping_sub(self.printed).cast_signed(),
            standing: turn.standing.clone(),
            command: turn.command.clone(),
        })
    }

    fn undone(&mut self, Undone { start, events, text, end }: &Undone) -> Option<KeptUndone> {
        let (start, events, end) = (self.turn(start)?, self.events(events)?, self.turn(end)?);
        Some(KeptUndone { start, events, text: text.clone(), end })
    }
}

impl Game {
    fn packer(&self, dropped: usize) -> Packer<'_> {
        let (present, printed) = (&self.driver().drives, self.scrollback.printed());
        Packer { present, printed, dropped, disks: Vec::new() }
    }

    /// The oldest turn to keep, which is given its machine. The choice lasts for many saves.
    fn choose_base(&mut self) -> Result<usize> {
        let (mut packer, mut events) = (self.packer(0), self.history.events());
        let mut fits = |turn: &&Turn| {
            let later = events.split_off(turn.place.events..).unwrap_or_default();
            packer.turn(turn).and(packer.events(later)).is_some()
        };
        let depth = self.turns.iter().rev().take(MOST_TURNS).take_while(&mut fits).count();
        let mut possible = self.turns.len() - depth..self.turns.len();
        if let Some(known) = possible.find(|&number| self.turns[number].base.is_some()) {
            return Ok(known);
        }
        let first = self.turns.len() - depth.min(MOST_TURNS / 2);
        self.turns.iter_mut().for_each(|turn| turn.base = None);
        if let Some(Turn { place, drives, .. }) = self.turns.get(first) {
            let mut then = self.history.driver_at(*place)?;
            then.drives = drives.clone();
            let mut key_log = self.key_log.clone();
            key_log.truncate(place.events);
            let machine = self.stored(&then, &mut key_log, place.events)?;
            let base = Base { machine, wait: then.wait(), reply: then.dialogue.reply };
            self.turns[first].base = Some(Rc::new(base));
        }
        Ok(first)
    }

    /// The turns around the present, as a save holds them.
    pub(super) fn pack_past(&mut self) -> Result<Past> {
        let first = self.choose_base()?;
        let (turns, events) = (&self.turns[first..], self.history.events());
        let next = self.undone.last().map(|undone| &undone.start);
        let dropped = turns.first().or(next).map_or(events.len(), |turn| turn.place.events);
        let mut packer = self.packer(dropped);
        let events = packer.events(if turns.is_empty() { &[] } else { &events[dropped..] });
        let kept = turns.iter().map(|turn| packer.turn(turn)).collect();
        let (Some(events), Some(kept)) = (events, kept) else { return Ok(Past::default()) };
        let undone = self.undone.iter().rev().take(MOST_TURNS);
        let mut undone: Vec<_> = undone.map_while(|undone| packer.undone(undone)).collect();
        undone.reverse();
        let (base, refreshes) =
            (turns.first().and_then(|it| it.base.clone()), self.policy.refreshes);
        Ok(Past { base, events, turns: kept, undone, disks: packer.disks, refreshes })
    }

    /// Gives a game that has just been restored its past. Nothing is run until a turn is undone.
    pub(super) fn unpack_past(&mut self, past: &Past) -> Option<()> {
        let floppy = |state: &DiskState| {
            let Some(state) = *state else { return Some(Floppy::none()) };
            let (id, overlay) = past.disks.get(state)?;
            let mut floppy = self.driver().drives.get(id)?.clone();
            overlay.clone().map_or(Ok(()), |overlay| floppy.disk.set_overlay(overlay)).ok()?;
            Some(floppy)
        };
        let events = |events: &[Event<DiskState>]| -> Option<Vec<Event>> {
            let disk = |state: &DiskState| floppy(state).map(Box::new).ok_or(());
            events.iter().map(|event| event.map(disk).ok()).collect()
        };
        let turn = |kept: &KeptTurn| {
            let disks = kept.disks.iter().map(floppy).collect::<Option<_>>()?;
            let inserted = kept.inserted.map(|state| Some(past.disks.get(state?)?.0.clone()));
            let mut policy = self.policy.clone();
            (policy.whereabouts, policy.refreshes) = (kept.whereabouts.clone(), kept.refreshes);
            Some(Turn {
                place: kept.place,
                drives: Drives { disks, inserted },
                dialogue: None,
                policy,
                transcript: self.transcript.clone(),
                printed: self.scrollback.printed().saturating_add_signed(kept.printed),
                standing: kept.standing.clone(),
                command: kept.command.clone(),
                base: None,
            })
        };
        let undone = |kept: &KeptUndone| {
            let (start, end, text) = (turn(&kept.start)?, turn(&kept.end)?, kept.text.clone());
            Some(Undone { start, events: events(&kept.events)?, text, end })
        };
        let mut turns: Vec<_> = past.turns.iter().map(turn).collect::<Option<_>>()?;
        let undone: Vec<_> = past.undone.iter().map(undone).collect::<Option<_>>()?;
        let events = events(&past.events)?;
        is_in_order(&turns, events.len(), &undone).then_some(())?;
        if let Some(first) = turns.first_mut() {
            let base = first.base.insert(past.base.clone()?);
            self.history.prepend(self.thaw(base, first.drives.clone())?, events);
            if let Stored::Input { batches, events, .. } = &base.machine {
                self.key_log = KeyLog::after(batches, &events[..events.len().saturating_sub(1)]);
            }
        }
        (self.turns, self.undone, self.policy.refreshes) = (turns, undone, past.refreshes);
        Some(())
    }

    fn thaw(&self, base: &Base, drives: Drives) -> Option<Driver> {
        let mut driver = match (&base.machine, &self.subject.opening) {
            (Stored::Apple(bytes), _) => {
                let beginning = Beginning::Saved(bytes.clone().into());
                beginning.start(self.files(), &self.subject.options, drives).ok()?.driver
            }
            (Stored::Input { snapshot, .. }, Opening::Program { opened, .. }) => {
                Driver::new(opened.guest.restored(snapshot.as_ref()?)?, drives)
            }
            _ => return None,
        };
        driver.block = base.wait.map(Stop::WantsKey);
        (driver.dialogue.reply, driver.dialogue.is_between_turns) = (base.reply.clone(), true);
        Some(driver)
    }
}

/// Whether every place lies among the events, as in any save that Trapdoor wrote.
fn is_in_order(turns: &[Turn], events: usize, undone: &[Undone]) -> bool {
    let at = |Place { events, .. }: Place| events;
    let mut reached = events;
    let follows = |it: &Undone| {
        let is_sound = at(it.start.place) <= reached
            && at(it.start.place) + it.events.len() == at(it.end.place);
        reached = at(it.end.place);
        is_sound
    };
    let places = turns.iter().map(|turn| at(turn.place));
    places.chain([undone.last().map_or(events, |it| at(it.start.place)), events]).is_sorted()
        && undone.iter().rev().all(follows)
}
