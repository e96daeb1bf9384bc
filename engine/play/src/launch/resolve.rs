//! Works out what kind of game a launch is.

use std::path::Path;

use trapdoor_core::files::{SharedFiles, file_name, is_archive};
use trapdoor_core::open::apple::check_start;
use trapdoor_core::open::{idle_flags, open, programs};
use trapdoor_core::recording::Beginning;
use trapdoor_core::{
    Boot, Content, Dos, Error, Floppy, Label, Notices, Options, Result, Source, sha256,
};
use trapdoor_eamon::conventions::is_prodos;
use trapdoor_eamon::library::{Entry, Library, Nearby};
use trapdoor_eamon::{Adventure, Role, read_master, roster};
use trapdoor_machine::disk::{dos33, prodos};

use super::key::save_key;
use super::subject::{Opening, Subject};
use super::{Launch, What};

impl Launch {
    /// `known_master` reads the one that was last shown to Trapdoor.
    pub(crate) fn resolve(
        &self,
        files: &SharedFiles,
        known_master: &dyn Fn() -> Option<Floppy>,
        notices: &Notices,
    ) -> Result<Subject> {
        let named_master =
            self.master.as_deref().map(|path| read_master(files, path)).transpose()?;
        let resolver = Resolver {
            launch: self,
            files,
            options: self.live_options(files),
            named_master,
            known_master,
            notices,
        };
        match &self.what {
            What::Path(path) => resolver.path(path),
            What::Basic => resolver.basic(),
            What::Bundled => {
                let (id, name) = (trapdoor_programs::ID.into(), trapdoor_programs::TITLE.into());
                let (label, disk) = (Label { id, name, image: None }, trapdoor_programs::disk());
                Ok(resolver.disk(Beginning::Boot, Floppy { label, disk }))
            }
        }
    }

    /// The options for a person's game, with paths that a save or a recording can keep.
    fn live_options(&self, files: &SharedFiles) -> Options {
        let mut options = Options { live: true, joystick: true, ..self.options.clone() };
        for path in options.disk.iter_mut().chain(&mut options.root) {
            *path = files.lasting(path);
        }
        if let Some(file) = options.restore.as_mut().filter(|file| !file.is_empty()) {
            *file = files.lasting(file.as_ref()).display().to_string();
        }
        options
    }
}

struct Resolver<'a> {
    launch: &'a Launch,
    files: &'a SharedFiles,
    options: Options,
    named_master: Option<Floppy>,
    known_master: &'a dyn Fn() -> Option<Floppy>,
    notices: &'a Notices,
}

/// Whether a volume has a program of its own to start with.
fn has_start(floppy: &Floppy) -> bool {
    prodos::find(&floppy.disk, &[prodos::Name::unchecked(b"STARTUP")]).is_ok()
}

/// An Eamon disk has the key that the first release gave it, to which a ProDOS one was any disk.
fn identity(floppy: &Floppy) -> String {
    let id = &floppy.label.id;
    if is_prodos(&floppy.disk) { format!("{id} false") } else { id.clone() }
}

