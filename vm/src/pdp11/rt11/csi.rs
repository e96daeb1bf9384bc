//! The command string interpreter, which reads `OUT1,OUT2[SIZE]=DEV:IN1,IN2/X:VALUE`, and .GTLIN, which shares its EMT.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{alphanumeric1, char, one_of, satisfy};
use nom::combinator::{all_consuming, map_opt, opt, recognize};
use nom::multi::{many0, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::channels::{Device, FileSpec};
use super::{Failure, Monitor, Request};
use crate::disk::rt11;
use crate::pdp11::cpu::SP;

const OUTPUTS: usize = 3;
const INPUTS: usize = 6;
const LONGEST_LINE: usize = 80;
const HAS_VALUE: u16 = 0o100000;
/// `DK` in RADIX-50.
const DEFAULT_DEVICE: u16 = 0o15270;

const ILLEGAL_COMMAND: u8 = 0;
const ILLEGAL_DEVICE: u8 = 1;
const DEVICE_FULL: u8 = 3;
const FILE_NOT_FOUND: u8 = 4;

/// What stands between two commas.
struct Field<'a> {
    device: Option<&'a str>,
    name: &'a str,
    file_type: Option<&'a str>,
    size: Option<u16>,
    options: Vec<(char, Vec<u16>)>,
}

/// A command: for each of the nine channels a file and its size, and the words that tell of the options.
#[derive(Default)]
struct Command {
    files: [(FileSpec, u16); OUTPUTS + INPUTS],
    options: Vec<Vec<u16>>,
}

fn name(input: &str) -> IResult<&str, &str> {
    take_while(|c: char| c.is_ascii_alphanumeric() || "*%".contains(c)).parse(input)
}

/// Octal, or decimal with a point after it, or three letters in RADIX-50.
fn value(input: &str) -> IResult<&str, u16> {
    let text = recognize((opt(char('-')), alphanumeric1, opt(char('.'))));
    let number = |text: &str| match text.strip_suffix('.') {
        Some(decimal) => decimal.parse::<i32>().ok(),
        None => i32::from_str_radix(text, 8).ok(),
    };
    let letters =
        |text: &str| rt11::pack(text.as_bytes()).filter(|_| text.starts_with(char::is_alphabetic));
    map_opt(text, |text| number(text).map(|number| number as u16).or_else(|| letters(text)))
        .parse(input)
}

fn field(input: &str) -> IResult<&str, Field<'_>> {
    let digits = take_while1(|c: char| c.is_ascii_digit() || c == '-');
    let size = map_opt(digits, |digits: &str| digits.parse::<i32>().ok().map(|size| size as u16));
    let letter = preceded(char('/'), satisfy(|c| c.is_ascii_graphic()));
    let option = (letter, many0(preceded(one_of(":!"), value)));
    (
        opt(terminated(alphanumeric1, char(':'))),
        name,
        opt(preceded(char('.'), name)),
        opt(delimited(char('['), size, alt((tag("]"), tag(".]"))))),
        many0(option),
    )
        .map(|(device, name, file_type, size, options)| Field {
            device,
            name,
            file_type,
            size,
            options,
        })
        .parse(input)
}

/// Packs up to three characters from `start` on. The wildcards take two codes that names do not use.
fn pack(text: &str, start: usize) -> u16 {
    let code = |place| match text.as_bytes().get(place) {
        Some(b'%') => 28,
        Some(b'*') => 29,
        character => character.and_then(|&character| rt11::pack(&[character])).unwrap_or(0) / 1600,
    };
    (start..start + 3).fold(0, |word, place| word * 40 + code(place))
}

impl Command {
    /// `default_types` has one for all the inputs, and then one for each output.
    fn parse(line: &[u8], default_types: [u16; 4]) -> Option<Self> {
        let line = String::from_utf8_lossy(line).to_ascii_uppercase().replace([' ', '\t'], "");
        let fields = || separated_list1(char(','), field);
        let sides = (opt(terminated(fields(), one_of("=<"))), fields());
        let (outputs, inputs) = all_consuming(sides).parse(&line).ok()?.1;
        let mut command = Self::default();
        for (fields, channels) in
            [(outputs.unwrap_or_default(), 0..OUTPUTS), (inputs, OUTPUTS..OUTPUTS + INPUTS)]
        {
            if fields.len() > channels.len() {
                return None;
            }
            let mut device = DEFAULT_DEVICE;
            for (field, channel) in fields.iter().zip(channels) {
                device = field.device.map_or(device, |name| pack(name, 0));
                let default_type = default_types[if channel < OUTPUTS { channel + 1 } else { 0 }];
                command.add(field, channel, device, default_type);
            }
        }
        Some(command)
    }

