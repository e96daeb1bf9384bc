//! The files that were published or dropped. Each is fetched only when more than its first bytes are read.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use flate2::read::GzDecoder;
use serde::Deserialize;
use trapdoor_core::files::{Entry, Files, MemoryFiles, OpenFile, SharedFiles};
use wasm_bindgen::prelude::*;

/// Each read of a dropped file is a call to the browser's own process.
const READ_AHEAD: usize = 64 << 10;

#[wasm_bindgen(js_namespace = trapdoorFiles)]
extern "C" {
    /// A published file, in gzip.
    #[wasm_bindgen(catch)]
    fn packed(path: &str) -> Result<Vec<u8>, JsValue>;

    /// Part of a dropped file.
    #[wasm_bindgen(catch)]
    fn slice(path: &str, from: f64, length: usize) -> Result<Vec<u8>, JsValue>;
}

#[derive(Deserialize)]
pub(crate) struct PageFile {
    path: String,
    size: u64,
    /// The first bytes of a published file. A dropped one has none.
    head: Option<Vec<u8>>,
    summary: Option<String>,
    #[serde(skip)]
    unpacked: OnceLock<Vec<u8>>,
}

/// A game that is under way sees the files that are mounted later.
pub(crate) struct PageFiles(Mutex<Mounted>);

struct Mounted {
    /// The same paths with no content, for all that is asked about folders.
    tree: SharedFiles,
    files: BTreeMap<PathBuf, Arc<PageFile>>,
}

impl Mounted {
    fn of(listing: Vec<PageFile>) -> Self {
        let tree = MemoryFiles::of(listing.iter().map(|file| (&file.path, [])));
        let files = listing.into_iter().map(|it| (tree.absolute(it.path.as_ref()), Arc::new(it)));
        Self { files: files.collect(), tree }
    }
}

impl PageFiles {
    pub(crate) fn new() -> Self {
        Self(Mounted::of(Vec::new()).into())
    }

    pub(crate) fn mount(&self, listing: Vec<PageFile>) {
        *self.mounted() = Mounted::of(listing);
    }

    fn mounted(&self) -> MutexGuard<'_, Mounted> {
        self.0.lock().expect("there is one thread")
    }

    fn file(&self, path: &Path) -> Option<Arc<PageFile>> {
        let Mounted { tree, files } = &*self.mounted();
        files.get(&tree.absolute(path)).cloned()
    }
}

impl Files for PageFiles {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.file(path)
            .map_or_else(|| self.mounted().tree.entry(path), |file| Ok(Entry::File(file.size)))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        let file = self.file(path).ok_or(io::ErrorKind::NotFound)?;
        let reader = Reader { file, position: 0 };
        Ok(match reader.file.head {
            Some(_) => Box::new(reader),
            None => Box::new(BufReader::with_capacity(READ_AHEAD, reader)),
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.mounted().tree.list(folder)
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.mounted().tree.real_path(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.mounted().tree.absolute(path)
    }

    fn summary(&self, path: &Path) -> Option<String> {
        self.file(path)?.summary.clone()
    }
}

impl PageFile {
    fn content(&self) -> io::Result<&[u8]> {
        if let Some(content) = self.unpacked.get() {
            return Ok(content);
        }
        let cause = "it could not be fetched; check the connection and try again";
        let (packed, mut content) = (packed(&self.path).or(Err(io::Error::other(cause)))?, vec![]);
        GzDecoder::new(&packed[..]).read_to_end(&mut content)?;
        Ok(self.unpacked.get_or_init(|| content))
    }
}

struct Reader {
    file: Arc<PageFile>,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let from = self.position.min(self.file.size);
        let length = (self.file.size - from).min(buffer.len() as u64) as usize;
        let count = match &self.file.head {
            _ if length == 0 => 0,
            Some(head) if (from as usize) < head.len() => (&head[from as usize..]).read(buffer)?,
            Some(_) => self.file.content()?.get(from as usize..).unwrap_or(&[]).read(buffer)?,
            None => {
                let cause = "it has changed or gone since it was opened; open it again";
                let part = slice(&self.file.path, from as f64, length);
                (&part.or(Err(io::Error::other(cause)))?[..]).read(buffer)?
            }
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.file.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
