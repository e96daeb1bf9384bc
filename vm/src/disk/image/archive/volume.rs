//! The disk that is made of an archive's files.
//!
//! Saved games keep their changes by sector, so the same archive must give the same disk in every release.

use std::collections::{BTreeMap, BTreeSet};

use super::{ImageError, Member};
use crate::disk::dos33::{self, FileType};
use crate::disk::prodos::file_type::{BAS, BIN, DIR, INT, REL, SYS, TXT};
use crate::disk::prodos::{self, Info, NAME_LENGTH, Name, access};
use crate::disk::{BLOCK_SIZE, DEFAULT_VOLUME, Disk, MAX_BLOCKS, MAX_TRACKS, STANDARD_TRACKS};

const VOLUME_NAME: &[u8] = b"ARCHIVE";
/// Room for what a program writes.
const FREE_BLOCKS: usize = 560;
const FREE_ENTRIES: usize = 26;
const FREE_SECTORS: usize = 32;
/// As deep as an inventory looks.
const MAX_DEPTH: usize = 64;

const DOS_TYPES: [(u8, FileType); 5] = [
    (TXT, FileType::Text),
    (BIN, FileType::Binary),
    (BAS, FileType::Applesoft),
    (INT, FileType::Integer),
    (REL, FileType::Relocatable),
];

/// A disk of the members that could be unpacked.
pub(super) fn of(members: &[Member]) -> Result<Disk, ImageError> {
    let sound: Vec<&Member> = members.iter().filter(|member| member.problem.is_none()).collect();
    let sizes = [STANDARD_TRACKS, MAX_TRACKS].into_iter().filter(|_| is_for_dos(&sound));
    let in_dos = sizes.filter_map(|tracks| dos_disk(&sound, tracks)).next();
    in_dos.or_else(|| prodos_volume(&sound).ok()).ok_or(ImageError::Unsupported(
        "the archive's files do not fit on a ProDOS volume; unpack it first, with NuLib2 or CiderPress2",
    ))
}

/// Whether there are programs that will ask for files by names that only DOS has.
fn is_for_dos(members: &[&Member]) -> bool {
    let has_dos_name = |member: &Member| {
        Name::new(&member.path[0]).is_err() && !member.path[0].iter().any(u8::is_ascii_lowercase)
    };
    members.iter().any(|member| member.is_program())
        && members.iter().any(|member| member.is_from_dos || has_dos_name(member))
}

/// `None` if DOS cannot hold the files as they are.
fn dos_disk(members: &[&Member], tracks: u8) -> Option<Disk> {
    let mut disk = Disk::blank_floppy(tracks);
    dos33::format(&mut disk, DEFAULT_VOLUME).ok()?;
    for member in members {
        let [name] = &member.path[..] else { return None };
        let fits =
            name.is_ascii() && name.len() <= dos33::NAME_LENGTH && member.resource.is_empty();
        let name = dos33::Name::new(str::from_utf8(name).ok().filter(|_| fits)?);
        let (_, file_type) = DOS_TYPES.into_iter().find(|pair| pair.0 == member.info.file_type)?;
        let high_bit =
            |&byte: &u8| if file_type == FileType::Text && byte != 0 { byte | 0x80 } else { byte };
        let data: Vec<u8> = member.data.iter().map(high_bit).collect();
        dos33::find(&disk, &name).err()?;
        dos33::write_file(&mut disk, &name, file_type, member.info.aux_type, &data).ok()?;
        dos33::set_locked(&mut disk, &name, member.info.is_locked()).ok()?;
    }
    if dos33::find(&disk, &dos33::Name::new("HELLO")).is_ok() {
        dos33::set_greeting(&mut disk, &dos33::Name::new("HELLO")).ok()?;
    }
    let has_room = dos33::free_sectors(&disk).ok()? >= FREE_SECTORS || tracks == MAX_TRACKS;
    has_room.then(|| Disk::new(disk.layout, disk.to_image(), BTreeSet::new(), DEFAULT_VOLUME))
}

fn prodos_volume(members: &[&Member]) -> Result<Disk, prodos::Error> {
    let top = game_folder(members);
    let paths = members.iter().map(|member| &member.path[usize::from(top.is_some())..]);
    let at_top: BTreeSet<_> = paths.clone().map(<[_]>::first).collect();
    // An index for every 256 blocks, and generously for master indexes and for the folders on the way.
    let blocks = |fork: &[u8]| fork.len().div_ceil(BLOCK_SIZE) * 257 / 256 + 2;
    let needed = members
        .iter()
        .map(|member| blocks(&member.data) + blocks(&member.resource) + member.path.len());
    let size = (needed.sum::<usize>() + FREE_BLOCKS).min(MAX_BLOCKS - 1);

    let mut builder = Builder {
        disk: Disk::from_blocks(vec![0; size * BLOCK_SIZE]),
        folders: BTreeMap::new(),
        taken: BTreeMap::new(),
    };
    let name = legal(top.unwrap_or(VOLUME_NAME), "");
    prodos::format_for(
        &mut builder.disk,
        &name,
        members.len().min(2 * at_top.len()) + FREE_ENTRIES,
    )?;
    for (member, path) in members.iter().zip(paths) {
        builder.add(member, path)?;
    }
    if let Some(name) = greeting(&builder.disk) {
        prodos::set_greeting(&mut builder.disk, &name)?;
    }
    Ok(Disk::from_blocks(builder.disk.to_image()))
}

