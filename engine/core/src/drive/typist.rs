//! Gives a machine the keys and disks of a key file, one wait at a time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use trapdoor_machine::console::Output;

use super::driver::{Driver, Inputs};
use super::input::Input;
use super::key_file::{Keys, Swap};
use crate::error::{Error, Result};
use crate::files::SharedFiles;
use crate::floppy::Floppy;
use crate::hash::sha256;

/// A place in a key file. Copies share the file, so that what is added to it comes again after going back.
#[derive(Clone)]
pub struct Typist<A = ()> {
    files: SharedFiles,
    script: Rc<RefCell<Keys>>,
    keys_typed: usize,
    swaps_made: usize,
    /// The id of the disk at each real path that has been swapped in.
    swapped: HashMap<PathBuf, String>,
    /// Whether standard input ends after the last key.
    pub ends_input: bool,
    has_ended_input: bool,
    /// Another source, which is asked first at each wait and before each key.
    pub ahead: Option<A>,
}

impl<A> Typist<A> {
    /// At the first key, with no source ahead of it.
    pub fn new(files: &SharedFiles, script: Keys) -> Self {
        Self {
            files: files.clone(),
            script: Rc::new(RefCell::new(script)),
            keys_typed: 0,
            swaps_made: 0,
            swapped: HashMap::new(),
            ends_input: true,
            has_ended_input: false,
            ahead: None,
        }
    }

    /// Whether any key is left.
    pub(crate) fn has_keys(&self) -> bool {
        self.keys_typed < self.script.borrow().keys.len()
    }

    /// Adds keys at the end.
    pub fn add_keys(&self, keys: impl IntoIterator<Item = u8>) -> Result<()> {
        if self.has_ended_input {
            return Err(Error::new(
                "the program has been told that its input has ended; go back first",
            ));
        }
        self.script.borrow_mut().keys.extend(keys);
        Ok(())
    }

    /// Adds a swap of drive 1 at the end, if the image can be read.
    pub fn add_swap(&self, image: &Path) -> Result<()> {
        Floppy::read(&self.files, image)?;
        let Keys { keys, swaps } = &mut *self.script.borrow_mut();
        swaps.push(Swap {
            after_keys: keys.len(),
            drive: 1,
            image: image.to_owned(),
            is_eager: true,
        });
        Ok(())
    }

    /// Drops all that has not been given yet.
    pub fn forget_rest(&self) {
        let Keys { keys, swaps } = &mut *self.script.borrow_mut();
        keys.truncate(self.keys_typed);
        swaps.truncate(self.swaps_made);
    }

    fn due_swap(&self) -> Option<Swap> {
        let script = self.script.borrow();
        let waiting = script.swaps[self.swaps_made..].iter();
        let due = waiting.take_while(|swap| swap.after_keys == self.keys_typed);
        due.clone()
            .next()
            .filter(|_| self.has_keys() || due.clone().any(|swap| swap.is_eager))
            .cloned()
    }

    /// A disk that comes back keeps what was written to it. Two files with the same content are still two disks.
    fn swap(&mut self, Swap { drive, image, .. }: &Swap, driver: &mut Driver) -> Result<()> {
        if driver.guest.apple().is_none() {
            return Err(Error::file(image, format_args!("this machine has no drive {drive}")));
        }
        driver.read_drives();
        let path = self.files.real_path(image).unwrap_or_else(|_| self.files.absolute(image));
        let is_from_path = |floppy: &&Floppy| {
            let image = floppy.label.image.as_deref();
            image.is_some_and(|image| self.files.real_path(image).is_ok_and(|real| real == path))
        };
        let known = self.swapped.get(&path).and_then(|id| driver.drives.get(id));
        let floppy = match known.or_else(|| driver.drives.disks.iter().find(is_from_path)) {
            Some(floppy) => floppy.clone(),
            None => {
                let mut floppy = Floppy::read(&self.files, image)?;
                if driver.drives.get(&floppy.label.id).is_some() {
                    floppy.label.id = sha256(path.as_os_str().as_encoded_bytes());
                }
                floppy
            }
        };
        self.swapped.insert(path, floppy.label.id.clone());
        driver.give(Input::Insert { drive: *drive, disk: Box::new(floppy) });
        Ok(())
    }
}

impl<A: Inputs> Inputs for Typist<A> {
    fn feed(&mut self, driver: &mut Driver) -> Result<()> {
        self.ahead.iter_mut().try_for_each(|ahead| ahead.feed(driver))?;
        if driver.wait().is_none() {
            return Ok(());
        }
        while let Some(swap) = self.due_swap() {
            self.swap(&swap, driver)?;
            self.swaps_made += 1;
        }
        let key = self.script.borrow().keys.get(self.keys_typed).copied();
        if let Some(key) = key {
            self.ahead.iter_mut().for_each(|ahead| ahead.before_key(driver, key));
            driver.give(Input::Key(key));
            self.keys_typed += 1;
        } else if self.ends_input && !self.has_ended_input && driver.guest.apple().is_none() {
            self.has_ended_input = driver.give(Input::EndOfFile);
        }
        Ok(())
    }

    fn observe(&mut self, driver: &Driver, output: &Output) {
        self.ahead.iter_mut().for_each(|ahead| ahead.observe(driver, output));
    }

    fn next_due(&self) -> u64 {
        self.ahead.as_ref().map_or(u64::MAX, A::next_due)
    }
}
