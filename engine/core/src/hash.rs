//! SHA-256, by which Trapdoor knows disks, programs and transcripts.

use sha2::{Digest, Sha256};

use crate::prompt_filter::PromptFilter;

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The SHA-256 of what `replay` would print, taken as a machine prints it.
#[derive(Clone, Default)]
pub struct TranscriptHash {
    digest: Sha256,
    filter: PromptFilter,
}

impl TranscriptHash {
    /// Takes in more text.
    pub fn add(&mut self, text: &[u8]) {
        self.digest.update(self.filter.pass(text));
    }

    /// The hash so far, for a machine that is or is not at BASIC's prompt.
    pub fn finish(mut self, at_prompt: bool) -> String {
        self.digest.update(self.filter.finish(at_prompt));
        hex::encode(self.digest.finalize())
    }
}
