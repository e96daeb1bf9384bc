//! Takes the inventory of a ProDOS volume.

use super::directory::{self, ROOT_BLOCK};
use super::fork::{self, Fork};
use super::{Entry, MAX_LENGTH, Name, Storage, bitmap, file_type};
use crate::disk::inventory::{
    Attributes, DamageKind, File, FileSystem, Ledger, Owner, Stream, Unit, Volume, name,
};
use crate::disk::{BLOCK_SIZE, Block, Disk};

/// A prefix and a path of 64 characters each reach no deeper.
const DEEPEST: usize = 64;
const PASCAL_AREA: Storage = Storage::Other(4);

struct Scan<'a, 'l> {
    disk: &'a Disk,
    ledger: &'a mut Ledger<'l>,
    files: Vec<File>,
    /// Deleted entries and their folders' paths. They wait until it is known which blocks are in use.
    deleted: Vec<(String, Entry)>,
}

pub(in crate::disk) fn scan(disk: &Disk, ledger: &mut Ledger) -> Option<Volume> {
    let root = directory::root(disk).ok()?;
    let free = scan_bitmap(disk, ledger);
    let owner = ledger.structure("the volume's directory");
    let mut scan = Scan { disk, ledger, files: Vec::new(), deleted: Vec::new() };
    scan.folder(owner, &root, "");
    let mut next = 0;
    while let Some((folder, entry)) = scan.deleted.get(next).cloned() {
        scan.file(&folder, &entry);
        next += 1;
    }
    Some(Volume {
        file_system: FileSystem::Prodos,
        name: format!("/{}", escape(&root.name)),
        free: free * BLOCK_SIZE as u32,
        files: scan.files,
    })
}

/// Gives the number of free blocks.
fn scan_bitmap(disk: &Disk, ledger: &mut Ledger) -> u32 {
    let owner = ledger.structure("the map of free blocks");
    let total = directory::total_blocks(disk).unwrap_or(0);
    let Ok(extent) = bitmap::extent(disk) else {
        ledger.report(owner, DamageKind::BadChain, "it cannot be found");
        return 0;
    };
    let free = bitmap::lowest_free(disk, usize::MAX);
    if let Ok(free) = &free {
        for block in ROOT_BLOCK..total {
            ledger.map(Unit::Block(block), free.binary_search(&block).is_ok());
        }
    }
    for block in extent {
        ledger.claim(owner, Unit::Block(block));
    }
    free.map_or(0, |free| free.len() as u32)
}

fn escape(name: &Name) -> String {
    match name.as_bytes() {
        [] => "%00".into(),
        bytes => name::escape(bytes, |byte| byte == b'/'),
    }
}

impl Scan<'_, '_> {
    /// Reads a block for `owner`, unless it cannot be read.
    fn claim(&mut self, owner: Owner, block: u16) -> Option<Block> {
        let is_readable = !self.ledger.is_spent() && self.ledger.claim(owner, Unit::Block(block));
        self.disk.block(block).ok().filter(|_| is_readable)
    }

    /// `path` is empty, or ends with a slash.
    fn folder(&mut self, owner: Owner, folder: &Entry, path: &str) {
        if path.matches('/').count() > DEEPEST {
            return self.ledger.report(
                owner,
                DamageKind::BadChain,
                "nested too deep to be reached",
            );
        }
        let mut blocks = Vec::new();
        let mut next = Some(folder.key_block());
        while let Some(number) = next {
            let is_taken = self.ledger.is_claimed(Unit::Block(number));
            let Some(block) = self.claim(owner, number).filter(|_| !is_taken) else { break };
            let previous = blocks.last().map(|&(previous, _)| previous);
            if !directory::follows(&block, previous, folder.is_free()) {
                let unit = Unit::Block(number);
                self.ledger.report_at(owner, DamageKind::BadChain, "leads to no directory", unit);
                break;
            }
            next = directory::next_block(&block);
            blocks.push((number, block));
        }
        for entry in
            blocks.into_iter().flat_map(|(at, block)| directory::slots_in(folder, at, block))
        {
            if self.ledger.is_spent() {
                return;
            } else if !entry.is_free() && !folder.is_free() {
                self.file(path, &entry);
            } else if entry.is_free() && entry.name.is_legal() && self.ledger.spend() {
                self.deleted.push((path.to_owned(), entry));
            }
        }
    }

