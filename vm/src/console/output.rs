//! What a machine puts out besides its picture.

use super::Cell;

/// Output that the host has not collected yet. It is no part of a saved machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// The transcript, with `\n` ending a line. A PDP-11's may hold any byte.
    pub text: Vec<u8>,
    /// What a PDP-11 program wrote to standard error.
    pub errors: Vec<u8>,
    /// What a PDP-11 program wrote on a tapped descriptor.
    pub wire: Vec<u8>,
    /// What was sent to the printer, with `\n` ending a line.
    pub printer: Vec<u8>,
    /// The commands that an Apple's disk operating system was given, such as `OPEN CHARACTERS,L150`.
    pub disk_commands: Vec<String>,
    /// The errors of BASIC and its DOS, also those that ONERR hides.
    pub raised: Vec<Raised>,
    /// When the speaker was toggled, by the clock of [`crate::Machine::microseconds`].
    pub speaker: Vec<u64>,
    /// The rows that scrolled off an Apple's window, each after its number, if the host has asked for them.
    pub scrolled: Vec<(usize, Vec<Cell>)>,
    /// The offsets in `text` at which an Apple's screen parted it, likewise.
    pub seams: Vec<(usize, Seam)>,
}

impl Output {
    /// A run that has put out this many bytes ends early, so that the host can collect them.
    pub const BATCH: usize = 1 << 20;

    /// Adds what came out after it.
    pub fn append(&mut self, later: Self) {
        let Self { text, errors, wire, printer, disk_commands, raised, speaker, scrolled, seams } =
            later;
        self.seams.extend(seams.into_iter().map(|(offset, seam)| (self.text.len() + offset, seam)));
        self.text.extend(text);
        self.errors.extend(errors);
        self.wire.extend(wire);
        self.printer.extend(printer);
        self.disk_commands.extend(disk_commands);
        self.raised.extend(raised);
        self.speaker.extend(speaker);
        self.scrolled.extend(scrolled);
    }

    /// About how many bytes it holds.
    #[inline]
    pub fn size(&self) -> usize {
        let bytes = self.text.len() + self.errors.len() + self.wire.len() + self.printer.len();
        bytes
            + size_of_val(&self.disk_commands[..])
            + size_of_val(&self.speaker[..])
            + size_of_val(&self.raised[..])
    }
}

/// How a character lies on the screen from the one before it, where that is not beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seam {
    /// The row was full.
    Margin,
    /// The cursor was moved along the row.
    Gap,
    /// The cursor was moved to another row.
    Row,
}

/// An error that a guest reports or handles itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raised {
    /// The count of steps, with the one that failed.
    pub step: u64,
    /// What the guest calls it.
    pub message: String,
    /// Whether ONERR was in force.
    pub is_trapped: bool,
}
