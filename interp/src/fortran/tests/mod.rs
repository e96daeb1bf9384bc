//! Whole programs, compiled and run. Sources are written with `;` between statements.

mod debugging;
mod dialects;
mod errors;
mod inference;
mod input_output;
mod language;
mod snapshots;

use std::sync::Arc;

use trapdoor_machine::console::Teletype;
use trapdoor_machine::pdp11::Files;
use trapdoor_machine::{Machine, Stop};

use super::{Dialect, Fortran, Launch, Program, Settings};

/// Puts each statement on a line of its own in tab form.
fn cards(source: &str) -> String {
    let card = |statement: &str| {
        let statement = statement.trim();
        let body = statement.trim_start_matches(|c: char| c.is_ascii_digit());
        format!("{}\t{body}\n", &statement[..statement.len() - body.len()])
    };
    source.split(';').map(card).collect()
}

/// The output in a dialect, with single blanks between its words.
#[track_caller]
fn words_in(dialect: Dialect, source: &str, keys: &str) -> String {
    run(source, keys, &Settings::of(dialect))
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn pipeline(sources: &[&str], settings: &Settings) -> Result<Fortran, String> {
    let launch = |(source, number): (&&str, u32)| {
        let read = |_: &str| Ok(cards(source).into_bytes());
        let program = Program::compile(&[format!("p{number}.f")], None, &read, settings.clone());
        let program = Arc::new(program.map_err(|error| error.to_string())?);
        Ok(Launch { name: format!("p{number}"), program, arguments: Vec::new(), seconds: 0 })
    };
    let launches = sources.iter().zip(1..).map(launch).collect::<Result<_, String>>()?;
    Fortran::new(launches, Files::default(), Teletype::new(false, 80)).map_err(|fault| fault.0)
}

fn machine(source: &str) -> Fortran {
    pipeline(&[source], &Settings::default()).unwrap()
}

/// Runs to the end in slices of `budget`, and gives the output or the fault.
fn finish(machine: &mut Fortran, keys: &str, budget: u64) -> Result<String, String> {
    let mut keys = keys.bytes();
    while machine.steps() < 1_000_000 {
        match machine.run(budget) {
            Stop::WantsKey(_) => match keys.next() {
                Some(key) => machine.press(if key == b'\n' { b'\r' } else { key }),
                None => machine.end_input(),
            },
            Stop::Ended => return Ok(String::from_utf8_lossy(&machine.take_output().text).into()),
            Stop::Fault(fault) => return Err(fault.0),
            Stop::BudgetSpent | Stop::Paused => {}
        }
    }
    Err("endless".into())
}

fn run(source: &str, keys: &str, settings: &Settings) -> Result<String, String> {
    finish(&mut pipeline(&[source], settings)?, keys, 10_000)
}

#[track_caller]
fn output(source: &str, keys: &str) -> String {
    run(source, keys, &Settings::default()).unwrap()
}

/// The output with single blanks between its words.
#[track_caller]
fn words(source: &str) -> String {
    output(source, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn error(source: &str) -> String {
    run(source, "", &Settings::default()).unwrap_err()
}

fn dec() -> Settings {
    Settings { dialect: Dialect::Dec, carriage_control: true, ..Settings::default() }
}
