//! FORTRAN sources: one file, or a folder with a recipe.

mod build;
mod folder;
mod recipe;

use std::path::Path;

use trapdoor_interp::fortran::normalize;

use self::build::Build;
use self::folder::Folder;
use self::recipe::{BUILT_IN, Recipe};
use super::{Opened, file_hash, hash_of_all};
use crate::error::{AboutFile, Error, Result};
use crate::files::{SharedFiles, file_name};
use crate::hash::sha256;
use crate::options::Options;
use crate::source::fortran::FREE_FORM_EXTENSIONS;
use crate::source::{Content, Source};
use crate::text::{decode, decode_marked};

const RECIPE_FILE: &str = "trapdoor.toml";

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
    let build = Build::new(folder, lone, &recipe, options);
    let (machine, notices, guide) = build.machine()?;
    let compiled = build.compiled.borrow();
    let built_from = match build.lone {
        Some(_) => file_hash(source),
        None => hash_of_all(compiled.iter().chain([(&RECIPE_FILE.to_owned(), &recipe.hash)])),
    };
    let sources = compiled.keys().flat_map(|name| build.folder.find(name));
    let originals = sources.chain(recipe.path.clone()).chain(build.named.take()).collect();
    Ok(Opened {
        patches: Default::default(),
        guest: machine.into(),
        drives: Default::default(),
        built_from,
        originals,
        notices,
        guide,
    })
}

/// Whether `path` is a folder of FORTRAN.
pub(super) fn holds_sources(files: &SharedFiles, path: &Path) -> bool {
    Folder::new(files, path)
        .is_ok_and(|folder| !folder.sources().is_empty() || folder.find(RECIPE_FILE).is_ok())
}

/// Whether `path` is a folder with FORTRAN in files of other extensions, or with Fortran 90.
pub(super) fn holds_odd_sources(files: &SharedFiles, path: &Path) -> bool {
    Folder::new(files, path).is_ok_and(|folder| {
        folder.with_extension(FREE_FORM_EXTENSIONS).is_some() || !folder.odd_sources().is_empty()
    })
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
