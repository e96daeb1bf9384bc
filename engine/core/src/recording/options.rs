//! The options that a recording stores, and the host's files that it may reach through them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::search::Search;
use crate::error::{Error, Result};
use crate::files::SharedFiles;
use crate::hash::sha256;
use crate::open::fortran::is_built_in;
use crate::open::pdp11::unix::root_hash;
use crate::options::{Basic, Boot, Columns, Dos, Options};
use crate::patch::Patches;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RecordedOptions {
    dos: Dos,
    #[serde(skip_serializing_if = "Option::is_none")]
    basic: Option<Basic>,
    /// Only for the reader's information: the disk itself is among the drives.
    disk: Option<PathBuf>,
    run: Option<String>,
    #[serde(default = "Boot::of_first_release")]
    boot: Boot,
    joystick: bool,
    root: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root_sha256: Option<String>,
    columns: Option<Columns>,
    seed: Option<u16>,
    recipe: Option<String>,
    restore: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restore_sha256: Option<String>,
    as_shipped: bool,
    /// The text of the patches that the game was started with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    live: bool,
    /// False in the recordings of the first release.
    infers: bool,
}

fn file_hash(files: &SharedFiles, path: &Path) -> Result<String> {
    files.read(path).map(sha256)
}

impl RecordedOptions {
    pub(super) fn of(files: &SharedFiles, options: &Options) -> Result<Self> {
        let Options {
            dos,
            basic,
            boot,
            joystick,
            disk,
            run,
            root,
            columns,
            seed,
            recipe,
            restore,
            as_shipped,
            patches,
            live,
            before_inference,
        } = options.clone();
        let root_sha256 = root.as_deref().map(|root| root_hash(files, root)).transpose()?;
        // A resumed game may have begun from a file that is gone.
        let restore_sha256 = restore.as_ref().and_then(|file| file_hash(files, file.as_ref()).ok());
        Ok(Self {
            dos,
            basic,
            boot,
            joystick,
            disk,
            run,
            root,
            root_sha256,
            columns,
            seed,
            recipe,
            restore,
            restore_sha256,
            as_shipped,
            patch: patches.text(),
            live,
            infers: !before_inference,
        })
    }

    /// The options to replay with. The files that the command line has `given` take the place of the recorded ones.
    pub(super) fn resolve(&self, search: &Search, given: &Options) -> Result<Options> {
        let Self { dos, boot, joystick, basic, run, columns, seed, as_shipped, live, .. } =
            self.clone();
        let root = match (&given.root, &self.root) {
            (None, Some(root)) => {
                let is_it = |path: &Path| {
                    self.root_sha256.is_some()
                        && root_hash(search.files, path).ok() == self.root_sha256
                };
                Some(reach(search, root, "--root ", is_it)?)
            }
            (given, _) => given.clone(),
        };
        let restore = match (&given.restore, &self.restore) {
            (None, Some(file)) if !file.is_empty() => {
                let is_it = |path: &Path| {
                    self.restore_sha256.is_some()
                        && file_hash(search.files, path).ok() == self.restore_sha256
                };
                Some(reach(search, file.as_ref(), "--restore=", is_it)?.display().to_string())
            }
            (given, recorded) => given.clone().or(recorded.clone()),
        };
        let patches = self.patch.as_ref().map(|text| Patches::parse(text.as_bytes(), ""));
        let recipe = given.recipe.clone().or(self.recipe.clone());
        Ok(Options {
            dos,
            basic,
            boot,
            joystick,
            disk: None,
            run,
            root,
            columns,
            seed,
            recipe,
            restore,
            as_shipped,
            patches: patches.transpose()?.unwrap_or_default().and(&given.patches),
            live,
            before_inference: !self.infers,
        })
    }
}

/// The recorded path, or its namesake beside the recording, if the user has offered it or it has the recorded hash.
fn reach(
    search: &Search,
    path: &Path,
    flag: &str,
    has_hash: impl Fn(&Path) -> bool,
) -> Result<PathBuf> {
    let candidates = [path.to_owned()].into_iter().chain(search.namesake(path));
    let found = candidates.into_iter().find(|path| search.offers(path) || has_hash(path));
    found.ok_or_else(|| not_offered(path, flag))
}

/// A recipe chooses what is compiled, so one from outside the program's folder must not lead into a folder that was not offered.
pub(super) fn recipe_for(search: &Search, recipe: &str, program: &Path) -> Result<String> {
    let (files, path) = (search.files, Path::new(recipe));
    let folder =
        if files.is_folder(program) { program } else { program.parent().unwrap_or(program) };
    let namesake = search.namesake(path).filter(|path| files.is_file(path));
    let Some(file) = Some(path.to_owned()).filter(|path| files.is_file(path)).or(namesake) else {
        return Ok(recipe.to_owned());
    };
    if is_built_in(recipe) {
        Ok(recipe.to_owned())
    } else if search.offers(&file) && search.offers(folder)
        || files.absolute(&file).parent() == Some(&files.absolute(folder))
    {
        Ok(file.display().to_string())
    } else {
        Err(not_offered(path, "--recipe "))
    }
}

fn not_offered(path: &Path, flag: &str) -> Error {
    let path = path.display();
    Error::new(format_args!(
        "the recording asks to read {path}, which is missing, changed or not its own; \
         put that beside it, or give `{flag}{path}` to `trapdoor replay`"
    ))
}

/// A notice for each flag that a recording has its own value for.
pub(super) fn overruled(given: &Options) -> impl Iterator<Item = String> {
    let flags = [
        (given.dos != Dos::default(), "--dos"),
        (given.basic.is_some(), "--basic"),
        (given.run.is_some(), "--run"),
        (given.boot != Boot::default(), "--boot"),
        (given.columns.is_some(), "--columns"),
        (given.seed.is_some(), "--seed"),
        (given.as_shipped, "--as-shipped"),
    ];
    let given = flags.into_iter().filter(|(is_given, _)| *is_given);
    given.map(|(_, flag)| format!("{flag} does nothing here: a recording has its own."))
}
