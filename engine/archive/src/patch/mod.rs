//! Makes the patch between two disks, applies one to an image, and reads and replaces a file's records.

mod hunks;
mod make;
mod records;
#[cfg(test)]
mod tests;

use std::path::Path;

use trapdoor_core::patch::{Action, Change, Misfit, Patch, Patches};
use trapdoor_core::{Error, Result};
use trapdoor_interp::basic::{Parts, Program};

pub use make::between;
pub use records::Record;

use crate::change::Editor;
use crate::opened::Opened;

/// The patch between two programs that are on no disk. `None` if they are the same.
pub fn between_programs(old: &Program, new: &Program) -> Result<Option<Patch>> {
    if old.basic() != new.basic() {
        return Err(Error::new("one program is in Applesoft, and the other in Integer BASIC"));
    }
    let action = Action::between(old, new);
    let changes = vec![Change { file: String::new(), action }];
    Ok((!changes[0].action.is_empty()).then_some(Patch { game: None, changes }))
}

/// The patch that gives a disk's program the lines of another.
pub fn for_program_on(opened: &Opened, name: &str, new: &Program) -> Result<Option<Patch>> {
    let (file, old) = (&opened.find(name, false)?.1.name, opened.program(name)?);
    // A listing knows nothing of where its program lay, or of what followed it.
    let parts = Parts { lines: new.parts().lines, ..old.parts() };
    let new = Program::from_parts(new.basic(), &parts).ok_or_else(|| opened.error("too long"))?;
    let Some(mut patch) = between_programs(&old, &new)? else { return Ok(None) };
    patch.changes[0].file.clone_from(file);
    Ok(Some(Patch { changes: patch.changes, ..make::named_for(opened) }))
}

/// Applies the patches of the file at `path` to an image. All must fit.
pub fn apply(editor: &mut Editor, patches: &Patches, path: &Path) -> Result<()> {
    let image = editor.location().path().to_owned();
    for patch in patches.iter() {
        let disk = patch.applied_to(editor.disk()).map_err(|it| refusal(path, &image, &it))?;
        editor.take_up(disk, patch.changes.iter().map(|change| &*change.file));
    }
    Ok(())
}

/// The same for the program that was read from `original`.
pub fn apply_to_program(
    program: Program,
    original: &Path,
    patches: &Patches,
    path: &Path,
) -> Result<Program> {
    let patched = patches.iter().try_fold(program, |old, patch| patch.applied_to_program(&old));
    patched.map_err(|misfit| refusal(path, original, &misfit))
}

fn refusal(patch: &Path, game: &Path, misfit: &Misfit) -> Error {
    Error::new(format_args!("{} does not fit {}: {misfit}", patch.display(), game.display()))
}
