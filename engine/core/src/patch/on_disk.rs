//! Makes a patch's changes to a disk. A file is written in place, so it keeps its catalog entry, its lock and its holes.

use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::inventory::{Attributes, File, FileSystem, Inventory, Volume, name};
use trapdoor_machine::disk::{Disk, SECTOR_SIZE, dos33, prodos};

use super::model::{Action, Change, Patch, Unit, sum};
use super::parts::with_bit_7_turned;
use super::{lines, parts};
use crate::on_disk::program;

/// Why a patch does not fit. A later kind says more about a game than an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Misfit {
    #[error("a patch changes only Apple II disks and BASIC programs")]
    NoApple,
    #[error(
        "it is for {0}; to try it here all the same, remove its `for` row and the number after `end`"
    )]
    Game(String),
    #[error("there is no file {0}")]
    Missing(String),
    #[error("{0}")]
    Contents(String),
    #[error("all its changes have been made already")]
    Applied,
}

fn is_named(found: &str, wanted: &str) -> bool {
    name::unescape(found).eq_ignore_ascii_case(&name::unescape(wanted))
}

fn find<'a>(inventory: &'a Inventory, wanted: &str) -> Option<&'a File> {
    let is_exact = |file: &&File| name::unescape(&file.name) == name::unescape(wanted);
    let is_like = |file: &&File| is_named(&file.name, wanted);
    inventory.files().find(is_exact).or_else(|| inventory.files().find(is_like))
}

/// A text file's contents without DOS's bit 7.
pub fn text_of(file: &File, disk: &Disk) -> Vec<u8> {
    let bytes = file.data.read(disk);
    if matches!(file.attributes, Attributes::Dos { .. }) {
        with_bit_7_turned(&bytes)
    } else {
        bytes
    }
}

impl Patch {
    /// One with no changes yet, for the game of this name if the disk can be known by that.
    pub fn naming(game: Option<String>, disk: &Disk) -> Self {
        let game = game.map(|game| name::escape(game.trim_end().as_bytes(), |_| false));
        Some(Self { game, changes: Vec::new() }).filter(|it| it.is_for(disk)).unwrap_or_default()
    }

    /// Whether the disk is the game that the patch names, if it names one.
    pub(super) fn is_for(&self, disk: &Disk) -> bool {
        self.game.as_ref().is_none_or(|game| {
            let inventory = Inventory::of(disk);
            find(&inventory, game).is_some()
                || inventory.volumes.iter().any(|volume| is_named(&volume.name, game))
        })
    }

    /// The disk with all the changes made.
    pub fn applied_to(&self, original: &Disk) -> Result<Disk, Misfit> {
        if !self.is_for(original) {
            return Err(Misfit::Game(self.game.clone().unwrap_or_default()));
        }
        let mut disk = original.clone();
        self.changes.iter().try_for_each(|change| change.make(&mut disk))?;
        if disk == *original { Err(Misfit::Applied) } else { Ok(disk) }
    }

    /// The same for a program that is on no disk, whatever it is called.
    pub fn applied_to_program(&self, original: &Program) -> Result<Program, Misfit> {
        let [Change { action: Action::Program { rows, origin, tail }, .. }] = &self.changes[..]
        else {
            return Err(Misfit::Contents("it changes more than one program's lines".into()));
        };
        let changed = lines::apply(original, rows, *origin, tail.as_deref());
        Some(changed.map_err(Misfit::Contents)?).filter(|it| it != original).ok_or(Misfit::Applied)
    }
}

impl Change {
    /// Makes it, unless it has been made. After an error the disk may be half changed.
    pub fn make(&self, disk: &mut Disk) -> Result<(), Misfit> {
        let inventory = Inventory::of(disk);
        let file = self.file_in(&inventory, disk)?;
        let name = file.map_or(&self.file, |file| &file.name);
        let made = match (&self.action, file) {
            (Action::Remove(_), None) => Ok(()),
            (Action::Add { file_type, address }, None) => {
                let is_prodos = |it: &Volume| it.file_system == FileSystem::Prodos;
                add(disk, inventory.volumes.iter().all(is_prodos), name, *file_type, *address)
            }
            (_, None) => return Err(Misfit::Missing(name.clone())),
            (action, Some(file)) => change(disk, file, action),
        };
        made.map_err(|cause| Misfit::Contents(format!("{name}: {cause}")))
    }

    /// A change that was made to a listing has no name, and is for the one program that it fits.
    fn file_in<'a>(&self, all: &'a Inventory, disk: &Disk) -> Result<Option<&'a File>, Misfit> {
        let (Action::Program { rows, .. }, "") = (&self.action, &*self.file) else {
            return Ok(find(all, &self.file));
        };
        let fits =
            |file: &&File| program(file, disk).is_some_and(|it| lines::due(&it, rows).is_ok());
        match all.files().filter(fits).collect::<Vec<_>>()[..] {
            [file] => Ok(Some(file)),
            [] => Err(Misfit::Missing("with the lines that it expects".into())),
            _ => Err(Misfit::Contents("it fits several programs; name one after `program`".into())),
        }
    }
}

