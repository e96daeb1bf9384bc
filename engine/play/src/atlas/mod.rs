//! The map that draws itself: the rooms that the player has been in, and the ways that they took.
//!
//! A chart only grows, so a moment's map is a [`Bookmark`] in it. That is all that undo has to put back.

mod naming;

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapdoor_media::compass::{self, Direction, Link};

pub(crate) use naming::{direction_of, is_dark, name_in, says_where, tidy};

use crate::side::{Map, MapLink, MapRoom, Way};

/// Undo can go back into the adventure before this one.
const MOST_CHARTS: usize = 3;
/// A variable that counts something else must not fill the save.
const MOST_ROOMS: usize = 500;
pub(crate) const DARKNESS: &str = "Darkness";

/// Which room it is: the part of the game, where several number their rooms from 1, and its number there.
pub(crate) type RoomId = (String, i64);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Atlas {
    /// One for each outing, by its number.
    charts: BTreeMap<u32, Chart>,
    /// The player's, by adventure. No undo takes them away.
    notes: BTreeMap<String, BTreeMap<RoomId, String>>,
    /// The links that were last laid out, and the cells of their rooms.
    #[serde(skip)]
    layout: RefCell<(Vec<Link>, Vec<compass::Cell>)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Chart {
    adventure: String,
    rooms: Vec<(RoomId, String)>,
    /// From a room, in a direction if one is known, to a room.
    passages: Vec<(usize, Option<Direction>, usize)>,
}

/// How much of which chart is known, and where the player is.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    chart: u32,
    rooms: usize,
    passages: usize,
    here: Option<usize>,
}

impl Bookmark {
    /// The outing is over, and the next begins a chart of its own.
    pub(crate) fn close(&mut self) {
        self.here = None;
    }
}

impl Atlas {
    /// The room that the player is in, and its name.
    pub(crate) fn here(&self, at: Bookmark) -> Option<&(RoomId, String)> {
        self.charts.get(&at.chart)?.rooms.get(at.here?)
    }

    /// Notes that the player is in a room, having gone that way if it is another.
    pub(crate) fn visit(
        &mut self,
        at: &mut Bookmark,
        adventure: &str,
        (id, name): (RoomId, String),
        way: Option<Direction>,
    ) {
        if at.here.is_none()
            || self.charts.get(&at.chart).is_none_or(|it| it.adventure != adventure)
        {
            *at = Bookmark { chart: at.chart.saturating_add(1), ..Bookmark::default() };
            self.charts
                .retain(|&number, _| number < at.chart && at.chart - number < MOST_CHARTS as u32);
            self.charts.insert(at.chart, Chart { adventure: adventure.into(), ..Chart::default() });
        }
        let Chart { rooms, passages, .. } = self.charts.entry(at.chart).or_default();
        let known = rooms.iter().take(at.rooms).position(|room| room.0 == id);
        let here = match known {
            Some(here) if rooms[here].1 == DARKNESS => {
                rooms[here].1 = name;
                here
            }
            Some(here) => here,
            None if at.rooms >= MOST_ROOMS => return,
            None => {
                rooms.truncate(at.rooms);
                rooms.push((id, name));
                at.rooms = rooms.len();
                at.rooms - 1
            }
        };
        if let Some(from) = at.here.replace(here).filter(|&from| from != here)
            && !passages.iter().take(at.passages).any(|&known| known == (from, way, here))
        {
            passages.truncate(at.passages);
            passages.push((from, way, here));
            at.passages = passages.len();
        }
    }

    /// Writes a note on the room that the player is in. An empty one takes it away.
    pub(crate) fn write_note(&mut self, at: Bookmark, note: &str) {
        let Some(((id, _), chart)) = self.here(at).cloned().zip(self.charts.get(&at.chart)) else {
            return;
        };
        let notes = self.notes.entry(chart.adventure.clone()).or_default();
        notes.insert(id, note.into());
        notes.retain(|_, note| !note.is_empty());
    }

    /// Each level keeps its shape, which matters more in a large cave than that the levels keep their places.
    fn lay_out(&self, rooms: usize, links: Vec<Link>) -> Vec<compass::Cell> {
        let (known, cells) = &mut *self.layout.borrow_mut();
        if *known != links || cells.len() != rooms {
            (*cells, *known) = (compass::lay_out_whole(rooms, &links), links);
        }
        cells.clone()
    }

    pub(crate) fn map(&self, at: Bookmark) -> Option<Map> {
        let chart = self.charts.get(&at.chart)?;
        let rooms = chart.rooms.get(..at.rooms)?;
        let here = at.here.filter(|&here| here < rooms.len())?;
        let passages = chart.passages.iter().take(at.passages).copied();
        let passages: Vec<_> =
            passages.filter(|&(from, _, to)| from.max(to) < rooms.len()).collect();
        // What has no direction is placed as stairs are: on a slant, where there is room.
        let link = |&(from, way, to): &(_, Option<_>, _)| Link {
            from,
            direction: way.unwrap_or(Direction::Down),
            to,
        };
        let cells = self.lay_out(rooms.len(), passages.iter().map(link).collect());
        let room = |(number, ((id, name), cell)): (usize, (&(RoomId, String), compass::Cell))| {
            let (name, exits) = naming::without_exits(name);
            let is_tried = |exit: Direction| {
                let leads = |&(from, way, to): &(usize, Option<Direction>, usize)| {
                    from == number && way == Some(exit)
                        || to == number && way == Some(exit.opposite())
                };
                passages.iter().any(leads)
            };
            let note = self.notes.get(&chart.adventure).and_then(|notes| notes.get(id));
            MapRoom {
                x: cell.x,
                y: cell.y,
                label: naming::label(name),
                name: name.into(),
                note: note.cloned().unwrap_or_default(),
                untried: exits
                    .into_iter()
                    .filter(|&exit| !is_tried(exit))
                    .map(|it| Some(it).into())
                    .collect(),
            }
        };
        let rooms = rooms.iter().zip(cells).enumerate().map(room).collect();
        Some(Map { rooms, links: joined(&passages), here })
    }
}

/// A passage and the one back are one link. A direction that is learnt later takes the place of none.
fn joined(passages: &[(usize, Option<Direction>, usize)]) -> Vec<MapLink> {
    let mut links: Vec<MapLink> = Vec::new();
    for &(from, way, to) in passages {
        let is_known =
            |it: &(usize, Option<Direction>, usize)| (it.0, it.2) == (from, to) && it.1.is_some();
        if way.is_none() && passages.iter().any(is_known) {
            continue;
        }
        match links.iter_mut().find(|link| (link.to, link.from, link.back) == (from, to, None)) {
            Some(link) => link.back = Some(way.into()),
            None => links.push(MapLink { from, to, way: Way::from(way), back: None }),
        }
    }
    links
}
