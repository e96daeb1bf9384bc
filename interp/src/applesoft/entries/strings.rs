//! Strings and the functions on them, for machine code.

use trapdoor_machine::apple2::Flags;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::heap::Text;
use crate::applesoft::{Applesoft, Routine};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::STRTXT => Applesoft::take_literal,
        entry::STRLIT => |basic| basic.take_text_at_ya([b'"'; 2]),
        entry::STRLT1 => |basic| basic.take_text_at_ya([basic.apple.cpu.x; 2]),
        entry::STRLT2 => |basic| basic.take_text_at_ya(basic.apple.memory.array(zp::CHARAC)),
        entry::POINT => {
            returning!(|basic, _| basic.set_text_pointer(basic.apple.memory.word(zp::STRNG2)))
        }
        entry::GETSPA => {
            |basic| basic.allocate(basic.apple.cpu.a).and_then(|text| basic.give_registers(text))
        }
        entry::STRINI | entry::STRSPA => |basic| {
            let text = basic.allocate(basic.apple.cpu.a)?;
            basic.set_text_at(zp::FAC, text);
            basic.give_registers(text)
        },
        entry::MOVINS => {
            returning!(|basic, _| basic.append(basic.text_at(basic.apple.memory.word(zp::STRNG1))))
        }
        entry::MOVSTR => {
            returning!(|basic, cpu| basic.append(Text { length: cpu.a, address: cpu.yx() }))
        }
        entry::MOVSTR_INDEX => returning!(|basic, cpu| {
            basic.append(Text { length: cpu.a, address: basic.apple.memory.word(zp::INDEX) })
        }),
        entry::PUTNEW => |basic| basic.give_string(basic.text_at(zp::FAC)),
        entry::PUTSTR => Applesoft::assign_string,
        entry::FRESTR => |basic| basic.check_type(true).and_then(|()| basic.free_fac()),
        entry::FREFAC => Applesoft::free_fac,
        entry::FRETMP => |basic| basic.free_descriptor(basic.apple.cpu.ya()),
        entry::FRETMS => returning!(|basic, cpu| {
            let was_newest = basic.release_descriptor(cpu.ya());
            basic.apple.cpu.set_flag(Flags::ZERO, was_newest)
        }),
        entry::GETSTR => |basic| {
            basic.check_type(true).and_then(|()| basic.free_fac())?;
            (basic.apple.cpu.x, basic.apple.cpu.y) = (0, basic.apple.cpu.a);
            basic.store(zp::VALTYP, [0])
        },
        entry::GARBAG => Applesoft::collect_garbage,
        entry::TOO_COMPLEX => |_| Err(BasicError::FormulaTooComplex.into()),
        entry::TOO_LONG => |_| Err(BasicError::StringTooLong.into()),

        entry::LEN => |basic| basic.check_type(true).and_then(|()| basic.length()),
        entry::ASC => |basic| basic.check_type(true).and_then(|()| basic.first_code()),
        entry::VAL => |basic| basic.check_type(true).and_then(|()| basic.value()),
        // These drop their return address, behind which the ROM would check for a number.
        entry::STR => |basic| {
            basic.check_type(false)?;
            basic.apple.discard(2);
            basic.number_to_string()
        },
        entry::CHR => |basic| {
            basic.apple.discard(2);
            basic.character()
        },
        entry::LEFT => |basic| basic.cut_string(Applesoft::left, None),
        entry::RIGHT => |basic| basic.cut_string(Applesoft::right, None),
        entry::MID => |basic| {
            if basic.current_byte() == b')' {
                return basic.cut_string(Applesoft::middle_to_end, None);
            }
            basic.apple.push_return(entry::MID_READ);
            basic.jump(entry::COMBYTE)
        },
        entry::MID_READ => |basic| basic.cut_string(Applesoft::middle, Some(basic.apple.cpu.x)),
        _ => return None,
    })
}

impl Applesoft {
    fn take_text_at_ya(&mut self, ends: [u8; 2]) -> Flow {
        self.take_text(self.apple.cpu.ya(), ends).map(drop)
    }

    /// Above the return address, the stack has the second argument and then the first's descriptor.
    fn cut_string(&mut self, cut: Routine, third_argument: Option<u8>) -> Flow {
        self.expect_byte(b')')?;
        self.apple.discard(2);
        let second_argument = self.apple.pull();
        self.apple.cpu.x = third_argument.unwrap_or(second_argument);
        cut(self)?;
        self.apple.discard(2);
        Ok(())
    }

    fn free_fac(&mut self) -> Flow {
        self.free_descriptor(self.fac_descriptor())
    }

    fn free_descriptor(&mut self, descriptor: u16) -> Flow {
        let text = self.release(descriptor);
        self.apple.memory.set_word(zp::INDEX, text.address);
        self.give_registers(text)
    }

    /// The length in A, and the address in Y,X.
    fn give_registers(&mut self, text: Text) -> Flow {
        [self.apple.cpu.x, self.apple.cpu.y] = text.address.to_le_bytes();
        self.apple.cpu.load_a(text.length);
        Ok(())
    }
}
