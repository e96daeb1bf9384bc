//! DOS 3.3 as programs meet it: two hooks that watch all text for commands.
//!
//! What programs PEEK and POKE lies at DOS's own addresses. The open files are kept here, though
//! their buffers still take their room from HIMEM.

mod commands;
mod entries;
mod errors;
mod files;
mod hooks;
mod languages;
mod layout;
mod manager;
mod messages;
mod parse;
mod programs;
mod runs;
mod rwts;
mod start;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trapdoor_roms::dos;

use super::{Apple2, Routine};

/// The state that does not lie in memory.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Dos {
    buffers: Vec<Option<files::Buffer>>,
    /// The buffer that READ or WRITE is about.
    current: usize,
    /// The buffer of the file being EXECed.
    exec: Option<usize>,
    /// What remains to be shown of a message or a catalog.
    unshown: VecDeque<messages::Piece>,
    /// Whether the disk's greeting program has yet to be started.
    greeting_due: bool,
    /// The files that machine code has opened, newest first, each with the address of its work area.
    #[serde(default)]
    managed: Vec<(u16, files::Buffer)>,
}

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        dos::COLD => Apple2::start_dos_cold,
        dos::WARM => Apple2::start_dos_warm,
        dos::INPUT_HOOK => Apple2::dos_input,
        dos::KEY_READ => Apple2::dos_key_read,
        dos::OUTPUT_HOOK => Apple2::dos_output,
        dos::ECHOED => Apple2::dos_echoed,
        dos::COMMAND_DONE => Apple2::dos_command_done,
        dos::RUN_LOADED => Apple2::clear_for_run,
        dos::RUN_CLEARED => Apple2::start_run,
        dos::ERROR_SHOWN => |apple| Err(apple.hand_over_error()),
        dos::MESSAGE | dos::CATALOG_PAUSED => Apple2::show_rest,
        dos::RECONNECT => |apple| {
            apple.connect_dos();
            Ok(())
        },
        dos::LOCATE_IOB => |apple| {
            [apple.cpu.y, apple.cpu.a] = dos::IOB.to_le_bytes();
            Ok(())
        },
        dos::RWTS | dos::RWTS_GUARDED => Apple2::transfer_sector,
        _ => return entries::routine(address),
    })
}
