//! Carrying out a command line. Those that load and save memory are in `programs`.

use trapdoor_roms::{dos, zp};

use super::errors::Error;
use super::hooks::{shown, state};
use super::messages::{self, Piece};
use super::parse::{self, Command, Refusal, Verb};
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow};
use crate::disk::dos33::{self, FileType, NAME_LENGTH};

const BUFFER_LENGTH: usize = 256;
/// RUN puts this in place of the prompt, so that the program's commands do not count as typed.
pub(super) const PROMPT_DURING_RUN: u8 = 6;

/// What remains of a command once its work with the disk is done.
pub(super) enum Sequel {
    Nothing,
    Show(Vec<Piece>),
    Jump(u16),
}

impl Apple2 {
    /// Acts on the line in the input buffer, which was typed or came after ctrl-D.
    pub(super) fn obey_line(&mut self) -> Flow {
        let raw = self.memory.slice(zp::INPUT_BUFFER, BUFFER_LENGTH);
        let printed = self.is_command_character(raw[0]);
        let text = raw[printed.into()..].iter().take_while(|&&byte| byte != key::RETURN);
        let line: Vec<u8> = text.map(|byte| byte & !HIGH_BIT).collect();
        let refusal = match parse::command(&line) {
            None => Refusal::NoCommand,
            Some(command) => match self.accept(&command) {
                Err(refusal) => refusal,
                Ok(()) => {
                    self.output.disk_commands.push(String::from_utf8_lossy(&line).into());
                    self.call(dos::COMMAND_DONE, |apple| apple.carry_out(&command))?;
                    return self.dos_command_done();
                }
            },
        };
        match refusal {
            Refusal::Error(error) => Err(self.dos_error(error)),
            Refusal::NoCommand if !printed => self.echo(),
            Refusal::NoCommand if line.is_empty() => {
                self.end_transfer();
                self.echo_if(shown::COMMANDS)
            }
            Refusal::NoCommand => Err(self.dos_error(Error::Syntax)),
        }
    }

    /// Stores a command's names and options. R, A, S and D keep their values from earlier commands.
    pub(super) fn accept(&mut self, command: &Command) -> Result<(), Refusal> {
        use Verb::{Append, Open, Position, Read, Write};
        if matches!(command.verb, Read | Write | Position | Open | Append) && self.is_at_prompt() {
            return Err(Refusal::Error(Error::NotDirectCommand));
        }
        if command.verb == Verb::Run {
            self.memory.set_byte(zp::PROMPT, PROMPT_DURING_RUN);
        }
        for (place, name) in (dos::FILE_NAME..).step_by(NAME_LENGTH).zip(command.names) {
            self.memory.write(place, &dos33::Name::new(name).0);
        }
        let cleared = [(dos::VOLUME, 0), (dos::LENGTH, 0), (dos::BYTE, 0)];
        for &(place, value) in cleared.iter().chain(&command.options) {
            self.memory.set_word(place, value);
        }
        command.refusal.map_or(Ok(()), Err)
    }

    pub(super) fn carry_out(&mut self, command: &Command) -> Flow {
        self.end_transfer();
        let result = self.perform(command);
        self.note_chosen_disk();
        match result {
            Ok(Sequel::Nothing) => Ok(()),
            Ok(Sequel::Show(pieces)) => self.show(pieces),
            Ok(Sequel::Jump(address)) => Err(self.jump(address)),
            Err(error) => {
                self.pad_stack(depth_of_error(command.verb, error));
                Err(self.dos_error(error))
            }
        }
    }

