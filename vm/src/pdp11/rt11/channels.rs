//! Devices, and the channels through which a program reads and writes them.

use serde::{Deserialize, Serialize};

use super::console::without_padding;
use super::load::{AFTER_COMPLETION, CHANNEL_TABLE, MONITOR};
use super::{Failure, Monitor, Request, job};
use crate::disk::rt11::{self, Entry, Name, Room};
use crate::disk::{BLOCK_SIZE, Disk};
use crate::pdp11::cpu::SPACE;

/// A device's name and then a file's.
pub(super) type FileSpec = [u16; 4];

/// The names of disks. Each of them, with any unit number, is the one volume.
const DISKS: [&str; 14] =
    ["DK", "SY", "RK", "DL", "DM", "DP", "DS", "DT", "DU", "DX", "DY", "DD", "RF", "VM"];

/// A program with overlays finds its own file open on this channel.
pub(super) const OVERLAY_CHANNEL: u8 = 0o17;
const OPEN: u16 = 0o100000;
const NEW_FILE: u16 = 0o200;
const CTRL_Z: u8 = 26;

const IN_USE: Failure = Failure::Code(0);
const END_OF_FILE: Failure = Failure::Code(0);
const NO_SUCH_DEVICE: Failure = Failure::Fatal(-2, "no such device");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Device {
    Terminal,
    Volume,
    Printer,
    Null,
}

impl Device {
    const ALL: [Self; 4] = [Self::Terminal, Self::Volume, Self::Printer, Self::Null];

    pub(super) fn named(name: u16) -> Option<Self> {
        let name = rt11::unpack(&[name]);
        match name.strip_suffix(|unit: char| unit.is_digit(8)).unwrap_or(&name) {
            "TT" => Some(Self::Terminal),
            "LP" => Some(Self::Printer),
            "NL" => Some(Self::Null),
            name => DISKS.contains(&name).then_some(Self::Volume),
        }
    }

