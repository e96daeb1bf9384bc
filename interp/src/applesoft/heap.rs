//! The string heap, and the three temporary descriptors.
//!
//! A descriptor is a length and an address. The heap grows down from HIMEM. A literal stays in the
//! program's text, and only the newest temporary string gives its room back at once.

use std::cmp::Reverse;

use trapdoor_roms::zp;

use super::Applesoft;
use super::error::{BasicError, Exit, Flow, require};
use super::name::{Kind, Name};
use super::variables::{DIMENSION_COUNT, ENTRY_SIZE, NAME_SIZE, first_element};

const DESCRIPTOR_SIZE: u16 = 3;
const TEMPORARIES_END: u16 = zp::TEMPST + 3 * DESCRIPTOR_SIZE;

/// What a descriptor says.
#[derive(Clone, Copy)]
pub(super) struct Text {
    pub length: u8,
    pub address: u16,
}

impl Applesoft {
    #[inline(always)]
    pub(super) fn text_at(&self, descriptor: u16) -> Text {
        let memory = &self.apple.memory;
        Text { length: memory.byte(descriptor), address: memory.word(descriptor.wrapping_add(1)) }
    }

    #[inline(always)]
    pub(super) fn set_text_at(&mut self, descriptor: u16, text: Text) {
        self.apple.memory.set_byte(descriptor, text.length);
        self.apple.memory.set_word(descriptor.wrapping_add(1), text.address);
    }

    #[inline(always)]
    pub(super) fn bytes_of(&self, text: Text) -> &[u8] {
        self.apple.memory.slice(text.address, text.length.into())
    }

    /// The descriptor that FAC points at.
    #[inline(always)]
    pub(super) fn fac_descriptor(&self) -> u16 {
        self.apple.memory.word(zp::FAC_INTEGER)
    }

    /// GETSPA.
    #[inline]
    pub(super) fn allocate(&mut self, length: u8) -> Flow<Text> {
        let attempt = |basic: &Self| {
            let address = basic.apple.memory.word(zp::FRETOP).wrapping_sub(length.into());
            (address >= basic.apple.memory.word(zp::STREND)).then_some(address)
        };
        let address = match attempt(self) {
            Some(address) => address,
            None => self
                .collect_garbage()
                .and_then(|()| Ok(attempt(self).ok_or(BasicError::OutOfMemory)?))?,
        };
        self.apple.memory.set_word(zp::FRETOP, address);
        self.apple.memory.set_word(zp::FRESPC, address);
        Ok(Text { length, address })
    }

    /// MOVSTR: adds to the string last allocated.
    #[inline]
    pub(super) fn append(&mut self, text: Text) {
        let end = self.apple.memory.word(zp::FRESPC);
        self.apple.memory.copy_backward(text.address, end, text.length.into());
        self.apple.memory.set_word(zp::FRESPC, end.wrapping_add(text.length.into()));
    }

    /// PUTNEW: makes a string the result in FAC. Its length lands in the exponent.
    #[inline]
    pub(super) fn give_string(&mut self, text: Text) -> Flow {
        self.set_text_at(zp::FAC, text);
        let descriptor = self.apple.memory.byte(zp::TEMPPT);
        require(u16::from(descriptor) != TEMPORARIES_END, BasicError::FormulaTooComplex)?;
        self.set_text_at(descriptor.into(), text);
        self.apple.memory.set_word(zp::FAC_INTEGER, descriptor.into());
        self.apple
            .memory
            .set_array(zp::TEMPPT, [descriptor.wrapping_add(DESCRIPTOR_SIZE as u8), descriptor]);
        self.store(zp::VALTYP, [0xFF])
    }

    /// FRETMS: gives up a descriptor if it is the newest temporary.
    #[inline(always)]
    pub(super) fn release_descriptor(&mut self, descriptor: u16) -> bool {
        let is_newest = descriptor == self.apple.memory.word(zp::LASTPT);
        if is_newest {
            let freed = descriptor as u8;
            self.apple
                .memory
                .set_array(zp::TEMPPT, [freed, freed.wrapping_sub(DESCRIPTOR_SIZE as u8)]);
        }
        is_newest
    }

    /// FRETMP: the same, with its room too if that is at the bottom of the heap.
    #[inline(always)]
    pub(super) fn release(&mut self, descriptor: u16) -> Text {
        let text = self.text_at(descriptor);
        if self.release_descriptor(descriptor) && text.address == self.apple.memory.word(zp::FRETOP)
        {
            self.apple.memory.set_word(zp::FRETOP, text.address.wrapping_add(text.length.into()));
        }
        text
    }

