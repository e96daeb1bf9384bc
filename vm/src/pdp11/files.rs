//! A tree of files as a value. The host loads the originals into it, and a clone shares all that is not written to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Errno;

/// The most files and folders, originals included.
pub const MAX_FILES: usize = 30_000;
/// The most bytes in all the files that a guest has created or changed.
pub const MAX_WRITTEN_BYTES: usize = 16 << 20;

/// The number of a file or folder.
pub(super) type Inode = u16;

/// Unix gives the root this number.
pub(super) const ROOT: Inode = 2;

const MAX_LINKS: u16 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Content {
    File(Arc<ByteBuf>),
    /// Holds `.` and `..` like any other name.
    Folder(Arc<BTreeMap<Vec<u8>, Inode>>),
    Null,
    Terminal,
}

impl Content {
    pub(super) fn empty_file() -> Self {
        Self::File(Arc::default())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Node {
    pub content: Content,
    pub permissions: u16,
    pub links: u16,
    /// Whether the guest made or changed it, so that it counts towards the limit.
    written: bool,
}

impl Node {
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        if let Content::File(bytes) = &self.content { Some(bytes) } else { None }
    }

    pub(super) fn names(&self) -> Option<&BTreeMap<Vec<u8>, Inode>> {
        if let Content::Folder(names) = &self.content { Some(names) } else { None }
    }

    fn written_bytes(&self) -> usize {
        self.bytes().filter(|_| self.written).map_or(0, <[u8]>::len)
    }
}

/// The files that a guest has created or changed, by path. Those not written to since compare at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written(pub(super) BTreeMap<Vec<u8>, Arc<ByteBuf>>);

impl Written {
    /// Each path with its content.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.0.iter().map(|(path, bytes)| (&path[..], &bytes[..]))
    }
}

/// An original that a snapshot leaves out, with the length and checksum by which it is found again.
pub(super) type Omitted = (Inode, (usize, u32));

/// All the files that a guest can reach. Paths are bytes, with `/` between names, and case counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Files {
    nodes: Arc<BTreeMap<Inode, Node>>,
    written_bytes: usize,
}

impl Default for Files {
    fn default() -> Self {
        let names = Arc::new([(b".".to_vec(), ROOT), (b"..".to_vec(), ROOT)].into());
        let root =
            Node { content: Content::Folder(names), permissions: 0o777, links: 2, written: false };
        Self { nodes: Arc::new([(ROOT, root)].into()), written_bytes: 0 }
    }
}

impl Files {
    /// Adds an original file, and the folders that lead to it.
    pub fn add_file(&mut self, path: impl AsRef<[u8]>, bytes: Vec<u8>) -> Result<(), Errno> {
        self.add(path.as_ref(), Content::File(Arc::new(bytes.into())), 0o755)
    }

    /// Adds a folder and those that lead to it, unless they are there.
    pub fn add_folder(&mut self, path: impl AsRef<[u8]>) -> Result<(), Errno> {
        self.make_folders(path.as_ref()).map(drop)
    }

    /// The content of a file.
    pub fn get(&self, path: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.node(self.find(ROOT, path.as_ref()).ok()?).ok()?.bytes()
    }

    /// The names in a folder, in order, without `.` and `..`.
    pub fn names(&self, folder: impl AsRef<[u8]>) -> impl Iterator<Item = &[u8]> {
        let names = self.find(ROOT, folder.as_ref()).and_then(|folder| self.folder(folder));
        names.into_iter().flatten().map(|(name, _)| &name[..]).filter(|name| !is_dots(name))
    }

    /// Creates or replaces a file as if the guest had written it.
    pub fn put(&mut self, path: impl AsRef<[u8]>, bytes: &[u8]) -> Result<(), Errno> {
        let (folder, name) = split(path.as_ref());
        let folder = self.make_folders(folder)?;
        let file = match self.find(folder, name) {
            Ok(file) => file,
            Err(_) => self.create(folder, name, Content::empty_file(), 0o755)?,
        };
        self.resize(file, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// The path and content of every file that the guest has created or changed.
    pub fn written(&self) -> Written {
        let written = |(path, inode)| match self.node(inode).ok()? {
            Node { content: Content::File(bytes), written: true, .. } => {
                Some((path, Arc::clone(bytes)))
            }
            _ => None,
        };
        Written(self.paths().into_iter().filter_map(written).collect())
    }

    /// Every name but a folder's, with what it names.
    fn paths(&self) -> Vec<(Vec<u8>, Inode)> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::from([ROOT]));
        let mut folders = vec![(Vec::new(), ROOT)];
        while let Some((prefix, folder)) = folders.pop() {
            let names = self.folder(folder).into_iter().flatten();
            for (name, &inode) in names.filter(|(name, _)| !is_dots(name)) {
                if self.folder(inode).is_err() {
                    found.push(([&prefix[..], name].concat(), inode));
                } else if seen.insert(inode) {
                    folders.push(([&prefix[..], name, b"/"].concat(), inode));
                }
            }
        }
        found
    }

