//! FORTRAN sources: one file, or a folder with a recipe.

mod folder;
mod recipe;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trapdoor_interp::fortran::{Fortran, Launch, Program, normalize};

use self::folder::Folder;
use self::recipe::{BUILT_IN, Erratum, Process, Recipe};
use super::{Opened, file_hash, hash_of_all};
use crate::error::{AboutFile, Error, Result};
use crate::files::{SharedFiles, file_name};
use crate::hash::sha256;
use crate::options::Options;
use crate::source::fortran::has_end;
use crate::source::{Content, Source};
use crate::text::{decode, decode_marked};

const RECIPE_FILE: &str = "trapdoor.toml";

/// What the guest calls the file of `--restore=FILE`. No folder's file can hide it, since it is hidden itself.
const RESTORED_FILE: &str = ".restored";

pub(super) fn open(source: &Source, options: &Options) -> Result<Opened> {
    let Source { files, path, .. } = source;
    let text = decode_marked(&source.bytes);
    let (folder, lone) = match source.content {
        Content::Folder => (Folder::new(files, path)?, None),
        _ => {
            (Folder::new(files, path.parent().unwrap_or(path))?, Some((file_name(path), &text[..])))
        }
    };
    let recipe = match (&options.recipe, &lone) {
        (Some(name), _) => named_recipe(name, &folder)?,
        (None, None) if folder.find(RECIPE_FILE).is_ok() => named_recipe_in(RECIPE_FILE, &folder)?,

        (None, None) => fitting_recipe(&folder)?,
        (None, Some(_)) => Recipe::parse("").map_err(Error::new)?,
    };
    if let Some(missing) = recipe.data.iter().find(|name| folder.find(name).is_err()) {
        return Err(Error::file(path, format!("the program needs {missing} in its folder")));
    }
    let build = Build {
        folder,
        lone,
        recipe: &recipe,
        options,
        mentioned: RefCell::new(
            recipe.data.iter().flat_map(|name| words(name.as_bytes())).collect(),
        ),
        applied: RefCell::default(),
        compiled: RefCell::default(),
    };
    let (machine, data) = build.machine()?;
    let compiled = build.compiled.borrow();
    let built_from = match build.lone {
        Some(_) => file_hash(source),
        None => hash_of_all(compiled.iter().chain([(&RECIPE_FILE.to_owned(), &recipe.hash)])),
    };
    let sources = compiled.keys().flat_map(|name| build.folder.find(name));
    let originals = sources.chain(recipe.path.clone()).chain(data).collect();
    let (guest, drives, notices) = (machine.into(), Default::default(), build.unapplied_errata());
    Ok(Opened { guest, drives, built_from, originals, notices })
}

/// Whether `path` is a folder of FORTRAN.
pub(super) fn holds_sources(files: &SharedFiles, path: &Path) -> bool {
    Folder::new(files, path)
        .is_ok_and(|folder| !folder.sources().is_empty() || folder.find(RECIPE_FILE).is_ok())
}

/// Whether `--recipe` with this name means a built-in recipe, whatever files there are.
pub(crate) fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|known| known.0.eq_ignore_ascii_case(name))
}

fn parse_recipe(name: &str, bytes: &[u8]) -> Result<Recipe> {
    Recipe::parse(&decode(&normalize(&decode_marked(bytes)))).about(Path::new(name))
}

fn recipe_at(files: &SharedFiles, path: &Path, name: &str) -> Result<Recipe> {
    let bytes = files.read(path)?;
    let mut recipe = parse_recipe(name, &bytes)?;
    (recipe.path, recipe.hash) = (Some(path.to_owned()), sha256(bytes));
    Ok(recipe)
}

fn named_recipe_in(name: &str, folder: &Folder) -> Result<Recipe> {
    recipe_at(&folder.files, &folder.find(name).about(Path::new(name))?, name)
}

/// A built-in recipe, a file, or NAME.toml in the folder.
fn named_recipe(name: &str, folder: &Folder) -> Result<Recipe> {
    if let Some((_, text)) = BUILT_IN.iter().find(|known| known.0.eq_ignore_ascii_case(name)) {
        return parse_recipe(name, text.as_bytes());
    } else if folder.files.is_file(Path::new(name)) {
        return recipe_at(&folder.files, Path::new(name), name);
    }
    let beside = [format!("{name}.toml"), name.to_owned()];
    match beside.iter().find(|file| folder.find(file).is_ok()) {
        Some(file) => named_recipe_in(file, folder),
        None => {
            let known: Vec<_> = BUILT_IN.iter().map(|known| known.0).collect();
            Err(Error::new(format!(
                "no recipe {name}: give a file, or one of {}",
                known.join(", ")
            )))
        }
    }
}

/// The built-in recipe whose sources are all there, or else the plain one.
fn fitting_recipe(folder: &Folder) -> Result<Recipe> {
    let fits = |recipe: &Recipe| {
        let mut sources = recipe.all_sources().peekable();
        sources.peek().is_some() && sources.all(|name| folder.locate(name).is_some())
    };
    let mut built_in = BUILT_IN.iter().filter_map(|(_, text)| Recipe::parse(text).ok());
    built_in.find(fits).map_or_else(|| parse_recipe(RECIPE_FILE, b""), Ok)
}

