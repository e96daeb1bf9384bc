//! The `trapdoor` command.

fn main() {}
