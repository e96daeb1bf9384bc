//! A stored value: the line `trapdoor KIND VERSION`, then MessagePack in gzip, whose checksum shows damage.
//!
//! A second MessagePack value follows if the first lacks large volumes, whose images are stored apart.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use trapdoor_core::{Error, Floppy, Result};
use trapdoor_machine::disk::Overlay;

/// Room for the largest volumes in both drives, and changes to all of them.
const MAX_UNPACKED: u64 = 256 << 20;

/// A kind of stored file.
pub(crate) trait Format: Clone + Serialize + DeserializeOwned {
    const KIND: &str;
    const VERSION: u32;

    /// The disks in it whose images may be stored apart.
    fn floppies_mut(&mut self) -> &mut [Floppy] {
        &mut []
    }
}

/// A disk that a value lacks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Apart {
    /// Its id, which also names its image.
    pub id: String,
    /// All that has been written to it.
    pub changes: Overlay,
}

pub(crate) fn encode<T: Format>(value: &T, apart: &[Apart]) -> Result<Vec<u8>> {
    let header = format!("trapdoor {} {}\n", T::KIND, T::VERSION);
    let mut packer = GzEncoder::new(header.into_bytes(), Compression::fast());
    let mut plain = rmp_serde::to_vec_named(value).map_err(Error::new)?;
    if !apart.is_empty() {
        rmp_serde::encode::write_named(&mut plain, apart).map_err(Error::new)?;
    }
    packer.write_all(&plain).and_then(|()| packer.finish()).map_err(Error::new)
}

/// Gives `None` for a damaged file, and an error for one that a later release wrote.
pub(crate) fn decode<T: Format>(bytes: &[u8]) -> Result<Option<(T, Vec<Apart>)>> {
    let header = || {
        let rest = bytes.strip_prefix(format!("trapdoor {} ", T::KIND).as_bytes())?;
        let end = rest.iter().position(|&byte| byte == b'\n')?;
        Some((str::from_utf8(&rest[..end]).ok()?.parse::<u32>().ok()?, &rest[end + 1..]))
    };
    let Some((version, packed)) = header() else { return Ok(None) };
    if version > T::VERSION {
        return Err(Error::new(format_args!("format {version} needs a newer Trapdoor")));
    }
    let mut plain = Vec::new();
    let unpacked = GzDecoder::new(packed).take(MAX_UNPACKED).read_to_end(&mut plain);
    Ok(unpacked.ok().and_then(|_| {
        let mut rest = &plain[..];
        let value = rmp_serde::from_read(&mut rest).ok()?;
        Some((value, if rest.is_empty() { Vec::new() } else { rmp_serde::from_slice(rest).ok()? }))
    }))
}
