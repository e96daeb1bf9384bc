//! Gathers disks into editions, and editions into adventures.
//!
//! Editions differ in title, and two libraries gave the same numbers to different games. So the disks with the Guild's stamp
//! are taken first, and each other disk joins the adventure that it has most in common with.

use serde::Serialize;

use super::{Entry, Library, key};
use crate::title::{Series, share_a_word};

/// An adventure in all its editions. Each fact is from the best edition that has it.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    /// The Guild's, if any edition has that.
    pub number: Option<u16>,
    /// Whose number it is.
    pub series: Series,
    /// What it is called.
    pub title: String,
    /// Who wrote it.
    pub author: Option<String>,
    /// As `1992-09-13`.
    pub date: Option<String>,
    /// The version of Eamon.
    pub version: Option<String>,
    /// How its story begins.
    pub blurb: Option<String>,
    /// Its size.
    pub rooms: Option<u16>,
    /// The best first.
    pub editions: Vec<Edition>,
}

/// One release of an adventure.
#[derive(Clone, Debug, Serialize)]
pub struct Edition {
    /// In order. The first starts it.
    pub disks: Vec<Entry>,
}

impl Listed {
    /// Such as `#45 SWORDQUEST`.
    pub fn label(&self) -> String {
        match (self.number, self.series) {
            (Some(number), Series::Guild) => format!("#{number} {}", self.title),
            _ => self.title.clone(),
        }
    }

    fn of(editions: Vec<Edition>) -> Self {
        let disks = || editions.iter().flat_map(|edition| &edition.disks);
        let firsts = editions.iter().map(|edition| &edition.disks[0]);
        let numbered = firsts.min_by_key(|disk| (disk.number.is_none(), disk.series));
        Self {
            number: numbered.and_then(|disk| disk.number),
            series: numbered.map_or(Series::Other, |disk| disk.series),
            title: disks()
                .map(|disk| disk.title.clone())
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
            author: disks().find_map(|disk| disk.author.clone()),
            date: editions[0].disks.iter().filter_map(|disk| disk.date.clone()).max(),
            version: disks().find_map(|disk| disk.version.clone()),
            blurb: disks().find_map(|disk| disk.blurb.clone()),
            rooms: disks().find_map(|disk| disk.rooms),
            editions,
        }
    }
}

/// A first disk, with its title as titles are compared.
struct Candidate {
    disk: Entry,
    key: String,
}

impl Candidate {
    /// How sure it is that they are one game, from 0 for not at all.
    fn likeness(&self, other: &Self) -> u8 {
        let (ours, theirs) = (&self.disk, &other.disk);
        let title = !self.key.is_empty() && self.key == other.key;
        let opening = !ours.opening.is_empty() && ours.opening == theirs.opening;
        let number = ours.number.is_some() && ours.number == theirs.number;
        let is_apart = ours.is_stamped && theirs.is_stamped && !number;
        if is_apart || !(title || opening || number) {
            return 0;
        }
        let word = share_a_word(&ours.title, &theirs.title);
        let score =
            3 * u8::from(title) + 2 * u8::from(opening) + 2 * u8::from(number) + u8::from(word);
        let is_renumbered = ours.series != Series::Guild || ours.number.is_none();
        if score >= 3 && (title || number || is_renumbered) { score } else { 0 }
    }

    fn guild_number(&self) -> Option<u16> {
        self.disk.number.filter(|_| self.disk.series == Series::Guild)
    }
}

impl Library {
    /// The adventures that can be played: those with the Guild's numbers in order, and then the rest by title.
    pub fn adventures(&self) -> Vec<Listed> {
        self.gather(|entry| entry.starts)
    }

    /// The same, and also the editions that cannot be started.
    pub fn catalogue(&self) -> Vec<Listed> {
        self.gather(|entry| entry.is_eamon && !entry.title.is_empty())
    }

