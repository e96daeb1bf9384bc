//! The survey's images, gathered into adventures.

use std::collections::HashMap;

use serde::Serialize;
use trapdoor_eamon::library::{Entry, Library, Listed, Series};

use super::Report;

/// An adventure in all its editions.
#[derive(Serialize)]
pub struct Adventure {
    /// The Guild's, or else that of its `series`.
    pub number: Option<u16>,
    /// Whose number it is.
    pub series: Series,
    /// What it is called.
    pub title: String,
    author: Option<String>,
    date: Option<String>,
    version: Option<String>,
    blurb: Option<String>,
    rooms: Option<u16>,
    /// The best first.
    editions: Vec<Edition>,
}

#[derive(Serialize)]
struct Edition {
    number: Option<u16>,
    series: Series,
    date: Option<String>,
    /// The ProDOS folder.
    folder: Option<String>,
    /// Its disks or sides, in order.
    paths: Vec<String>,
}

/// Gathers the images, and tells each its adventure and what the others show of its number.
pub(super) fn gather(images: &mut [Report], library: &Library) -> Vec<Adventure> {
    let listed = library.catalogue();
    let mut places = HashMap::new();
    for (index, adventure) in listed.iter().enumerate() {
        for disk in adventure.editions.iter().flat_map(|edition| &edition.disks) {
            places.entry(path(disk)).or_insert((index, disk.series));
        }
    }
    for image in images {
        if let (Some(eamon), Some(&(index, series))) = (&mut image.eamon, places.get(&image.path)) {
            image.adventure = Some(index);
            eamon.title.series = series;
            eamon.guild_number =
                listed[index].number.filter(|_| listed[index].series == Series::Guild);
        }
    }
    listed.into_iter().map(Adventure::from).collect()
}

fn path(disk: &Entry) -> String {
    disk.path.to_string_lossy().into_owned()
}

impl From<Listed> for Adventure {
    fn from(listed: Listed) -> Self {
        let Listed { number, series, title, author, date, version, blurb, rooms, editions } =
            listed;
        let edition = |disks: &[Entry]| {
            let Entry { number, series, date, folder, .. } = disks[0].clone();
            Edition { number, series, date, folder, paths: disks.iter().map(path).collect() }
        };
        let editions = editions.iter().map(|it| edition(&it.disks)).collect();
        Self { number, series, title, author, date, version, blurb, rooms, editions }
    }
}
