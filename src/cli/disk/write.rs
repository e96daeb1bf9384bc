//! `trapdoor disk put`, `rm`, `new` and `convert`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use trapdoor_archive::patch::Record;
use trapdoor_archive::{Editor, Hints, Type};
use trapdoor_core::files::Location;
use trapdoor_core::text::{counted, decode_listing};
use trapdoor_core::{AboutFile, Dos, Error, Result};
use trapdoor_machine::disk::image::{self, Container, Image};
use trapdoor_machine::disk::{
    BLOCK_SIZE, DEFAULT_VOLUME, Disk, Layout, MAX_BLOCKS, MAX_TRACKS, STANDARD_TRACKS, dos33,
    prodos,
};

use crate::cli::destination::Destination;
use crate::cli::report::remark;
use crate::flags::choice;
use crate::host::{self, write};

fn parse_address(text: &str) -> Result<u16, &'static str> {
    let hexadecimal = text.strip_prefix('$').or_else(|| text.strip_prefix("0x"));
    u16::from_str_radix(hexadecimal.unwrap_or(text), if hexadecimal.is_some() { 16 } else { 10 })
        .map_err(|_| "an address is from 0 to 65535, or $0 to $FFFF")
}

/// Add or replace files: a listing is tokenized, and text gets the disk's line ends
#[derive(clap::Args)]
pub(super) struct Put {
    image: PathBuf,
    /// Files, or folders such as `disk get --all` writes
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Its name on the disk [default: its own, in capitals, without .bas or .txt]
    #[arg(long)]
    name: Option<String>,
    /// Its type: A, B, T and so on for DOS, or BAS, BIN, TXT, SYS or $C1 for ProDOS
    #[arg(long = "type", value_name = "TYPE")]
    file_type: Option<Type>,
    /// Its load address or auxiliary type, in decimal or as $2000 or 0x2000
    #[arg(long, value_parser = parse_address)]
    address: Option<u16>,
    /// Store the bytes as they are, with no tokenizing or change of line ends
    #[arg(long)]
    raw: bool,
    /// Replace only this record of the text file, counted from 0
    #[arg(long, value_name = "N", conflicts_with_all = ["file_type", "address", "raw"])]
    record: Option<u32>,
    /// The length of its records [default: what the disk shows]
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u16).range(1..))]
    length: Option<u16>,
    /// The half of a hybrid disk that takes the files
    #[arg(long, value_parser = choice::dos(), default_value = "dos33", ignore_case = true)]
    dos: Dos,
    #[command(flatten)]
    destination: Destination,
}

impl Put {
    pub(super) fn run(self) -> Result<()> {
        let Self { name, file_type, address, raw, .. } = self;
        let hints = Hints { name, file_type, address, raw };
        if hints.name.is_some() && (self.files.len() > 1 || self.files[0].is_dir()) {
            return Err(Error::new("--name is for one file at a time"));
        }
        let mut editor = Editor::open(
            &host::files(),
            &self.image,
            self.dos == Dos::Prodos,
            self.destination.force,
        )?;
        if let Some(number) = self.record {
            let (Some(name), [file]) = (&hints.name, &self.files[..]) else {
                return Err(Error::new("--record needs --name, as in `--name EAMON.DESC`"));
            };
            let record = Record::read(editor.opened(), name, number, self.length)?;
            record.replace(&mut editor, &decode_listing(&host::files().read(file)?))?;
            return self.destination.save(editor);
        }
        for file in &self.files {
            trapdoor_archive::put(&host::files(), &mut editor, file, &hints)?;
        }
        self.destination.save(editor)
    }
}

/// Delete files or empty folders
#[derive(clap::Args)]
pub(super) struct Remove {
    image: PathBuf,
    #[arg(required = true)]
    names: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Remove {
    pub(super) fn run(self) -> Result<()> {
        let mut editor = Editor::open(&host::files(), &self.image, false, self.destination.force)?;
        self.names.iter().try_for_each(|name| editor.remove(name))?;
        self.destination.save(editor)
    }
}

/// The containers that can be written, by their extensions.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "do")]
    Dsk,
    #[value(alias = "hdv")]
    Po,
    D13,
    #[value(name = "2mg", alias = "2img")]
    TwoImg,
    Nib,
    Woz,
}

impl Format {
    fn chosen(given: Option<Self>, path: &Path) -> Result<Self> {
        let named = || Self::from_str(path.extension()?.to_str()?, true).ok();
        let advice =
            "end the name in .dsk, .do, .po, .hdv, .d13, .2mg, .nib or .woz, or give --format";
        given.or_else(named).ok_or_else(|| Error::file(path, advice))
    }

