//! A bulky value inside a JSON file: MessagePack, in gzip, in hexadecimal.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::{self, DeserializeOwned};
use serde::{Deserializer, Serialize, Serializer, ser};

const MAX_UNPACKED: u64 = 80 << 20;

pub(super) fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    let plain = rmp_serde::to_vec_named(value).map_err(ser::Error::custom)?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    let packed = packer.write_all(&plain).and_then(|()| packer.finish());
    hex::serialize(packed.map_err(ser::Error::custom)?, to)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    let packed: Vec<u8> = hex::deserialize(from)?;
    let mut plain = Vec::new();
    let mut unpacker = GzDecoder::new(&packed[..]).take(MAX_UNPACKED);
    unpacker.read_to_end(&mut plain).map_err(de::Error::custom)?;
    rmp_serde::from_slice(&plain).map_err(de::Error::custom)
}