    fn originals(&self) -> impl Iterator<Item = (Omitted, &Content)> {
        self.nodes.iter().filter(|(_, node)| !node.written).filter_map(|(&inode, node)| {
            let bytes = node.bytes()?;
            Some(((inode, (bytes.len(), crc32fast::hash(bytes))), &node.content))
        })
    }

    /// Empties every file that the guest has not written to.
    pub(super) fn omit_originals(&mut self) -> Vec<Omitted> {
        let omitted: Vec<_> = self.originals().map(|original| original.0).collect();
        for (inode, _) in &omitted {
            let _ = self.node_mut(*inode).map(|node| node.content = Content::empty_file());
        }
        omitted
    }

    /// Puts back what was omitted. A file that has changed, such as a transcript, is taken as `source` has it now,
    /// and one that is gone is left empty. `None` if such a file `is_open`.
    pub(super) fn refill(
        &mut self,
        omitted: &[Omitted],
        source: &Self,
        is_open: impl Fn(Inode) -> bool,
    ) -> Option<()> {
        let known: BTreeMap<_, _> =
            source.originals().map(|((_, mark), content)| (mark, content)).collect();
        let paths: BTreeMap<_, _> =
            self.paths().into_iter().map(|(path, inode)| (inode, path)).collect();
        for (inode, mark) in omitted {
            let namesake = || source.node(source.find(ROOT, paths.get(inode)?).ok()?).ok();
            let content = match known.get(mark) {
                Some(&content) => Some(content),
                None if is_open(*inode) => return None,
                None => namesake().filter(|node| node.bytes().is_some()).map(|node| &node.content),
            };
            self.node_mut(*inode).ok()?.content =
                content.cloned().unwrap_or_else(Content::empty_file);
        }
        Some(())
    }

    pub(super) fn add(&mut self, path: &[u8], content: Content, mode: u16) -> Result<(), Errno> {
        let (folder, name) = split(path);
        let folder = self.make_folders(folder)?;
        let inode = self.create(folder, name, content, mode)?;
        self.node_mut(inode)?.written = false;
        Ok(())
    }

    fn make_folders(&mut self, path: &[u8]) -> Result<Inode, Errno> {
        components(path).try_fold(ROOT, |parent, name| {
            self.find(parent, name).or_else(|_| {
                let folder = self.create(parent, name, Content::Folder(Arc::default()), 0o777)?;
                self.link(folder, b".", folder)?;
                self.link(folder, b"..", parent)?;
                Ok(folder)
            })
        })
    }

    pub(super) fn node(&self, inode: Inode) -> Result<&Node, Errno> {
        self.nodes.get(&inode).ok_or(Errno::NotFound)
    }

    pub(super) fn node_mut(&mut self, inode: Inode) -> Result<&mut Node, Errno> {
        Arc::make_mut(&mut self.nodes).get_mut(&inode).ok_or(Errno::NotFound)
    }

    fn folder(&self, inode: Inode) -> Result<&BTreeMap<Vec<u8>, Inode>, Errno> {
        self.node(inode)?.names().ok_or(Errno::NotAFolder)
    }

    fn folder_mut(&mut self, inode: Inode) -> Result<&mut BTreeMap<Vec<u8>, Inode>, Errno> {
        match &mut self.node_mut(inode)?.content {
            Content::Folder(names) => Ok(Arc::make_mut(names)),
            _ => Err(Errno::NotAFolder),
        }
    }

