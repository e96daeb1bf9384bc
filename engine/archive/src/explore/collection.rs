//! Which of a folder's files are games.

use std::path::{Path, PathBuf};

use trapdoor_core::files::{Location, SharedFiles, find};
use trapdoor_core::{Content, Result};
use trapdoor_eamon::conventions::adventure_folders;
use trapdoor_eamon::library::Entry;

/// A game that has been found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// Its file or folder.
    pub path: PathBuf,
    /// The folder of one adventure among several on a ProDOS volume.
    pub adventure: Option<String>,
    /// Whether it is a single FORTRAN source, which may be only a part of a game.
    pub is_source: bool,
}

/// The disks, the `.bas` files and the folders of FORTRAN at or under a path. The later disks of a game go with its first.
pub fn games_under(files: &SharedFiles, top: &Path) -> Result<Vec<Found>> {
    let games = |location: &Location| {
        let path = location.path();
        let whole = Found { path: path.to_owned(), adventure: None, is_source: false };
        let is_listing = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bas"));
        // What cannot be read is kept, so that it says why.
        let Ok(bytes) = location.read() else { return Some(vec![whole]) };
        Some(match Content::of(path, &bytes) {
            Content::AppleDisk(disk) => match adventure_folders(&disk) {
                folders if folders.len() > 1 => folders
                    .into_iter()
                    .map(|it| Found { adventure: Some(it), ..whole.clone() })
                    .collect(),
                _ => {
                    let entry = Entry::of(path, &disk);
                    (!entry.is_eamon || entry.is_master || entry.part == 1).then(|| vec![whole])?
                }
            },
            Content::BadImage(_) => vec![whole],
            Content::Basic(_) | Content::BadListing(_) if is_listing => vec![whole],
            Content::Fortran => {
                match path.parent().filter(|&folder| folder != top && path != top) {
                    Some(folder) => vec![Found { path: folder.to_owned(), ..whole }],
                    None => vec![Found { is_source: true, ..whole }],
                }
            }
            _ => return None,
        })
    };
    let mut games = files.map_many(&find(files, top)?, games).concat();
    games.sort();
    games.dedup();
    Ok(games)
}
