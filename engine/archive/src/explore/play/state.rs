//! A game between two turns.

use std::hash::{BuildHasher, Hasher};
use std::rc::Rc;

use foldhash::fast::FixedState;
use trapdoor_core::Guest;
use trapdoor_core::drive::Driver;
use trapdoor_eamon::Policy;
use trapdoor_eamon::world::current_room;
use trapdoor_machine::KeyWait;

use super::ending::running_line;
use crate::explore::game::Entrance;

/// An Apple with its 128K, and what any machine has besides its memory.
const APPLE_SIZE: usize = 150_000;
const OVERHEAD: usize = 80_000;

/// Where and how a game waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// Tells it from the game's other waits.
    pub place: u64,
    pub wants_line: bool,
    /// The line of BASIC.
    pub line: Option<u16>,
}

#[derive(Clone)]
pub struct State {
    pub driver: Driver,
    pub wait: Wait,
    /// The room whose record was read last, for an adventure that has no variable of the usual name.
    pub(super) room_read: u16,
    /// Who is out, and what swaps the disks. Few turns change it.
    pub(super) outing: Option<Rc<(String, Policy)>>,
}

impl State {
    pub(super) fn at(entrance: &Entrance) -> Self {
        let outing = entrance.outing.clone().map(Rc::new);
        Self { driver: entrance.driver.clone(), wait: Wait::default(), room_read: 0, outing }
    }

    /// About how much memory a copy takes.
    pub fn size(&self) -> usize {
        match &self.driver.guest {
            Guest::Apple(_) => APPLE_SIZE,
            Guest::Fortran(machine) => OVERHEAD + machine.data_size(),
            Guest::Pdp11(_) => 4 * OVERHEAD,
        }
    }

    pub(super) fn note_room(&mut self, disk_commands: &[String]) {
        if self.outing.is_some() && self.driver.guest.apple().and_then(current_room).is_none() {
            let record = |command: &String| {
                let (file, record) = command.rsplit_once(",R")?;
                record.trim().parse().ok().filter(|_| file.ends_with("ROOM NAMES"))
            };
            self.room_read = disk_commands.iter().rev().find_map(record).unwrap_or(self.room_read);
        }
    }

    pub(super) fn note_wait(&mut self) {
        let Driver { guest, .. } = &self.driver;
        let wants_line = matches!(self.driver.wait(), Some(KeyWait::Line | KeyWait::RestOfLine));
        // A prompt that blinks is caught at any of its lines.
        let line = running_line(guest).filter(|_| self.driver.block.is_some());
        let mut place = FixedState::default().build_hasher();
        place.write_u32(u32::from(line.unwrap_or(0)) << 1 | u32::from(wants_line));
        if let Guest::Fortran(machine) = guest {
            machine.places().for_each(|op| place.write_usize(op));
        }
        self.wait = Wait { place: place.finish(), wants_line, line };
    }

    /// Whether the game's last words may ask for a disk. Asking the policy takes longer than many turns.
    pub fn may_want_disk(&self) -> bool {
        const LONGEST_REQUEST: usize = 300;
        let reply = &self.driver.dialogue.reply;
        let end = &reply[reply.len().saturating_sub(LONGEST_REQUEST)..];
        let has = |word: &[u8], at: usize| {
            let before = end.get(..=at).and_then(|it| it.get((at + 1).checked_sub(word.len())?..));
            before.is_some_and(|before| before.eq_ignore_ascii_case(word))
        };
        self.outing.is_some()
            && !self.asks_for_command()
            && (memchr::memchr2_iter(b'K', b'k', end).any(|at| has(b"DISK", at))
                || memchr::memchr2_iter(b'S', b's', end)
                    .any(|at| has(b"INS", at) && has(b"INSERT", at + 3)))
    }

    /// Whether it waits after the words with which Eamon asks for a command.
    pub fn asks_for_command(&self) -> bool {
        let reply = &self.driver.dialogue.reply;
        let end = reply.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1);
        reply[end.saturating_sub(7)..end].eq_ignore_ascii_case(b"COMMAND")
    }
}