    /// Its usual name, and the word of traits and type that .DSTATUS gives.
    fn identity(self) -> (&'static [u8], u16) {
        match self {
            Self::Terminal => (b"TT", 0o4),
            Self::Volume => (b"RK", 0o100000),
            Self::Printer => (b"LP", 0o20003),
            Self::Null => (b"NL", 0o25),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Channel {
    device: Device,
    start: u16,
    blocks: u16,
    /// The blocks up to the last one written.
    used: u16,
    /// The name that a new file takes when it is closed.
    entered: Option<Name>,
}

impl Channel {
    pub(super) fn of_file(file: &Entry) -> Self {
        Self { start: file.start, blocks: file.blocks, ..Self::of_device(Device::Volume) }
    }

    fn of_device(device: Device) -> Self {
        Self { device, start: 0, blocks: u16::MAX, used: 0, entered: None }
    }

    /// The five words that the real monitor keeps: status, start, length, blocks used and unit.
    fn words(&self) -> [u16; 5] {
        let status =
            OPEN | if self.entered.is_some() { NEW_FILE } else { 0 } | (self.device as u16) << 1;
        [status, self.start, self.blocks, self.used, 0]
    }
}

impl From<rt11::Error> for Failure {
    fn from(error: rt11::Error) -> Self {
        match error {
            rt11::Error::NotFound | rt11::Error::VolumeFull | rt11::Error::Unreadable => {
                Self::Code(1)
            }
            rt11::Error::Protected => Self::Code(3),
            rt11::Error::DirectoryFull => Self::Fatal(-6, "the directory is full"),
            rt11::Error::Damaged { .. } => Self::Unsupported(error.to_string()),
        }
    }
}

impl Monitor<'_, '_> {
    pub(super) fn volume(&mut self) -> Request<&mut Disk> {
        self.system.kernel.volume.as_mut().ok_or(NO_SUCH_DEVICE)
    }

    /// Opens or frees a channel, and gives what it was. Programs look at the first 16 in the monitor's memory.
    pub(super) fn assign(&mut self, number: u8, channel: Option<Channel>) -> Option<Channel> {
        if number <= OVERLAY_CHANNEL {
            let words = channel.map(|channel| channel.words()).unwrap_or_default();
            self.image.cpu.set_words(CHANNEL_TABLE + 10 * u16::from(number), &words);
        }
        match channel {
            Some(channel) => self.state.channels.insert(number, channel),
            None => self.state.channels.remove(&number),
        }
    }

    pub(super) fn device_status(&mut self, name: u16) -> Request {
        let buffer = self.image.cpu.pop();
        let device = Device::named(self.image.cpu.word(name)).ok_or(Failure::Code(0))?;
        let blocks = if device == Device::Volume { self.volume()?.blocks() } else { 0 };
        // Its handler takes no room, and is in memory already.
        let status = [device.identity().1, 0, MONITOR, blocks.try_into().unwrap_or(u16::MAX)];
        self.image.cpu.set_words(buffer, &status);
        self.set_r0(buffer);
        Ok(())
    }

    pub(super) fn fetch_handler(&mut self, name: u16) -> Request {
        let address = self.image.cpu.pop();
        self.set_r0(address);
        Device::named(self.image.cpu.word(name)).map(drop).ok_or(Failure::Code(0))
    }

    /// The device, and the file if one is named on the volume. The channel has to be free.
    fn resolve(
        &self,
        channel: u8,
        [device, name @ ..]: FileSpec,
    ) -> Request<(Device, Option<Name>)> {
        if self.state.channels.contains_key(&channel) {
            return Err(IN_USE);
        }
        let device = Device::named(device).ok_or(NO_SUCH_DEVICE)?;
        Ok((device, (device == Device::Volume && name[0] != 0).then_some(Name(name))))
    }

    /// Opens a channel on what `open` makes of a file, or else on the whole device. R0 gets the length.
    fn open(
        &mut self,
        number: u8,
        spec: FileSpec,
        open: impl FnOnce(&mut Disk, Name) -> Result<Channel, rt11::Error>,
    ) -> Request {
        let (device, name) = self.resolve(number, spec)?;
        let file = name.map(|name| Ok::<_, Failure>(open(self.volume()?, name)?)).transpose()?;
        self.set_r0(file.map_or(0, |file| file.blocks));
        self.assign(number, Some(file.unwrap_or(Channel::of_device(device))));
        Ok(())
    }

    pub(super) fn look_up(&mut self, channel: u8, spec: FileSpec) -> Request {
        self.open(channel, spec, |volume, name| Ok(Channel::of_file(&rt11::find(volume, name)?)))
    }

    pub(super) fn enter(&mut self, channel: u8, spec: FileSpec, blocks: u16) -> Request {
        let room = match blocks {
            0 => Room::Generous,
            u16::MAX => Room::Largest,
            _ => Room::Exactly(blocks),
        };
        self.open(channel, spec, |volume, name| {
            Ok(Channel {
                entered: Some(name),
                ..Channel::of_file(&rt11::enter(volume, name, room)?)
            })
        })
    }

    pub(super) fn delete(&mut self, channel: u8, spec: FileSpec) -> Request {
        let name = self.resolve(channel, spec)?.1.ok_or(Failure::Code(2))?;
        Ok(rt11::delete(self.volume()?, name)?)
    }

    pub(super) fn rename(&mut self, channel: u8, specs: [u16; 8]) -> Request {
        let [device, a, b, c, _, new @ ..] = specs;
        let old = self.resolve(channel, [device, a, b, c])?.1.ok_or(Failure::Code(2))?;
        Ok(rt11::rename(self.volume()?, old, Name(new))?)
    }

    pub(super) fn close(&mut self, channel: u8) -> Request {
        if let Some(Channel { entered: Some(name), start, used, .. }) = self.assign(channel, None) {
            rt11::close(self.volume()?, name, start, used)?;
        }
        Ok(())
    }

    pub(super) fn purge(&mut self, channel: u8) {
        if let Some(Channel { entered: Some(_), start, .. }) = self.assign(channel, None)
            && let Ok(volume) = self.volume()
        {
            // If the program has rewritten the directory, there may be nothing left to give up.
            rt11::purge(volume, start).ok();
        }
    }

    pub(super) fn purge_all(&mut self) {
        (0..=u8::MAX).for_each(|channel| self.purge(channel));
    }

    pub(super) fn purge_all_but_overlays(&mut self) {
        let kept = self.job_has(job::OVERLAID).then_some(OVERLAY_CHANNEL);
        (0..=u8::MAX)
            .filter(|&channel| Some(channel) != kept)
            .for_each(|channel| self.purge(channel));
    }

    /// The channel, or else the failure that the request has for one that is not open.
    fn channel(&self, number: u8, code: u8) -> Request<Channel> {
        self.state.channels.get(&number).copied().ok_or(Failure::Code(code))
    }

    pub(super) fn wait(&mut self, channel: u8) -> Request {
        self.channel(channel, 0).map(drop)
    }

    pub(super) fn channel_status(&mut self, number: u8, buffer: u16) -> Request {
        let channel = self.channel(number, 0)?;
        let name = rt11::pack(channel.device.identity().0).unwrap_or(0);
        self.image.cpu.set_words(buffer, &[&channel.words()[..], &[name]].concat());
        Ok(())
    }

    pub(super) fn save_status(&mut self, number: u8, buffer: u16) -> Request {
        let channel = self.channel(number, 0)?;
        if channel.entered.is_some() {
            return Err(Failure::Code(1));
        }
        self.image.cpu.set_words(buffer, &channel.words());
        self.close(number)
    }

    pub(super) fn reopen(&mut self, number: u8, buffer: u16) -> Request {
        if self.state.channels.contains_key(&number) {
            return Err(IN_USE);
        }
        let [status, start, blocks, used] = self.image.cpu.words(buffer);
        if status & OPEN != 0 {
            let device = Device::ALL[usize::from(status >> 1 & 3)];
            self.assign(number, Some(Channel { device, start, blocks, used, entered: None }));
        }
        Ok(())
    }

    /// Reads or writes, as far as the file goes, and then calls the completion routine if there is one.
    pub(super) fn transfer(&mut self, number: u8, writes: bool, arguments: [u16; 4]) -> Request {
        let [block, buffer, words, completion] = arguments;
        let mut channel = self.channel(number, 2)?;
        let room = usize::from(channel.blocks.saturating_sub(block)) * BLOCK_SIZE;
        if room == 0 {
            return Err(END_OF_FILE);
        }
        let length = room.min(2 * usize::from(words));
        let memory = usize::from(buffer)..usize::from(buffer) + length;
        if memory.end > SPACE {
            return Err(Failure::Fatal(-7, "a transfer runs past the end of memory"));
        }
        let (first, blocks) =
            (channel.start.saturating_add(block), length.div_ceil(BLOCK_SIZE) as u16);
        if writes {
            let bytes = self.image.cpu.data()[memory].to_vec();
            self.write_device(channel.device, first, &bytes)?;
            channel.used = channel.used.max(block + blocks);
            self.assign(number, Some(channel));
        } else {
            let mut bytes = self.read_device(channel.device, first, blocks)?;
            bytes.resize(length, 0);
            self.put_bytes(buffer, &bytes);
        }
        self.set_r0((length / 2) as u16);
        if completion > 1 {
            let cpu = &mut self.image.cpu;
            cpu.interrupt(completion);
            [cpu.registers[0], cpu.registers[1], AFTER_COMPLETION]
                .into_iter()
                .for_each(|word| cpu.push(word));
            cpu.registers[..2].copy_from_slice(&[channel.words()[0], number.into()]);
        }
        Ok(())
    }

    fn write_device(&mut self, device: Device, block: u16, bytes: &[u8]) -> Request {
        match device {
            Device::Volume => rt11::write_blocks(self.volume()?, block, bytes)?,
            Device::Terminal => self.print(bytes),
            Device::Printer => self.system.kernel.output.printer.extend(without_padding(bytes)),
            Device::Null => {}
        }
        Ok(())
    }

    fn read_device(&mut self, device: Device, block: u16, count: u16) -> Request<Vec<u8>> {
        match device {
            Device::Volume => Ok(rt11::read_blocks(self.volume()?, block, count)?),
            Device::Terminal => match self.read_line(|_| {})? {
                line if line.first() == Some(&CTRL_Z) => Err(END_OF_FILE),
                line => Ok([&line[..], b"\r\n"].concat()),
            },
            Device::Printer | Device::Null => Err(END_OF_FILE),
        }
    }
}
