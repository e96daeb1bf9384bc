//! Large volumes, whose images are stored once so that a turn writes only what has changed.
//!
//! An image is safe before any file names it and never changes, so a save is still replaced in one step.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use trapdoor_core::{AboutFile, Error, Floppy, Result};
use trapdoor_machine::disk::{Disk, Layout, Overlay};

use super::format::{Apart, Format, decode, encode};
use crate::store::{Change, Store};

/// A disk of no more blocks than a 5.25-inch one costs a turn little, and stays in its save.
const MOST_BLOCKS_KEPT_WHOLE: u32 = 400;

#[derive(Clone, Serialize, Deserialize)]
struct Image {
    disk: Disk,
}

impl Format for Image {
    const KIND: &str = "image";
    const VERSION: u32 = 1;
}

/// The stored images, and those of them that are in memory.
pub(super) struct Images {
    store: Rc<dyn Store>,
    /// By id, each with nothing written to it, and whether the store is known to have it sound.
    known: RefCell<HashMap<String, (Disk, bool)>>,
}

/// A save's own text chooses no path.
pub(super) fn image_name(id: &str) -> String {
    format!("images/{}.image", id.replace(|it: char| !it.is_ascii_hexdigit(), ""))
}

/// A disk as it was before anything was written to it.
pub(crate) fn unwritten(disk: &Disk) -> Disk {
    let mut disk = disk.clone();
    disk.set_overlay(Overlay::default()).expect("no changes fit any disk");
    disk
}

fn is_large(Floppy { label, disk }: &Floppy) -> bool {
    label.image.is_some()
        && disk.layout() == Layout::Blocks
        && disk.blocks() > MOST_BLOCKS_KEPT_WHOLE
}

impl Images {
    pub(super) fn new(store: Rc<dyn Store>) -> Self {
        Self { store, known: RefCell::default() }
    }

    /// Keeps the image of a large disk at hand. It then stands in for a stored one that is lost.
    pub(super) fn note(&self, floppy: &Floppy) {
        if is_large(floppy) {
            let mut known = self.known.borrow_mut();
            known.entry(floppy.label.id.clone()).or_insert((unwritten(&floppy.disk), false));
        }
    }

    /// A file's bytes, after storing the images that they name.
    pub(super) fn pack<T: Format>(&self, value: &T) -> Result<Vec<u8>> {
        let (mut value, mut apart) = (value.clone(), Vec::new());
        for floppy in value.floppies_mut() {
            if is_large(floppy) && self.keep(floppy)? {
                let disk = std::mem::replace(&mut floppy.disk, Disk::from_blocks(Vec::new()));
                apart.push(Apart { id: floppy.label.id.clone(), changes: disk.overlay().clone() });
            }
        }
        encode(&value, &apart)
    }

    /// Sees that a disk's image is stored and sound. False if the disk has to be written whole this time.
    fn keep(&self, floppy: &Floppy) -> Result<bool> {
        self.note(floppy);
        let (id, name) = (&floppy.label.id, image_name(&floppy.label.id));
        let (disk, is_stored) = self.known.borrow()[id].clone();
        if !disk.has_same_base(&floppy.disk) {
            return Ok(false);
        }
        if !is_stored && self.read(id)?.is_none_or(|stored| stored != disk) {
            let place = self.store.place(&name);
            // Another copy of Trapdoor may be writing it, and the shared lock may be held already.
            let Some(_claim) = self.store.claim("images/lock").about(&place)? else {
                return Ok(false);
            };
            let bytes = encode(&Image { disk: disk.clone() }, &[])?;
            self.store.apply(&[Change::Put(&name, &bytes)]).about(&place)?;
        }
        self.known.borrow_mut().insert(id.clone(), (disk, true));
        Ok(true)
    }

    fn read(&self, id: &str) -> Result<Option<Disk>> {
        let name = image_name(id);
        let place = self.store.place(&name);
        let Some(bytes) = self.store.read(&name).about(&place)? else { return Ok(None) };
        Ok(decode::<Image>(&bytes).about(&place)?.map(|(image, _)| image.disk))
    }

    /// A value with the disks that it lacks. A lost image is no damage to the file that names it.
    pub(super) fn unpack<T: Format>(&self, mut value: T, apart: Vec<Apart>) -> Result<T> {
        for Apart { id, changes } in apart {
            let Some(floppy) = value.floppies_mut().iter_mut().find(|it| it.label.id == id) else {
                continue;
            };
            let place = self.store.place(&image_name(&id));
            if !self.known.borrow().contains_key(&id) {
                let name = &floppy.label.name;
                let cause = format!("missing or damaged; open {name} again, which mends it");
                let disk = self.read(&id)?.ok_or_else(|| Error::file(&place, cause))?;
                self.known.borrow_mut().insert(id.clone(), (disk, true));
            }
            floppy.disk = self.known.borrow()[&id].0.clone();
            floppy.disk.set_overlay(changes).about(&place)?;
        }
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use trapdoor_core::Label;

    use super::*;
    use crate::store::MemoryStore;

    #[derive(Clone, Serialize, Deserialize)]
    struct Shelf(Vec<Floppy>);

    impl Format for Shelf {
        const KIND: &str = "shelf";
        const VERSION: u32 = 1;

        fn floppies_mut(&mut self) -> &mut [Floppy] {
            &mut self.0
        }
    }

    /// A megabyte that does not pack, with one block written.
    fn volume() -> Floppy {
        let next = |seed: &u32| Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
        let noise = std::iter::successors(Some(1), next).map(|seed| (seed >> 24) as u8);
        let mut disk = Disk::from_blocks(noise.take(1 << 20).collect());
        disk.write_block(7, &[7; 512]).unwrap();
        Floppy {
            label: Label { id: "ab".into(), name: "v.po".into(), image: Some("v".into()) },
            disk,
        }
    }

    fn reread(images: &Images, bytes: &[u8]) -> Result<Floppy> {
        let (value, apart) = decode::<Shelf>(bytes)?.unwrap();
        Ok(images.unpack(value, apart)?.0.remove(0))
    }

    #[test]
    fn a_file_holds_only_the_changes_and_another_run_reads_the_disk_whole() {
        let store = Rc::new(MemoryStore::default());
        let bytes = Images::new(store.clone()).pack(&Shelf(vec![volume()])).unwrap();
        assert!(bytes.len() < 1000);
        assert_eq!(reread(&Images::new(store), &bytes).unwrap(), volume());
    }

    #[test]
    fn a_damaged_image_is_reported_and_opening_the_original_mends_it() {
        let store = Rc::new(MemoryStore::default());
        let bytes = Images::new(store.clone()).pack(&Shelf(vec![volume()])).unwrap();
        store.apply(&[Change::Put(&image_name("ab"), b"rubbish")]).unwrap();
        let later = Images::new(store.clone());
        assert!(reread(&later, &bytes).unwrap_err().to_string().contains("open v.po again"));

        later.note(&volume());
        later.pack(&Shelf(vec![reread(&later, &bytes).unwrap()])).unwrap();
        assert_eq!(reread(&Images::new(store), &bytes).unwrap(), volume());
    }
}
