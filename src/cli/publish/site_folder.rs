//! Writes a site. A list in its folder says what Trapdoor wrote, and nothing else is ever replaced or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use trapdoor_core::{AboutFile, Error, Result};

use crate::host::write;

const LIST: &str = ".trapdoor-site";
const HEADER: &str = "trapdoor site 1";

/// Makes the folder hold these files, and none other of an earlier run's. It changes nothing if one is in the way.
pub(super) fn write(folder: &Path, contents: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let earlier = read_list(folder)?;
    for name in contents.keys() {
        let path = folder.join(name);
        if !is_plain(folder, name) {
            return Err(Error::file(
                &path,
                "a link or a file is on the way to this name; move it, or choose another folder",
            ));
        } else if !earlier.contains(name) && path.symlink_metadata().is_ok() {
            return Err(Error::file(
                &path,
                "Trapdoor did not write this file; move it, or choose another folder",
            ));
        }
    }
    fs::create_dir_all(folder).about(folder)?;
    // A run that is cut off leaves no file that the next would take for a stranger's.
    write_list(folder, earlier.iter().chain(contents.keys()).collect())?;
    for (name, bytes) in contents {
        let path = folder.join(name);
        if fs::read(&path).ok().as_ref() != Some(bytes) {
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(&path, bytes))
                .about(&path)?;
        }
    }
    for name in
        earlier.iter().filter(|name| !contents.contains_key(*name) && is_plain(folder, name))
    {
        let path = folder.join(name);
        if path.is_file() {
            fs::remove_file(&path).about(&path)?;
        }
        // Only an empty folder can be removed.
        let above = path.ancestors().skip(1).take_while(|above| *above != folder);
        above.map(fs::remove_dir).find(|removed| removed.is_err());
    }
    write_list(folder, contents.keys().collect())
}

/// Whether a name stays in the folder, with no link in it and no file where it needs a folder.
fn is_plain(folder: &Path, name: &str) -> bool {
    let name = Path::new(name);
    let mut steps =
        name.ancestors().filter(|step| *step != "").map(|step| (step, folder.join(step)));
    name.components().all(|part| matches!(part, Component::Normal(_)))
        && steps.all(|(step, path)| !path.is_symlink() && (step == name || !path.is_file()))
}

fn read_list(folder: &Path) -> Result<BTreeSet<String>> {
    let path = folder.join(LIST);
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    let text = fs::read_to_string(&path).about(&path)?;
    let names = text.strip_prefix(HEADER).and_then(|rest| serde_json::from_str(rest).ok());
    names.ok_or_else(|| {
        Error::file(&path, "damaged, or from a newer Trapdoor; choose another folder")
    })
}

fn write_list(folder: &Path, names: BTreeSet<&String>) -> Result<()> {
    let names = serde_json::to_string_pretty(&names).map_err(Error::new)?;
    write::replace(&folder.join(LIST), format!("{HEADER}\n{names}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn publish(folder: &Path, names: &[&str]) -> Result<()> {
        write(folder, &names.iter().map(|&name| (name.into(), b"ours".into())).collect())
    }

    #[test]
    fn publishing_again_removes_only_what_was_published() {
        let site = tempfile::tempdir().unwrap();
        publish(site.path(), &["index.html", "a/index.html", "b/index.html"]).unwrap();
        fs::write(site.path().join("a/notes.txt"), "theirs").unwrap();
        publish(site.path(), &["index.html"]).unwrap();
        let exists = |name| site.path().join(name).exists();
        assert_eq!(
            ["index.html", "a/notes.txt", "a/index.html", "b"].map(exists),
            [true, true, false, false]
        );
    }

    #[test]
    fn a_file_in_the_way_stops_the_run_before_anything_is_written() {
        let site = tempfile::tempdir().unwrap();
        fs::write(site.path().join("index.html"), "theirs").unwrap();
        let error = publish(site.path(), &["a.css", "index.html"]).unwrap_err();
        assert!(error.to_string().contains("Trapdoor did not write this file"));
        assert_eq!(fs::read_dir(site.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_list_of_the_first_version_is_read_and_reaches_nothing_outside() {
        let above = tempfile::tempdir().unwrap();
        let (site, outside) = (above.path().join("site"), above.path().join("diary.txt"));
        publish(&site, &["old.html"]).unwrap();
        fs::write(&outside, "theirs").unwrap();
        fs::write(site.join(LIST), "trapdoor site 1\n[\"old.html\", \"../diary.txt\"]\n").unwrap();
        publish(&site, &[]).unwrap();
        assert!(outside.exists() && !site.join("old.html").exists());
    }
}
