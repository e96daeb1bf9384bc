//! The BASIC programs in a disk's files.

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::FileType;
use trapdoor_machine::disk::inventory::{Attributes, File};
use trapdoor_machine::disk::prodos::file_type::BAS;

/// The program in a file, if it is an Applesoft file that would fit in memory.
pub fn applesoft(file: &File, disk: &Disk) -> Option<Program> {
    let is_applesoft = match file.attributes {
        Attributes::Dos { type_byte, .. } => FileType::from_byte(type_byte) == FileType::Applesoft,
        Attributes::Prodos(info) => info.file_type == BAS,
        Attributes::Rt11 => false,
    };
    let is_program = is_applesoft && !file.is_folder && file.data.length() <= u16::MAX.into();
    is_program.then(|| Program::from_tokenized(&file.data.read(disk)))
}
