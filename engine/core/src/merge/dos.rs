//! The files of two DOS 3.3 disks, joined.

use std::collections::BTreeMap;

use trapdoor_machine::disk::dos33::{self, FileType, Name, OpenFile};
use trapdoor_machine::disk::{Disk, SECTOR_SIZE};

use super::Merge;

#[derive(PartialEq)]
struct Content {
    file_type: FileType,
    locked: bool,
    /// By offset, since a random-access file has holes.
    sectors: Vec<(u32, Vec<u8>)>,
}

/// Joins all but the `ruled` files, and gives those of them that both disks have.
pub(super) fn join(
    how: Merge,
    before: &Disk,
    ours: &Disk,
    merged: &mut Disk,
    ruled: &[&'static str],
) -> Result<Vec<&'static str>, dos33::Error> {
    let (old, new, theirs) = (contents(before), contents(ours), contents(merged));
    let mut left = Vec::new();
    for (name, content) in &new {
        let is_wanted = match how {
            Merge::Changes => old.get(name) != Some(content),
            Merge::Missing => !theirs.contains_key(name),
        };
        let rule = ruled.iter().find(|file| Name::new(file) == Name(*name));
        if let Some(file) = rule.filter(|_| theirs.contains_key(name)) {
            left.push(*file);
        } else if is_wanted {
            copy(merged, &Name(*name), content)?;
        }
    }
    for (name, content) in &old {
        if how == Merge::Changes && !new.contains_key(name) && theirs.get(name) == Some(content) {
            erase(merged, &Name(*name))?;
        }
    }
    Ok(left)
}

fn contents(disk: &Disk) -> BTreeMap<[u8; dos33::NAME_LENGTH], Content> {
    /// Past the last record of any file that a game writes.
    const LONGEST: u32 = 1 << 20;
    let content = |entry: dos33::Entry| {
        let mut file = OpenFile::new(&entry);
        let mut sector = |offset| {
            file.seek(offset);
            let bytes = (0..SECTOR_SIZE).map(|_| file.read_byte(disk).ok());
            Some((offset, bytes.collect::<Option<_>>()?))
        };
        let sectors = (0..LONGEST).step_by(SECTOR_SIZE).filter_map(&mut sector).collect();
        (entry.name.0, Content { file_type: entry.file_type(), locked: entry.locked, sectors })
    };
    dos33::catalog(disk).flatten().map(content).collect()
}

fn erase(disk: &mut Disk, name: &Name) -> Result<(), dos33::Error> {
    match dos33::set_locked(disk, name, false) {
        Err(dos33::Error::FileNotFound) => Ok(()),
        unlocked => unlocked.and_then(|()| dos33::delete(disk, name)),
    }
}

fn copy(disk: &mut Disk, name: &Name, content: &Content) -> Result<(), dos33::Error> {
    erase(disk, name)?;
    let mut file = OpenFile::create(disk, name, content.file_type)?;
    for (offset, bytes) in &content.sectors {
        file.seek(*offset);
        file.write(disk, bytes)?;
    }
    dos33::set_locked(disk, name, content.locked)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(mut disk: Disk, name: &str) -> Disk {
        dos33::write_file(&mut disk, &Name::new(name), FileType::Text, 0, name.as_bytes()).unwrap();
        disk
    }

    fn names(disk: &Disk) -> Vec<String> {
        let mut names: Vec<_> = dos33::catalog(disk).flatten().map(|e| e.name.to_ascii()).collect();
        names.sort();
        names
    }

    #[test]
    fn both_games_keep_their_new_files_and_a_deletion_stands() {
        let before = with_file(dos33::empty_disk(), "OLD");
        let mut ours = with_file(before.clone(), "OURS");
        dos33::delete(&mut ours, &Name::new("OLD")).unwrap();
        let theirs = with_file(before.clone(), "THEIRS");
        let merged = Merge::Changes.join(&before, &ours, &theirs, &[]).unwrap();
        assert_eq!(names(&merged), ["OURS", "THEIRS"]);
        assert_eq!(dos33::read_file(&merged, &Name::new("OURS")).unwrap(), b"OURS");
    }
}
