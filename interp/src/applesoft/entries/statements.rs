//! The statements, for machine code that has read a keyword of its own and hands over the rest.

use trapdoor_machine::apple2::{Flags, key};
use trapdoor_roms::tables::STATEMENTS;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow};
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, Routine};

/// Those that have no row here or in another table are compiled, as they are in a program.
pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::STATEMENT_READ => Applesoft::run_read_statement,
        entry::EXECUTE => Applesoft::call_statement,
        entry::ISCNTC => |basic| match basic.is_break_pressed() {
            true => {
                basic.apple.discard(2);
                basic.take_break()
            }
            false => Ok(()),
        },
        entry::HANDLERR => |basic| basic.trap_error(basic.apple.cpu.x),

        entry::GOSUB => Applesoft::gosub_for_machine_code,
        entry::RETURN => |basic| {
            if basic.apple.cpu.y != Token::Pop.byte() << 1 {
                return basic.compile_routine();
            }
            let caller = basic.apple.pull_word();
            basic.pop()?;
            basic.apple.push_word(caller);
            Ok(())
        },
        entry::GO_TO_LINE => |basic| {
            basic.call(entry::NEWSTT, Applesoft::go_to_number)?;
            basic.jump(entry::NEWSTT)
        },
        entry::GOTO_FROM => |basic| basic.go_to_linnum_from(basic.xa()),
        entry::GOTO_FOUND => returning!(|basic, _| {
            basic.set_text_pointer(basic.apple.memory.word(zp::LOWTR).wrapping_sub(1))
        }),
        entry::UNDERR => |_| Err(BasicError::UndefinedStatement.into()),
        entry::GTFORPNT => returning!(|basic, cpu| {
            // Above the frames lie its own return address and its caller's.
            basic.apple.discard(4);
            let found = basic.find_loop();
            let (Ok(pointer) | Err(pointer)) = found;
            (basic.apple.cpu.s, basic.apple.cpu.x) = (cpu.s, pointer);
            basic.apple.cpu.a = basic.apple.memory.byte(zp::STACK + 1 + u16::from(pointer));
            basic.apple.cpu.set_flag(Flags::ZERO, found.is_ok())
        }),
        entry::CHKMEM => |basic| basic.check_stack(basic.apple.cpu.a),
        entry::PULL3 => returning!(|basic, _| basic.apple.discard(3)),
        entry::PULL2 => returning!(|basic, _| basic.apple.discard(2)),

        entry::POKE => |basic| {
            basic.apple.push_return(entry::POKE_READ);
            basic.jump(entry::GETNUM)
        },
        entry::POKE_READ => {
            returning!(|basic, cpu| basic.apple.write(basic.apple.memory.word(zp::LINNUM), cpu.x))
        }
        entry::LET_VALUE => |basic| {
            let [kind, integer] = basic.apple.memory.array(zp::VALTYP);
            basic.apple.push(integer);
            basic.apple.push(kind);
            basic.evaluate_then(&[entry::LET_EVALUATED])
        },
        entry::LET_EVALUATED => |basic| {
            let is_string = basic.apple.pull() >= key::HIGH_BIT;
            basic.check_type(is_string)?;
            let integer = basic.apple.pull();
            if is_string { basic.assign_string() } else { basic.assign_number(integer) }
        },
        entry::LET2 => |basic| basic.assign_number(basic.apple.cpu.p),
        entry::PUTINT => |basic| basic.assign_number(key::HIGH_BIT),
        entry::PUTSTR_COPY => Applesoft::assign_copy,
        entry::PUTSTR_SHARED => |basic| basic.assign_descriptor(basic.fac_descriptor()),
        entry::COPY => |basic| basic.assign_descriptor(basic.apple.cpu.ya()),
        entry::SETDA => |basic| basic.store(zp::DATPTR, basic.apple.cpu.ya().to_le_bytes()),

        zp::AMPERV => return None,
        _ if STATEMENTS.contains(&address) => Applesoft::compile_routine,
        _ => return None,
    })
}

impl Applesoft {
    /// As an integer if bit 7 of `flag` is set.
    fn assign_number(&mut self, flag: u8) -> Flow {
        let stored = match flag {
            key::HIGH_BIT.. => self.assign_integer(self.fac()),
            _ => self.assign_real(self.fac()),
        }?;
        self.set_fac(stored);
        Ok(())
    }
}
