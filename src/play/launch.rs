//! Works out what kind of game a path is.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use trapdoor_machine::disk::{Disk, dos33, prodos};

use crate::archive::shelf::{Location, is_zip};
use crate::bundled;
use crate::eamon::library::{Entry, Library};
use crate::eamon::{self};
use crate::error::{AboutFile, Error, Result};
use crate::open::{Dos, Options, Source, open};
use crate::replay::{Beginning, hash_of, is_recording};
use crate::saves::{Floppy, lasting, sha256};

/// What the player asked for.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub what: What,
    pub options: Options,
    /// The Eamon Master to take characters from.
    pub master: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum What {
    Path(PathBuf),
    /// The adventure that comes with Trapdoor.
    Bundled,
    /// BASIC's `]` prompt.
    Basic,
}

/// A game that is ready to begin.
pub(super) struct Subject {
    /// Names the game's saves.
    pub key: String,
    pub title: String,
    pub options: Options,
    pub kind: Kind,
    /// The other disks. `None` until they are needed.
    pub library: Option<Library>,
    /// The image beside which other disks lie.
    pub place: Option<PathBuf>,
}

pub(super) enum Kind {
    /// Any Apple disk or listing, or a PDP-11 program, whose files are kept under `files_id`.
    Plain {
        beginning: Beginning,
        floppy: Option<Floppy>,
        files_id: Option<String>,
    },
    /// An Eamon Master, which perhaps has a folder of adventures to offer.
    Hall {
        master: Floppy,
        offers: bool,
    },
    Adventure {
        floppy: Floppy,
        program: String,
        master: Option<Floppy>,
    },
    /// Nothing yet: one of these, each with its name.
    Choice(Vec<(String, Launch)>),
}

impl Launch {
    /// `known_master` is the one that was last shown to Trapdoor.
    pub(super) fn resolve(&self, known_master: Option<Floppy>) -> Result<Subject> {
        let master = self.master.as_deref().map(read_master).transpose()?;
        let path = match &self.what {
            What::Path(path) => path,
            What::Bundled => {
                let disk = bundled::disk();
                let floppy = Floppy::made(&sha256(disk.to_image()), bundled::TITLE, disk);
                return Ok(self.apple(Beginning::Boot, floppy));
            }
            What::Basic => return self.basic(),
        };
        let bytes =
            (!path.is_dir()).then(|| Location::at(path).and_then(|at| at.read()).ok()).flatten();
        if bytes.as_deref().is_some_and(is_recording) {
            return Err(Error::file(path, "this is a recording; give it to `trapdoor replay`"));
        }
        let disk = bytes.and_then(|bytes| Disk::open(&bytes).ok()).filter(eamon::is_apple);
        if let Some(disk) = disk {
            return self.image(Floppy::of_image(path, disk), master.or(known_master));
        }
        self.program(path).or_else(|error| {
            let is_archive = path.is_dir() || is_zip(path);
            let library = if is_archive { Library::under(path) } else { Library::default() };
            if library.entries.is_empty() {
                // An archive that is damaged or past a limit has the better reason.
                Location::at(path)?;
                return Err(error);
            }
            self.folder(path, library, master, known_master)
        })
    }

    fn subject(&self, identity: &str, title: &str, kind: Kind) -> Subject {
        let absolute = |path: &Option<PathBuf>| path.as_deref().map(lasting);
        let random = RandomState::new().hash_one(()) as u16;
        let mut options = self.options.clone();
        options.live = true;
        options.seed = options.seed.or(Some(random));
        (options.disk, options.root) = (absolute(&options.disk), absolute(&options.root));
        let whole = |file: String| {
            if file.is_empty() { file } else { lasting(file.as_ref()).display().to_string() }
        };
        options.restore = options.restore.map(whole);
        let key = sha256(format!("{identity} {}", chosen(&options)))[..16].to_owned();
        Subject { key, title: title.to_owned(), options, kind, library: None, place: None }
    }

    fn apple(&self, beginning: Beginning, floppy: Floppy) -> Subject {
        let label = floppy.label.clone();
        let identity = format!("{} {}", label.id, matches!(beginning, Beginning::Prompt));
        let kind = Kind::Plain { beginning, floppy: Some(floppy), files_id: None };
        Subject { place: label.image, ..self.subject(&identity, &label.name, kind) }
    }

    fn basic(&self) -> Result<Subject> {
        let floppy = match (&self.options.disk, self.options.dos) {
            (Some(image), _) => Floppy::read(image)?,
            (None, Dos::Dos33) => Floppy::made("basic", "BASIC", dos33::empty_disk()),
            (None, Dos::Prodos) => {
                let name = prodos::Name::new(b"BASIC").map_err(Error::new)?;
                Floppy::made("basic prodos", "BASIC (ProDOS)", prodos::empty_disk(&name))
            }
        };
        Ok(self.apple(Beginning::Prompt, floppy))
    }

