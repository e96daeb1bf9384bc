//! The worker's copy of the browser's storage, as the engine's store. page/worker/storage.js writes it behind.

use std::io;
use std::path::PathBuf;

use trapdoor_play::store::{Change, Guard, Listed, Store};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = trapdoorStore)]
extern "C" {
    fn read(name: &str) -> Option<Vec<u8>>;
    /// The JSON of each name, when it was written, and that time as text.
    fn list(folder: &str) -> String;
    fn put(name: &str, bytes: &[u8]);
    fn rename(from: &str, to: &str);
    fn remove(name: &str);
    fn claim(name: &str) -> bool;
    fn release(name: &str);
}

pub(crate) struct PageStore;

struct Claim(String);

impl Drop for Claim {
    fn drop(&mut self) {
        release(&self.0);
    }
}

impl Store for PageStore {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(read(name))
    }

    fn list(&self, folder: &str) -> Vec<Listed> {
        let all: Vec<(String, u64, String)> =
            serde_json::from_str(&list(folder)).expect("the worker lists in this form");
        let listed = |(name, written, time)| Listed { name, written: u128::from(written), time };
        all.into_iter().map(listed).collect()
    }

    fn apply(&self, batch: &[Change]) -> io::Result<()> {
        batch.iter().for_each(|change| match *change {
            Change::Put(name, bytes) => put(name, bytes),
            Change::Rename(from, to) => rename(from, to),
            Change::Remove(name) => remove(name),
        });
        Ok(())
    }

    /// Nobody waits: a write that another tab has overtaken is refused as a whole.
    fn lock(&self) -> io::Result<Guard> {
        Ok(Box::new(()))
    }

    fn claim(&self, name: &str) -> io::Result<Option<Guard>> {
        Ok(claim(name).then(|| Box::new(Claim(name.into())) as Guard))
    }

    fn place(&self, name: &str) -> PathBuf {
        name.into()
    }
}
