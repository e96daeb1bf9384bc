//! A text file on a disk of either DOS, by the name that DOS 3.3 gives it.
//!
//! Under ProDOS a space in a name is a full stop, a slash parts it from its folder, and text has bit 7 clear.

use trapdoor_core::{Error, Result};
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::dos33::{self, FileType, Name};
use trapdoor_machine::disk::{Disk, prodos};

/// Where a ProDOS file says that a program loads.
const PROGRAM_START: u16 = 0x801;

/// Whether the disk starts ProDOS. One with both catalogs starts DOS 3.3.
pub fn is_prodos(disk: &Disk) -> bool {
    !dos33::is_present(disk) && prodos::is_present(disk)
}

/// The name of a file in a folder. The top of a disk has an empty name.
pub(crate) fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// A name as a command for this disk spells it.
pub(crate) fn spelt(disk: &Disk, name: &str) -> String {
    if is_prodos(disk) { name.replace(' ', ".") } else { name.to_owned() }
}

fn path(name: &str) -> Result<Vec<prodos::Name>, prodos::Error> {
    prodos::parse_path(name.replace(' ', "."))
}

/// Whether a file is there with something in it. OPEN leaves an empty one on the wrong disk.
pub(crate) fn has_file(disk: &Disk, name: &str) -> bool {
    if is_prodos(disk) {
        let entry = path(name).and_then(|path| prodos::find(disk, &path));
        return entry.is_ok_and(|entry| !entry.is_folder() && entry.length() > 0);
    }
    dos33::find(disk, &Name::new(name)).is_ok_and(|entry| {
        entry.sectors != 1 || dos33::read_sectors(disk, &entry).is_ok_and(|all| !all.is_empty())
    })
}

/// At most so many characters from an offset, up to the first gap. A file that is missing has none.
pub(crate) fn text_at(disk: &Disk, name: &str, offset: u32, most: usize) -> String {
    let mut bytes = vec![0; most];
    if is_prodos(disk) {
        let file = path(name).and_then(|path| prodos::open(disk, &path));
        // What cannot be read stays a gap.
        let _ = file.and_then(|mut file| {
            file.seek(disk, offset)?;
            file.read(disk, &mut bytes)
        });
    } else if let Ok(mut file) = dos33::open(disk, &Name::new(name)) {
        file.seek(offset);
        bytes = (0..most).map_while(|_| file.read_byte(disk).ok()).collect();
    }
    bytes.iter().take_while(|&&byte| byte != 0).map(|byte| char::from(byte & 0x7F)).collect()
}

/// The start of a file that is read line by line.
pub(crate) fn text(disk: &Disk, name: &str) -> String {
    text_at(disk, name, 0, 1024)
}

/// Writes at an offset of a file, which is made if need be.
pub(crate) fn write_at(disk: &mut Disk, name: &str, offset: u32, text: &str) -> Result<()> {
    if !is_prodos(disk) {
        let file = dos33::open_or_create(disk, &Name::new(name), FileType::Text);
        let mut file = file.map_err(Error::new)?;
        file.seek(offset);
        return file.write(disk, &high_ascii(text)).map_err(Error::new);
    }
    let write = |disk: &mut Disk| {
        let path = path(name)?;
        let entry = match prodos::find(disk, &path) {
            Err(prodos::Error::FileNotFound) => {
                prodos::create(disk, &path, prodos::file_type::TXT, 0)?
            }
            found => found?,
        };
        let mut file = prodos::OpenFile::new(&entry)?;
        file.set_length(disk, entry.length().max(offset))?;
        file.seek(disk, offset)?;
        file.write(disk, text.as_bytes())
    };
    disk.all_or_nothing(write).map_err(Error::new)
}

/// Makes a file of this text, in the place of any other of its name.
pub(crate) fn write(disk: &mut Disk, name: &str, text: &str) -> Result<()> {
    disk.all_or_nothing(|disk| delete(disk, name).and_then(|()| write_at(disk, name, 0, text)))
}

/// Sees that there is no such file, locked or not.
pub(crate) fn delete(disk: &mut Disk, name: &str) -> Result<()> {
    if is_prodos(disk) {
        let Some(path) = path(name).ok().filter(|path| prodos::find(disk, path).is_ok()) else {
            return Ok(());
        };
        let unlocked = prodos::set_locked(disk, &path, false);
        return unlocked.and_then(|()| prodos::delete(disk, &path)).map_err(Error::new);
    }
    let name = Name::new(name);
    match dos33::set_locked(disk, &name, false) {
        Err(dos33::Error::FileNotFound) => Ok(()),
        unlocked => unlocked.and_then(|()| dos33::delete(disk, &name)).map_err(Error::new),
    }
}

/// Saves a program of our own.
pub(crate) fn write_program(disk: &mut Disk, name: &str, listing: &str) -> Result<()> {
    let program = Program::from_listing(listing).map_err(Error::new)?;
    if is_prodos(disk) {
        let (kind, path) = (prodos::file_type::BAS, path(name).map_err(Error::new)?);
        prodos::write_file(disk, &path, kind, PROGRAM_START, program.bytes()).map_err(Error::new)
    } else {
        dos33::write_file(disk, &Name::new(name), FileType::Applesoft, 0, program.bytes())
            .map_err(Error::new)
    }
}

fn high_ascii(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| byte | 0x80).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_back_under_either_dos_and_stops_at_a_gap() {
        for mut disk in [dos33::empty_disk(), prodos::empty_disk(&prodos::Name::unchecked(b"V"))] {
            write(&mut disk, "THE LIST", "A LONGER LINE\r").unwrap();
            write(&mut disk, "THE LIST", "ONE\r").unwrap();
            write_at(&mut disk, "THE LIST", 900, "TWO\r").unwrap();
            assert_eq!(text(&disk, "THE LIST"), "ONE\r");
            assert_eq!(text_at(&disk, "THE LIST", 900, 99), "TWO\r");
            delete(&mut disk, "THE LIST").unwrap();
            assert!(!has_file(&disk, "THE LIST"));
        }
    }
}
