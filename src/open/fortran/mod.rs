//! FORTRAN sources: one file, or a folder with a recipe.

mod folder;
mod recipe;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use trapdoor_interp::fortran::{Fortran, Launch, Program, normalize};

use self::folder::{Folder, has_source_extension};
use self::recipe::{BUILT_IN, Process, Recipe};
use super::{Options, Source, decode_marked, read_file};
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;

const RECIPE_FILE: &str = "trapdoor.toml";

/// What the guest calls the file of `--restore=FILE`. No folder's file can hide it, since it is hidden itself.
const RESTORED_FILE: &str = ".restored";

pub(super) fn open(source: &Source, options: &Options) -> Result<Option<Guest>> {
    let path = source.path();
    let text = source.bytes().map(decode_marked);
    let (folder, lone) = match text.as_deref() {
        None if options.run.is_some() || options.recipe.is_none() && !holds_sources(path) => {
            return Ok(None);
        }
        None => (Folder::new(path)?, None),
        Some(text) if is_fortran(path, text) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (Folder::new(path.parent().unwrap_or(path))?, Some((name, text)))
        }
        Some(_) => return Ok(None),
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
    };
    build.machine().map(|machine| Some(machine.into()))
}

/// Whether `path` is a folder of FORTRAN. That comes before any program in it that is ready built.
pub(crate) fn holds_sources(path: &Path) -> bool {
    Folder::new(path)
        .is_ok_and(|folder| !folder.sources().is_empty() || folder.find(RECIPE_FILE).is_ok())
}

/// Whether a text has an END with no label, which no BASIC listing has.
fn has_end(text: &[u8]) -> bool {
    text.split(|byte| b"\r\n".contains(byte)).any(|line| {
        let statement = line.strip_prefix(b"      ").or_else(|| line.strip_prefix(b"\t"));
        let field = statement.unwrap_or_default().iter().take(66).take_while(|&&byte| byte != b'!');
        let word: Vec<_> =
            field.filter(|byte| byte.is_ascii_graphic()).map(u8::to_ascii_uppercase).collect();
        word == b"END"
            || [&b"ENDPROGRAM"[..], b"ENDSUBROUTINE", b"ENDFUNCTION"]
                .iter()
                .any(|end| word.starts_with(end))
    })
}

/// The extension counts only for a text that could be nothing else, so that its errors are reported.
fn is_fortran(path: &Path, text: &[u8]) -> bool {
    let unnumbered = text.trim_ascii_start().first().is_some_and(|first| !first.is_ascii_digit());
    let binary = text.iter().any(|&byte| matches!(byte, 1..=8));
    !binary && (has_end(text) || unnumbered && has_source_extension(path))
}

fn parse_recipe(name: &str, bytes: &[u8]) -> Result<Recipe> {
    Recipe::parse(&String::from_utf8_lossy(&normalize(bytes))).about(Path::new(name))
}

fn named_recipe_in(name: &str, folder: &Folder) -> Result<Recipe> {
    parse_recipe(name, &folder.read(name).about(Path::new(name))?)
}

/// A built-in recipe, a file, or NAME.toml in the folder.
fn named_recipe(name: &str, folder: &Folder) -> Result<Recipe> {
    if let Some((_, text)) = BUILT_IN.iter().find(|known| known.0.eq_ignore_ascii_case(name)) {
        return parse_recipe(name, text.as_bytes());
    } else if Path::new(name).is_file() {
        return parse_recipe(name, &read_file(Path::new(name))?);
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
}

impl Build<'_> {
    fn mends(&self) -> bool {
        self.options.live && !self.options.as_shipped
    }

    fn machine(&self) -> Result<Fortran> {
        let processes = &self.recipe.processes;
        if self.options.restore.is_some()
            && processes.iter().all(|process| process.restore.is_none())
        {
            return Err(Error::new("this program takes no --restore; use its own RESTORE command"));
        }
        let pipeline =
            processes.iter().map(|process| self.launch(process)).collect::<Result<_>>()?;
        let mut files = self.folder.data(&self.mentioned.borrow());
        if let Some(path) =
            self.options.restore.as_ref().filter(|name| !name.is_empty()).map(Path::new)
        {
            files.add_file(RESTORED_FILE, normalize(&read_file(path)?)).about(path)?;
        }
        let mut machine = Fortran::new(pipeline, files, self.options.teletype())?;
        machine.announce(&self.notice());
        Ok(machine)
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
