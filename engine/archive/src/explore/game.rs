//! What is to be explored, and the ways into it.

use std::path::{Path, PathBuf};

use trapdoor_core::drive::{Driver, Keys, Start};
use trapdoor_core::files::{SharedFiles, file_name};
use trapdoor_core::open::{idle_flags, open};
use trapdoor_core::recording::{Beginning, Recording};
use trapdoor_core::{Boot, Content, Drives, Error, Floppy, Notices, Options, Result, Source};
use trapdoor_eamon::library::Nearby;
use trapdoor_eamon::roster::Member;
use trapdoor_eamon::{Adventure, Policy, Role, read_master, roster, stand_in};

/// A game that has been opened.
pub struct Game {
    pub(super) files: SharedFiles,
    /// As it was named.
    pub path: PathBuf,
    /// The identity of its first disk, or of its files.
    pub sha256: String,
    /// What to call it.
    pub title: String,
    /// The files that it is built from or known to read.
    pub originals: Vec<PathBuf>,
    /// What the user should be told.
    pub remarks: Vec<String>,
    /// The ProDOS folder that it is in.
    pub(super) folder: Option<String>,
    pub(super) entrances: Vec<Entrance>,
    /// The variable in which a FORTRAN game keeps the player's room.
    pub(super) room_variable: Option<String>,
}

/// A machine that has not run yet.
pub(super) struct Entrance {
    pub driver: Driver,
    pub recording: Recording,
    /// Who goes in, and what swaps the disks, if it is an Eamon adventure.
    pub outing: Option<(String, Policy)>,
    /// What the policy has to say, which nobody needs.
    pub notices: Notices,
}

impl Entrance {
    fn of(start: Start<()>, recording: Recording) -> Result<Self> {
        start.check_patches(std::iter::empty())?;
        let Start { mut driver, notices, .. } = start;
        driver.apply_patches()?;
        Ok(Self { driver, recording, outing: None, notices })
    }
}

impl Game {
    /// An Eamon adventure is entered by the likeliest character on `master` and by the ready-made ones.
    pub fn open(source: &Source, options: &Options, master: Option<&Path>) -> Result<Self> {
        let mut game = Self::unopened(&source.files, &source.path);
        game.originals.extend([&*source.path].into_iter().chain(master).map(Path::to_owned));
        let home = master.map(|path| read_master(&game.files, path)).transpose()?;
        match adventure(source, options.run.as_deref())? {
            Some(adventure) => game.enter(source, options, adventure, home)?,
            None => game.start(source, options)?,
        }
        Ok(game)
    }

    /// A disk that has no image.
    pub fn on_disk(files: &SharedFiles, floppy: Floppy, options: &Options) -> Result<Self> {
        let mut game = Self::unopened(files, Path::new(&floppy.label.name));
        game.sha256.clone_from(&floppy.label.id);
        let drives = Drives::with(floppy);
        let recording = Recording::new(files, options, &Beginning::Boot, &drives)?;
        game.entrances
            .push(Entrance::of(Beginning::Boot.start(files, options, drives)?, recording)?);
        Ok(game)
    }

    fn unopened(files: &SharedFiles, path: &Path) -> Self {
        let (sha256, originals, remarks, folder, entrances, room_variable) = Default::default();
        let (files, title, path) = (files.clone(), file_name(path), path.to_owned());
        Self { files, path, sha256, title, originals, remarks, folder, entrances, room_variable }
    }

    fn start(&mut self, source: &Source, options: &Options) -> Result<()> {
        let opened = open(source, options)?;
        let disk =
            opened.drives.in_drive(1).filter(|_| matches!(source.content, Content::AppleDisk(_)));
        self.sha256 = disk.map_or(&opened.built_from, |floppy| &floppy.label.id).clone();
        self.room_variable = opened.guide.room.clone();
        let (path, sha256) = (self.files.lasting(&self.path), opened.built_from.clone());
        let beginning = Beginning::Program { path, sha256, files: None };
        let drives = opened.drives.clone();
        let recording = Recording::new(&self.files, options, &beginning, &drives)?;
        let start = beginning.start_opened(opened, drives)?;
        self.remarks = start.notices.take();
        self.originals.extend(start.originals.iter().cloned());
        self.entrances.push(Entrance::of(start, recording)?);
        Ok(())
    }

    fn enter(
        &mut self,
        source: &Source,
        options: &Options,
        adventure: Adventure,
        master: Option<Floppy>,
    ) -> Result<()> {
        (self.title, self.sha256) = (adventure.title.clone(), adventure.floppy.label.id.clone());
        self.folder = Some(adventure.folder.clone()).filter(|folder| !folder.is_empty());
        self.remarks = idle_flags(source, options);
        // Disks are swapped by watching DOS's commands, which only ours shows.
        let boot = if options.boot == Boot::Auto { Boot::Builtin } else { options.boot };
        let options = &Options { boot, ..options.clone() };
        let usual = trapdoor_eamon::start(source, options, None, Keys::default())?;
        let home = master.unwrap_or_else(stand_in::disk);
        let own = roster::likeliest_first(&home.disk).into_iter().take(1);
        for member in own.chain(party()) {
            let name = member.name().to_owned();
            let (beginning, drives, whereabouts) =
                adventure.clone().set_out(member, home.clone())?;
            let recording = Recording::new(&self.files, options, &beginning, &drives)?;
            let mut driver = beginning.start(&self.files, options, drives)?.driver;
            driver.apply_patches()?;
            let outing = usual.inputs.ahead.clone().map(|mut policy| {
                policy.whereabouts = whereabouts;
                (name, policy)
            });
            let notices = usual.notices.clone();
            self.entrances.push(Entrance { driver, recording, outing, notices });
        }
        Ok(())
    }
}

/// A veteran gets furthest, and a beginner meets what only the weak and the poor do.
fn party() -> [Member; 3] {
    const VETERAN: &str = "BRANNOC,48,26,22,95,120,70,110,50,45,50,45,70,65,M,52000,200000,7,\
        GLAIVE,4,60,10,6,MAUL,3,30,5,6,LONGBOW,2,30,4,6,SABRE,5,40,4,8,";
    let veteran = Member { fields: VETERAN.replace(',', "\r"), ..stand_in::ready_made("") };
    [stand_in::ready_made(""), veteran, stand_in::ready_made("BEGINNER")]
}

/// The adventure that a disk belongs to, or that `--run` names. A Master stands for its own cave.
fn adventure(source: &Source, run: Option<&str>) -> Result<Option<Adventure>> {
    let Content::AppleDisk(disk) = &source.content else { return Ok(None) };
    let floppy = Floppy::of_image(&source.files, &source.path, disk.clone());
    let nearby = Nearby::beside(&source.files, floppy.label.image.as_deref());
    match Role::for_run(floppy, run, &nearby)? {
        Role::Adventure(adventure) => Ok(Some(adventure)),
        Role::Master(floppy) | Role::Other(floppy) => match &Adventure::all(&floppy)[..] {
            [_, _, ..] if run.is_none() => Err(Error::file(
                &source.path,
                "it holds several adventures; name a folder with --run",
            )),
            all => Ok(all.first().filter(|_| run.is_none()).cloned()),
        },
    }
}
