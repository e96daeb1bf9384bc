//! The machine language interface: `JSR $BF00`, then a call's number and the address of its
//! parameters. These open with their count.

use super::{Code, Kernel, Result, global, spell, volume};
use crate::disk::BLOCK_SIZE;
use crate::disk::prodos::{Info, Name, file_type};

/// The last of the storage types of an ordinary file.
const TREE_STORAGE: u8 = 0x03;
/// The storage type with which CREATE makes a folder.
const FOLDER_STORAGE: u8 = 0x0D;
const VOLUME_STORAGE: u8 = 0x0F;

const ON_LINE_ORDER: [u8; 3] = [global::RAM_DISK, global::DRIVE_1, global::DRIVE_2];

type Call = fn(&mut Kernel<'_>, Parameters) -> Result<()>;

/// A call's count of parameters, and what it does.
fn call(number: u8) -> Option<(u8, Call)> {
    Some(match number {
        // Nothing here interrupts, so handlers are accepted and never called.
        0x40 => (2, |kernel, list| list.give(kernel, 1, &[1])),
        0x41 => (1, |_, _| Ok(())),
        0x80 => (3, read_block),
        0x81 => (3, write_block),
        0xC0 => (7, create),
        0xC1 => (1, |kernel, list| kernel.destroy(&list.path(kernel, 1)?)),
        0xC2 => (2, |kernel, list| kernel.rename(&list.path(kernel, 1)?, &list.path(kernel, 3)?)),
        0xC3 => (7, set_file_info),
        0xC4 => (10, get_file_info),
        0xC5 => (2, on_line),
        0xC6 => (1, set_prefix),
        0xC7 => (1, get_prefix),
        0xC8 => (3, open),
        0xC9 => (3, |kernel, list| {
            kernel.set_newline(list.file(kernel), list.byte(kernel, 2), list.byte(kernel, 3))
        }),
        0xCA => (4, read),
        0xCB => (4, write),
        0xCC => (1, |kernel, list| kernel.close(list.file(kernel))),
        0xCD => (1, |kernel, list| match list.file(kernel) {
            0 => Ok(()),
            number => kernel.file(number).map(drop),
        }),
        0xCE => (2, |kernel, list| kernel.set_mark(list.file(kernel), list.offset(kernel))),
        0xCF => (2, |kernel, list| {
            let mark = kernel.mark(list.file(kernel))?;
            list.give(kernel, 2, &mark.to_le_bytes()[..3])
        }),
        0xD0 => (2, |kernel, list| kernel.set_length(list.file(kernel), list.offset(kernel))),
        0xD1 => (2, |kernel, list| {
            let length = kernel.length(list.file(kernel))?;
            list.give(kernel, 2, &length.to_le_bytes()[..3])
        }),
        0xD2 => (2, |kernel, list| {
            let buffer = kernel.check_buffer(list.word(kernel, 2))?;
            kernel.give_buffer(list.file(kernel), buffer)
        }),
        0xD3 => (2, |kernel, list| {
            let buffer = kernel.file(list.file(kernel))?.buffer;
            list.give(kernel, 2, &buffer.to_le_bytes())
        }),
        _ => return None,
    })
}

impl Kernel<'_> {
    /// The call that leaves the program, which is the caller's to carry out.
    pub const QUIT: u8 = 0x65;
    const GET_TIME: u8 = 0x82;

    /// Carries out a call.
    pub fn call(&mut self, number: u8, parameters: u16) -> Result<()> {
        if number == Self::GET_TIME {
            return Ok(());
        }
        let (count, action) = call(number).ok_or(Code::BAD_CALL)?;
        if self.memory.byte(parameters) != count {
            return Err(Code::BAD_COUNT);
        }
        action(self, Parameters(parameters))
    }

    fn check_buffer(&self, buffer: u16) -> Result<u16> {
        let is_fit = buffer & 0xFF == 0 && global::is_free(self.memory, buffer, 2 * BLOCK_SIZE);
        is_fit.then_some(buffer).ok_or(Code::BAD_BUFFER)
    }

    fn give_buffer(&mut self, number: u8, buffer: u16) -> Result<()> {
        let old = std::mem::replace(&mut self.file(number)?.buffer, buffer);
        global::mark_buffer(self.memory, old, false);
        global::mark_buffer(self.memory, buffer, true);
        Ok(())
    }

    fn deliver(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        if !global::is_free(self.memory, address, bytes.len()) {
            return Err(Code::BAD_BUFFER);
        }
        self.memory.write(address, bytes);
        self.note_transfer(address, bytes.len());
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Parameters(u16);

impl Parameters {
    fn byte(self, kernel: &Kernel<'_>, at: u16) -> u8 {
        kernel.memory.byte(self.0.wrapping_add(at))
    }

    fn word(self, kernel: &Kernel<'_>, at: u16) -> u16 {
        kernel.memory.word(self.0.wrapping_add(at))
    }

    fn file(self, kernel: &Kernel<'_>) -> u8 {
        self.byte(kernel, 1)
    }

    fn offset(self, kernel: &Kernel<'_>) -> u32 {
        u32::from(self.word(kernel, 2)) | u32::from(self.byte(kernel, 4)) << 16
    }

    /// The text, led by its length, that a parameter points at.
    fn text(self, kernel: &Kernel<'_>, at: u16) -> Vec<u8> {
        let address = self.word(kernel, at);
        kernel.memory.slice(address.wrapping_add(1), kernel.memory.byte(address).into()).to_vec()
    }

    fn path(self, kernel: &Kernel<'_>, at: u16) -> Result<Vec<Name>> {
        kernel.full_path(&self.text(kernel, at))
    }

    /// What CREATE and SET_FILE_INFO both take. `date` is where the date lies; none means now.
    fn info(self, kernel: &Kernel<'_>, date: u16) -> Info {
        let given = [self.word(kernel, date), self.word(kernel, date + 2)];
        let date = if given == [0; 2] { global::now(kernel.memory) } else { given };
        Info {
            access: self.byte(kernel, 3),
            file_type: self.byte(kernel, 4),
            aux_type: self.word(kernel, 5),
            created: date,
            modified: date,
        }
    }

    fn give(self, kernel: &mut Kernel<'_>, at: u16, bytes: &[u8]) -> Result<()> {
        kernel.memory.write(self.0.wrapping_add(at), bytes);
        Ok(())
    }
}

fn read_block(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let (unit, number) = (list.byte(kernel, 1), list.word(kernel, 4));
    let block = kernel.device(unit)?.block(number).map_err(|_| Code::IO)?;
    kernel.deliver(list.word(kernel, 2), &block)
}

fn write_block(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let (unit, number) = (list.byte(kernel, 1), list.word(kernel, 4));
    let bytes = kernel.memory.slice(list.word(kernel, 2), BLOCK_SIZE);
    let block = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
    kernel.device(unit)?.write_block(number, &block).map_err(|_| Code::IO)
}

fn create(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let (path, info) = (list.path(kernel, 1)?, list.info(kernel, 8));
    let is_folder = match list.byte(kernel, 7) {
        ..=TREE_STORAGE => false,
        FOLDER_STORAGE => true,
        _ => return Err(volume::Error::UnsupportedStorage.into()),
    };
    kernel.create(&path, if is_folder { file_type::DIR } else { file_type::BIN }, 0)?;
    kernel.set_info(&path, info)
}

fn set_file_info(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let path = list.path(kernel, 1)?;
    let created = kernel.find(&path)?.info.created;
    kernel.set_info(&path, Info { created, ..list.info(kernel, 10) })
}

fn get_file_info(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let path = list.path(kernel, 1)?;
    let entry = kernel.find(&path)?;
    let Info { access, file_type, aux_type, created, modified } = entry.info;
    // Of a volume it tells the size and the blocks in use.
    let (aux_type, blocks, storage) = match kernel.locate(&path)? {
        (disk, []) => {
            let total = volume::total_blocks(disk)?;
            (total, total.saturating_sub(volume::free_blocks(disk)?), VOLUME_STORAGE)
        }
        _ => (aux_type, entry.blocks(), entry.storage().nibble()),
    };
    let [low, high] = aux_type.to_le_bytes();
    list.give(kernel, 3, &[access, file_type, low, high, storage])?;
    let words = [blocks, modified[0], modified[1], created[0], created[1]];
    list.give(kernel, 8, words.map(u16::to_le_bytes).as_flattened())
}

/// Sixteen bytes a device: its unit and the length of its name, then the name or an error code.
fn on_line(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let (wanted, buffer) = (list.byte(kernel, 1) & 0xF0, list.word(kernel, 2));
    let units = if wanted == 0 { &ON_LINE_ORDER[..] } else { &[wanted] };
    let mut records = vec![0; if wanted == 0 { 0x100 } else { 16 }];
    let mut result = Ok(());
    for (&unit, record) in units.iter().zip(records.chunks_mut(16)) {
        let name = kernel.volume_in(unit);
        let (length, bytes) = match &name {
            Ok(name) => (name.as_bytes().len(), name.as_bytes()),
            Err(code) => (0, &[code.0][..]),
        };
        record[0] = unit | length as u8;
        record[1..=bytes.len()].copy_from_slice(bytes);
        if wanted != 0 {
            result = name.map(drop);
        }
    }
    kernel.deliver(buffer, &records).and(result)
}

fn set_prefix(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let text = list.text(kernel, 1);
    kernel.set_prefix(if text.is_empty() { Vec::new() } else { kernel.full_path(&text)? })
}

fn get_prefix(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let mut text = if kernel.prefix().is_empty() { Vec::new() } else { spell(kernel.prefix()) };
    text.insert(0, text.len() as u8);
    kernel.deliver(list.word(kernel, 1), &text)
}

fn open(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let buffer = kernel.check_buffer(list.word(kernel, 3))?;
    let number = kernel.open(&list.path(kernel, 1)?)?;
    kernel.give_buffer(number, buffer)?;
    list.give(kernel, 5, &[number])
}

fn read(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    list.give(kernel, 6, &[0; 2])?;
    let (number, mark) = (list.file(kernel), kernel.mark(list.file(kernel))?);
    let bytes = kernel.read(number, list.word(kernel, 4).into())?;
    kernel
        .deliver(list.word(kernel, 2), &bytes)
        .or_else(|refusal| kernel.set_mark(number, mark).and(Err(refusal)))?;
    list.give(kernel, 6, &(bytes.len() as u16).to_le_bytes())
}

fn write(kernel: &mut Kernel<'_>, list: Parameters) -> Result<()> {
    let count = list.word(kernel, 4);
    let bytes = kernel.memory.slice(list.word(kernel, 2), count.into()).to_vec();
    kernel.write(list.file(kernel), &bytes)?;
    list.give(kernel, 6, &count.to_le_bytes())
}
