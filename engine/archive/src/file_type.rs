//! The types of files, by the names that their own catalogs give them.

use std::str::FromStr;

use trapdoor_interp::basic::Basic;
use trapdoor_machine::disk::dos33::FileType;
use trapdoor_machine::disk::inventory::{Attributes, File};
use trapdoor_machine::disk::prodos::file_type::{self, BAS, BIN, DIR, INT, REL, TXT};

/// The DOS types that have a match in ProDOS.
const MATCHES: [(FileType, u8); 5] = [
    (FileType::Text, TXT),
    (FileType::Applesoft, BAS),
    (FileType::Binary, BIN),
    (FileType::Integer, INT),
    (FileType::Relocatable, REL),
];

/// How the tools can read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Program(Basic),
    Text,
    Folder,
    /// An RT-11 file, which is text if it looks like text.
    Untyped,
    Other,
}

impl Reading {
    pub fn of(file: &File) -> Self {
        match Type::of(file) {
            _ if file.is_folder => Self::Folder,
            Some(known) => known.reading(),
            None => Self::Untyped,
        }
    }
}

/// The type of a file on an Apple disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// In a DOS catalog.
    Dos(FileType),
    /// In a ProDOS directory.
    Prodos(u8),
}

impl Type {
    pub(crate) const TEXT: Self = Self::Prodos(TXT);
    pub(crate) const APPLESOFT: Self = Self::Prodos(BAS);
    pub(crate) const INTEGER: Self = Self::Prodos(INT);
    pub(crate) const BINARY: Self = Self::Prodos(BIN);
    pub(crate) const FOLDER: Self = Self::Prodos(DIR);

    pub(crate) fn of(file: &File) -> Option<Self> {
        match file.attributes {
            Attributes::Dos { type_byte, .. } => Some(Self::Dos(FileType::from_byte(type_byte))),
            Attributes::Prodos(info) => Some(Self::Prodos(info.file_type)),
            Attributes::Rt11 => None,
        }
    }

    pub(crate) fn reading(self) -> Reading {
        match self.in_prodos() {
            BAS => Reading::Program(Basic::Applesoft),
            INT => Reading::Program(Basic::Integer),
            TXT => Reading::Text,
            _ => Reading::Other,
        }
    }

    /// The nearest type in DOS.
    pub(crate) fn in_dos(self) -> FileType {
        match self {
            Self::Dos(own) => own,
            Self::Prodos(byte) => {
                MATCHES.iter().find(|pair| pair.1 == byte).map_or(FileType::Binary, |pair| pair.0)
            }
        }
    }

    /// The nearest type in ProDOS.
    pub(crate) fn in_prodos(self) -> u8 {
        match self {
            Self::Dos(dos) => MATCHES.iter().find(|pair| pair.0 == dos).map_or(BIN, |pair| pair.1),
            Self::Prodos(own) => own,
        }
    }

    fn name(self) -> String {
        match self {
            // A CATALOG shows these two as A and B, which they are not.
            Self::Dos(other @ (FileType::OtherA | FileType::OtherB)) => {
                format!("{0}{0}", other.letter())
            }
            Self::Dos(dos) => dos.letter().into(),
            Self::Prodos(byte) => file_type::name(byte),
        }
    }
}

impl FromStr for Type {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let dos = FileType::ALL
            .map(Self::Dos)
            .into_iter()
            .find(|dos| dos.name().eq_ignore_ascii_case(text));
        dos.or_else(|| file_type::from_name(&text.replace("0x", "$")).map(Self::Prodos)).ok_or(
            "a type is a DOS letter (A, B, I, T), a ProDOS name (BAS, BIN, TXT, SYS) or $ and a byte",
        )
    }
}

/// `A` or `BAS` and the like. An RT-11 file's type is the end of its name.
pub fn type_name(file: &File) -> String {
    let extension = || file.name.split_once('.').map_or("", |(_, end)| end).to_owned();
    Type::of(file).map_or_else(extension, Type::name)
}

/// The load address, or in ProDOS whatever else the type keeps in its place.
pub fn aux_type(file: &File) -> Option<u16> {
    match file.attributes {
        Attributes::Dos { address, .. } => address,
        Attributes::Prodos(info) => Some(info.aux_type),
        Attributes::Rt11 => None,
    }
}