    /// Follows a path from the folder `start`. The root is its own parent, but no path goes on from there.
    pub(super) fn find(&self, start: Inode, path: &[u8]) -> Result<Inode, Errno> {
        let mut here = if path.starts_with(b"/") { ROOT } else { start };
        let mut outside = false;
        for name in components(path) {
            if outside {
                return Err(Errno::Denied);
            }
            outside = here == ROOT && name == b"..";
            here = *self.folder(here)?.get(name).ok_or(Errno::NotFound)?;
        }
        Ok(here)
    }

    /// The folder that holds the last name of a path, and that name.
    pub(super) fn find_parent<'a>(
        &self,
        start: Inode,
        path: &'a [u8],
    ) -> Result<(Inode, &'a [u8]), Errno> {
        let (folder, name) = split(path);
        Ok((
            self.find(start, &[folder, b"."].concat()).or_else(|error| {
                // A folder that is being made has no `.` yet.
                if error == Errno::NotFound { self.find(start, folder) } else { Err(error) }
            })?,
            name,
        ))
    }

    pub(super) fn create(
        &mut self,
        folder: Inode,
        name: &[u8],
        content: Content,
        permissions: u16,
    ) -> Result<Inode, Errno> {
        if self.nodes.len() >= MAX_FILES {
            return Err(Errno::NoSpace);
        }
        let after_last = self.nodes.last_key_value().and_then(|(last, _)| last.checked_add(1));
        let unused = || (ROOT..=Inode::MAX).find(|inode| !self.nodes.contains_key(inode));
        let inode = after_last.or_else(unused).ok_or(Errno::NoSpace)?;
        let node = Node { content, permissions, links: 0, written: true };
        Arc::make_mut(&mut self.nodes).insert(inode, node);
        self.link(folder, name, inode).inspect_err(|_| self.discard_if_unnamed(inode))?;
        Ok(inode)
    }

    pub(super) fn link(&mut self, folder: Inode, name: &[u8], inode: Inode) -> Result<(), Errno> {
        let names = self.folder(folder)?;
        if name.is_empty() || names.contains_key(name) {
            return Err(Errno::Exists);
        }
        if names.len() >= MAX_FILES || self.node(inode)?.links >= MAX_LINKS {
            return Err(Errno::TooManyLinks);
        }
        self.folder_mut(folder)?.insert(name.to_vec(), inode);
        self.node_mut(inode)?.links += 1;
        Ok(())
    }

    /// Removes a name. The file stays until [`Self::discard_if_unnamed`], since it may be open.
    pub(super) fn unlink(&mut self, folder: Inode, name: &[u8]) -> Result<Inode, Errno> {
        let inode = self.folder_mut(folder)?.remove(name).ok_or(Errno::NotFound)?;
        let node = self.node_mut(inode)?;
        node.links = node.links.saturating_sub(1);
        Ok(inode)
    }

    pub(super) fn discard_if_unnamed(&mut self, inode: Inode) {
        if let Some(node) = self.nodes.get(&inode).filter(|node| node.links == 0) {
            self.written_bytes = self.written_bytes.saturating_sub(node.written_bytes());
            Arc::make_mut(&mut self.nodes).remove(&inode);
        }
    }

    /// Cuts a file or fills it up with zeros, and lends it for writing.
    pub(super) fn resize(&mut self, inode: Inode, length: usize) -> Result<&mut [u8], Errno> {
        let others = self.written_bytes.saturating_sub(self.node(inode)?.written_bytes());
        if others.saturating_add(length) > MAX_WRITTEN_BYTES {
            return Err(Errno::NoSpace);
        }
        let node = Arc::make_mut(&mut self.nodes).get_mut(&inode).ok_or(Errno::NotFound)?;
        let Content::File(bytes) = &mut node.content else { return Err(Errno::IsAFolder) };
        if length < bytes.len() {
            *bytes = Arc::new(bytes[..length].to_vec().into());
        }
        node.written = true;
        self.written_bytes = others + length;
        let bytes = Arc::make_mut(bytes);
        bytes.resize(length, 0);
        Ok(bytes)
    }
}

fn is_dots(name: &[u8]) -> bool {
    matches!(name, b"." | b"..")
}

fn components(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !name.is_empty())
}

/// The part of a path up to and with its last slash, and the name after that.
fn split(path: &[u8]) -> (&[u8], &[u8]) {
    let end = path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
    let start = path[..end].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    path[..end].split_at(start)
}