impl Resolver<'_> {
    fn subject(&self, identity: &str, title: &str, opening: Opening, nearby: Nearby) -> Subject {
        let (key, mut options) = (save_key(identity, &self.options), self.options.clone());
        let is_eamon = matches!(opening, Opening::Hall { .. } | Opening::Adventure { .. });
        if is_eamon && options.boot == Boot::Auto {
            // Eamon's disks are swapped by watching DOS's commands, which only ours shows.
            options.boot = Boot::Builtin;
        }
        Subject { key, title: title.to_owned(), options, opening, nearby }
    }

    fn beside(&self, floppy: Option<&Floppy>) -> Nearby {
        Nearby::beside(self.files, floppy.and_then(|floppy| floppy.label.image.as_deref()))
    }

    fn path(&self, path: &Path) -> Result<Subject> {
        let single = Source::read(self.files, path).and_then(|source| match &source.content {
            Content::AppleDisk(disk) => {
                check_start(&source, disk, &self.options)?;
                self.notices.tell_all(idle_flags(&source, &self.options));
                self.image(Floppy::of_image(self.files, path, disk.clone()))
            }
            _ => self.program(&source),
        });
        single.or_else(|error| {
            let is_collection = self.files.is_folder(path) || is_archive(self.files, path);
            match is_collection.then(|| Library::under(self.files, path)).transpose()? {
                Some(library) if !library.entries.is_empty() => self.collection(path, library),
                _ => Err(error),
            }
        })
    }

    fn disk(&self, beginning: Beginning, floppy: Floppy) -> Subject {
        let (label, nearby) = (floppy.label.clone(), self.beside(Some(&floppy)));
        let identity = format!("{} {}", label.id, matches!(beginning, Beginning::Prompt));
        self.subject(&identity, &label.name, Opening::Disk { beginning, floppy }, nearby)
    }

    fn basic(&self) -> Result<Subject> {
        let floppy = match (&self.options.disk, self.options.dos) {
            (Some(image), _) => Floppy::read(self.files, image)?,
            (None, Dos::Dos33) => Floppy::made("basic", "BASIC", dos33::empty_disk()),
            (None, Dos::Prodos) => {
                let name = prodos::Name::new(b"BASIC").map_err(Error::new)?;
                Floppy::made("basic prodos", "BASIC (ProDOS)", prodos::empty_disk(&name))
            }
        };
        Ok(self.disk(Beginning::Prompt, floppy))
    }

    fn image(&self, floppy: Floppy) -> Result<Subject> {
        let (nearby, run) = (self.beside(Some(&floppy)), self.options.run.as_deref());
        Ok(match (Role::for_run(floppy, run, &nearby)?, run) {
            (Role::Master(master), _) => self.hall(master, false, nearby),
            (Role::Adventure(adventure), _) => {
                let (identity, title) = (identity(&adventure.floppy), adventure.title.clone());
                let master = self.named_master.clone().or_else(self.known_master);
                self.subject(&identity, &title, Opening::Adventure { adventure, master }, nearby)
            }
            (Role::Other(floppy), Some(name)) => {
                self.disk(Beginning::Run(name.to_ascii_uppercase()), floppy)
            }
            (Role::Other(floppy), None) => match &floppy.label.image {
                Some(path) if Adventure::all(&floppy).len() > 1 && !has_start(&floppy) => {
                    return self
                        .collection(path, Library { entries: Entry::all(path, &floppy.disk) });
                }
                _ => self.disk(Beginning::Boot, floppy),
            },
        })
    }

    /// A Master is one game, whether it is opened alone or with a folder.
    fn hall(&self, master: Floppy, offers: bool, nearby: Nearby) -> Subject {
        self.subject(&identity(&master), "Eamon", Opening::Hall { master, offers }, nearby)
    }

    /// A folder or archive of Apple disks, or a volume of adventures.
    fn collection(&self, path: &Path, library: Library) -> Result<Subject> {
        let adventures = library.adventures();
        if let Some(master) = self.master_for(&library, !adventures.is_empty()) {
            return Ok(self.hall(master, true, Nearby::of(self.files, library)));
        }
        let named = |entry: &Entry| (entry.file_name(), self.launch.of(entry));
        let others: Vec<_> = library.entries.iter().filter(|it| !it.is_eamon).map(named).collect();
        if adventures.is_empty() || adventures.len() + others.len() == 1 {
            let only = adventures.iter().map(|it| named(&it.editions[0].disks[0]));
            return self.choice(path, only.chain(others).collect());
        }
        let opening = Opening::Shelf { launch: self.launch.clone(), others };
        let title = file_name(&self.files.absolute(path));
        Ok(self.subject("", &title, opening, Nearby::of(self.files, library)))
    }

    /// The one that was played before has the player's characters. Otherwise it is the best that is there.
    fn master_for(&self, library: &Library, has_adventures: bool) -> Option<Floppy> {
        if self.named_master.is_some() {
            return self.named_master.clone();
        }
        let known = (self.known_master)();
        let is_known = |it: &Floppy| known.as_ref().is_some_and(|one| one.label.id == it.label.id);
        let found = library.masters().into_iter();
        let found = found.filter_map(|entry| Floppy::read(self.files, &entry.path).ok());
        let best = found.min_by_key(|master| (!is_known(master), !roster::is_sound(&master.disk)));
        best.or(known.filter(|_| has_adventures))
    }

    fn choice(&self, path: &Path, choices: Vec<(String, Launch)>) -> Result<Subject> {
        match &choices[..] {
            [] => Err(Error::file(path, "none of the disks here starts a game")),
            [(_, only)] => only.resolve(self.files, self.known_master, self.notices),
            _ => {
                let title = file_name(&self.files.absolute(path));
                Ok(self.subject("", &title, Opening::Choice(choices), self.beside(None)))
            }
        }
    }

    /// A listing, or anything for the PDP-11.
    fn program(&self, source: &Source) -> Result<Subject> {
        let names =
            if self.options.run.is_none() { programs(source, &self.options) } else { Vec::new() };
        if !names.is_empty() {
            let named = |name: String| {
                let options = Options { run: Some(name.clone()), ..self.launch.options.clone() };
                (name, Launch { options, ..self.launch.clone() })
            };
            return self.choice(&source.path, names.into_iter().map(named).collect());
        }
        let mut opened = Box::new(open(source, &self.options)?);
        self.notices.tell_all(opened.notices.drain(..));
        let (path, identity) = (self.files.absolute(&source.path), opened.built_from.clone());
        let title = self.options.run.clone().unwrap_or_else(|| file_name(&path));
        let root = self.options.root.as_ref();
        let files_id = root.map_or(identity.clone(), |root| sha256(root.display().to_string()));
        let nearby = self.beside(opened.drives.in_drive(1));
        Ok(self.subject(&identity, &title, Opening::Program { path, opened, files_id }, nearby))
    }
}
