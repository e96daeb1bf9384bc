//! The BASIC programs in a disk's files.

use trapdoor_interp::basic::{Basic, Program};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::FileType;
use trapdoor_machine::disk::inventory::{Attributes, File};
use trapdoor_machine::disk::prodos::file_type::{BAS, INT};

/// The program in a file, if it is a file of either BASIC that would fit in memory.
pub fn program(file: &File, disk: &Disk) -> Option<Program> {
    let basic = match file.attributes {
        Attributes::Dos { type_byte, .. } => match FileType::from_byte(type_byte) {
            FileType::Applesoft => Basic::Applesoft,
            FileType::Integer => Basic::Integer,
            _ => return None,
        },
        Attributes::Prodos(info) if info.file_type == BAS => Basic::Applesoft,
        Attributes::Prodos(info) if info.file_type == INT => Basic::Integer,
        _ => return None,
    };
    let is_program = !file.is_folder && file.data.length() <= u16::MAX.into();
    is_program.then(|| Program::from_tokenized(basic, &file.data.read(disk)))
}
