//! Describes every image of a collection. Only the descriptions are kept, so memory does not grow with the images.

mod adventures;
mod page;
mod smoke;
mod table;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use trapdoor_core::files::{Location, SharedFiles};
use trapdoor_core::sha256;
use trapdoor_machine::disk::image::ImageError;
use trapdoor_machine::disk::inventory::{Damage, DamageKind};

pub use adventures::Adventure;
pub use page::write_page;
pub use smoke::Outcome;
use smoke::Smoke;
pub(crate) use smoke::{greet, opening_screen};
pub use table::write_csv;

use super::opened::{Opened, bad_image};
use trapdoor_eamon::library::Library;
use trapdoor_eamon::synonyms::{self, Synonym};
use trapdoor_eamon::title::Title;
use trapdoor_media::picture::{Blink, Monitor, Picture};

/// A file with one of these names is reported even if it is no image. Others are passed over.
pub(crate) const IMAGE_EXTENSIONS: [&str; 24] = [
    "dsk", "do", "po", "d13", "hdv", "2mg", "2img", "nib", "woz", "rk05", "rl01", "rl02", "rx01",
    "rx02", "zip", "nb2", "dc", "dc42", "shk", "sdk", "bxy", "bse", "bny", "bqy",
];

/// What is known of a collection.
#[derive(Serialize)]
pub struct Survey {
    /// In order of path.
    pub images: Vec<Report>,
    /// The paths of images that have the same files, for each set of two or more.
    pub groups: Vec<Vec<String>>,
    /// Eamon's, by the Guild's numbers.
    pub adventures: Vec<Adventure>,
}

/// What an Eamon disk says of itself, and what the collection adds.
#[derive(Serialize)]
pub struct Eamon {
    /// What it says.
    #[serde(flatten)]
    pub title: Title,
    /// The Guild's number for its adventure, if any edition has one.
    pub guild_number: Option<u16>,
}

/// What is known of one image.
#[derive(Default, Serialize)]
pub struct Report {
    /// Where it is.
    pub path: String,
    /// Of the unpacked image. `None` if the file could not be read.
    pub sha256: Option<String>,
    /// The kind of file.
    pub container: Option<String>,
    /// `None` if it has none.
    pub file_system: Option<String>,
    /// What is wrong with it.
    pub damage: Vec<Damage>,
    /// What is odd but harms no file.
    pub notes: Vec<Damage>,
    /// What it says of its adventure.
    pub eamon: Option<Eamon>,
    /// An index into the survey's adventures.
    pub adventure: Option<usize>,
    /// How many files it has.
    pub files: usize,
    /// The names of its BASIC programs.
    pub programs: Vec<String>,
    /// Those of all its programs.
    pub synonyms: Vec<Synonym>,
    /// How far it gets.
    pub smoke: Option<Smoke>,
    /// An index into the survey's groups.
    pub group: Option<usize>,

    #[serde(skip)]
    files_digest: Option<[u8; 32]>,
    /// The screen at the end of the smoke run, as a PNG file.
    #[serde(skip)]
    picture: Option<Vec<u8>>,
}

impl Survey {
    /// Groups the images that have the same files, and those of the same adventure.
    pub fn new(mut images: Vec<Report>, library: &Library) -> Self {
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, image) in images.iter().enumerate() {
            if let Some(digest) = image.files_digest {
                alike.entry(digest).or_default().push(index);
            }
        }
        let mut sets: Vec<Vec<usize>> = alike.into_values().filter(|set| set.len() > 1).collect();
        sets.sort_unstable();
        let mut groups = vec![Vec::new(); sets.len()];
        for (group, set) in sets.into_iter().enumerate() {
            for index in set {
                images[index].group = Some(group);
                groups[group].push(images[index].path.clone());
            }
        }
        Self { adventures: adventures::gather(&mut images, library), images, groups }
    }
}

impl Report {
    /// Examines a file of a library. `None` if neither its content nor its name is an image's.
    pub fn of(
        files: &SharedFiles,
        library: &Library,
        location: &Location,
        with_picture: bool,
    ) -> Option<Self> {
        let path = location.path();
        let mut report = Self { path: path.to_string_lossy().into_owned(), ..Self::default() };
        let failure = match location.read() {
            Ok(bytes) => {
                report.sha256 = Some(sha256(&bytes));
                match Opened::read(path, &bytes) {
                    Ok(opened) => {
                        return Some(report.describing(files, library, &opened, with_picture));
                    }
                    Err(ImageError::Empty | ImageError::Unknown) if !is_named_as_image(path) => {
                        return None;
                    }
                    Err(error) => error.to_string(),
                }
            }
            Err(_) if !is_named_as_image(path) && !files.is_folder(path) => return None,
            Err(error) => error.to_string().replacen(&format!("{}: ", path.display()), "", 1),
        };
        Some(Self { damage: vec![bad_image(failure)], ..report })
    }

    fn describing(
        mut self,
        files: &SharedFiles,
        library: &Library,
        opened: &Opened,
        with_picture: bool,
    ) -> Self {
        let (disk, inventory) = (opened.disk(), &opened.inventory);
        self.files = inventory.files().count();
        for (file, program) in opened.programs() {
            self.programs.push(file.name.clone());
            self.synonyms.extend(program.applesoft().into_iter().flat_map(synonyms::read));
        }
        let eamon = Title::read(disk, inventory).map(|title| title.as_filed(&opened.path));

        let (smoke, screen) = Smoke::run(files, library, opened, eamon.as_ref());
        let (lost, damage): (Vec<_>, _) =
            inventory.damage.iter().cloned().partition(|damage| damage.kind == DamageKind::Lost);
        let draw = |screen| Picture::of(&screen, Monitor::default(), Blink::On).png();
        Self {
            smoke: Some(smoke),
            picture: screen.filter(|_| with_picture).map(draw),
            container: Some(opened.image.container.to_string()),
            file_system: Some(opened.file_systems()).filter(|names| !names.is_empty()),
            damage,
            notes: [lost, inventory.notes.clone()].concat(),
            eamon: eamon.map(|title| Eamon { title, guild_number: None }),
            files_digest: (self.files > 0).then(|| opened.files_digest()),
            ..self
        }
    }
}

fn is_named_as_image(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension);
    // macOS leaves such a file beside each one that it copies to another system.
    !name.starts_with("._")
        && extension.is_some_and(|extension| IMAGE_EXTENSIONS.contains(&extension))
}
