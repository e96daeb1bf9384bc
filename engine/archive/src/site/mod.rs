//! The pages of a published archive: a catalogue, and for each adventure a page with its map, listing and downloads.
//!
//! | path | holds |
//! | --- | --- |
//! | `index.html`, `catalogue.css`, `catalogue.js`, `hall.png` | the catalogue |
//! | `games/SLUG/` | `index.html`, `title.png`, `map.svg`, `world.html`, `listing.html` and `bugs/N.json` |
//! | `disks/HASH/NAME` | each image, unpacked |
//!
//! The host adds `play.html` and `theme.css`. Every link is relative, and no page has a script or a style in it.

mod adventure;
mod catalogue;
mod explored;
mod game;
mod html;
mod spoilers;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use trapdoor_core::files::SharedFiles;
use trapdoor_core::{Error, Result};
use trapdoor_eamon::library::{Edition, Entry, Library, Listed, Series};

use explored::Explored;
use game::Game;

/// Each file's content, by its path in the site.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// What the publisher chose.
pub struct Settings {
    /// The name of the site.
    pub title: String,
    /// The folder that `explore --out` wrote, or one of its reports.
    pub explored: Option<PathBuf>,
    /// Whether the player has a Master to start the Main Hall from.
    pub has_hall: bool,
}

/// What all pages have in common.
struct Site<'a> {
    files: &'a SharedFiles,
    folder: &'a Path,
    settings: &'a Settings,
    library: Library,
    explored: Explored,
}

/// The pages for the disks in a folder or .zip file. None of them tells where that is.
pub fn pages(files: &SharedFiles, folder: &Path, settings: &Settings) -> Result<Contents> {
    let explored = settings.explored.as_deref().map(|path| Explored::read(files, path));
    let explored = explored.transpose()?.unwrap_or_default();
    let mut library = Library::under(files, folder)?;
    // The player does not shelve hidden files.
    library
        .entries
        .retain(|entry| !format!("/{}", relative(files, folder, &entry.path)).contains("/."));
    let games = with_slugs(everything(&library));
    let site = Site { files, folder, settings, library, explored };

    let made = files.map_many(&games, |(slug, listed)| {
        Some(Game::read(&site, slug, listed).map(|game| (game.was_explored(), game.files(&site))))
    });
    let (mut contents, mut is_any_explored) = (Contents::new(), false);
    for made in made {
        let (was_explored, game_files) = made?;
        is_any_explored |= was_explored;
        contents.extend(game_files);
    }
    if let Some(path) = settings.explored.as_deref().filter(|_| !is_any_explored) {
        return Err(Error::file(
            path,
            "none of these reports is of a disk that is being published",
        ));
    }
    let hall = site.library.masters().first().and_then(|master| game::greeting(files, master));
    contents.insert("index.html".into(), catalogue::page(&site, &games, hall.is_some()).into());
    contents.extend(hall.map(|screen| ("hall.png".into(), game::png(&screen))));
    contents.insert("catalogue.css".into(), include_str!("catalogue.css").into());
    contents.insert("catalogue.js".into(), include_str!("catalogue.js").into());
    Ok(contents)
}

impl Site<'_> {
    /// The link that plays a game, from the top of the site.
    fn play_link(&self, first: &Entry) -> String {
        let run =
            first.folder.as_deref().map(|folder| format!("&amp;run={}", html::encoded(folder)));
        format!(
            "play.html#disk={}{}",
            html::encoded(&relative(self.files, self.folder, &first.path)),
            run.unwrap_or_default()
        )
    }
}

/// Where an image is in the folder, with `/` between the parts.
fn relative(files: &SharedFiles, folder: &Path, image: &Path) -> String {
    let (image, folder) = (files.absolute(image), files.absolute(folder));
    let inside = image.strip_prefix(folder).ok().filter(|rest| rest.file_name().is_some());
    let parts = inside.unwrap_or(Path::new(image.file_name().unwrap_or_default())).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The adventures, and then each disk that belongs to none, under the name of its image.
fn everything(library: &Library) -> Vec<Listed> {
    let mut listed = library.catalogue();
    let editions = listed.iter().flat_map(|adventure| &adventure.editions);
    let known: HashSet<PathBuf> =
        editions.flat_map(|it| &it.disks).map(|it| it.path.clone()).collect();
    listed.extend(library.entries.iter().filter(|entry| !known.contains(&entry.path)).map(
        |entry| Listed {
            number: None,
            series: Series::Other,
            title: entry.file_name(),
            author: entry.author.clone(),
            date: entry.date.clone(),
            version: None,
            blurb: None,
            rooms: None,
            editions: vec![Edition { disks: vec![entry.clone()] }],
        },
    ));
    listed
}

/// A folder's name for each, such as `45-swordquest`. It stays the same as the collection grows, so links to it last.
fn with_slugs(listed: Vec<Listed>) -> Vec<(String, Listed)> {
    let mut taken = HashSet::new();
    let with_slug = |adventure: Listed| {
        let label = adventure.label().to_lowercase().replace('\'', "");
        let words =
            label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let stem = html::portable(&words.collect::<Vec<_>>().join("-"));
        let mut slugs =
            (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}-{copy}") });
        (slugs.find(|slug| taken.insert(slug.clone())).unwrap_or(stem), adventure)
    };
    listed.into_iter().map(with_slug).collect()
}