    fn file(&mut self, folder: &str, entry: &Entry) {
        let deleted = entry.is_free();
        let fork = if deleted {
            Fork { storage: likely_storage(entry), ..entry.fork }
        } else {
            entry.fork
        };
        let name = format!("{folder}{}", escape(&entry.name));
        let mut file = File {
            locked: entry.info.is_locked(),
            is_folder: fork.storage == Storage::Folder,
            deleted,
            ..File::new(name, Attributes::Prodos(entry.info), fork.blocks)
        };
        let owner = self.ledger.file(&file);
        match fork.storage {
            Storage::Folder => {
                let path = format!("{}/", file.name);
                self.files.push(file);
                return self.folder(owner, entry, &path);
            }
            Storage::Forked => {
                if let Some(key) = self.claim(owner, fork.key_block) {
                    let [data, resource] =
                        Fork::both(&key).map(|fork| self.fork(owner, &fork, false));
                    (file.data, file.resource) = (data, Some(resource));
                }
            }
            _ => file.data = self.fork(owner, &fork, deleted),
        }
        self.files.push(file);
    }

    fn fork(&mut self, owner: Owner, fork: &Fork, deleted: bool) -> Stream {
        let mut stream = Stream::default();
        match fork.levels() {
            _ if fork.key_block == 0 => {
                self.ledger.report(owner, DamageKind::BadChain, "has no key block")
            }
            Ok(levels) => self.tree(owner, fork.key_block, levels, 0, deleted, &mut stream),
            Err(_) if fork.storage == PASCAL_AREA => {
                for (nth, block) in (0..fork.blocks.into()).zip(fork.key_block..=u16::MAX) {
                    self.tree(owner, block, 0, nth, deleted, &mut stream);
                }
            }
            Err(_) => {
                self.ledger.report(owner, DamageKind::BadChain, "has an unknown storage type")
            }
        }
        stream.with_window(0..fork.length)
    }

    /// Claims a block and those below it, whose data starts with the file's `first` block.
    fn tree(
        &mut self,
        owner: Owner,
        block: u16,
        level: u32,
        first: u32,
        deleted: bool,
        stream: &mut Stream,
    ) {
        let Some(mut index) = self.claim(owner, block) else { return };
        if level == 0 {
            return stream.push(first, Unit::Block(block));
        }
        // Not every program swaps the halves of an index when it deletes the file.
        let strays = |index: &Block| {
            fork::pointers(index).filter(|&at| u32::from(at) >= self.disk.blocks()).count()
        };
        let mut swapped = index;
        fork::swap_halves(&mut swapped);
        if deleted && strays(&swapped) <= strays(&index) {
            index = swapped;
        }
        let starts = (first..=MAX_LENGTH / BLOCK_SIZE as u32).step_by(fork::span(level) as usize);
        for (start, below) in starts.zip(fork::pointers(&index)).filter(|&(_, below)| below != 0) {
            self.tree(owner, below, level - 1, start, deleted, stream);
        }
    }
}

/// Deleting a file wipes its storage type, but its size tells what that was.
fn likely_storage(entry: &Entry) -> Storage {
    match (entry.info.file_type, entry.blocks(), entry.length() as usize) {
        (file_type::DIR, ..) => Storage::Folder,
        (_, ..=1, _) => Storage::Seedling,
        (_, _, length) if length <= fork::span(2) as usize * BLOCK_SIZE => Storage::Sapling,
        _ => Storage::Tree,
    }
}
