//! A folder of disks as a site: the player, its shelf of packed files, and the catalogue's pages.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trapdoor_archive::site::{self, Contents};
use trapdoor_core::files::{self, Entry, Files, Location, MemoryFiles, OpenFile, SharedFiles};
use trapdoor_core::text::counted;
use trapdoor_core::{Content, Error, Options, Result, sha256};
use trapdoor_eamon::library::Library;
use trapdoor_eamon::read_master;

use super::page::{Game, Player, Published, PublishedFile, page_path, renamed_recording};
use super::site_folder;
use crate::cli::report::remark;

const THEME: &str = include_str!("../../../web/page/theme.css");
/// What the player opens for the Main Hall. No file lies directly in it, so none is fetched to tell what it is.
const HALL: &str = "library";
const LIBRARY: &str = "library/disks";

pub(super) struct Site<'a> {
    pub folder: &'a Path,
    pub title: Option<String>,
    pub master: Option<PathBuf>,
    pub explored: Option<PathBuf>,
    pub options: Options,
}

impl Site<'_> {
    pub(super) fn write(self, files: &SharedFiles, player: &Player, output: &Path) -> Result<()> {
        let Options { disk, root, recipe, restore, .. } = &self.options;
        if disk.is_some() || root.is_some() || recipe.is_some() || restore.is_some() {
            return Err(Error::new(
                "--disk, --root, --recipe and --restore are for one game; end the output's name in .html",
            ));
        }
        let hidden = files.real_path(output).ok();
        if hidden.is_some() && hidden == files.real_path(self.folder).ok() {
            return Err(Error::file(output, "the disks are here; give the site its own folder"));
        }
        let files: SharedFiles = Arc::new(Without { files: files.clone(), hidden });
        let (mut shelf, master) = self.shelf(&files)?;
        let title = self.title.clone().unwrap_or("Eamon adventures".into());
        let (explored, has_hall) = (self.explored.clone(), master.is_some());
        let settings = site::Settings { title: title.clone(), explored, has_hall };
        let mut contents = site::pages(&files, self.folder, &settings)?;
        for (path, bytes) in &mut contents {
            if path.ends_with(".json") {
                *bytes = self.portable(&files, path.as_ref(), bytes)?;
                shelf.insert(path.clone(), bytes.clone());
            }
        }
        let (disks, mut shelved) = pack(&files, &shelf)?;
        for file in &mut shelved {
            let script = format!("shelf/{}.js", &sha256(&file.packed)[..16]);
            let code =
                format!("trapdoorShelf(\"{script}\", \"{}\");\n", std::mem::take(&mut file.packed));
            contents.insert(file.script.insert(script).clone(), code.into_bytes());
        }
        let game = Game { path: Some(HALL.into()), options: self.options, master };
        let published = Published { title, game, files: shelved, library: Some(LIBRARY) };
        contents.insert("play.html".into(), player.page(&published).into_bytes());
        contents.insert("theme.css".into(), THEME.into());
        site_folder::write(output, &contents)?;
        remark(format!("Wrote {}, with {}.", output.display(), counted(disks, "disk")));
        Ok(())
    }

    /// What the player can open, unpacked, and the path among that of the Master.
    fn shelf(&self, files: &SharedFiles) -> Result<(Contents, Option<String>)> {
        let playable = |location: &Location| {
            let (path, bytes) = (location.path(), location.read().ok()?);
            let bytes = match Content::of(path, &bytes) {
                Content::AppleDisk(_) => bytes,
                Content::Recording => self.portable(files, path, &bytes).ok()?,
                _ => return None,
            };
            let name = self.shelved_as(files, path).filter(|name| !name.contains("/."))?;
            Some((name, bytes))
        };
        let found = files::find(files, self.folder)?;
        let mut shelf = Contents::from_iter(files.map_many(&found, playable));
        if shelf.is_empty() {
            let cause = "no Apple disk is here to make a site of; for one game, end the output's name in .html";
            return Err(Error::file(self.folder, cause));
        }
        let library = Library::under(files, self.folder)?;
        let best = library.masters().first().map(|entry| entry.path.clone());
        let Some(master) = self.master.clone().or(best) else { return Ok((shelf, None)) };
        read_master(files, &master)?;
        let name = self.shelved_as(files, &master);
        let name = name.unwrap_or_else(|| format!("given/{}", files::file_name(&master)));
        shelf.insert(name.clone(), Location::at(files, &master)?.read()?);
        Ok((shelf, Some(name)))
    }

    fn shelved_as(&self, files: &SharedFiles, path: &Path) -> Option<String> {
        let (path, folder) = (files.absolute(path), files.absolute(self.folder));
        Some(format!("{LIBRARY}/{}", page_path(path.strip_prefix(folder).ok()?)))
    }

    fn portable(&self, files: &SharedFiles, path: &Path, recording: &[u8]) -> Result<Vec<u8>> {
        renamed_recording(path, recording, &|named| {
            self.shelved_as(files, named).filter(|_| named.is_absolute())
        })
    }
}

/// How many disks there are, and each file with what a library would read from it.
fn pack(files: &SharedFiles, shelf: &Contents) -> Result<(usize, Vec<PublishedFile>)> {
    let library = Library::under(&MemoryFiles::of(shelf), Path::new("/"))?;
    let packed = |&(name, bytes): &(&String, &Vec<u8>)| {
        let path = Path::new("/").join(name);
        let entries: Vec<_> = library.entries.iter().filter(|entry| entry.path == path).collect();
        let summary = serde_json::to_string(&entries).ok();
        Some(PublishedFile::new(name.clone(), bytes).with_summary(summary))
    };
    let is_disk = |name: &&String| name.starts_with(LIBRARY) && !name.ends_with(".json");
    Ok((shelf.keys().filter(is_disk).count(), files.map_many(&Vec::from_iter(shelf), packed)))
}

/// The host's files without the site itself, which may lie in the folder that it is made from.
struct Without {
    files: SharedFiles,
    hidden: Option<PathBuf>,
}

impl Files for Without {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.files.entry(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        self.files.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = self.files.list(folder)?;
        paths.retain(|path| self.hidden.is_none() || self.real_path(path).ok() != self.hidden);
        Ok(paths)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.files.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.real_path(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.files.absolute(path)
    }

    fn read_many(&self, count: usize, read: &(dyn Fn(usize) + Sync)) {
        self.files.read_many(count, read);
    }
}