    fn image(&self, mut floppy: Floppy, master: Option<Floppy>) -> Result<Subject> {
        if let Some(name) = &self.options.run {
            return Ok(self.apple(Beginning::Run(name.to_ascii_uppercase()), floppy));
        }
        let place = floppy.label.image.clone();
        let entry = Entry::of(place.as_deref().unwrap_or(Path::new("")), &floppy.disk);
        if entry.is_master {
            return Ok(Subject { place, ..self.hall(floppy, false) });
        }
        let library = (entry.is_eamon && entry.part > 1).then(|| Library::beside(&entry.path));
        if let Some(first) = library.as_ref().and_then(|library| library.part(&entry, 1)) {
            floppy = Floppy::read(&first.path)?;
        }
        let Some(program) = eamon::start_program(&floppy.disk) else {
            return Ok(self.apple(Beginning::Boot, floppy));
        };
        let (identity, title) = (floppy.label.id.clone(), program.clone());
        let kind = Kind::Adventure { floppy, program, master };
        Ok(Subject { library, place, ..self.subject(&identity, &title, kind) })
    }

    /// A Master is one game, whether it is opened alone or with a folder.
    fn hall(&self, master: Floppy, offers: bool) -> Subject {
        self.subject(&master.label.id.clone(), "Eamon", Kind::Hall { master, offers })
    }

    fn folder(
        &self,
        path: &Path,
        library: Library,
        given: Option<Floppy>,
        known: Option<Floppy>,
    ) -> Result<Subject> {
        let found =
            library.masters().into_iter().filter_map(|entry| Floppy::read(&entry.path).ok());
        let mut found: Vec<_> = found.collect();
        let is_known =
            |found: &Floppy| known.as_ref().is_some_and(|k| k.label.id == found.label.id);
        let is_dated = |master: &Floppy| {
            let mut files = dos33::catalog(&master.disk).flatten();
            files.any(|file| file.name.to_ascii().starts_with("LAST UPDATE"))
        };
        // The one that was played before has the player's characters; a dated one has had its bugs mended.
        found.sort_by_key(|master| (!is_known(master), !is_dated(master)));
        let titles = library.titles();
        let known = known.filter(|_| !titles.is_empty());
        if let Some(master) = given.or(found.into_iter().next()).or(known) {
            return Ok(Subject { library: Some(library), ..self.hall(master, true) });
        }
        let launch = |entry: &Entry| Self { what: What::Path(entry.path.clone()), ..self.clone() };
        let adventures =
            titles.iter().map(|title| (title.label.clone(), launch(&title.editions[0])));
        let others = library.entries.iter().filter(|entry| !entry.is_eamon);
        self.choice(path, adventures.chain(others.map(|e| (e.file_name(), launch(e)))).collect())
    }

    fn choice(&self, path: &Path, choices: Vec<(String, Self)>) -> Result<Subject> {
        match &choices[..] {
            [] => Err(Error::file(path, "none of the disks here starts a game")),
            [(_, only)] => only.resolve(None),
            _ => Ok(self.subject("", &file_name(path), Kind::Choice(choices))),
        }
    }

    /// A listing, or anything for the PDP-11.
    fn program(&self, path: &Path) -> Result<Subject> {
        if self.options.run.is_none() && !crate::open::fortran::holds_sources(path) {
            let named = |name: String| {
                let options = Options { run: Some(name.clone()), ..self.options.clone() };
                (name, Self { options, ..self.clone() })
            };
            let programs = crate::open::pdp11::programs(&Source::read(path)?);
            if !programs.is_empty() {
                return self.choice(path, programs.into_iter().map(named).collect());
            }
        }
        let guest = open(path, &self.options)?;
        let (path, hash) = (std::path::absolute(path).about(path)?, hash_of(path)?);
        let title = self.options.run.clone().unwrap_or_else(|| file_name(&path));
        let floppy = match (&self.options.disk, guest.apple().and_then(|apple| apple.disk(1))) {
            (Some(image), Some(_)) => Some(Floppy::read(image)?),
            // A listing keeps its data files while it is being edited.
            (None, Some(disk)) => {
                let purpose = format!("{:?} disk of {}", self.options.dos, path.display());
                Some(Floppy::made(&purpose, format!("disk of {title}"), disk.clone()))
            }
            (_, None) => None,
        };
        let root = self.options.root.as_deref().map(lasting);
        let files_id = Some(root.map_or(hash.clone(), |root| sha256(root.display().to_string())));
        let beginning = Beginning::Program { path, sha256: hash.clone(), files: None };
        let place = floppy.as_ref().and_then(|floppy| floppy.label.image.clone());
        Ok(Subject {
            place,
            ..self.subject(&hash, &title, Kind::Plain { beginning, floppy, files_id })
        })
    }
}

/// The options that differ from the defaults and make it another game. Options of later releases change nothing.
fn chosen(options: &Options) -> String {
    let fields = |options: &Options| match serde_json::to_value(options) {
        Ok(serde_json::Value::Object(fields)) => fields,
        _ => serde_json::Map::new(),
    };
    let (mut chosen, usual) = (fields(options), fields(&Options::default()));
    let is_cosmetic = |name: &str| ["seed", "live", "columns", "restore"].contains(&name);
    chosen.retain(|name, value| usual.get(name) != Some(value) && !is_cosmetic(name));
    serde_json::Value::Object(chosen).to_string()
}

fn read_master(path: &Path) -> Result<Floppy> {
    let floppy = Floppy::read(path)?;
    if eamon::is_master(&floppy.disk) {
        return Ok(floppy);
    }
    Err(Error::file(path, "not a DOS 3.3 Eamon Master, which has MAIN HALL and CHARACTERS"))
}

fn file_name(path: &Path) -> String {
    lasting(path).file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
