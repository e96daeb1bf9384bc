//! Leaves BASIC's last prompt out of a stream of text.

/// Applesoft's and Integer BASIC's.
const PROMPTS: [&[u8]; 2] = [b"\n]", b"\n>"];

/// Holds back what may be the last prompt, until more text shows that it is not.
#[derive(Clone, Default)]
pub struct PromptFilter {
    held: Vec<u8>,
}

impl PromptFilter {
    /// The text that can be passed on now.
    pub fn pass(&mut self, more: &[u8]) -> Vec<u8> {
        let mut text = [&self.held, more].concat();
        let mut starts = PROMPTS.iter().flat_map(|prompt| [&prompt[..1], prompt]);
        let held = starts.find(|start| text.ends_with(start)).map(<[u8]>::len);
        self.held = text.split_off(text.len() - held.unwrap_or(0));
        text
    }

    /// What was held back, unless it is the prompt at which the machine stands.
    pub fn finish(&mut self, at_prompt: bool) -> Vec<u8> {
        let held = std::mem::take(&mut self.held);
        if at_prompt && PROMPTS.contains(&&held[..]) { Vec::new() } else { held }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_prompt_is_left_out_however_the_text_is_cut() {
        let text = b"A\n]RUN\nB\n\n]";
        for size in 1..=text.len() {
            let mut filter = PromptFilter::default();
            let passed: Vec<u8> = text.chunks(size).flat_map(|part| filter.pass(part)).collect();
            assert_eq!(passed, b"A\n]RUN\nB\n");
            assert_eq!(filter.clone().finish(true), b"");
            assert_eq!(filter.finish(false), b"\n]");
        }
    }
}
