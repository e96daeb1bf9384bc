//! Containers: the files in which disks are kept, told apart by content and never by name.

use std::collections::BTreeSet;

use super::{DEFAULT_VOLUME, Disk, Layout, dos33, prodos};

/// The kind of file that a disk came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// The sectors and nothing else.
    Plain(Layout),
}

/// Why a file cannot be opened as a disk.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// Nothing in the file suggests a disk.
    #[error("not a disk image of any known kind")]
    Unknown,
}

/// Reads an image, and tells which container it came in.
pub fn open(bytes: &[u8]) -> Result<(Container, Disk), ImageError> {
    if bytes.is_empty() {
        return Err(ImageError::Empty);
    }
    if !Layout::DosOrder.holds(bytes.len()) {
        return Err(ImageError::Unknown);
    }
    let dos = Disk::new(Layout::DosOrder, bytes.to_vec(), BTreeSet::new(), DEFAULT_VOLUME);
    let prodos = Disk { layout: Layout::ProdosOrder, ..dos.clone() };
    let evidence = |disk| dos33::evidence(disk) + prodos::evidence(disk);
    let disk = if evidence(&prodos) > evidence(&dos) { prodos } else { dos };
    Ok((Container::Plain(disk.layout), disk))
}
