//! A world as lines of text.

use trapdoor_core::text::counted;
use trapdoor_eamon::world::{Artifact, Exit, ExitKind, Monster, Reach, Room};

use super::Map;

impl Map {
    /// All of it. Descriptions are long, and are left out unless it is `full`.
    pub fn lines(&self, full: bool) -> Vec<String> {
        let world = &self.world;
        let item = |number: u16, text: String, description: &str, more: Vec<String>| {
            let description = Some(description.to_owned()).filter(|it| full && !it.is_empty());
            let more = description.into_iter().chain(more).map(|line| format!("       {line}"));
            [format!("{number:5}  {text}")].into_iter().chain(more).collect::<Vec<_>>()
        };
        let rooms = (world.rooms.iter())
            .flat_map(|it| item(it.number, it.name.clone(), &it.description, self.about_room(it)));
        let monsters = (world.monsters.iter())
            .flat_map(|it| item(it.number, self.about_monster(it), &it.description, Vec::new()));
        let artifacts = (world.artifacts.iter())
            .flat_map(|it| item(it.number, self.about_artifact(it), &it.description, Vec::new()));
        let effects =
            world.effects.iter().flat_map(|it| item(it.number, it.text.clone(), "", Vec::new()));
        let synonyms = world.synonyms.iter().map(|synonym| {
            let artifact = synonym.artifact.map_or("?".into(), |number| self.artifact_name(number));
            let rooms = if synonym.rooms.is_empty() {
                "any room".into()
            } else {
                listed("room", &synonym.rooms)
            };
            format!("{:5}  {} means {artifact} in {rooms}", synonym.line, synonym.word)
        });
        let sections: [(&str, Vec<String>); 6] = [
            ("Rooms", rooms.collect()),
            ("Monsters", monsters.collect()),
            ("Artifacts", artifacts.collect()),
            ("Effects", effects.collect()),
            ("Synonyms, by line", synonyms.collect()),
            ("Flagged", self.flags().iter().map(|flag| format!("  {flag}")).collect()),
        ];
        let mut lines = vec![self.heading(), self.summary()];
        for (heading, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
            lines.extend([String::new(), heading.to_owned()].into_iter().chain(section));
        }
        lines
    }

    /// How many there are of each thing.
    pub fn summary(&self) -> String {
        let world = &self.world;
        let counts = [
            (world.rooms.len(), "room"),
            (world.monsters.len(), "monster"),
            (world.artifacts.len(), "artifact"),
            (world.effects.len(), "effect"),
            (world.synonyms.len(), "synonym"),
        ];
        let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        format!(
            "{counts}; Eamon {}, {} directions, from room {}",
            world.version, world.directions, world.start
        )
    }

    /// A sentence for each thing that looks wrong.
    pub fn flags(&self) -> Vec<String> {
        let dead_ends = self.exits_to_nowhere.iter().map(|it| {
            format!(
                "Exit to nowhere: {} from room {} is {}.",
                it.direction.name(),
                it.room,
                it.code
            )
        });
        let reaches = [
            (
                Reach::Indirect,
                "No plain exit reaches these, but a door, secret passage or special move does",
            ),
            (Reach::None, "No exit reaches these, nor any move that the main program spells out"),
        ];
        let unreached = reaches.into_iter().filter_map(|(reach, sentence)| {
            let rooms = self.world.rooms.iter().filter(|room| room.reach == reach);
            let numbers: Vec<_> = rooms.map(|room| room.number).collect();
            (!numbers.is_empty()).then(|| format!("{sentence}: {}.", listed("room", &numbers)))
        });
        dead_ends.chain(unreached).collect()
    }

    /// The names of the monsters and of the artifacts that start in a room.
    pub(super) fn contents(&self, room: &Room) -> (Vec<String>, Vec<String>) {
        let monsters = self.world.monsters.iter().filter(|it| it.room == Some(room.number));
        let artifacts = self.world.artifacts.iter().filter(|it| it.room == Some(room.number));
        (
            monsters.map(|it| it.name.clone()).collect(),
            artifacts.map(|it| it.name.clone()).collect(),
        )
    }

    pub(super) fn about_room(&self, room: &Room) -> Vec<String> {
        let exits = room.exits.iter().map(|exit| self.about_exit(exit)).collect();
        let (monsters, artifacts) = self.contents(room);
        let lists = [("exits", exits), ("monsters", monsters), ("artifacts", artifacts)];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        lists.map(|(what, items)| format!("{what}: {}", items.join(", "))).collect()
    }

    fn about_exit(&self, exit: &Exit) -> String {
        let to = exit.to.map(|room| format!(" {room}")).unwrap_or_default();
        let line = exit.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let how = match exit.kind {
            ExitKind::Room | ExitKind::Door => String::new(),
            ExitKind::Secret => " (secret)".into(),
            ExitKind::Home => " home".into(),
            ExitKind::Special => format!(" (special {}{line})", exit.code),
            ExitKind::Nowhere => format!(" NOWHERE ({})", exit.code),
        };
        let door = exit.door.map(|door| format!(" (door: {})", self.artifact_name(door)));
        format!("{}{to}{how}{}", exit.direction.short(), door.unwrap_or_default())
    }

    fn about_monster(&self, monster: &Monster) -> String {
        let Monster { name, hardiness, agility, .. } = monster;
        let place =
            monster.room.map_or("in no room at first".into(), |room| format!("room {room}"));
        let weapon = monster.weapon.map(|weapon| format!(", with {}", self.artifact_name(weapon)));
        format!(
            "{name}: {place}, hardiness {hardiness}, agility {agility}{}",
            weapon.unwrap_or_default()
        )
    }

    fn about_artifact(&self, artifact: &Artifact) -> String {
        let Artifact { name, kind, value, weight, .. } = artifact;
        let place = match *artifact {
            Artifact { room: Some(room), hidden: true, .. } => format!("hidden in room {room}"),
            Artifact { room: Some(room), .. } => format!("room {room}"),
            Artifact { inside: Some(container), .. } => {
                format!("in {}", self.artifact_name(container))
            }
            Artifact { carried_by: Some(0), .. } => "carried by the player".into(),
            Artifact { carried_by: Some(monster), .. } => format!("carried by monster {monster}"),
            _ => "in no room at first".into(),
        };
        let key = artifact.key.map(|key| format!(", opened by {}", self.artifact_name(key)));
        format!(
            "{name}: {kind}, {place}, value {value}, weight {weight}{}",
            key.unwrap_or_default()
        )
    }

    fn artifact_name(&self, number: u16) -> String {
        self.world.artifact(number).map_or(format!("artifact {number}"), |it| it.name.clone())
    }
}

/// Such as `rooms 3, 7-9`.
fn listed(noun: &str, numbers: &[u16]) -> String {
    let runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    format!(
        "{noun}{} {}",
        if numbers.len() == 1 { "" } else { "s" },
        runs.collect::<Vec<_>>().join(", ")
    )
}
