//! The hash by which version 1 of saves and recordings knows a folder: that of every file in it and in its `src`.
//!
//! Any file that has been added since changes it, so the hashes of the folder without some of its files count too.

use std::path::{Path, PathBuf};

use crate::files::{SharedFiles, file_name};
use crate::hash::sha256;

/// Every choice among 12 files, or of up to three among 29.
const MOST_TRIED: usize = 4096;

/// The hashes that a folder may have had, from those that leave out the fewest files. None leaves out one of the `originals`.
pub fn whole_folder_hashes(
    files: &SharedFiles,
    folder: &Path,
    originals: &[PathBuf],
) -> impl Iterator<Item = String> + use<> {
    let originals: Vec<_> = originals.iter().flat_map(|path| files.real_path(path)).collect();
    let paths = [folder.to_owned(), folder.join("src")].map(|folder| files.contents(&folder));
    let row = |path: &PathBuf| {
        let line = format!("{} {}\n", sha256(files.read(path).ok()?), file_name(path));
        Some((line, files.real_path(path).is_ok_and(|path| originals.contains(&path))))
    };
    let rows: Vec<_> =
        paths.iter().flatten().filter(|it| files.is_file(it)).filter_map(row).collect();
    let spare: Vec<usize> = (0..rows.len()).filter(|&index| !rows[index].1).collect();

    let mut choices = vec![Vec::new()];
    let mut extended = 0;
    while extended < choices.len() && choices.len() < MOST_TRIED {
        let choice: Vec<usize> = choices[extended].clone();
        let later = spare.iter().filter(|&index| Some(index) > choice.last());
        choices.extend(later.map(|index| [&choice[..], &[*index]].concat()));
        extended += 1;
    }
    choices.into_iter().map(move |left_out| {
        let kept = rows.iter().enumerate().filter(|(index, _)| !left_out.contains(index));
        sha256(kept.map(|(_, (line, _))| line.as_str()).collect::<String>())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::MemoryFiles;

    fn hashes(names: &[&str]) -> Vec<String> {
        let files = MemoryFiles::of(names.iter().map(|name| (format!("/game/{name}"), name)));
        whole_folder_hashes(&files, Path::new("/game"), &["/game/main.f".into()]).collect()
    }

    #[test]
    fn the_hash_from_before_files_were_added_is_among_them() {
        let before = hashes(&["README", "main.f"]).remove(0);
        assert!(hashes(&[".DS_Store", "README", "game.json", "main.f"]).contains(&before));
        assert!(!hashes(&["README", "main.f"]).contains(&hashes(&["README"])[0]));
    }
}
