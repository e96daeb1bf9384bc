//! Gathers the files of one game, and no others, under names that say nothing of where they lay.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use trapdoor_core::drive::Input;
use trapdoor_core::files::{Entry, Location, MemoryFiles, SharedFiles, file_name, is_archive};
use trapdoor_core::open::{open, programs};
use trapdoor_core::recording::{Recording, Search};
use trapdoor_core::{AboutFile, Content, Error, Options, Result, Source};
use trapdoor_eamon::library::Nearby;
use trapdoor_play::saves::DataFolder;
use trapdoor_play::store::MemoryStore;
use trapdoor_play::{Launch, Session, Settings, What};

use super::page::{Game, Published, PublishedFile, is_page, page_path, renamed_recording};
use crate::cli::report::remark;

/// A browser has to hold the page several times over.
const MAX_MEGABYTES: usize = 128;

struct Gathering<'a> {
    files: &'a SharedFiles,
    found: BTreeMap<String, Vec<u8>>,
}

pub(super) fn gather(
    files: &SharedFiles,
    path: Option<&Path>,
    mut options: Options,
    master: Option<&Path>,
    title: Option<String>,
) -> Result<Published> {
    let mut gathering = Gathering { files, found: BTreeMap::new() };
    let (mut name, mut game_title) = (None, None);
    if let Some(path) = path {
        name = Some(name_of(files, path));
        match Source::read(files, path) {
            Ok(source) if matches!(source.content, Content::Recording) => {
                gathering.recording(&source)?;
                game_title.clone_from(&name);
            }
            source => {
                // What is wrong with a game is said in the words of play, with the paths that were given.
                title_of(files, Some(path), &options, master)?;
                gathering.game(path, source, &options)?;
            }
        }
    }
    for path in options.disk.iter_mut().chain(&mut options.root) {
        *path = gathering.apart(path)?.into();
    }
    for file in options.recipe.iter_mut().chain(&mut options.restore) {
        if files.is_file(file.as_ref()) {
            *file = gathering.apart(file.as_ref())?;
        }
    }
    let master = master.map(|path| gathering.apart(path)).transpose()?;
    let game_title = match game_title {
        Some(title) => title,
        None => {
            let (path, master) = (name.as_deref().map(Path::new), master.as_deref().map(Path::new));
            title_of(&MemoryFiles::of(&gathering.found), path, &options, master).map_err(
                |cause| {
                    Error::new(format_args!(
                        "the game needs more than its own files; publish its folder. {cause}"
                    ))
                },
            )?
        }
    };
    let found = Vec::from_iter(gathering.found);
    Ok(Published {
        title: title.unwrap_or(game_title),
        files: files
            .map_many(&found, |(path, bytes)| Some(PublishedFile::new(path.clone(), bytes))),
        game: Game { path: name, options, master },
        library: None,
    })
}

/// The last part of a path, also of `.`.
fn name_of(files: &SharedFiles, path: &Path) -> String {
    let real = files.real_path(path).ok().filter(|_| path.file_name().is_none());
    file_name(real.as_deref().unwrap_or(path))
}

/// Opens a game as the page will.
fn title_of(
    files: &SharedFiles,
    path: Option<&Path>,
    options: &Options,
    master: Option<&Path>,
) -> Result<String> {
    let what = path.map_or(What::Bundled, |path| What::Path(path.into()));
    let launch = Launch { what, options: options.clone(), master: master.map(PathBuf::from) };
    let data = DataFolder::new(Rc::new(MemoryStore::default()));
    Ok(Session::open(&launch, Settings::default(), files, data)?.title())
}

