//! What the first bytes of the data files tell, which is all that a catalogue needs.

use super::records;
use crate::game_files::GameFiles;
use crate::prose::Prose;

pub(super) const DESCRIPTIONS: &str = "EAMON.DESC";
pub(super) const ROOMS: &str = "EAMON.ROOMS";
pub(super) const MONSTERS: &str = "EAMON.MONSTERS";
pub(super) const ARTIFACTS: &str = "EAMON.ARTIFACTS";
/// The second is as ProDOS editions shorten it.
pub(super) const ROOM_NAMES: [&str; 2] = ["EAMON.ROOM NAMES", "EAMON.ROOM.NAME"];
/// Eamon's own editors stop at 200 of anything.
pub(super) const MOST: usize = 400;

/// So many descriptions show how the author laid out text.
const SAMPLES: usize = 12;

/// The size and version of an adventure.
pub(crate) struct Outline {
    /// How many rooms, artifacts, effects and monsters, and from version 7 the lengths of a room, monster and artifact.
    pub(super) header: Vec<usize>,
    pub rooms: Option<u16>,
    /// As EAMON.NAME states it, or else the first that had this layout.
    pub version: Option<String>,
    pub(super) directions: Option<usize>,
    /// The first room's description, or nothing.
    pub opening: String,
}

impl Outline {
    pub fn of(files: &GameFiles) -> Self {
        let start = |name| files.start_of(name, 256 * (SAMPLES + 1)).unwrap_or_default();
        let counts = |file: &[u8]| -> Vec<usize> {
            records::numbers(file, 0, 7).into_iter().map_while(|it| it.try_into().ok()).collect()
        };
        let descriptions = start(DESCRIPTIONS);
        let header = Some(counts(&descriptions)).filter(|it| it.len() >= 4).unwrap_or_default();
        let rooms = header.first().copied().or_else(|| counts(&start(ROOMS)).first().copied());
        let mut lines = files.name_lines();
        let directions = lines.iter().position(|line| line == "6" || line == "10");
        let directions = directions.and_then(|at| lines.remove(at).parse().ok());
        let is_version = |line: &String| {
            matches!(line.as_bytes(), [b'1'..=b'9'] | [b'1'..=b'9', b'.', b'0'..=b'9', ..])
        };
        let by_layout = match () {
            () if !files.has(ROOMS) => None,
            () if !ROOM_NAMES.iter().any(|name| files.has(name)) => Some("7"),
            () if directions.is_some() => Some("5"),
            () if header.is_empty() || !counts(&start(MONSTERS)).is_empty() => Some("1"),
            () => Some("4"),
        };
        let length = if by_layout == Some("7") { 242 } else { 256 };
        let description = |room: usize| records::text(&descriptions, room * length);
        Self {
            rooms: rooms.and_then(|count| count.try_into().ok()).filter(|&count| count > 0),
            version: lines
                .into_iter()
                .skip(1)
                .take(3)
                .find(is_version)
                .or(by_layout.map(String::from)),
            header,
            directions,
            opening: Prose::like((1..=SAMPLES).map(description)).flow(description(1)),
        }
    }
}