    fn add(&mut self, field: &Field, channel: usize, device: u16, default_type: u16) {
        if field.device.is_some() || !field.name.is_empty() || field.file_type.is_some() {
            let default_type = if field.name.is_empty() { 0 } else { default_type };
            let file_type = field.file_type.map_or(default_type, |text| pack(text, 0));
            let spec = [device, pack(field.name, 0), pack(field.name, 3), file_type];
            self.files[channel] = (spec, field.size.unwrap_or(0));
        }
        for (letter, values) in &field.options {
            let word = (channel as u16) << 8 | *letter as u16;
            if values.is_empty() {
                self.options.push(vec![word]);
            }
            self.options.extend(values.iter().map(|&value| vec![value, word | HAS_VALUE]));
        }
    }

    /// Five words for each output, and four for each input.
    fn table(&self) -> Vec<u16> {
        let (outputs, inputs) = self.files.split_at(OUTPUTS);
        let outputs = outputs.iter().flat_map(|(spec, size)| [&spec[..], &[*size]].concat());
        outputs.chain(inputs.iter().flat_map(|(spec, _)| *spec)).collect()
    }
}

impl Monitor<'_, '_> {
    /// .CSIGEN, which opens the files, or .CSISPC, which only lists them, or .GTLIN.
    ///
    /// The stack holds the string (0 to ask for one), the default types, and the address for the result. If that is
    /// odd, a buffer for the line follows. .GTLIN has a prompt in place of the types, and no address.
    pub(super) fn interpret_command(&mut self, opens: bool) -> Request {
        let stack = self.image.cpu.registers[SP];
        let [string, types, result, buffer] = self.image.cpu.words(stack);
        let only_reads = !opens && matches!(result, 1 | 3);
        let command = loop {
            let mut line = match string {
                0 if only_reads => self.read_line(|monitor| {
                    if types != 0 {
                        monitor.print_string(types);
                    }
                })?,
                0 => self.read_line(|monitor| monitor.print(b"*"))?,
                _ => self.text_at(string, |byte| byte == 0).0,
            };
            line.truncate(LONGEST_LINE);
            let command = Command::parse(&line, self.image.cpu.words(types)).ok_or(ILLEGAL_COMMAND);
            if result & 1 != 0 {
                self.put_bytes(buffer, &[&line[..], &[0]].concat());
            }
            if only_reads {
                break None;
            }
            match command.and_then(|command| self.prepare(command, opens)) {
                Err(code) if string == 0 => self.print(complaint(code)),
                command => break Some(command),
            }
        };
        let cpu = &mut self.image.cpu;
        cpu.registers[SP] = stack.wrapping_add(6 + 2 * (result & 1));
        let Some(command) = command.transpose().map_err(Failure::Code)? else { return Ok(()) };
        if opens {
            cpu.registers[0] = result & !1;
        } else {
            cpu.set_words(result & !1, &command.table());
        }
        command.options.iter().flatten().for_each(|&word| cpu.push(word));
        cpu.push(command.options.len() as u16);
        Ok(())
    }

    /// Checks the devices, and for .CSIGEN opens the files on channels 0 to 8.
    fn prepare(&mut self, command: Command, opens: bool) -> Result<Command, u8> {
        let given = || (0..).zip(command.files).filter(|(_, (spec, _))| spec[0] != 0);
        if !opens {
            return Ok(command);
        }
        if given().any(|(_, (spec, _))| Device::named(spec[0]).is_none()) {
            return Err(ILLEGAL_DEVICE);
        }
        let channels = 0..(OUTPUTS + INPUTS) as u8;
        channels.clone().for_each(|channel| self.purge(channel));
        let opened = given().try_for_each(|(channel, (spec, size))| match usize::from(channel) {
            0..OUTPUTS => self.enter(channel, spec, size).map_err(|_| DEVICE_FULL),
            _ => self.look_up(channel, spec).map_err(|_| FILE_NOT_FOUND),
        });
        opened.inspect_err(|_| channels.for_each(|channel| self.purge(channel))).map(|()| command)
    }
}

fn complaint(code: u8) -> &'static [u8] {
    match code {
        ILLEGAL_COMMAND => b"?CSI-F-Illegal command\n",
        ILLEGAL_DEVICE => b"?CSI-F-Illegal device\n",
        DEVICE_FULL => b"?CSI-F-Device full\n",
        _ => b"?CSI-F-File not found\n",
    }
}