/// What could be the names of files and folders, in lower case.
fn words(text: &[u8]) -> impl Iterator<Item = String> {
    let words = text.split(|byte| b"'\"/:\n".contains(byte)).map(<[u8]>::trim_ascii);
    let short = words.filter(|word| (1..=40).contains(&word.len()));
    short.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase())
}

/// A recipe being followed.
struct Build<'a> {
    folder: Folder,
    /// The name and text of a file that was opened by itself.
    lone: Option<(String, &'a [u8])>,
    recipe: &'a Recipe,
    options: &'a Options,
    mentioned: RefCell<HashSet<String>>,
    /// The numbers of the errata that changed something.
    applied: RefCell<BTreeSet<usize>>,
    /// The hash of each file that the compiler has read, by its name.
    compiled: RefCell<BTreeMap<String, String>>,
}

impl Build<'_> {
    fn mends(&self) -> bool {
        self.options.live && !self.options.as_shipped
    }

    /// The machine, and the data files that it is known to read.
    fn machine(&self) -> Result<(Fortran, Vec<PathBuf>)> {
        let processes = &self.recipe.processes;
        if self.options.restore.is_some()
            && processes.iter().all(|process| process.restore.is_none())
        {
            return Err(Error::new("this program takes no --restore; use its own RESTORE command"));
        }
        let pipeline =
            processes.iter().map(|process| self.launch(process)).collect::<Result<_>>()?;
        let (mut files, mut data) = self.folder.data(&self.mentioned.borrow());
        if let Some(path) =
            self.options.restore.as_ref().filter(|name| !name.is_empty()).map(Path::new)
        {
            files
                .add_file(RESTORED_FILE, normalize(&decode_marked(&self.folder.files.read(path)?)))
                .about(path)?;
            data.push(path.to_owned());
        }
        let mut machine = Fortran::new(pipeline, files, self.options.teletype())?;
        machine.announce(&self.notice());
        Ok((machine, data))
    }

    fn launch(&self, process: &Process) -> Result<Launch> {
        let sources = match (&self.lone, &process.sources[..], &process.main) {
            (Some((name, _)), [], None) => vec![name.clone()],
            // A file with no END is there to be included.
            (None, [], None) => {
                let whole =
                    |name: &String| self.folder.read(name).map_or(true, |text| has_end(&text));
                let (units, rest): (Vec<_>, _) = self.folder.sources().into_iter().partition(whole);
                if units.is_empty() { rest } else { units }
            }
            (_, listed, _) => listed
                .iter()
                .map(|name| self.folder.locate(name).unwrap_or(name).to_owned())
                .collect(),
        };
        let settings = self.recipe.settings(process, self.mends());
        let program =
            Program::compile(&sources, process.main.as_deref(), &|name| self.read(name), settings);
        let mut arguments = process.arguments.clone();
        arguments.extend(self.options.restore.as_ref().zip(process.restore.clone()).map(
            |(file, usual)| {
                if file.is_empty() { usual } else { RESTORED_FILE.to_owned() }
            },
        ));
        Ok(Launch {
            name: process.name.clone().unwrap_or_else(|| "main".to_owned()),
            program: Arc::new(program.map_err(Error::new)?),
            arguments,
            seconds: self.options.seed.map_or(0, u32::from),
        })
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let mut text = match &self.lone {
            Some((lone, text)) if lone == name => text.to_vec(),
            _ => self.folder.read(name)?,
        };
        self.compiled.borrow_mut().insert(name.to_owned(), sha256(&text));
        for (number, erratum) in self.recipe.errata.iter().enumerate() {
            let applies = self.mends() && erratum.file.eq_ignore_ascii_case(name);
            if let Some(mended) = applies.then(|| erratum.apply(&text)).flatten() {
                self.applied.borrow_mut().insert(number);
                text = mended;
            }
        }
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
        let unapplied = errata.filter(|(number, _)| self.mends() && !applied.contains(number));
        let notice = |(_, Erratum { file, find, why, .. }): (_, &Erratum)| {
            let cause = match compiled.keys().any(|name| name.eq_ignore_ascii_case(file)) {
                true => format!("does not hold {find:?}"),
                false => "is no source of this program".to_owned(),
            };
            format!("An erratum ({why}) is not applied: {file} {cause}.")
        };
        unapplied.map(notice).collect()
    }

    /// Tells the player what was corrected.
    fn notice(&self) -> String {
        let applied = self.applied.borrow();
        let errata = applied.iter().map(|&number| &self.recipe.errata[number]);
        let lines: String =
            errata.map(|erratum| format!("  {}: {}\n", erratum.file, erratum.why)).collect();
        if lines.is_empty() {
            lines
        } else {
            format!("Errata (--as-shipped omits them):\n{lines}\n")
        }
    }
}