/// What to start where ProDOS would start nothing, or the wrong program: HELLO, or the only machine code.
fn greeting(disk: &Disk) -> Option<Name> {
    let files: Vec<_> = prodos::entries(disk, &prodos::find(disk, &[]).ok()?).flatten().collect();
    let names = |file_type| -> Vec<Name> {
        files.iter().filter(|file| file.info.file_type == file_type).map(|file| file.name).collect()
    };
    match [BAS, SYS, BIN].map(names).each_ref().map(Vec::as_slice) {
        [[], [only], _] | [[], [], [only]] => Some(*only),
        [programs, ..] => programs.iter().copied().find(|name| name.as_bytes() == b"HELLO"),
    }
}

/// The one folder that all else is in, if it has a program. It becomes the volume, so that the program starts.
fn game_folder<'a>(members: &[&'a Member]) -> Option<&'a [u8]> {
    let top = &members.iter().find(|member| member.is_program() && member.path.len() == 2)?.path[0];
    let is_inside =
        |member: &&Member| member.path[0] == *top && (member.path.len() > 1 || member.is_folder());
    members.iter().all(is_inside).then_some(top)
}

struct Builder<'a> {
    disk: Disk,
    /// The path on the volume of each folder of the archive.
    folders: BTreeMap<&'a [Vec<u8>], Vec<Name>>,
    /// The paths in use, and how many other names have come out as each.
    taken: BTreeMap<String, usize>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, member: &Member, path: &'a [Vec<u8>]) -> Result<(), prodos::Error> {
        if path.len() > MAX_DEPTH {
            return Err(prodos::Error::BadPath);
        }
        let Some((name, folder)) = path.split_last().filter(|_| !member.is_folder()) else {
            return self.folder(path).map(drop);
        };
        let folder = self.folder(folder)?;
        let path = self.unused(folder, name);
        let file_type = if member.info.file_type == DIR { 0 } else { member.info.file_type };
        let disk = &mut self.disk;
        let entry = prodos::create(disk, &path, file_type, member.info.aux_type)?;
        prodos::OpenFile::new(&entry)?.write(disk, &member.data)?;
        if !member.resource.is_empty() {
            prodos::add_resource_fork(disk, &path, &member.resource)?;
        }
        prodos::set_info(
            disk,
            &path,
            Info { file_type, access: member.info.access | access::READ, ..member.info },
        )?;
        // Each change first copies the list of those before it, to be able to take itself back.
        if disk.overlay().len() > disk.blocks() as usize / 16 {
            *disk = Disk::from_blocks(disk.to_image());
        }
        Ok(())
    }

    /// Finds or makes a folder.
    fn folder(&mut self, path: &'a [Vec<u8>]) -> Result<Vec<Name>, prodos::Error> {
        let Some((name, parent)) = path.split_last() else { return Ok(Vec::new()) };
        if let Some(known) = self.folders.get(path) {
            return Ok(known.clone());
        }
        let parent = self.folder(parent)?;
        let made = self.unused(parent, name);
        prodos::create(&mut self.disk, &made, DIR, 0)?;
        self.folders.insert(path, made.clone());
        Ok(made)
    }

    /// The path for a name in a folder, with a number at its end if an earlier name has come out the same.
    fn unused(&mut self, mut path: Vec<Name>, name: &[u8]) -> Vec<Name> {
        let key = |name: Name| format!("{path:?}{name}");
        let mut chosen = legal(name, "");
        let plain = key(chosen);
        while self.taken.contains_key(&key(chosen)) {
            let count = self.taken.entry(plain.clone()).or_default();
            *count += 1;
            chosen = legal(name, &format!(".{count}"));
        }
        self.taken.insert(key(chosen), 1);
        path.push(chosen);
        path
    }
}

/// The nearest name that ProDOS allows, ending in `suffix`.
fn legal(name: &[u8], suffix: &str) -> Name {
    let words = name.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.');
    let mut text =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b'.').to_ascii_uppercase();
    if !text.first().is_some_and(u8::is_ascii_alphabetic) {
        text.insert(0, b'X');
    }
    text.truncate(NAME_LENGTH - suffix.len());
    Name::unchecked(&[&text, suffix.as_bytes()].concat())
}
