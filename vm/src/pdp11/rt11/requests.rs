//! Decoding the programmed requests, by the names of their macros.
//!
//! | EMT | the request is given by | further arguments |
//! | --- | --- | --- |
//! | 0 to 257 | the code's high four bits; the low four are the channel | R0, then the stack |
//! | 340 to 357 | the code | R0, then the stack |
//! | 374 | R0's high byte; the low one is the channel | |
//! | 375 | the same, in the word that R0 points at | the words after it |

use super::load::{CHANNEL_TABLE, MONITOR, TOP_OF_MEMORY};
use super::{Failure, Monitor, Request, low};
use crate::disk::rt11::TODAY;

const DELETE: u8 = 0;
const LOOKUP: u8 = 1;
const ENTER: u8 = 2;
const TRPSET: u8 = 3;
const RENAME: u8 = 4;
const SAVESTATUS: u8 = 5;
const REOPEN: u8 = 6;
const CLOSE: u8 = 7;
const READ: u8 = 0o10;
const WRITE: u8 = 0o11;
const WAIT: u8 = 0o12;
const DEVICE: u8 = 0o14;
const CDFN: u8 = 0o15;
const GTJB: u8 = 0o20;
const GTIM: u8 = 0o21;
const MRKT: u8 = 0o22;
const CMKT: u8 = 0o23;
const TWAIT: u8 = 0o24;
const CSTAT: u8 = 0o27;
const SFPA: u8 = 0o30;
const PROTECT: u8 = 0o31;
const CNTXSW: u8 = 0o33;
const GVAL: u8 = 0o34;
const SCCA: u8 = 0o35;

const TTINR: u8 = 0o340;
const TTOUTR: u8 = 0o341;
const DSTATUS: u8 = 0o342;
const FETCH: u8 = 0o343;
const CSIGEN: u8 = 0o344;
const CSISPC: u8 = 0o345;
const LOCK: u8 = 0o346;
const UNLOCK: u8 = 0o347;
const EXIT: u8 = 0o350;
const PRINT: u8 = 0o351;
const SRESET: u8 = 0o352;
const QSET: u8 = 0o353;
const SETTOP: u8 = 0o354;
const RCTRLO: u8 = 0o355;
const HRESET: u8 = 0o357;

const TICKS_PER_SECOND: u32 = 60;

fn unsupported(emt: u8, code: u8) -> Failure {
    Failure::Unsupported(format!("unsupported request EMT {emt:o}, code {code:o}"))
}

impl Monitor<'_, '_> {
    pub(super) fn request(&mut self, emt: u8) -> Request {
        let cpu = &mut self.image.cpu;
        cpu.flags.c = false;
        let r0 = cpu.registers[0];
        match emt {
            0..0o260 if emt >> 4 != TRPSET => {
                let stacked = match emt >> 4 {
                    ENTER => 1,
                    READ | WRITE => 3,
                    _ => 0,
                };
                let mut arguments = [r0, 0, 0, 0];
                arguments[1..=stacked].fill_with(|| cpu.pop());
                return self.with_arguments(emt >> 4, emt & 15, arguments);
            }
            TTINR => return self.read_key(),
            TTOUTR => self.print(&[r0 as u8]),
            DSTATUS => return self.device_status(r0),
            FETCH => return self.fetch_handler(r0),
            CSIGEN | CSISPC => return self.interpret_command(emt == CSIGEN),
            LOCK | UNLOCK | RCTRLO => {}
            EXIT => return Err(Failure::Exit),
            PRINT => self.print_string(r0),
            SRESET | HRESET => self.purge_all_but_overlays(),
            QSET => drop(cpu.pop()),
            SETTOP => {
                cpu.registers[0] = r0.min(MONITOR - 2);
                cpu.set_word(low::HIGH_LIMIT, cpu.registers[0]);
            }
            0o374 => return self.without_arguments((r0 >> 8) as u8, r0 as u8),
            0o375 => {
                let [head, arguments @ ..] = cpu.words::<5>(r0);
                return self.with_arguments((head >> 8) as u8, head as u8, arguments);
            }
            0o376 => {
                return Err(Failure::Unsupported(
                    "the program gave up (it may have failed to read an overlay)".into(),
                ));
            }
            0o377 => {}
            _ => return Err(Failure::Unsupported(format!("unsupported request EMT {emt:o}"))),
        }
        Ok(())
    }

    fn without_arguments(&mut self, code: u8, channel: u8) -> Request {
        match code {
            // .WAIT
            0 => self.wait(channel)?,
            // .SPND, .RSUM, .TLOCK, .MWAIT and .ABTIO mean nothing where all is done at once.
            1 | 2 | 7 | 0o11 | 0o13 => {}
            // .PURGE
            3 => self.purge(channel),
            // .SERR and .HERR
            4 | 5 => self.state.soft_errors = code == 4,
            // .CLOSE
            6 => self.close(channel)?,
            // .CHAIN
            0o10 => self.chain()?,
            // .DATE
            0o12 => self.set_r0(TODAY),
            _ => return Err(unsupported(0o374, code)),
        }
        Ok(())
    }

    fn with_arguments(&mut self, code: u8, channel: u8, arguments: [u16; 4]) -> Request {
        let [first, second, ..] = arguments;
        let cpu = &mut self.image.cpu;
        match code {
            DELETE => self.delete(channel, self.image.cpu.words(first))?,
            LOOKUP => self.look_up(channel, self.image.cpu.words(first))?,
            ENTER => self.enter(channel, self.image.cpu.words(first), second)?,
            TRPSET => self.state.trap_handler = first,
            RENAME => self.rename(channel, self.image.cpu.words(first))?,
            SAVESTATUS => self.save_status(channel, first)?,
            REOPEN => self.reopen(channel, first)?,
            CLOSE => self.close(channel)?,
            READ | WRITE => self.transfer(channel, code == WRITE, arguments)?,
            WAIT => self.wait(channel)?,
            // The single-job monitor has no timer, and no other job to guard against.
            DEVICE | CDFN | MRKT | CMKT | TWAIT | PROTECT | CNTXSW => {}
            // The job's number, its high and low limits, and where its channels are.
            GTJB => cpu.set_words(first, &[0, MONITOR - 2, 0, CHANNEL_TABLE]),
            GTIM => {
                let ticks = self.system.time_of_day() * TICKS_PER_SECOND;
                cpu.set_words(first, &[(ticks >> 16) as u16, ticks as u16]);
            }
            CSTAT => self.channel_status(channel, first)?,
            SFPA => self.state.float_handler = first,
            GVAL if first <= TOP_OF_MEMORY - MONITOR => {
                cpu.registers[0] = cpu.word(MONITOR + first)
            }
            GVAL => return Err(Failure::Code(0)),
            SCCA => self.state.keeps_ctrl_c = first != 0,
            _ => return Err(unsupported(0o375, code)),
        }
        Ok(())
    }
}
