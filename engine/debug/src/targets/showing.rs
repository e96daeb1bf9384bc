//! How both BASICs show their values and their stacks.

use std::fmt::Display;

use trapdoor_interp::applesoft::inspect::Value;
use trapdoor_interp::integer::inspect as integer;

use super::{Caller, Frame};

pub(super) const ELEMENTS_SHOWN: usize = 10;

/// A value in a list, where a string needs its ends marked.
pub(super) fn quoted(value: &Value) -> String {
    if value.is_string() { format!("\"{value}\"") } else { value.to_string() }
}

/// The same for Integer BASIC.
pub(super) fn quoted_integer(value: &integer::Value) -> String {
    if let integer::Value::String(_) = value { format!("\"{value}\"") } else { value.to_string() }
}

pub(super) fn gosub_frame(line: u16) -> Frame {
    let caller = Caller { name: format!("GOSUB in {line}"), source: None, line: line.into() };
    Frame { row: format!("gosub {line}"), caller: Some(caller) }
}

pub(super) fn loop_frame(variable: impl Display, line: u16, numbers: [impl Display; 3]) -> Frame {
    let [value, limit, step] = numbers;
    Frame {
        row: format!("for {variable} = {value} to {limit} step {step}, from line {line}"),
        caller: None,
    }
}
