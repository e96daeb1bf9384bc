//! The files and folders of two ProDOS volumes, joined.

use trapdoor_machine::disk::prodos::{self, Entry, Error, Name, OpenFile, access};
use trapdoor_machine::disk::{BLOCK_SIZE, Disk};

use super::Merge;

/// More than any volume in use holds. One whose folders lie within each other has no end of them.
const MOST_FILES: usize = 100_000;
/// A path has at most 64 characters.
const DEEPEST: usize = 32;

/// Joins all but the `ruled` files at the top of the volume, and gives those of them that both disks have.
pub(super) fn join(
    how: Merge,
    before: &Disk,
    ours: &Disk,
    merged: &mut Disk,
    ruled: &[&'static str],
) -> Result<Vec<&'static str>, Error> {
    let mut left = Vec::new();
    for (path, entry) in walk(ours)? {
        let is_shared = prodos::find(merged, &path).is_ok();
        let rule = ruled.iter().find(|name| Name::new(name).is_ok_and(|name| path == [name]));
        if let Some(name) = rule.filter(|_| is_shared) {
            left.push(*name);
        } else if match how {
            Merge::Changes => !is_alike(before, ours, &path, &entry),
            Merge::Missing => !is_shared,
        } {
            copy(ours, merged, &path, &entry)?;
        }
    }
    let old = if how == Merge::Changes { walk(before)? } else { Vec::new() };
    // A folder comes before what is in it, and has to go after.
    for (path, entry) in old.into_iter().rev() {
        if prodos::find(ours, &path).is_err() && is_alike(merged, before, &path, &entry) {
            match erase(merged, &path) {
                Err(Error::Access) if entry.is_folder() => {}
                erased => erased?,
            }
        }
    }
    Ok(left)
}

fn walk(disk: &Disk) -> Result<Vec<(Vec<Name>, Entry)>, Error> {
    let mut all = vec![(Vec::new(), prodos::find(disk, &[])?)];
    let mut next = 0;
    while let Some((path, entry)) = all.get(next).cloned() {
        if all.len() > MOST_FILES || path.len() > DEEPEST {
            return Err(Error::Io);
        } else if entry.is_folder() {
            for inner in prodos::entries(disk, &entry) {
                all.push(inner.map(|inner| ([&path[..], &[inner.name]].concat(), inner))?);
            }
        }
        next += 1;
    }
    Ok(all.split_off(1))
}

/// Whether `other` has what `disk` has in this entry.
fn is_alike(other: &Disk, disk: &Disk, path: &[Name], entry: &Entry) -> bool {
    let Ok(found) = prodos::find(other, path) else { return false };
    let kind = |entry: &Entry| (entry.info.file_type, entry.info.aux_type, entry.info.is_locked());
    if entry.is_folder() || kind(entry) != kind(&found) {
        return entry.is_folder() && found.is_folder();
    }
    entry.length() == found.length()
        && prodos::read_file(disk, path) == prodos::read_file(other, path)
}

fn erase(disk: &mut Disk, path: &[Name]) -> Result<(), Error> {
    prodos::set_locked(disk, path, false).and_then(|()| prodos::delete(disk, path))
}

/// A file keeps its entry, since a game may have it open, and its holes.
fn copy(from: &Disk, to: &mut Disk, path: &[Name], entry: &Entry) -> Result<(), Error> {
    let mut target = match prodos::find(to, path) {
        Err(Error::FileNotFound) => prodos::create(to, path, entry.info.file_type, 0)?,
        found => found?,
    };
    if entry.is_folder() {
        return Ok(());
    }
    target.info.access |= access::WRITE;
    let (bytes, mut file) = (prodos::read_file(from, path)?, OpenFile::new(&target)?);
    file.set_length(to, 0)?;
    file.set_length(to, entry.length())?;
    for (offset, block) in (0..).step_by(BLOCK_SIZE).zip(bytes.chunks(BLOCK_SIZE)) {
        if offset == 0 || block.iter().any(|&byte| byte != 0) {
            file.seek(to, offset)?;
            file.write(to, block)?;
        }
    }
    prodos::set_info(to, path, entry.info)
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::disk::prodos::file_type::{DIR, TXT};
    use trapdoor_machine::disk::prodos::parse_path;

    use super::*;

    fn with_file(mut disk: Disk, path: &str, text: &str) -> Disk {
        prodos::write_file(&mut disk, &parse_path(path).unwrap(), TXT, 0, text.as_bytes()).unwrap();
        disk
    }

    fn text(disk: &Disk, path: &str) -> Option<String> {
        String::from_utf8(prodos::read_file(disk, &parse_path(path).unwrap()).ok()?).ok()
    }

    #[test]
    fn each_game_keeps_what_it_changed_in_any_folder() {
        let mut before = prodos::empty_disk(&Name::unchecked(b"V"));
        prodos::create(&mut before, &parse_path("F").unwrap(), DIR, 0).unwrap();
        let before = ["F/A", "F/B", "GONE"].iter().fold(before, |it, at| with_file(it, at, "OLD"));
        let mut ours = with_file(with_file(before.clone(), "F/A", "OUR"), "F/C", "NEW");
        prodos::delete(&mut ours, &parse_path("GONE").unwrap()).unwrap();
        let theirs = with_file(before.clone(), "F/B", "THEIRS");

        let merged = Merge::Changes.join(&before, &ours, &theirs, &[]).unwrap();
        let found = ["F/A", "F/B", "F/C", "GONE"].map(|path| text(&merged, path));
        assert_eq!(found, [Some("OUR".into()), Some("THEIRS".into()), Some("NEW".into()), None]);

        let older = Merge::Missing.join(&before, &before, &merged, &[]).unwrap();
        assert_eq!([text(&older, "F/A").unwrap(), text(&older, "GONE").unwrap()], ["OUR", "OLD"]);
    }
}
