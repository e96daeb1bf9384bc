//! Follows where the player is, and who.

use std::rc::Rc;

use trapdoor_core::open::Guide;
use trapdoor_core::text::printable;
use trapdoor_core::{Floppy, Guest};
use trapdoor_eamon::hero::{self, Hero};
use trapdoor_eamon::library;
use trapdoor_eamon::world::{self, World};
use trapdoor_media::compass::Direction;

use super::Game;
use crate::atlas::{self, DARKNESS, RoomId};
use crate::launch::Opening;
use crate::side::{Sheet, Side};
use crate::typing::Vocabulary;

impl Game {
    pub(crate) fn guide(&self) -> Option<&Guide> {
        if let Opening::Program { opened, .. } = &self.subject.opening {
            Some(&opened.guide)
        } else {
            None
        }
    }

    /// The title of what is being played.
    pub(crate) fn adventure(&self) -> &str {
        self.policy.whereabouts.adventure().map_or(&self.subject.title, |venue| &venue.title)
    }

    /// The adventure's folder, on a volume that has several.
    pub(crate) fn folder(&self) -> Option<&str> {
        self.policy.whereabouts.adventure()?.folder.as_deref()
    }

    /// The disks of what is being played: a Master is not among an adventure's.
    pub(crate) fn disks_in_play(&self) -> Vec<&Floppy> {
        let (drives, whereabouts) = (&self.driver().drives, &self.policy.whereabouts);
        let is_in_play = |floppy: &&Floppy| {
            drives.drive_of(&floppy.label.id).is_some()
                || whereabouts.away.is_some() && whereabouts.home.as_ref() != Some(&floppy.label.id)
        };
        drives.disks.iter().filter(is_in_play).collect()
    }

