//! OPEN, INQUIRE and DEFINE FILE.

use std::io::SeekFrom;

use trapdoor_machine::pdp11::{Errno, System};

use super::file::Unit;
use super::names::{is_terminal, resolve};
use super::{Failure, Keyword, MAX_RECORD, Specifiers};
use crate::fortran::dialect::Storage;
use crate::fortran::run::Process;
use crate::fortran::types::Span;

fn record_length(bytes: Option<i64>) -> Result<usize, Failure> {
    let length = bytes.and_then(|bytes| usize::try_from(bytes).ok());
    let length = length.filter(|length| (1..=MAX_RECORD).contains(length));
    length.ok_or_else(|| {
        Failure::misuse(format!("direct access needs a RECL from 1 to {MAX_RECORD}"))
    })
}

impl Process {
    fn file_name(
        &self,
        span: Option<Span>,
        system: &System<'_>,
    ) -> Result<Option<Vec<u8>>, Failure> {
        Ok(span
            .map(|span| self.bytes(span))
            .transpose()?
            .map(|name| resolve(name, &self.program.settings, system)))
    }

    pub(super) fn open(
        &mut self,
        number: i64,
        given: &Specifiers<'_>,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let [status, access, form, blank, position] =
            [Keyword::Status, Keyword::Access, Keyword::Form, Keyword::Blank, Keyword::Position]
                .map(|keyword| given.word(keyword, self));
        let (status, access, form, blank, position) = (status?, access?, form?, blank?, position?);
        let (rules, written) = (
            self.program.settings.rules(),
            given.span(Keyword::File).or(given.span(Keyword::Name)),
        );
        let plain = matches!(&*given.word(Keyword::CarriageControl, self)?, "LIST" | "NONE");
        for device in written.into_iter().chain(given.span(Keyword::Device)) {
            if is_terminal(self.bytes(device)?) {
                self.units.connect_terminal(number, system)?.plain = plain;
                return Ok(());
            }
        }
        // The PDP-10 said with ACCESS what others say with STATUS, and VMS made a new version of a file.
        let status = match (&*access, &*status) {
            ("SEQIN" | "RANDIN", _) => "OLD",
            ("SEQOUT", _) => "REPLACE",
            (_, "NEW") if rules.typed_files => "REPLACE",
            (_, status) => status,
        };
        let name = self.file_name(written, system)?;
        let scratch = status == "SCRATCH";
        // Opening the file that a unit has already changes only the meaning of blanks.
        if let Some(unit) = self.units.existing(number).filter(|_| !scratch)
            && (name.is_none() || name == unit.name)
        {
            unit.blank_zero = if blank.is_empty() { unit.blank_zero } else { blank == "ZERO" };
            return Ok(());
        }
        let direct = matches!(&*access, "DIRECT" | "RANDOM" | "RANDIN");
        let unformatted =
            matches!(&*form, "UNFORMATTED" | "BINARY" | "IMAGE") || form.is_empty() && direct;
        let scale = if unformatted { rules.record_unit } else { 1 };
        let length = given.get(Keyword::RecordLength).map(|length| length.saturating_mul(scale));
        let record_length = direct.then(|| record_length(length)).transpose()?;
        let name = match name {
            _ if scratch => format!("scratch file {}.{number}", system.pid()).into(),
            Some(name) => name,
            None => resolve(&self.units.default_name(number), &self.program.settings, system),
        };
        if status == "NEW" && system.files().get(&name).is_some() {
            let message = format!("{} exists already", String::from_utf8_lossy(&name));
            return Err(Failure::Error(Errno::Exists as i64, message));
        }
        let unit = self.units.connect(number, name, status != "OLD", system)?;
        unit.record_length = record_length;
        unit.unformatted = unformatted;
        unit.blank_zero = blank == "ZERO";
        unit.associated = given.span(Keyword::AssociateVariable);
        if let Some(name) = unit.name.take_if(|_| scratch) {
            system.unlink(name)?;
        }
        match unit.fd {
            Some(fd) if status == "REPLACE" => system.truncate(fd)?,
            Some(fd) if access == "APPEND" || position == "APPEND" => {
                system.seek(fd, SeekFrom::End(0))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The length counts integers, but 16-bit words on a VAX, and bytes if a form is given.
    pub(super) fn define_file(
        &mut self,
        number: i64,
        given: &Specifiers<'_>,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let settings = &self.program.settings;
        let scale = match settings.rules().storage {
            _ if given.get(Keyword::Form).is_some() => 1,
            Storage::Words36 | Storage::Ebcdic => settings.integer().size().into(),
            _ => 2,
        };
        let bytes = given.get(Keyword::RecordLength).map(|words| words.saturating_mul(scale));
        let unit = self.connected(number, true, system)?;
        (unit.record_length, unit.unformatted) = (Some(record_length(bytes)?), true);
        unit.associated = given.span(Keyword::AssociateVariable);
        Ok(())
    }

    pub(super) fn inquire(
        &mut self,
        given: &Specifiers<'_>,
        system: &System<'_>,
    ) -> Result<(), Failure> {
        let file = self.file_name(given.span(Keyword::File), system)?;
        let (exists, number) = match &file {
            Some(name) => (system.files().get(name).is_some(), self.units.holder_of(name)),
            None => (given.get(Keyword::Unit) >= Some(0), given.get(Keyword::Unit)),
        };
        let unit = number.and_then(|number| self.units.existing(number)).cloned();
        let name = file.or_else(|| unit.as_ref()?.name.clone());
        if let Some(name) = name.as_ref().filter(|_| !exists) {
            self.units.note_missing(name);
        }
        let truth = self.program.settings.rules().truth;
        for (&keyword, &span) in given.keywords.iter().zip(&given.values) {
            let span = Span::unpack(span);
            let value = match (keyword, &unit) {
                (Keyword::Exist, _) => truth.value(exists),
                (Keyword::Opened, _) => truth.value(unit.is_some()),
                (Keyword::Named, _) => truth.value(name.is_some()),
                (Keyword::Number, _) => number.filter(|_| unit.is_some()).unwrap_or(-1),
                (Keyword::RecordLength, Some(Unit { record_length: Some(length), .. })) => {
                    *length as i64
                }
                (Keyword::NextRecord, Some(unit)) => {
                    unit.record_length.map_or(0, |_| unit.next_record)
                }
                _ => {
                    let word = property(keyword, unit.as_ref()).map(str::as_bytes);
                    let text = if keyword == Keyword::Name { name.as_deref() } else { word };
                    text.map_or(Ok(()), |text| self.set_text(span, text))?;
                    continue;
                }
            };
            self.set_integer(span, value)?;
        }
        Ok(())
    }
}

/// The answer to an inquiry that takes a word.
fn property(keyword: Keyword, unit: Option<&Unit>) -> Option<&'static str> {
    let direct = unit.map(|unit| unit.record_length.is_some());
    let formatted = unit.map(|unit| !unit.unformatted);
    let blank_zero = unit.filter(|unit| !unit.unformatted).map(|unit| unit.blank_zero);
    let (fact, [yes, no, unknown]) = match keyword {
        Keyword::Access => (direct, ["DIRECT", "SEQUENTIAL", "UNDEFINED"]),
        Keyword::Form => (formatted, ["FORMATTED", "UNFORMATTED", "UNDEFINED"]),
        Keyword::Blank => (blank_zero, ["ZERO", "NULL", "UNDEFINED"]),
        Keyword::Direct => (direct, ["YES", "NO", "UNKNOWN"]),
        Keyword::Sequential => (direct, ["NO", "YES", "UNKNOWN"]),
        Keyword::Formatted => (formatted, ["YES", "NO", "UNKNOWN"]),
        Keyword::Unformatted => (formatted, ["NO", "YES", "UNKNOWN"]),
        _ => return None,
    };
    Some(fact.map_or(unknown, |fact| if fact { yes } else { no }))
}
