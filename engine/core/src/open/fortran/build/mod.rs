//! A recipe being followed: from sources to processes.

mod discover;
mod provide;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trapdoor_interp::fortran::{
    CORE_IMAGE, Fortran, Inferred, Launch, Program, Settings, normalize,
};
use trapdoor_machine::pdp11::Files;

use self::discover::lacks_routine;
use super::folder::Folder;
use super::recipe::{Erratum, Process, Recipe};
use crate::error::{AboutFile, Error, Result};
use crate::hash::sha256;
use crate::open::Guide;
use crate::options::Options;
use crate::text::decode_marked;

/// What the guest calls the file of `--restore=FILE`. No folder's file can hide it, since it is hidden itself.
const RESTORED_FILE: &str = ".restored";

/// What could be the names of files and folders, in lower case.
fn words(text: &[u8]) -> impl Iterator<Item = String> {
    let words = text.split(|byte| b"'\"/:\n".contains(byte)).map(<[u8]>::trim_ascii);
    let short = words.filter(|word| (1..=40).contains(&word.len()));
    short.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase())
}

pub(super) struct Build<'a> {
    pub folder: Folder,
    /// The name and text of a file that was opened by itself.
    pub lone: Option<(String, &'a [u8])>,
    pub recipe: &'a Recipe,
    pub options: &'a Options,
    pub mentioned: RefCell<HashSet<String>>,
    mends: Cell<bool>,
    allows_missing: Cell<bool>,
    /// The numbers of the errata that changed something.
    applied: RefCell<BTreeSet<usize>>,
    /// The hash of each file that the compiler has read, by its name.
    pub compiled: RefCell<BTreeMap<String, String>>,
    /// The data files that the program is known to read.
    pub named: RefCell<Vec<PathBuf>>,
}

/// All that a machine starts with.
#[derive(Clone)]
pub(super) struct Built {
    pub pipeline: Vec<Launch>,
    pub files: Files,
    /// What the player is told of the choices made.
    pub remarks: Vec<String>,
    /// Whether a rehearsal saw it wait for a key, or saw it end with nothing missing.
    pub prompts: bool,
    pub ends: bool,
}

