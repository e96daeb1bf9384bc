//! Keeps a guest's text from acting on the user's terminal.

use std::io::{self, IsTerminal, Write};

use trapdoor_core::text::printable;

/// A stream for a guest's output: byte for byte into a pipe or a file, but only text to a terminal.
pub(crate) struct Guarded<W> {
    stream: W,
    is_terminal: bool,
}

impl<W: IsTerminal> Guarded<W> {
    pub(crate) fn new(stream: W) -> Self {
        Self { is_terminal: stream.is_terminal(), stream }
    }
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.stream.write(bytes);
        }
        self.stream.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_reach_a_pipe_but_not_a_terminal() {
        let sent = b"a\x1b[2J\x07\xc2\x9b\tb\n";
        for (is_terminal, arrives) in [(true, &b"a[2J\tb\n"[..]), (false, sent)] {
            let mut guarded = Guarded { stream: Vec::new(), is_terminal };
            guarded.write_all(sent).unwrap();
            assert_eq!(guarded.stream, arrives);
        }
    }
}