impl Gathering<'_> {
    fn game(&mut self, path: &Path, source: Result<Source>, options: &Options) -> Result<()> {
        self.add(name_of(self.files, path), path)?;
        let is_whole = self.files.is_folder(path) || is_archive(self.files, path);
        let Some(source) = source.ok().filter(|_| !is_whole) else { return Ok(()) };
        if matches!(source.content, Content::AppleDisk(_)) {
            let (image, nearby) = (self.files.lasting(path), &self.files);
            let adventures = Nearby::beside(nearby, Some(&image)).library().adventures();
            let mut editions = adventures.iter().flat_map(|adventure| &adventure.editions);
            let own = editions.find(|edition| edition.disks.iter().any(|disk| disk.path == image));
            let mut disks = own.into_iter().flat_map(|edition| &edition.disks);
            return disks.try_for_each(|disk| self.add(disk.file_name(), &disk.path));
        } else if options.run.is_none() && !programs(&source, options).is_empty() {
            return Ok(());
        }
        let originals = open(&source, &Options { live: true, ..options.clone() })?.originals;
        self.add_beside(&self.files.absolute(path).with_file_name(""), &originals)
    }

    /// Those of a program's files that lie in or under its folder.
    fn add_beside(&mut self, folder: &Path, originals: &[PathBuf]) -> Result<()> {
        let folder = self.files.real_path(folder).about(folder)?;
        for original in originals.iter().filter(|path| self.files.is_file(path)) {
            let real = self.files.real_path(original).about(original)?;
            if let Ok(inside) = real.strip_prefix(&folder) {
                self.add(page_path(inside), original)?;
            }
        }
        Ok(())
    }

    fn recording(&mut self, source: &Source) -> Result<()> {
        let (files, path) = (self.files, &source.path);
        let recording = Recording::parse(&source.bytes).about(path)?;
        let start = recording.open(&Search::beside(files, path), &Options::default())?;
        let swapped = start.events.iter().filter_map(|event| match &event.input {
            Input::Insert { disk, .. } => Some(&**disk),
            _ => None,
        });
        let disks = start.driver.drives.disks.iter().chain(swapped);
        for image in disks.filter_map(|floppy| floppy.label.image.as_ref()) {
            self.add(file_name(image), image)?;
        }
        // A program is looked for by its hash, as a file or as the folder that its files are in.
        let originals: Vec<_> = start.originals.iter().flat_map(|it| files.real_path(it)).collect();
        let mut above = originals.iter().take(1).flat_map(|first| first.ancestors().skip(1));
        if let Some(folder) = above.find(|it| originals.iter().all(|file| file.starts_with(it))) {
            for original in originals.iter().filter(|path| files.is_file(path)) {
                let inside = original.strip_prefix(folder).unwrap_or(original);
                self.add(format!("program/{}", page_path(inside)), original)?;
            }
        }
        self.found.insert(file_name(path), renamed_recording(path, &source.bytes, &|_| None)?);
        let (found, search) = (MemoryFiles::of(&self.found), Path::new("/recording"));
        let renamed = Recording::parse(&self.found[&file_name(path)])?;
        renamed.open(&Search::beside(&found, search), &Options::default()).map(drop)
    }

    /// Adds what a flag names, where it is no neighbour of the game.
    fn apart(&mut self, path: &Path) -> Result<String> {
        let name = format!("given/{}", name_of(self.files, path));
        self.add(name.clone(), path).map(|()| name)
    }

    /// A file as it is stored, a member of an archive, or a folder without what is hidden and without pages.
    fn add(&mut self, name: String, path: &Path) -> Result<()> {
        let files = self.files;
        if files.is_folder(path) {
            return files.walk(path, &mut |inner, entry| {
                let is_wanted = !file_name(inner).starts_with('.') && !is_page(inner);
                match entry {
                    Ok(Entry::File(_)) if is_wanted && is_within(files, inner, path) => {
                        let inside = inner.strip_prefix(path).unwrap_or(inner);
                        self.add(format!("{name}/{}", page_path(inside)), inner)?;
                    }
                    Err(cause) => remark(format!("{} is left out: {cause}", inner.display())),
                    _ => {}
                }
                Ok(is_wanted)
            });
        }
        let bytes = if files.is_file(path) {
            files.read(path)?
        } else {
            Location::at(files, path)?.read()?
        };
        self.found.insert(name, bytes);
        if self.found.values().map(Vec::len).sum::<usize>() > MAX_MEGABYTES << 20 {
            let cause = format!(
                "more than the limit of {MAX_MEGABYTES} MB for one page; publish less, or a site"
            );
            return Err(Error::file(path, cause));
        }
        Ok(())
    }
}

/// A link that leads out of the folder would publish what the user may not have meant to.
fn is_within(files: &SharedFiles, path: &Path, folder: &Path) -> bool {
    let real = files.real_path(path).ok().zip(files.real_path(folder).ok());
    let is_within = real.is_some_and(|(path, folder)| path.starts_with(folder));
    let is_disk =
        || Source::read(files, path).is_ok_and(|it| matches!(it.content, Content::AppleDisk(_)));
    is_within || is_disk()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn published(files: &[(&str, &str)], path: &str) -> Result<Vec<String>> {
        let files = MemoryFiles::of(files.iter().copied());
        let published = gather(&files, Some(Path::new(path)), Options::default(), None, None)?;
        assert!(!serde_json::to_string(&published).unwrap().contains("home"));
        Ok(published.files.into_iter().map(|file| file.path).collect())
    }

    const GAME: [(&str, &str); 4] = [
        ("/home/game/main.f", "      OPEN(1,FILE='rooms.dat')\n      END\n"),
        ("/home/game/rooms.dat", "1"),
        ("/home/game/diary.txt", "private"),
        ("/home/game/.git/config", "private"),
    ];

    #[test]
    fn a_source_file_takes_only_the_neighbours_that_it_names() {
        assert_eq!(published(&GAME, "/home/game/main.f").unwrap(), ["main.f", "rooms.dat"]);
    }

    #[test]
    fn a_folder_goes_without_what_is_hidden() {
        let names = ["game/diary.txt", "game/main.f", "game/rooms.dat"];
        assert_eq!(published(&GAME, "/home/game").unwrap(), names);
    }

    #[test]
    fn what_cannot_be_played_is_refused_as_in_play() {
        let error = published(&GAME, "/home/game/diary.txt").unwrap_err().to_string();
        assert!(error.starts_with("/home/game/diary.txt: not a disk image"), "{error}");
    }
}