impl<'a> Build<'a> {
    pub fn new(
        folder: Folder,
        lone: Option<(String, &'a [u8])>,
        recipe: &'a Recipe,
        options: &'a Options,
    ) -> Self {
        let mentioned =
            RefCell::new(recipe.data.iter().flat_map(|name| words(name.as_bytes())).collect());
        let mends = Cell::new(options.live && !options.as_shipped);
        Self {
            folder,
            lone,
            recipe,
            options,
            mentioned,
            mends,
            allows_missing: Cell::new(false),
            applied: RefCell::default(),
            compiled: RefCell::default(),
            named: RefCell::default(),
        }
    }

    /// The machine, and what the user is to be told of how it was built.
    pub fn machine(&self) -> Result<(Fortran, Vec<String>, Guide)> {
        // A replay is of the program as it was shipped, if that can be built at all.
        let built = self.build().or_else(|error| {
            let may_mend = !self.recipe.errata.is_empty() && !self.options.as_shipped;
            if may_mend && !self.mends.replace(true) { self.build() } else { Err(error) }
        });
        // A routine may be missing that is never called. It is let pass if the program gets to its prompt.
        let built = built.or_else(|error| {
            self.allows_missing.set(lacks_routine(&error));
            self.allows_missing
                .get()
                .then(|| self.build().ok())
                .flatten()
                .filter(|built| built.prompts)
                .ok_or(error)
        });
        let Built { mut pipeline, mut files, mut remarks, .. } = built?;
        if let Some(file) = &self.options.restore {
            self.restore(file, &mut pipeline, &mut files)?;
        }
        let mut machine = Fortran::new(pipeline, files, self.options.teletype())?;
        let guide = self.guide().completed(&machine).map_err(Error::new)?;
        let errata = guide.errata_in_full();
        if self.options.live {
            machine.announce(&guide.errata_in_brief(), &errata);
        } else {
            remarks.extend(
                (!errata.is_empty())
                    .then(|| errata.split_whitespace().collect::<Vec<_>>().join(" ")),
            );
        }
        remarks.extend(self.unapplied_errata());
        Ok((machine, remarks, guide))
    }

    fn infers(&self) -> bool {
        !self.options.before_inference
    }

    fn build(&self) -> Result<Built> {
        match &self.recipe.processes[..] {
            [only] if only.sources.is_empty() && only.main.is_none() && self.infers() => {
                self.discover(only)
            }
            processes => {
                let (mut pipeline, mut remarks) = (Vec::new(), Vec::new());
                for process in processes {
                    let located = process
                        .sources
                        .iter()
                        .map(|name| self.folder.locate(name).unwrap_or(name).to_owned());
                    let sources = if process.sources.is_empty() && process.main.is_none() {
                        self.all_sources()
                    } else {
                        located.collect()
                    };
                    pipeline.push(self.launch(process, &sources, &mut remarks)?);
                }
                Ok(Built { pipeline, files: self.files()?, remarks, prompts: false, ends: false })
            }
        }
    }

    fn restore(&self, file: &str, pipeline: &mut [Launch], files: &mut Files) -> Result<()> {
        let has_core = pipeline.iter().any(|launch| launch.program.dialect().has_core_images());
        if !has_core && self.recipe.processes.iter().all(|process| process.restore.is_none()) {
            return Err(Error::new("this program takes no --restore; use its own RESTORE command"));
        }
        for (launch, process) in pipeline.iter_mut().zip(&self.recipe.processes) {
            let usual = process.restore.as_deref().or(has_core.then_some(CORE_IMAGE));
            launch.arguments.extend(
                usual.map(|usual| if file.is_empty() { usual } else { RESTORED_FILE }.to_owned()),
            );
        }
        if !file.is_empty() {
            let (path, bytes) = (Path::new(file), self.folder.files.read(Path::new(file))?);
            self.named.borrow_mut().push(path.to_owned());
            files
                .add_file(
                    RESTORED_FILE,
                    if has_core { bytes } else { normalize(&decode_marked(&bytes)) },
                )
                .about(path)?;
        }
        Ok(())
    }

    /// The folder's files, once the sources have been read.
    pub fn files(&self) -> Result<Files> {
        let (mut files, named) = self.folder.data(&self.mentioned.borrow());
        self.named.replace(named);
        for (wanted, file) in &self.recipe.files {
            files
                .add_file(wanted, self.folder.read(file).about(Path::new(file))?)
                .about(Path::new(wanted))?;
            self.named.borrow_mut().extend(self.folder.find(file));
        }
        Ok(files)
    }

    pub fn launch(
        &self,
        process: &Process,
        sources: &[String],
        remarks: &mut Vec<String>,
    ) -> Result<Launch> {
        let (live, read) = (self.options.live, |name: &str| self.read(name));
        let settings = Settings {
            allows_missing: self.allows_missing.get(),
            advises: live && self.infers(),
            ..self.recipe.settings(process, live && self.mends.get())
        };
        let program = match process.main.as_deref() {
            None if self.recipe.is_open() && self.infers() => {
                Program::infer(sources, &read, &settings, live && !self.options.as_shipped).map(
                    |Inferred { program, choice }| {
                        remarks.extend(choice);
                        program
                    },
                )
            }
            None => Program::compile_any_width(sources, &read, settings),
            main => Program::compile(sources, main, &read, settings),
        };
        let program = program.map_err(Error::new)?;
        // Whoever lists the sources in a recipe knows the program.
        remarks.extend(program.warnings().into_iter().filter(|_| process.sources.is_empty()));
        Ok(Launch {
            name: process.name.clone().unwrap_or_else(|| "main".to_owned()),
            program: Arc::new(program),
            arguments: process.arguments.clone(),
            seconds: self.options.seed.map_or(0, u32::from),
        })
    }

    /// A source, with its errata.
    pub fn text(&self, name: &str) -> Result<Vec<u8>, String> {
        Ok(self.mended(name, self.shipped(name)?))
    }

    fn shipped(&self, name: &str) -> Result<Vec<u8>, String> {
        match &self.lone {
            Some((lone, text)) if lone == name => Ok(text.to_vec()),
            _ => self.folder.read(name),
        }
    }

    fn mended(&self, name: &str, mut text: Vec<u8>) -> Vec<u8> {
        for (number, erratum) in self.recipe.errata.iter().enumerate() {
            let applies = self.mends.get() && erratum.file.eq_ignore_ascii_case(name);
            if let Some(mended) = applies.then(|| erratum.apply(&text)).flatten() {
                self.applied.borrow_mut().insert(number);
                text = mended;
            }
        }
        text
    }

    /// A source for the compiler, which counts towards the game's identity, and may name data files.
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let text = self.shipped(name)?;
        self.compiled.borrow_mut().entry(name.to_owned()).or_insert_with(|| sha256(&text));
        let text = self.mended(name, text);
        let quoting = text
            .split(|&byte| byte == b'\n')
            .filter(|line| line.contains(&b'\'') || line.contains(&b'"'));
        self.mentioned.borrow_mut().extend(quoting.flat_map(words));
        Ok(text)
    }

    /// A notice for each erratum that found nothing to correct.
    fn unapplied_errata(&self) -> Vec<String> {
        let (applied, compiled) = (self.applied.borrow(), self.compiled.borrow());
        let errata = self.recipe.errata.iter().enumerate();
        let unapplied = errata.filter(|(number, _)| self.mends.get() && !applied.contains(number));
        let notice = |(_, Erratum { file, find, why, .. }): (_, &Erratum)| {
            let cause = match compiled.keys().any(|name| name.eq_ignore_ascii_case(file)) {
                true => format!("does not hold {find:?}"),
                false => "is no source of this program".to_owned(),
            };
            format!("An erratum ({why}) is not applied: {file} {cause}.")
        };
        unapplied.map(notice).collect()
    }

    /// What the recipe knows of the game, and what was corrected.
    fn guide(&self) -> Guide {
        let applied = self.applied.borrow();
        let errata = applied.iter().map(|&number| &self.recipe.errata[number]);
        Guide {
            room: self.recipe.room.clone(),
            facts: self.recipe.facts.clone().into_iter().collect(),
            errata: errata.map(|erratum| format!("{}: {}", erratum.file, erratum.why)).collect(),
        }
    }
}
