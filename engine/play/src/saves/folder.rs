//! The data folder. Each write keeps the file that it replaces beside it, as the last good one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use trapdoor_core::{AboutFile, Notices, Result};

use super::format::{Apart, Format, decode};
use super::images::Images;
use crate::store::{Change, Guard, Listed, Store};

const PREVIOUS: &str = ".previous";

/// All that is kept for a user. It reports any damage that it comes upon.
#[derive(Clone)]
pub struct DataFolder {
    pub(super) store: Rc<dyn Store>,
    pub(super) images: Rc<Images>,
    /// What the user should be told.
    pub notices: Notices,
}

/// What could be read.
pub(super) struct Loaded<T> {
    pub value: Option<T>,
    /// Whether the value, if there is one, is older than it should be.
    pub is_damaged: bool,
}

pub(super) fn previous(name: &str) -> String {
    format!("{name}{PREVIOUS}")
}

impl DataFolder {
    /// What is in this store.
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { images: Rc::new(Images::new(store.clone())), store, notices: Notices::default() }
    }

    /// Where a user would look for a name in it.
    pub fn place(&self, name: &str) -> PathBuf {
        self.store.place(name)
    }

    /// Waits until no other copy of Trapdoor is at the shared files. It must not be held twice.
    pub(super) fn lock(&self) -> Result<Guard> {
        self.store.lock().about(&self.place("lock"))
    }

    pub(super) fn apply(&self, name: &str, batch: &[Change]) -> Result<()> {
        self.store.apply(batch).about(&self.place(name))
    }

    /// One writer at a time.
    pub(super) fn write<T: Format>(&self, name: &str, value: &T) -> Result<()> {
        self.apply(
            name,
            &[Change::Rename(name, &previous(name)), Change::Put(name, &self.images.pack(value)?)],
        )
    }

    /// Reads the file, or the one before it if that is damaged or a write was cut off between the two. It tells nobody.
    pub(super) fn peek<T: Format>(&self, name: &str) -> Result<Loaded<T>> {
        let mut loaded = Loaded { value: None, is_damaged: false };
        for candidate in [name, &previous(name)] {
            let place = self.place(candidate);
            if let Some(bytes) = self.store.read(candidate).about(&place)? {
                let unpack = |(value, apart)| self.images.unpack(value, apart);
                loaded.value = decode(&bytes).about(&place)?.map(unpack).transpose()?;
                if loaded.value.is_some() {
                    break;
                }
                loaded.is_damaged = true;
            }
        }
        Ok(loaded)
    }

    /// Reads a file without the images that it names.
    pub(super) fn outline<T: Format>(&self, name: &str) -> Result<Option<(T, Vec<Apart>)>> {
        let bytes = self.store.read(name).about(&self.place(name))?;
        bytes.map_or(Ok(None), |bytes| decode(&bytes).about(&self.place(name)))
    }

    /// Like [`Self::peek`], with any damage reported.
    pub(super) fn read<T: Format>(&self, name: &str) -> Result<Loaded<T>> {
        let loaded = self.peek(name)?;
        if loaded.is_damaged {
            let has_one = loaded.value.is_some();
            self.report_damage(
                name,
                if has_one { "using the last good one" } else { "there is no good one" },
            );
        }
        Ok(loaded)
    }

    pub(super) fn report_damage(&self, name: &str, remedy: &str) {
        self.notices.tell(format!("A save is damaged; {remedy} ({}).", self.place(name).display()));
    }

    /// Like [`Self::read`], for the file's writer.
    pub(super) fn recover<T: Format>(&self, name: &str) -> Result<Loaded<T>> {
        let loaded = self.read(name)?;
        if loaded.is_damaged {
            self.move_aside(name, None::<&T>)?;
        }
        Ok(loaded)
    }

    /// Moves a damaged file aside, so that it never becomes the last good one, and perhaps puts another in its place.
    pub(super) fn move_aside<T: Format>(&self, name: &str, mended: Option<&T>) -> Result<()> {
        let aside = format!("{name}.damaged");
        let bytes = mended.map(|value| self.images.pack(value)).transpose()?;
        let put = bytes.as_ref().map(|bytes| Change::Put(name, bytes));
        self.apply(name, &Vec::from_iter([Change::Rename(name, &aside)].into_iter().chain(put)))
    }

    /// Removes a file with the one before it.
    pub(super) fn delete(&self, name: &str) -> Result<()> {
        self.apply(name, &[Change::Remove(&previous(name)), Change::Remove(name)])
    }

    /// The files under a folder that have this ending, by name, also those of which only the one before is left.
    pub(super) fn list(&self, folder: &str, ending: &str) -> Vec<Listed> {
        let mut all = self.store.list(folder);
        all.sort_by_key(|file| !file.name.ends_with(PREVIOUS));
        let current = |file: Listed| {
            let name = file.name.strip_suffix(PREVIOUS).unwrap_or(&file.name).to_owned();
            name.ends_with(ending).then(|| (name.clone(), Listed { name, ..file }))
        };
        BTreeMap::from_iter(all.into_iter().filter_map(current)).into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::MemoryStore;

    const NAME: &str = "some/a.number";

    impl Format for u32 {
        const KIND: &str = "number";
        const VERSION: u32 = 1;
    }

    fn written_twice() -> DataFolder {
        let data = DataFolder::new(Rc::new(MemoryStore::default()));
        data.write(NAME, &1).unwrap();
        data.write(NAME, &2).unwrap();
        data
    }

    fn overwrite(data: &DataFolder, bytes: &[u8]) {
        data.apply(NAME, &[Change::Put(NAME, bytes)]).unwrap();
    }

    #[test]
    fn a_file_cut_short_anywhere_gives_way_to_the_one_before() {
        let data = written_twice();
        let whole = data.store.read(NAME).unwrap().unwrap();
        assert_eq!(data.read::<u32>(NAME).unwrap().value, Some(2));
        for length in 0..whole.len() {
            overwrite(&data, &whole[..length]);
            let value = data.read::<u32>(NAME).unwrap().value;
            assert_eq!((value, data.notices.take().len()), (Some(1), 1), "{length}");
        }
    }

    #[test]
    fn a_write_cut_off_between_its_renames_is_no_damage() {
        let data = written_twice();
        data.apply(NAME, &[Change::Rename(NAME, &previous(NAME))]).unwrap();
        assert_eq!(data.read::<u32>(NAME).unwrap().value, Some(2));
        assert!(data.notices.is_empty());
        assert_eq!(data.list("some", ".number")[0].name, NAME);
    }

    #[test]
    fn a_damaged_file_never_becomes_the_last_good_one() {
        let data = written_twice();
        overwrite(&data, b"rubbish");
        data.recover::<u32>(NAME).unwrap();
        data.write(NAME, &3).unwrap();
        assert_eq!(data.read::<u32>(&previous(NAME)).unwrap().value, Some(1));
    }

    #[test]
    fn a_later_format_is_refused_and_left_alone() {
        let data = written_twice();
        overwrite(&data, b"trapdoor number 2\n");
        let error = data.recover::<u32>(NAME).err().unwrap();
        assert!(error.to_string().contains("needs a newer Trapdoor"));
        assert!(data.store.read(NAME).unwrap().is_some());
    }
}
