//! `trapdoor publish`.

mod game;
mod page;
mod site;
mod site_folder;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trapdoor_core::{Error, Options, Result};

use super::report::remark;
use crate::flags::StartFlags;
use crate::host::{self, Expected, Originals, write};
use page::{Player, is_page};

const EXAMPLES: &str = "\
Examples:
  trapdoor publish -o trapdoor.html               the bundled adventure, and whatever a visitor drops on it
  trapdoor publish lair.dsk -o lair.html          one file that plays, with the game's other disks in it
  trapdoor publish dungeon/ -o dungeon.html       the same for a folder of FORTRAN
  trapdoor publish bug.json -o lesson.html        a recording, which opens in the debugger
  trapdoor publish eamon-disks/ -o site           a catalogue, and a page for each adventure";

/// Write a game as one web page, or a folder of disks as a site
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Anything that Trapdoor plays, or a recording [default: the adventure that comes with Trapdoor]
    path: Option<PathBuf>,
    /// The page to write, which ends in .html, or else the site's folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// What the page or the site is called
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The Eamon Master that characters live on [default: a site's own; in a page, a ready-made character]
    #[arg(long, value_name = "IMAGE")]
    master: Option<PathBuf>,
    /// What `trapdoor explore --out` wrote, for a site's known bugs
    #[arg(long, value_name = "DIR")]
    explored: Option<PathBuf>,
    #[command(flatten)]
    starting: StartFlags,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let Self { path, output, title, master, explored, starting } = self;
        let (player, files, options) =
            (Player::built_in()?, host::files(), Options::from(starting));
        let is_collection =
            |path: &&Path| files.is_folder(path) || trapdoor_core::files::is_archive(&files, path);
        if let Some(folder) = path.as_deref().filter(is_collection).filter(|_| !is_page(&output)) {
            let site = site::Site { folder, title, master, explored, options };
            return site.write(&files, &player, &output).map(|()| ExitCode::SUCCESS);
        } else if !is_page(&output) {
            return Err(Error::file(&output, "one game makes one page; end its name in .html"));
        } else if explored.is_some() {
            remark("--explored does nothing here: it is for a site.");
        }
        let published = game::gather(&files, path.as_deref(), options, master.as_deref(), title)?;
        let page = player.page(&published);
        Originals::new(&path).check(&output, Expected::Signature(page::SIGNATURE.as_bytes()))?;
        write::replace(&output, page.as_bytes())?;
        remark(format!(
            "Wrote {}: {} KB, {}.",
            output.display(),
            page.len() / 1000,
            published.contents()
        ));
        Ok(ExitCode::SUCCESS)
    }
}
