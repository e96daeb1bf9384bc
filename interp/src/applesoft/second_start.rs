//! Running a disk again on its own DOS, up to where the run on ours had got.

use trapdoor_machine::console::Output;
use trapdoor_machine::{Machine, Stop};

use super::Applesoft;
use super::code::Code;

/// Small, so that little is run beyond the place.
const SLICE: u64 = 2000;
/// A second run that has not found its place by then goes on from wherever it is.
const MOST_STEPS: u64 = 200_000_000;

impl Applesoft {
    /// Takes the second run's place, with no step counted and nothing printed twice.
    pub(super) fn start_again(&mut self, code: Code) -> Stop {
        let Some(mut rerun) = self.apple.second_start() else {
            self.code = code;
            return Stop::BudgetSpent;
        };
        let mut again = Self::on(std::mem::take(&mut rerun.apple));
        let mut keys = std::mem::take(&mut rerun.keys).into_iter().peekable();
        let mut text = Vec::new();
        while again.steps() < MOST_STEPS && text.len() <= Output::BATCH {
            let stop = again.run(SLICE);
            let printed = again.take_output().text;
            if keys.peek().is_none() {
                text.extend(printed);
            }
            if keys.peek().is_none()
                && let Some(news) = rerun.news_in(&text)
            {
                text.drain(..news);
                break;
            }
            match (stop, keys.peek()) {
                (Stop::WantsKey(_), Some(_)) => {
                    keys.next().into_iter().for_each(|key| again.press(key))
                }
                (Stop::BudgetSpent, _) => {}
                _ => break,
            }
        }
        again.apple.clock.steps = self.steps();
        again.apple.output = self.take_output();
        again.apple.output.text.extend(text);
        again.code = Code::default();
        again.code.sites = code.sites;
        again.counts = std::mem::take(&mut self.counts);
        *self = again;
        Stop::BudgetSpent
    }
}