    fn gather(&self, is_wanted: fn(&Entry) -> bool) -> Vec<Listed> {
        let is_first = |entry: &&Entry| {
            let is_later_disk = |first: &Entry| entry.starts || entry.series == first.series;
            entry.part == 1 || !self.part(entry, 1).is_some_and(is_later_disk)
        };
        let mut firsts: Vec<_> =
            self.entries.iter().filter(|it| is_wanted(it)).filter(is_first).collect();
        firsts.sort_by_cached_key(|entry| (!entry.is_stamped, entry.series, entry.rank()));
        let mut games = Vec::<Vec<Candidate>>::new();
        for disk in firsts {
            let mut new = Candidate { disk: disk.clone(), key: key(&disk.title) };
            let claimed = new.guild_number();
            let holder =
                games.iter().find(|game| claimed.is_some() && game[0].guild_number() == claimed);
            if holder.is_some_and(|game| game.iter().all(|old| new.likeness(old) == 0)) {
                new.disk.series = Series::Other;
            }
            let scored =
                games.iter_mut().map(|game| (game.iter().map(|old| new.likeness(old)).max(), game));
            match scored.filter(|(score, _)| *score > Some(0)).max_by_key(|(score, _)| *score) {
                Some((_, game)) => {
                    if game[0]
                        .guild_number()
                        .is_some_and(|it| new.guild_number().is_some_and(|new| new != it))
                    {
                        new.disk.series = Series::Other;
                    }
                    game.push(new);
                }
                None => games.push(vec![new]),
            }
        }
        let listed = |mut game: Vec<Candidate>| {
            game.sort_by_cached_key(|it| it.disk.rank());
            Listed::of(game.into_iter().map(|it| self.edition(it.disk)).collect())
        };
        let mut adventures: Vec<_> = games.into_iter().map(listed).collect();
        adventures.sort_by_cached_key(|it| {
            (it.number.filter(|_| it.series == Series::Guild).unwrap_or(u16::MAX), key(&it.title))
        });
        adventures
    }

    fn edition(&self, first: Entry) -> Edition {
        let is_later = |disk: &&Entry| disk.part > first.part && disk.series == first.series;
        let later: Vec<_> = self.set(&first).into_iter().filter(is_later).cloned().collect();
        Edition { disks: [vec![first], later].concat() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disk(path: &str, number: u16, title: &str, stamp: Option<&str>) -> Entry {
        Entry {
            path: path.into(),
            title: title.into(),
            number: Some(number),
            part: 1,
            starts: true,
            is_eamon: true,
            is_stamped: stamp.is_some(),
            date: stamp.map(String::from),
            opening: title.chars().take(4).collect(),
            ..Entry::default()
        }
    }

    fn gathered(entries: Vec<Entry>) -> Vec<String> {
        let paths =
            |edition: &Edition| edition.disks.iter().map(Entry::file_name).collect::<String>();
        let row = |it: &Listed| {
            format!(
                "{}: {}",
                it.label(),
                it.editions.iter().map(paths).collect::<Vec<_>>().join(" ")
            )
        };
        Library { entries }.adventures().iter().map(row).collect()
    }

    #[test]
    fn another_library_s_number_neither_takes_nor_hides_the_guild_s() {
        let entries = vec![
            Entry { series: Series::Clc, ..disk("a", 45, "FEAST OF CAROL", None) },
            disk("b", 45, "SWORDS", Some("1990")),
            disk("c", 53, "FEAST OF CARROLL", Some("1990")),
            disk("d", 53, "SWORDS", None),
            disk("e", 45, "A STRANGER", None),
        ];
        assert_eq!(
            gathered(entries),
            ["#45 SWORDS: b d", "#53 FEAST OF CARROLL: c a", "A STRANGER: e"]
        );
    }

    #[test]
    fn the_latest_edition_comes_first_with_all_its_sides() {
        let side = Entry { part: 2, starts: false, ..disk("z", 9, "THE PIT", None) };
        let entries =
            vec![disk("a", 9, "THE PIT", Some("1985")), side, disk("b", 9, "PIT", Some("1991"))];
        assert_eq!(gathered(entries), ["#9 PIT: bz az"]);
    }
}