fn change(disk: &mut Disk, file: &File, action: &Action) -> Result<(), String> {
    let old = file.data.read(disk);
    let new = match action {
        Action::Add { file_type, .. } => {
            let found = match file.attributes {
                Attributes::Dos { type_byte, .. } => type_byte,
                Attributes::Prodos(info) => info.file_type,
                Attributes::Rt11 => !file_type,
            };
            return (found == *file_type).then_some(()).ok_or("it is there already".into());
        }
        Action::Remove(Some(expected)) if !file.is_folder && *expected != sum(&old) => {
            return Err("it is not the file that the patch removes".into());
        }
        Action::Remove(_) => return remove(disk, file),
        Action::Program { rows, origin, tail } => {
            let program = program(file, disk).ok_or("it is not a BASIC program")?;
            lines::apply(&program, rows, *origin, tail.as_deref())?.bytes().to_vec()
        }
        Action::Parts(Unit::Byte, hunks) => parts::apply(&old, Unit::Byte, hunks)?,
        Action::Parts(unit, hunks) => {
            let text = parts::apply(&text_of(file, disk), *unit, hunks)?;
            let is_dos = matches!(file.attributes, Attributes::Dos { .. });
            if is_dos { with_bit_7_turned(&text) } else { text }
        }
    };
    if new == old { Ok(()) } else { rewrite(disk, file, &old, &new) }
}

fn dos_name(text: &str) -> Result<dos33::Name, String> {
    name::to_dos(text).ok_or("a DOS name has 1 to 30 characters".into())
}

fn prodos_path(text: &str) -> Vec<prodos::Name> {
    text.split('/').map(|part| prodos::Name::unchecked(&name::unescape(part))).collect()
}

fn dos_failure(error: dos33::Error) -> String {
    match error {
        dos33::Error::DiskFull => "the disk is full".into(),
        _ => "the disk is damaged; see `disk check`".into(),
    }
}

fn add(disk: &mut Disk, is_prodos: bool, name: &str, kind: u8, address: u16) -> Result<(), String> {
    if is_prodos {
        let path = prodos::parse_path(name::unescape(name));
        let created = path.and_then(|path| prodos::create(disk, &path, kind, address));
        return created.map(drop).map_err(|cause| cause.to_string());
    }
    let file_type = dos33::FileType::from_byte(kind);
    dos33::write_file(disk, &dos_name(name)?, file_type, address, &[]).map_err(dos_failure)
}

fn remove(disk: &mut Disk, file: &File) -> Result<(), String> {
    if let Attributes::Prodos(_) = file.attributes {
        let path = prodos_path(&file.name);
        let removed = prodos::set_locked(disk, &path, false).and(prodos::delete(disk, &path));
        return removed.map_err(|cause| cause.to_string());
    }
    let name = dos_name(&file.name)?;
    dos33::set_locked(disk, &name, false).and(dos33::delete(disk, &name)).map_err(dos_failure)
}

/// Replaces the contents of a file. Only the sectors that differ are written.
fn rewrite(disk: &mut Disk, file: &File, old: &[u8], new: &[u8]) -> Result<(), String> {
    match file.attributes {
        Attributes::Dos { type_byte, address } => {
            let file_type = dos33::FileType::from_byte(type_byte);
            let header = file_type.header(address.unwrap_or(0), new.len());
            let mut stored = [&header.ok_or("it would be longer than 64K")?, new].concat();
            // Text ends at a zero, and is the only kind of file that may have holes.
            let is_text = file_type == dos33::FileType::Text;
            stored.resize(stored.len().max(if is_text { old.len() } else { 0 }), 0);
            let name = dos_name(&file.name)?;
            let mut write = || {
                dos33::set_locked(disk, &name, false)?;
                let mut open = dos33::open(disk, &name)?;
                for (offset, bytes) in differing(is_text.then_some(old), &stored) {
                    open.seek(offset);
                    open.write(disk, bytes)?;
                }
                dos33::set_locked(disk, &name, file.locked)
            };
            write().map_err(dos_failure)
        }
        Attributes::Prodos(info) => {
            let path = prodos_path(&file.name);
            let mut write = || {
                prodos::set_locked(disk, &path, false)?;
                let mut open = prodos::open(disk, &path)?;
                open.set_length(disk, new.len() as u32)?;
                for (offset, bytes) in differing(Some(old), new) {
                    open.seek(disk, offset)?;
                    open.write(disk, bytes)?;
                }
                prodos::set_info(disk, &path, info)
            };
            write().map_err(|cause| cause.to_string())
        }
        Attributes::Rt11 => Err("Trapdoor does not change RT-11 disks".into()),
    }
}

/// The sectors of `new` that are not as in `old`, past whose end are zeros, each with its offset.
fn differing<'a>(old: Option<&'a [u8]>, new: &'a [u8]) -> impl Iterator<Item = (u32, &'a [u8])> {
    (0..).step_by(SECTOR_SIZE).zip(new.chunks(SECTOR_SIZE)).filter(move |&(offset, bytes)| {
        let before = |old: &'a [u8]| old.get(offset as usize..).unwrap_or_default().iter();
        old.is_none_or(|old| {
            bytes.iter().ne(before(old).chain([0; SECTOR_SIZE].iter()).take(bytes.len()))
        })
    })
}