    /// What Tab completes.
    pub(crate) fn vocabulary<'a>(&self, printed: &'a [u8]) -> Vocabulary<'a> {
        let apple = self.driver().guest.apple();
        Vocabulary {
            verbs: apple.map(hero::verbs).unwrap_or_default(),
            things: apple.map(hero::things).unwrap_or_default(),
            printed,
            is_basic: self.driver().is_at_prompt(),
        }
    }

    /// The adventure, the character and the room, as far as they are known.
    pub(crate) fn place(&self) -> String {
        let name = self.side.character.as_ref().map(|sheet| &*sheet.name);
        let room = self.side.map.as_ref().map(|map| &*map.rooms[map.here].label);
        let in_hall =
            self.policy.whereabouts.away.is_none() && name.is_some_and(|name| !name.is_empty());
        let parts = [Some(self.adventure()), name, room.or(in_hall.then_some("Main Hall"))];
        let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        printable(&parts.join(" - "))
    }

    /// Adds to the map what the turn has shown.
    pub(crate) fn look_around(&mut self) {
        let whereabouts = &self.policy.whereabouts;
        if whereabouts.home.is_some() && whereabouts.away.is_none() {
            self.standing.bookmark.close();
        } else if let Some(id) = self.room() {
            let from = self.atlas.here(self.standing.bookmark).cloned();
            let has_moved = from.as_ref().is_none_or(|(known, _)| *known != id);
            if has_moved || from.as_ref().is_some_and(|(_, name)| name == DARKNESS) {
                let (name, way) =
                    (self.room_name(id.1, has_moved), self.way(from.map(|room| room.0), &id));
                let adventure = library::key(self.adventure());
                self.atlas.visit(&mut self.standing.bookmark, &adventure, (id, name), way);
            }
        }
        self.refresh_side();
    }

    pub(crate) fn refresh_side(&mut self) {
        self.side = Side { character: self.sheet(), map: self.atlas.map(self.standing.bookmark) };
    }

    pub(crate) fn write_note(&mut self, note: &str) {
        self.atlas.write_note(self.standing.bookmark, note);
        self.refresh_side();
    }

    /// Only while the game waits for a command: between two pages, it may not have described the room yet.
    fn room(&self) -> Option<RoomId> {
        let driver = self.driver();
        match &driver.guest {
            _ if !self.wants_command() => None,
            Guest::Apple(apple) => {
                let number = world::current_room(apple)?;
                // An introduction may use the variable for something else.
                let is_eamon = self.policy.whereabouts.away.is_some()
                    && (world::room_count(apple).is_some() || !hero::things(apple).is_empty());
                (is_eamon || !hero::verbs(apple).is_empty()).then_some(())?;
                let disk = driver.drives.inserted[0].as_ref()?;
                Some((disk.chars().take(8).collect(), number.into()))
            }
            Guest::Fortran(machine) => {
                let number = machine.integer_named(self.guide()?.room.as_ref()?)?;
                (number > 0).then(|| (String::new(), number))
            }
            Guest::Pdp11(_) => None,
        }
    }

    /// The data on the disk in drive 1, which is read once.
    fn world(&mut self) -> Option<Rc<World>> {
        let floppy = self.history.now.drives.in_drive(1)?;
        let key = format!("{} {:?}", floppy.label.id, self.folder());
        if self.world.as_ref().is_none_or(|(known, _)| *known != key) {
            self.world =
                Some((key, World::of_disks(&[&floppy.disk], self.folder()).ok().map(Rc::new)));
        }
        self.world.as_ref()?.1.clone()
    }

    fn room_name(&mut self, number: i64, has_moved: bool) -> String {
        let start = self.turns.last().map(|turn| turn.printed);
        let text = String::from_utf8_lossy(self.scrollback.since(start.unwrap_or(0))).into_owned();
        let text =
            if start.is_some() { text.split_once('\n').map_or("", |it| it.1) } else { &text };
        if atlas::is_dark(text) {
            return DARKNESS.into();
        }
        let in_memory =
            self.driver().guest.apple().and_then(|apple| hero::room_name(apple, number, text));
        let on_disk = || Some(self.world()?.room(number.try_into().ok()?)?.name.clone());
        let name = in_memory
            .or_else(on_disk)
            .map(|name| atlas::tidy(&name))
            .filter(|name| !name.is_empty());
        // A player who lights a lamp is not always told where they are.
        let has_looked = self.turns.last().is_some_and(|turn| {
            ["L", "LOOK"].contains(&&*turn.command.trim().to_ascii_uppercase())
        });
        let printed = || {
            Some(atlas::name_in(text))
                .filter(|name| has_moved || has_looked || atlas::says_where(name))
        };
        let name = name.or_else(printed).unwrap_or_else(|| DARKNESS.into());
        if name.is_empty() { format!("Room {number}") } else { name }
    }

    /// How the player went: as the command says, or for one such as FLEE, by the exit that leads there.
    fn way(&mut self, from: Option<RoomId>, to: &RoomId) -> Option<Direction> {
        // In Eamon, an empty command repeats the last.
        let command =
            self.turns.iter().rev().map(|turn| &turn.command).find(|it| !it.trim().is_empty());
        command.and_then(|command| atlas::direction_of(command)).or_else(|| {
            let world = self.world()?;
            let exits = &world.room(from.filter(|from| from.0 == to.0)?.1.try_into().ok()?)?.exits;
            exits
                .iter()
                .find(|exit| exit.to.map(i64::from) == Some(to.1))
                .map(|exit| exit.direction)
        })
    }

    fn sheet(&self) -> Option<Sheet> {
        let whereabouts = &self.policy.whereabouts;
        match &self.driver().guest {
            Guest::Apple(apple) => {
                let Hero { name, facts, carried } = match &whereabouts.away {
                    Some(away) => Hero::on_adventure(apple, &away.member),
                    None => whereabouts.home.as_ref().and_then(|_| Hero::in_hall(apple))?,
                };
                let facts = facts.into_iter().map(|(label, value)| (label.into(), value)).collect();
                Some(Sheet { name, facts, carried })
            }
            Guest::Fortran(machine) => {
                let fact = |(label, variable): &(String, String)| {
                    Some((label.clone(), machine.integer_named(variable)?.to_string()))
                };
                let facts: Vec<_> = self.guide()?.facts.iter().filter_map(fact).collect();
                (!facts.is_empty()).then(|| Sheet {
                    name: String::new(),
                    facts,
                    carried: Vec::new(),
                })
            }
            Guest::Pdp11(_) => None,
        }
    }
}