    fn perform(&mut self, command: &Command) -> Result<Sequel, Error> {
        let name = self.file_name(0);
        match command.verb {
            Verb::Load | Verb::Run | Verb::Chain => return self.load_program(command.verb),
            Verb::Save => self.save_program()?,
            Verb::Init => self.initialize_disk()?,
            Verb::Bsave => self.save_binary()?,
            Verb::Bload => self.load_binary(command)?,
            Verb::Brun => {
                self.load_binary(command)?;
                self.connect_dos();
                return Ok(Sequel::Jump(self.memory.word(dos::ADDRESS)));
            }
            Verb::Fp => return Ok(self.start_applesoft()),
            Verb::Int => return self.start_integer(),

            Verb::Catalog => return messages::catalog(self.chosen_disk()?).map(Sequel::Show),
            Verb::Delete => dos33::delete(self.chosen_disk()?, &name)?,
            Verb::Lock => dos33::set_locked(self.chosen_disk()?, &name, true)?,
            Verb::Unlock => dos33::set_locked(self.chosen_disk()?, &name, false)?,
            Verb::Verify => dos33::verify(self.chosen_disk()?, &name)?,
            Verb::Rename => {
                let new_name = self.file_name(1);
                dos33::rename(self.chosen_disk()?, &name, &new_name)?;
            }

            Verb::Open => self.open_as(FileType::Text, true)?,
            Verb::Close if command.names[0].is_empty() => self.close_all(),
            Verb::Close => self.close_named(),
            Verb::Read => {
                self.seek_record(command)?;
                self.memory.set_byte(dos::INPUT_STATE, 1);
            }
            Verb::Write => {
                self.seek_record(command)?;
                self.expect(state::WRITING_LINE_START);
            }
            Verb::Append => self.open_at_end()?,
            Verb::Position => {
                self.select_text_file()?;
                self.skip_lines(command)?;
            }
            Verb::Exec => {
                self.open_as(FileType::Text, false)?;
                self.dos.exec = Some(self.dos.current);
                self.skip_lines(command)?;
            }

            Verb::Mon => {
                self.memory.set_byte(dos::MON, self.memory.byte(dos::MON) | command.number)
            }
            Verb::Nomon => {
                self.memory.set_byte(dos::MON, self.memory.byte(dos::MON) & !command.number);
                // This stands in for the command's own RETURN, which is no longer shown.
                if command.number & shown::COMMANDS != 0 {
                    return Ok(Sequel::Show(Piece::text(b"\r")));
                }
            }
            Verb::PrSlot => self.select_output_slot(command.number),
            Verb::InSlot => self.select_input_slot(command.number),
            Verb::Maxfiles => {
                self.dos.exec = None;
                self.close_all();
                self.make_buffers(command.number);
                self.move_integer_himem();
            }
        }
        Ok(Sequel::Nothing)
    }

    fn seek_record(&mut self, command: &Command) -> Result<(), Error> {
        self.select_text_file()?;
        if command.has(dos::RECORD) || command.has(dos::BYTE) {
            let [record, byte] =
                [dos::RECORD, dos::BYTE].map(|place| u32::from(self.memory.word(place)));
            let (buffer, _) = self.buffer(self.dos.current)?;
            buffer.file.seek(record * u32::from(buffer.record_length) + byte);
        }
        Ok(())
    }

    fn open_at_end(&mut self) -> Result<(), Error> {
        self.open_as(FileType::Text, false)?;
        let mut length = 0;
        while self.read_byte(self.dos.current)?.is_some_and(|byte| byte != 0) {
            length += 1;
        }
        self.buffer(self.dos.current)?.0.file.seek(length);
        Ok(())
    }

    fn skip_lines(&mut self, command: &Command) -> Result<(), Error> {
        while command.has(dos::RECORD) && self.memory.word(dos::RECORD) > 0 {
            self.memory.set_word(dos::RECORD, self.memory.word(dos::RECORD) - 1);
            while self
                .read_byte(self.dos.current)?
                .filter(|&byte| byte != 0)
                .ok_or(Error::EndOfData)?
                != key::RETURN
            {}
        }
        Ok(())
    }
}

/// How much DOS has on the stack when a command fails. ONERR leaves it there.
fn depth_of_error(verb: Verb, error: Error) -> u8 {
    let in_opening =
        !matches!(error, Error::FileTypeMismatch | Error::LanguageNotAvailable | Error::EndOfData);
    let (outer, inner) = match verb {
        Verb::Open => (0, 3),
        Verb::Append | Verb::Exec | Verb::Position | Verb::Save | Verb::Bsave => (2, 3),
        Verb::Read | Verb::Write => (4, 3),
        Verb::Run | Verb::Chain | Verb::Brun => (2, 2),
        _ => (0, 2),
    };
    if in_opening { outer + inner } else { outer }
}
