//! Files for the screenshot key.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use trapdoor_media::picture::Picture;

/// Writes `trapdoor-N.png` in `folder`, with the first number that is not taken.
pub(super) fn save(picture: &Picture, folder: &Path) -> io::Result<PathBuf> {
    let mut number = 1_u64;
    loop {
        let path = folder.join(format!("trapdoor-{number}.png"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(&picture.png()).map(|()| path),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use trapdoor_machine::console::Screen;

    use super::*;
    use trapdoor_media::picture::{Blink, Monitor};

    #[test]
    fn a_screenshot_never_replaces_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let taken = folder.path().join("trapdoor-1.png");
        fs::write(&taken, "mine").unwrap();
        let screen =
            Screen { columns: 40, cells: Vec::new(), cursor: None, graphics: None, mixed: false };
        let picture = Picture::of(&screen, Monitor::Green, Blink::On);

        let path = save(&picture, folder.path()).unwrap();
        assert_eq!(path, folder.path().join("trapdoor-2.png"));
        assert_eq!(fs::read(path).unwrap(), picture.png());
        assert_eq!(fs::read(taken).unwrap(), b"mine");
    }
}
