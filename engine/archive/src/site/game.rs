//! All that the site tells of one adventure, read from its disks.

use std::path::Path;

use trapdoor_core::files::{self, Location, SharedFiles};
use trapdoor_core::{AboutFile, Floppy, Result, disk_id, sha256};
use trapdoor_eamon::library::{Entry, Listed};
use trapdoor_machine::console::Screen;
use trapdoor_media::picture::{Blink, Monitor, Picture};

use super::explored::Filed;
use super::html::portable;
use super::{Contents, Site};
use crate::map::Map;
use crate::opened::Opened;
use crate::survey::{self, IMAGE_EXTENSIONS};

pub(super) struct Game<'a> {
    /// Its folder in the site.
    pub folder: String,
    pub listed: &'a Listed,
    /// In the order of the listed ones.
    pub editions: Vec<Edition<'a>>,
    /// This and the screen are of the best edition.
    pub map: Option<Map>,
    pub screen: Option<Screen>,
}

pub(super) struct Edition<'a> {
    pub first: &'a Entry,
    pub disks: Vec<Download>,
    pub report: Option<&'a Filed>,
}

pub(super) struct Download {
    pub name: String,
    /// In the site.
    pub path: String,
    pub sha256: String,
    pub bytes: Vec<u8>,
    pub image: Opened,
}

impl<'a> Game<'a> {
    pub fn read(site: &'a Site, slug: &str, listed: &'a Listed) -> Result<Self> {
        let mut editions = Vec::new();
        for disks in listed.editions.iter().map(|edition| &edition.disks) {
            let read = disks.iter().map(|disk| Download::read(site.files, &disk.path));
            let (first, disks) = (&disks[0], read.collect::<Result<Vec<_>>>()?);
            let report = site.explored.of(&disk_id(disks[0].image.disk()), first);
            editions.push(Edition { first, disks, report });
        }
        let Edition { first, disks, .. } = &editions[0];
        let disks: Vec<_> = disks.iter().map(|download| download.image.disk()).collect();
        // The banner has the title, but a picture is better, and a ProDOS volume greets for all its games alike.
        let banner =
            first.folder.is_none().then(|| survey::greet(disks[0])).flatten().map(|it| it.1);
        let opening = first
            .starts
            .then(|| survey::opening_screen(site.library.around(site.files, first), first))
            .flatten();
        let merit = |screen: &Screen| {
            (screen.graphics.is_some(), screen.text().split_whitespace().count() > 8)
        };
        Ok(Self {
            folder: format!("games/{slug}"),
            listed,
            map: Map::of(first, &disks).ok(),
            screen: [opening, banner].into_iter().flatten().max_by_key(merit),
            editions,
        })
    }

    pub fn was_explored(&self) -> bool {
        self.editions.iter().any(|edition| edition.report.is_some())
    }
}

impl Download {
    fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let bytes = Location::at(files, path)?.read()?;
        let (image, sha256) = (Opened::read(path, &bytes).about(path)?, sha256(&bytes));
        let name = files::file_name(path);
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        // A server takes the type from the extension, and an image that was named .html would be served as a page.
        let is_image =
            |(_, extension): &(&str, &str)| IMAGE_EXTENSIONS.contains(&&*extension.to_lowercase());
        let (stem, extension) = name.rsplit_once('.').filter(is_image).unwrap_or((name, "dsk"));
        let path = format!("disks/{}/{}.{extension}", &sha256[..12], portable(stem));
        Ok(Self { name: format!("{stem}.{extension}"), path, sha256, bytes, image })
    }
}

impl Game<'_> {
    /// Its pages, pictures, recordings and disks.
    pub fn files(self, site: &Site) -> Contents {
        let mut own = Contents::new();
        let spoilers = self.spoilers(site, &mut own);
        own.insert("index.html".into(), self.page(site, &spoilers).into());
        own.extend(self.screen.as_ref().map(|screen| ("title.png".into(), png(screen))));
        let own = own.into_iter().map(|(name, bytes)| (format!("{}/{name}", self.folder), bytes));
        let disks = self.editions.into_iter().flat_map(|edition| edition.disks);
        own.chain(disks.map(|disk| (disk.path, disk.bytes))).collect()
    }
}

/// The screen that a disk's greeting leaves.
pub(super) fn greeting(files: &SharedFiles, entry: &Entry) -> Option<Screen> {
    survey::greet(&Floppy::read(files, &entry.path).ok()?.disk).map(|(_, screen)| screen)
}

pub(super) fn png(screen: &Screen) -> Vec<u8> {
    Picture::of(&Screen { cursor: None, ..screen.clone() }, Monitor::default(), Blink::On).png()
}