    fn write(self, disk: &Disk, path: &Path) -> Result<()> {
        let container = match self {
            Self::Dsk => Container::Plain(Layout::DosOrder),
            Self::Po => Container::Plain(Layout::ProdosOrder),
            Self::D13 => Container::Plain(Layout::ThirteenSector),
            Self::TwoImg => Container::TwoImg,
            Self::Nib => Container::Nib,
            Self::Woz => Container::Woz(2),
        };
        let advice = |error| format!("{error}; try .{}", disk.image_extension());
        write::new(path, &image::write(disk, container).map_err(advice).about(path)?)
    }
}

/// Make an empty disk
#[derive(clap::Args)]
pub(super) struct New {
    image: PathBuf,
    /// The file system [default: ProDOS for .po, .hdv and sizes past 200K, else DOS 3.3]
    #[arg(long, value_parser = choice::dos(), ignore_case = true)]
    dos: Option<Dos>,
    /// The size, from 140K to 32M; DOS takes up to 200K, in steps of 4K
    #[arg(long, default_value = "140K", value_parser = parse_blocks)]
    size: usize,
    /// DOS's volume number, or ProDOS's volume name [default: 254 or BLANK]
    #[arg(long)]
    volume: Option<String>,
    /// The container [default: by the extension]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

const BLOCKS_PER_TRACK: usize = 8;

fn parse_blocks(text: &str) -> Result<usize, &'static str> {
    let text = text.to_uppercase();
    let text = text.trim_end_matches('B');
    let (number, unit) = text
        .strip_suffix('M')
        .map_or((text.trim_end_matches('K'), 1 << 10), |number| (number, 1 << 20));
    let blocks = number.parse::<u16>().ok().map(|number| usize::from(number) * (unit / BLOCK_SIZE));
    let sizes = usize::from(STANDARD_TRACKS) * BLOCKS_PER_TRACK..=MAX_BLOCKS;
    blocks.filter(|blocks| sizes.contains(blocks)).ok_or("a size is from 140K to 32M")
}

impl New {
    pub(super) fn run(self) -> Result<()> {
        let format = Format::chosen(self.format, &self.image)?;
        let tracks = u8::try_from(self.size / BLOCKS_PER_TRACK).ok();
        let mut disk = match tracks
            .filter(|&tracks| tracks <= MAX_TRACKS && self.size.is_multiple_of(BLOCKS_PER_TRACK))
        {
            _ if format == Format::D13 => Disk::blank_thirteen_sector(),
            Some(tracks) => Disk::blank_floppy(tracks),
            None => Disk::from_blocks(vec![0; self.size.min(u16::MAX.into()) * BLOCK_SIZE]),
        };
        let is_for_prodos = format == Format::Po || disk.tracks() == 0;
        if self.dos.map_or(is_for_prodos, |dos| dos == Dos::Prodos) {
            let name = self.volume.as_deref().unwrap_or("BLANK").trim_start_matches('/');
            let name = prodos::Name::new(name).map_err(Error::new)?;
            prodos::format(&mut disk, &name)
                .map_err(|_| Error::new("ProDOS needs 16 sectors a track"))?;
        } else {
            let volume = self.volume.map_or(Ok(DEFAULT_VOLUME), |text| text.parse());
            let volume = volume.map_err(|_| Error::new("a DOS volume is a number up to 255"))?;
            dos33::format(&mut disk, volume)
                .map_err(|_| Error::new("a DOS disk has from 140K to 200K, in steps of 4K"))?;
        }
        format.write(&disk, &self.image)
    }
}

/// Copy a disk into another container
#[derive(clap::Args)]
pub(super) struct Convert {
    image: PathBuf,
    /// The new image
    output: PathBuf,
    /// The container [default: by the extension]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        let format = Format::chosen(self.format, &self.output)?;
        let location = Location::at(&host::files(), &self.image)?;
        let Image { disk, flaw, .. } = Image::read(&location.read()?).about(location.path())?;
        format.write(&disk, &self.output)?;
        if let Some(flaw) = flaw {
            remark(Error::file(location.path(), flaw));
        }
        match disk.addresses().filter(|&address| disk.sector(address).is_err()).count() {
            0 => {}
            count => remark(format_args!("could not read {}", counted(count, "sector"))),
        }
        Ok(())
    }
}
