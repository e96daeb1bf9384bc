//! The player's page, and what is put into it. web/page/protocol.d.ts has the page's side.

use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::Value;
use trapdoor_core::files::file_name;
use trapdoor_core::text::{counted, decode, printable};
use trapdoor_core::{AboutFile, Error, Options, Result};

#[cfg(feature = "web")]
const TEMPLATE: Option<&str> = Some(include_str!(concat!(env!("OUT_DIR"), "/play.html")));
#[cfg(not(feature = "web"))]
const TEMPLATE: Option<&str> = None;

/// How each of Trapdoor's pages starts, so that no other is replaced.
pub(super) const SIGNATURE: &str = "<!doctype html>\n<!-- Written by trapdoor publish. -->";
/// Enough to tell an archive by, so that looking through a folder fetches nothing.
const HEAD_BYTES: usize = 16;
const MOST_NAMED: usize = 6;

/// A game or a library, with its files. No path in it is one of this computer's.
#[derive(Default, Serialize)]
pub(super) struct Published {
    pub title: String,
    pub game: Game,
    pub files: Vec<PublishedFile>,
    /// The folder that a site's links start from.
    pub library: Option<&'static str>,
}

#[derive(Default, Serialize)]
pub(super) struct Game {
    pub path: Option<String>,
    pub options: Options,
    pub master: Option<String>,
}

#[derive(Serialize)]
pub(super) struct PublishedFile {
    pub path: String,
    size: usize,
    head: Vec<u8>,
    /// What a library would read from it.
    summary: Option<String>,
    /// Gzip in base 64, unless a site has that in `script`.
    pub packed: String,
    pub script: Option<String>,
}

impl PublishedFile {
    pub(super) fn new(path: String, bytes: &[u8]) -> Self {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(bytes).and_then(|()| packer.finish());
        let packed = BASE64_STANDARD.encode(packed.expect("memory takes any write"));
        let head = bytes[..bytes.len().min(HEAD_BYTES)].to_vec();
        Self { path, size: bytes.len(), head, summary: None, packed, script: None }
    }

    pub(super) fn with_summary(self, summary: Option<String>) -> Self {
        Self { summary, ..self }
    }
}

impl Published {
    /// What a visitor gets besides the player.
    pub(super) fn contents(&self) -> String {
        let names: Vec<_> = self.files.iter().map(|file| &file.path[..]).collect();
        match names.len() {
            0 => format!("with {}", self.title),
            1..=MOST_NAMED => format!("with {}", names.join(", ")),
            count => format!("with {}", counted(count, "file")),
        }
    }
}

/// The page with nothing in it yet.
pub(super) struct Player(&'static str);

impl Player {
    pub(super) fn built_in() -> Result<Self> {
        TEMPLATE.map(Self).ok_or_else(|| {
            Error::new(
                "this build lacks the browser's player; `cargo build --release --features web` makes one that has it",
            )
        })
    }

    pub(super) fn page(&self, published: &Published) -> String {
        let title = printable(&published.title).replace('&', "&amp;").replace('<', "&lt;");
        let json = serde_json::to_string(published).expect("its paths are text");
        let shelf_source = if published.library.is_some() { " 'self'" } else { "" };
        let (before, after) = self.0.split_once("{{published}}").expect("the page has its place");
        let before =
            before.replacen("{{shelf source}}", shelf_source, 1).replace("{{title}}", &title);
        // Nothing in a script's element may look like the end of it.
        [&before, &json.replace('<', "\\u003c"), after].concat()
    }
}

pub(super) fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| ["html", "htm"].iter().any(|it| end.eq_ignore_ascii_case(it)))
}

/// A path as a page has it, with `/` on every system.
pub(super) fn page_path(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A recording that names each of its files by `rename`, and not by where it lay.
pub(super) fn renamed_recording(
    path: &Path,
    bytes: &[u8],
    rename: &dyn Fn(&Path) -> Option<String>,
) -> Result<Vec<u8>> {
    fn walk(value: &mut Value, rename: &dyn Fn(&Path) -> Option<String>) {
        let Value::Object(fields) = value else {
            return value.as_array_mut().into_iter().flatten().for_each(|it| walk(it, rename));
        };
        for (name, value) in fields {
            match value {
                Value::String(text)
                    if ["path", "disk", "root", "recipe", "restore"].contains(&&**name) =>
                {
                    let path = PathBuf::from(text.replace('\\', "/"));
                    *text = rename(&path).unwrap_or_else(|| file_name(&path));
                }
                value => walk(value, rename),
            }
        }
    }
    let mut recording = serde_json::from_str(&decode(bytes)).about(path)?;
    walk(&mut recording, rename);
    Ok(recording.to_string().into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_and_a_file_name_stay_text() {
        let hostile = "</script><b>{{published}}";
        let files = vec![PublishedFile::new(hostile.into(), b"")];
        let published = Published { title: hostile.into(), files, ..Published::default() };
        let page =
            Player("<title>{{title}}</title><script>{{published}}</script>").page(&published);
        assert_eq!(page.matches('<').count(), 4, "{page}");
    }

    #[test]
    fn a_recording_loses_the_folders_of_any_system() {
        let json = r#"{"drives":[{"image":{"path":"C:\\me\\a.dsk"}}],"options":{"root":"/me/v7"}}"#;
        let renamed = renamed_recording(Path::new(""), json.as_bytes(), &|_| None).unwrap();
        let expected = r#"{"drives":[{"image":{"path":"a.dsk"}}],"options":{"root":"v7"}}"#;
        assert_eq!(String::from_utf8(renamed).unwrap(), expected);
    }
}
