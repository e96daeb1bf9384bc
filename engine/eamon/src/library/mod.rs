//! The Eamon disks in a folder, sorted into games by what is on them.

mod adventures;
mod entry;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use trapdoor_core::Result;
use trapdoor_core::files::{self, Location, SharedFiles};
use trapdoor_core::open::apple::has_catalog;
use trapdoor_machine::disk::Disk;

use crate::request::words;
pub use crate::title::Series;
pub use adventures::{Edition, Listed};
pub use entry::Entry;

/// No Apple II floppy's image is larger, so larger files beside a game are not read.
const LARGEST_NEIGHBOUR: u64 = 2 << 20;

/// The disks within a game's reach. They are read when they are first needed, once for all copies.
#[derive(Clone)]
pub struct Nearby {
    /// Where they are read from.
    pub files: SharedFiles,
    /// The image beside which they lie.
    image: PathBuf,
    library: Rc<OnceCell<Library>>,
}

impl Nearby {
    /// Those beside an image, or with none, those in the working folder.
    pub fn beside(files: &SharedFiles, image: Option<&Path>) -> Self {
        let image = image.unwrap_or(Path::new("./.")).to_owned();
        Self { files: files.clone(), image, library: Rc::default() }
    }

    /// Those that have been read already.
    pub fn of(files: &SharedFiles, library: Library) -> Self {
        Self { library: Rc::new(library.into()), ..Self::beside(files, None) }
    }

    /// What they are.
    pub fn library(&self) -> &Library {
        self.library.get_or_init(|| Library::beside(&self.files, &self.image))
    }
}

/// Some disks, sorted into games.
pub struct Library {
    /// Every Apple disk that was found, Eamon's or not.
    pub entries: Vec<Entry>,
}

impl Library {
    /// The disks in a folder or archive, at any depth.
    pub fn under(files: &SharedFiles, folder: &Path) -> Result<Self> {
        Ok(Self::of(files, &files::find(files, folder)?))
    }

    /// The disks that lie with an image, in its folder or archive. What cannot be read is none of them.
    fn beside(files: &SharedFiles, image: &Path) -> Self {
        let is_small = |path: &PathBuf| matches!(files.entry(path), Ok(files::Entry::File(length)) if length <= LARGEST_NEIGHBOUR);
        let neighbours = match image.ancestors().skip(1).find(|path| files.entry(path).is_ok()) {
            Some(folder) if files.is_folder(folder) => {
                files.contents(folder).into_iter().filter(is_small).collect()
            }
            archive => Vec::from_iter(archive.map(Path::to_owned)),
        };
        let found = neighbours.iter().flat_map(|path| files::find(files, path)).flatten();
        Self::of(files, &found.collect::<Vec<_>>())
    }

    fn of(files: &SharedFiles, locations: &[Location]) -> Self {
        let entries = |location: &Location| {
            if let Some(entries) = files.summarized(location.path()) {
                return Some(entries);
            }
            let disk = Disk::open(&location.read().ok()?).ok()?;
            has_catalog(&disk).then(|| Entry::all(location.path(), &disk))
        };
        Self { entries: files.map_many(locations, entries).into_iter().flatten().collect() }
    }

    /// What a game has within reach, without reading its folder again: the disks beside it that have its number.
    pub fn around(&self, files: &SharedFiles, game: &Entry) -> Nearby {
        // A library of one image has not looked at that image's neighbours.
        if self.entries.len() <= 1 {
            return Nearby::beside(files, Some(&files.lasting(&game.path)));
        }
        let is_near =
            |it: &&Entry| it.number == game.number && it.path.parent() == game.path.parent();
        Nearby::of(files, Self { entries: self.entries.iter().filter(is_near).cloned().collect() })
    }

    /// The homes for characters, the best first: sound, for DOS 3.3, and with the latest date.
    pub fn masters(&self) -> Vec<&Entry> {
        let mut masters: Vec<_> = self.entries.iter().filter(|entry| entry.is_master).collect();
        masters.sort_by_key(|entry| entry.rank());
        masters
    }

    /// A disk of the same game as `member`.
    pub(crate) fn part(&self, member: &Entry, part: u8) -> Option<&Entry> {
        // Two libraries gave the same numbers to different games.
        let fits = |other: &Entry| {
            other.title.is_empty()
                || member.title.is_empty()
                || key(&other.title) == key(&member.title)
        };
        let set = self.entries.iter().filter(|other| {
            let is_alike = other.number == member.number && other.folder == member.folder;
            other.number.is_some() && is_alike && fits(other)
        });
        set.filter(|other| other.part == part).max_by_key(|other| other.nearness(member))
    }

    /// All the disks of the same game as `member`, in order.
    pub fn set(&self, member: &Entry) -> Vec<&Entry> {
        (1..=4).filter_map(|part| self.part(member, part)).collect()
    }

    /// The adventure whose title is among these words.
    pub(crate) fn named_in(&self, sentence: &str) -> Option<&Entry> {
        let named = self.entries.iter().filter(|entry| entry.starts && names(sentence, entry));
        named.min_by_key(|entry| (usize::MAX - entry.title.len(), entry.path.as_os_str().len()))
    }
}

/// Whether a sentence, word by word in capitals, has the disk's title in it.
pub(crate) fn names(sentence: &str, entry: &Entry) -> bool {
    let title = key(&entry.title);
    title.len() > 4 && sentence.replace(' ', "").contains(&title)
}

/// A title without the articles, spaces and marks in which editions differ.
pub fn key(title: &str) -> String {
    let is_article = |word: &String| ["THE", "A", "AN"].contains(&word.as_str());
    words(title).into_iter().skip_while(is_article).collect()
}
