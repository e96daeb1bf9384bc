//! The file that lies among extracted files and says what their names and contents cannot.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use trapdoor_core::files::SharedFiles;
use trapdoor_core::text::decode;
use trapdoor_core::{AboutFile, Error, Result};

pub(crate) const FILE_NAME: &str = "trapdoor-disk.json";
pub const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub version: u32,
    /// The program that a DOS disk starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greeting: Option<String>,
    /// In the order of the catalog.
    pub files: Vec<Record>,
}

/// How an extracted file stands for the one on the disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Listing,
    Text,
    #[default]
    Raw,
    Folder,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The name on the disk.
    pub name: String,
    /// The extracted file, from the manifest's folder and with slashes.
    pub path: String,
    pub form: Form,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aux_type: Option<u16>,
    pub locked: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Range<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prodos: Option<ProdosDetails>,
    /// The extracted resource fork.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub damaged: bool,
}

/// The access byte, and the words of each date and time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProdosDetails {
    pub access: u8,
    pub created: [u16; 2],
    pub modified: [u16; 2],
}

impl Manifest {
    /// The manifest in `folder`, if there is one.
    pub fn read(files: &SharedFiles, folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !files.is_file(&path) {
            return Ok(None);
        }
        let manifest: Self = serde_json::from_str(&decode(&files.read(&path)?)).about(&path)?;
        if manifest.version > VERSION {
            return Err(Error::file(&path, "a later Trapdoor wrote this; upgrade to read it"));
        }
        Ok(Some(manifest))
    }
}
