//! On a PDP-10 a game was suspended by saving its memory once it had stopped, and starting that again.
//!
//! The file is the line `trapdoor core 1`, the CRC-32 of the variables as they were compiled, the days
//! that the clock has moved on, and the variables as they stand. Both numbers take 4 bytes, low first.

use trapdoor_machine::pdp11::{Errno, Open, STDERR, System};

use super::{Halt, Process};
use crate::fortran::types::Span;

/// The file that holds a saved core image. A program starts from the one that is its argument.
pub const CORE_IMAGE: &str = "core.sav";

const MARK: &[u8] = b"trapdoor core 1\n";

impl Process {
    fn core_heading(&self) -> Vec<u8> {
        [MARK, &crc32fast::hash(&self.program.image).to_le_bytes()].concat()
    }

    /// Does what the player was asked to. Any other stop leaves an earlier image alone.
    pub(super) fn save_core_image(&mut self, system: &mut System<'_>) -> Result<(), Errno> {
        if !self.units.asks_for_core {
            return Ok(());
        }
        let variables = &self.memory[..self.program.image.len().min(self.memory.len())];
        let file = system.open(CORE_IMAGE, Open::Create)?;
        system.write(
            file,
            &[&self.core_heading(), &self.library.days.to_le_bytes()[..], variables].concat(),
        )?;
        system.write(STDERR, b"Trapdoor has saved the core image. Start with --restore to go on.\n")
    }

    pub(super) fn load_core_image(&mut self, system: &mut System<'_>) -> Result<(), Halt> {
        if !self.program.settings.rules().core_images {
            return Ok(());
        }
        let Some(name) = self.library.arguments.first() else {
            let kept = system.files().get(CORE_IMAGE).is_some();
            let hint = b"A suspended game is kept. Start with --restore to go on with it.\n";
            return Ok(system.write(STDERR, if kept { hint } else { b"" })?);
        };
        let refuse = |why: &str| Halt::Fault(why.into());
        let saved = system
            .files()
            .get(name)
            .ok_or_else(|| refuse("no game has been suspended; start without --restore"))?;
        let parts =
            saved.strip_prefix(&self.core_heading()[..]).and_then(<[u8]>::split_first_chunk);
        let (days, variables) = parts
            .filter(|(_, variables)| variables.len() == self.program.image.len())
            .ok_or_else(|| refuse("the core image is damaged, or is that of another program"))?;
        // A suspended game makes its player wait, and a day is always enough.
        self.library.days = u32::from_le_bytes(*days).saturating_add(1);
        self.set_text(Span { address: 0, length: variables.len() }, variables)
    }
}