    /// FREFAC.
    #[inline]
    pub(super) fn release_fac(&mut self) -> Text {
        let text = self.release(self.fac_descriptor());
        self.apple.memory.set_word(zp::INDEX, text.address);
        text
    }

    /// Assigns FAC's string to FORPNT. Only a heap string that another variable owns is copied.
    pub(super) fn assign_string(&mut self) -> Flow {
        let descriptor = self.fac_descriptor();
        let text = self.text_at(descriptor);
        let memory = &self.apple.memory;
        if text.address >= memory.word(zp::FRETOP) && descriptor >= memory.word(zp::VARTAB) {
            return self.assign_copy();
        }
        self.assign_descriptor(descriptor)
    }

    /// COPY.
    #[inline(always)]
    pub(super) fn assign_descriptor(&mut self, descriptor: u16) -> Flow {
        self.release_descriptor(descriptor);
        self.set_text_at(self.apple.memory.word(zp::FORPNT), self.text_at(descriptor));
        Ok(())
    }

    #[inline]
    pub(super) fn assign_copy(&mut self) -> Flow {
        let descriptor = self.fac_descriptor();
        let text = self.allocate(self.text_at(descriptor).length)?;
        self.set_text_at(zp::FAC, text);
        self.apple.memory.set_word(zp::STRNG1, descriptor);
        self.append(self.text_at(descriptor));
        self.set_text_at(self.apple.memory.word(zp::FORPNT), text);
        Ok(())
    }

    /// GARBAG. The ROM looks for the highest string again and again; one sort leaves the same heap.
    #[inline(never)]
    pub(super) fn collect_garbage(&mut self) -> Flow {
        let floor = self.apple.memory.word(zp::STREND);
        let mut live = self.string_descriptors()?;
        live.retain(|&descriptor| matches!(self.text_at(descriptor), Text { length: 1.., address } if address >= floor));
        // Of two descriptors of one string, the ROM takes the later first.
        live.reverse();
        live.sort_by_cached_key(|&descriptor| Reverse(self.text_at(descriptor).address));
        let mut bottom = self.apple.memory.word(zp::MEMSIZ);
        self.apple.memory.set_byte(zp::FNCNAM + 1, 0);
        for descriptor in live {
            let text = self.text_at(descriptor);
            if text.address >= bottom {
                continue;
            }
            let is_simple = (zp::STACK..self.apple.memory.word(zp::ARYTAB)).contains(&descriptor);
            let entry = if is_simple { descriptor - NAME_SIZE } else { descriptor };
            self.apple.memory.set_byte(zp::FNCNAM, entry as u8);
            // The ROM takes a descriptor in the zero page for none, and stops with strings unmoved.
            if descriptor < zp::STACK {
                break;
            }
            bottom = bottom.wrapping_sub(text.length.into());
            self.apple.memory.copy_backward(text.address, bottom, text.length.into());
            self.set_text_at(descriptor, Text { address: bottom, ..text });
        }
        self.store(zp::FRETOP, bottom.to_le_bytes())
    }

    /// The temporaries, then the string variables, then the elements of string arrays.
    pub(super) fn string_descriptors(&self) -> Flow<Vec<u16>> {
        let memory = &self.apple.memory;
        let holds_strings = |entry| Name(memory.word(entry)).kind() == Kind::String;
        let every = |start: u16, end: u16, step: u16| (start..end).step_by(step.into());
        let [variables, mut array, end] =
            [zp::VARTAB, zp::ARYTAB, zp::STREND].map(|pointer| memory.word(pointer));
        let mut descriptors: Vec<u16> =
            every(zp::TEMPST, memory.byte(zp::TEMPPT).into(), DESCRIPTOR_SIZE).collect();
        let strings = every(variables, array, ENTRY_SIZE).filter(|&entry| holds_strings(entry));
        descriptors.extend(strings.map(|entry| entry.wrapping_add(NAME_SIZE)));
        while array != end {
            let size = memory.word(array.wrapping_add(NAME_SIZE));
            let next = array.checked_add(size).filter(|_| size > 0).ok_or(Exit::Endless)?;
            if holds_strings(array) {
                let first = first_element(array, memory.byte(array.wrapping_add(DIMENSION_COUNT)));
                descriptors.extend(every(first, next, DESCRIPTOR_SIZE));
            }
            array = next;
        }
        Ok(descriptors)
    }
}
