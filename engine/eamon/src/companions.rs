//! The disks that a game may come to use, beside the one that it starts from.

use trapdoor_core::Floppy;

use crate::library::{Entry, Nearby};

impl Nearby {
    /// The other disks of an adventure, or for a Master all that are at hand. Nothing is read until it is asked for.
    pub fn companions<'a>(&'a self, first: &'a Floppy) -> impl Iterator<Item = Floppy> + 'a {
        let entries = std::iter::once(first).flat_map(|first| {
            let game = Entry::of(first.label.image.as_deref().unwrap_or("".as_ref()), &first.disk);
            let library = self.library();
            if game.is_master { library.entries.iter().collect() } else { library.set(&game) }
        });
        entries.filter_map(|entry| Floppy::read(&self.files, &entry.path).ok())
    }
}
