//! A folder as text: for CATALOG, for CAT, which shows the left half, and for READ.

use super::error::{Error, Result};
use crate::apple2::prodos::Kernel;
use crate::disk::prodos::{self, Entry, Name, file_type};

/// The width of CATALOG's lines.
pub const WIDE: usize = 79;
/// The width of CAT's lines.
pub const NARROW: usize = 39;

const HEADINGS: &str =
    " NAME           TYPE  BLOCKS  MODIFIED         CREATED          ENDFILE SUBTYPE";
const MONTHS: [&str; 12] =
    ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];

pub struct Listing {
    title: String,
    files: Vec<String>,
    totals: String,
}

impl Listing {
    /// Lists the files of one type, or all.
    pub fn new(kernel: &mut Kernel<'_>, path: &[Name], only: Option<u8>) -> Result<Self> {
        let folder = kernel.find(path)?;
        if !folder.is_folder() {
            return Err(Error::TYPE_MISMATCH);
        }
        let (disk, within) = kernel.locate(path)?;
        let mut files = Vec::new();
        for entry in prodos::entries(disk, &folder) {
            let entry = entry?;
            if only.is_none_or(|only| only == entry.info.file_type) {
                files.push(describe(&entry));
            }
        }
        let (free, total) = (prodos::free_blocks(disk)?, prodos::total_blocks(disk)?);
        let used = total.saturating_sub(free);
        let totals =
            format!("BLOCKS FREE:{free:5}     BLOCKS USED:{used:5}     TOTAL BLOCKS:{total:5}");
        let title = format!("{}{}", if within.is_empty() { "/" } else { "" }, folder.name);
        Ok(Self { title, files, totals })
    }

    /// What CAT or CATALOG prints.
    pub fn printed(&self, width: usize) -> Vec<u8> {
        let line = |text: &str| format!("{text:width$.width$}\r");
        let files: String = self.files.iter().map(|file| line(file)).collect();
        let parts = [line(&self.title), line(HEADINGS), files, line(&self.totals)];
        format!("\r{}\r", parts.join("\r")).into_bytes()
    }

    /// What INPUT reads, last line first. A quote keeps a line's spaces, commas and colons.
    pub fn lines(&self) -> Vec<Vec<u8>> {
        let quoted = |text: &str| format!("\"{text:WIDE$}").into_bytes();
        let mut lines = vec![self.title.clone().into_bytes(), quoted(HEADINGS), Vec::new()];
        lines.extend(self.files.iter().map(|file| quoted(file)));
        lines.extend([Vec::new(), quoted(&self.totals)]);
        lines.reverse();
        lines
    }
}

fn describe(entry: &Entry) -> String {
    let info = entry.info;
    let subtype = match info.file_type {
        file_type::TXT => format!("R={:5}", info.aux_type),
        file_type::BIN => format!("A=${:04X}", info.aux_type),
        _ => String::new(),
    };
    format!(
        "{}{:15} {}{:8}  {:15}  {:15}{:9} {subtype}",
        if info.is_locked() { '*' } else { ' ' },
        entry.name,
        file_type::name(info.file_type),
        entry.blocks(),
        moment(info.modified),
        moment(info.created),
        entry.length(),
    )
}

fn moment([date, time]: [u16; 2]) -> String {
    let (year, month, day) = (date >> 9, date >> 5 & 0x0F, date & 0x1F);
    match MONTHS.get(usize::from(month.wrapping_sub(1))) {
        Some(month) if day != 0 => {
            format!("{day:2}-{month}-{:02} {:2}:{:02}", year % 100, time >> 8 & 0x1F, time & 0x3F)
        }
        _ => "<NO DATE>".to_owned(),
    }
}
