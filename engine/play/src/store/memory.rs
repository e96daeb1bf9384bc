//! A store that lasts as long as the program, for tests and for a host that can keep nothing.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::rc::{Rc, Weak};

use super::{Change, Guard, Listed, Store};

/// Contents in memory.
#[derive(Default)]
pub struct MemoryStore {
    contents: RefCell<BTreeMap<String, (u128, Vec<u8>)>>,
    claims: RefCell<BTreeMap<String, Weak<()>>>,
    puts: Cell<u128>,
}

impl Store for MemoryStore {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.contents.borrow().get(name).map(|(_, bytes)| bytes.clone()))
    }

    fn list(&self, folder: &str) -> Vec<Listed> {
        let (contents, start) = (self.contents.borrow(), format!("{folder}/"));
        let under = contents.iter().filter(|(name, _)| name.starts_with(&start));
        under
            .map(|(name, &(written, _))| Listed {
                name: name.clone(),
                written,
                time: String::new(),
            })
            .collect()
    }

    fn apply(&self, batch: &[Change]) -> io::Result<()> {
        let mut contents = self.contents.borrow_mut();
        for change in batch {
            match *change {
                Change::Put(name, bytes) => {
                    self.puts.update(|puts| puts + 1);
                    contents.insert(name.into(), (self.puts.get(), bytes.into()));
                }
                Change::Rename(from, to) => {
                    let moved = contents.remove(from);
                    contents.extend(moved.map(|content| (to.into(), content)));
                }
                Change::Remove(name) => drop(contents.remove(name)),
            }
        }
        Ok(())
    }

    fn lock(&self) -> io::Result<Guard> {
        Ok(Box::new(()))
    }

    fn claim(&self, name: &str) -> io::Result<Option<Guard>> {
        let mut claims = self.claims.borrow_mut();
        if claims.get(name).is_some_and(|claim| claim.strong_count() > 0) {
            return Ok(None);
        }
        let guard = Rc::new(());
        claims.insert(name.into(), Rc::downgrade(&guard));
        Ok(Some(Box::new(guard)))
    }

    fn place(&self, name: &str) -> PathBuf {
        name.into()
    }
}
