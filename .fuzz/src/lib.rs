//! What the fuzz targets share.

mod altered;
pub mod apple;
pub mod specimens;

pub use altered::alter;
use trapdoor_machine::{Machine, Stop};

/// Splits an input at the byte pairs `1E 1E`. Parts that are missing are empty.
pub fn parts<const N: usize>(mut input: &[u8]) -> [&[u8]; N] {
    std::array::from_fn(|_| {
        let end = input.windows(2).position(|pair| pair == b"\x1E\x1E").unwrap_or(input.len());
        let part = &input[..end];
        input = input.get(end + 2..).unwrap_or_default();
        part
    })
}

/// Runs at most `steps` steps, answers each wait with one of `keys`, and gives the text printed.
pub fn drive(machine: &mut impl Machine, steps: u64, keys: &mut &[u8]) -> Vec<u8> {
    let end = machine.steps().saturating_add(steps);
    while let Stop::WantsKey(_) = machine.run(end.saturating_sub(machine.steps())) {
        let Some(&key) = keys.split_off_first() else { break };
        machine.press(if key == b'\n' { b'\r' } else { key });
    }
    machine.screen().text();
    machine.take_output().text
}
