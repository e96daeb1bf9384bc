//! Runs random instructions here and on SIMH, and compares registers, condition codes, traps and memory.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Command;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::super::*;
use super::{TOP, word};

const USER_MODE: u16 = 0o170000;
const NAMES: [&str; 8] = ["R0", "R1", "R2", "R3", "R4", "R5", "USP", "PC"];

/// Commands for SIMH, and for each value that they print, what it should be under a mask.
struct Script {
    commands: String,
    expected: Vec<(u32, u32, usize)>,
    cases: Vec<String>,
}

impl Script {
    fn set(&mut self, name: impl fmt::Display, value: impl Into<u64>) {
        writeln!(self.commands, "d {name} {:o}", value.into()).unwrap();
    }

    fn expect(&mut self, name: impl fmt::Display, value: impl Into<u32>, mask: u32) {
        writeln!(self.commands, "e {name}").unwrap();
        self.expected.push((value.into(), mask, self.cases.len() - 1));
    }
}

/// The bit of SIMH's TRAPS register.
fn trap_bit(trap: Trap) -> u32 {
    1 << match trap {
        Trap::OddAddress(_) => 1,
        Trap::NoMemory(_) => 3,
        Trap::Halt => 5,
        Trap::Illegal => 6,
        Trap::Breakpoint => 7,
        Trap::Iot => 8,
        Trap::Emt(_) => 9,
        Trap::Call(_) => 10,
        Trap::Float => 14,
    }
}

fn add_case(script: &mut Script, cpu: &mut Cpu, random: &mut TestRng, op: u16, has_fpu: bool) {
    let mut before = cpu.clone();
    before.registers.fill_with(|| word(random));
    let start = (before.registers[PC] & 0o77776) + 0o1000;
    before.registers[PC] = start;
    before.flags = Flags::from_bits(random.next_u32() as u16);
    before.set_word(start, op);
    before.fpu.status = random.next_u32() as u16 & 0o47757;
    before
        .fpu
        .accumulators
        .fill_with(|| (0..4).fold(0, |bits, _| bits << 16 | u64::from(word(random))));
    // In FADD to FDIV, SIMH 3.8 takes a negative left operand for zero, and is unreliable with a zero that has
    // other bits set.
    if op & !0o37 == 0o75000 {
        let [right, _, left] = before.words(before.registers[usize::from(op & 7)]);
        if op & 7 == 7 || left >= 0o100000 || [left, right].iter().any(|it| it & 0o77600 == 0) {
            return;
        }
    }
    // There RTI and RTT can change to the second set of registers.
    if matches!(op, 2 | 6) && before.word(before.registers[SP].wrapping_add(2)) & 0o4000 != 0 {
        return;
    }
    let mut after = before.clone();
    let trap = after.run(&mut 1);
    // SIMH has devices up there.
    if matches!(trap, Some(Trap::NoMemory(_) | Trap::OddAddress(0o160000..))) {
        return;
    }
    let instruction = Instruction::decode(before.code(), start);
    script.cases.push(format!(
        "{instruction}\n{before} {:x?}\n{after} {:x?} {trap:?}",
        before.fpu, after.fpu
    ));
    script.set(format_args!("{start:o}"), op);
    script.set("PSW", USER_MODE | before.flags.bits());
    script.set("TRAPS", 0u16);
    NAMES.iter().zip(before.registers).for_each(|(name, value)| script.set(name, value));
    if has_fpu {
        script.set("FPS", before.fpu.status);
        for (number, bits) in before.fpu.accumulators.iter().enumerate() {
            script.set(format_args!("FAC{number}H"), bits >> 32);
            script.set(format_args!("FAC{number}L"), *bits as u32);
        }
    }
    script.commands += "step\n";
    // An odd address abandons the instruction halfway. Left out too is the trace trap, which RTI can start.
    let abandoned = matches!(trap, Some(Trap::OddAddress(_)));
    script.expect("TRAPS", trap.map_or(0, trap_bit), if abandoned { 0o3777 } else { 0o43777 });
    if !abandoned {
        script.expect("PSW", after.flags.bits(), 0o17);
        NAMES.iter().zip(after.registers).for_each(|(name, value)| script.expect(name, value, !0));
        if has_fpu {
            script.expect("FPS", after.fpu.status, !0);
            for (number, bits) in after.fpu.accumulators.iter().enumerate() {
                script.expect(format_args!("FAC{number}H"), (bits >> 32) as u32, !0);
                script.expect(format_args!("FAC{number}L"), *bits as u32, !0);
            }
        }
    }
    let chunks = before.data().chunks(64).zip(after.data().chunks(64)).enumerate();
    let changed = chunks.filter(|(_, (old, new))| old != new).map(|(index, _)| 64 * index as u16);
    for address in changed.flat_map(|first| (first..first + 64).step_by(2)) {
        if before.word(address) != after.word(address) {
            script.expect(format_args!("{address:o}"), after.word(address), !0);
        }
    }
    *cpu = after;
}

fn compare(model: &str, count: usize, choose: impl Fn(u16) -> u16) {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let commands = format!("set cpu {model}\nd STOP_TRAPS 0\n");
    let mut script = Script { commands, expected: Vec::new(), cases: Vec::new() };
    let mut cpu = Cpu::new(false, TOP);
    for address in (0..TOP).step_by(2) {
        cpu.set_word(address, word(&mut random));
        script.set(format_args!("{address:o}"), cpu.word(address));
    }
    while script.cases.len() < count {
        let op = choose(random.next_u32() as u16);
        add_case(&mut script, &mut cpu, &mut random, op, op >= 0o170000);
    }
    script.cases.push("all of memory at the end".to_owned());
    (0..TOP).step_by(2).for_each(|at| script.expect(format_args!("{at:o}"), cpu.word(at), !0));

    let mut file = tempfile::NamedTempFile::new().unwrap();
    writeln!(file, "{}quit", script.commands).unwrap();
    let output = Command::new("pdp11").arg(file.path()).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let values: Vec<_> = output.lines().filter_map(|line| line.split_once(":\t")).collect();
    assert_eq!(values.len(), script.expected.len(), "{output:.200}");
    let differences =
        values.iter().zip(script.expected).filter_map(|((name, text), (ours, mask, case))| {
            let theirs =
                u32::from_str_radix(text.split_whitespace().next().unwrap(), 8).unwrap() & mask;
            (theirs != ours).then(|| {
                format!("{name} is {ours:o} here and {theirs:o} there: {}\n", script.cases[case])
            })
        });
    let first: String = differences.take(6).collect();
    assert!(first.is_empty(), "{first}");
}

#[test]
#[ignore = "needs SIMH's pdp11"]
fn simh_agrees_on_integer_instructions() {
    // WAIT never ends there. The others are not on an 11/70, though SIMH runs the first of them (CSM).
    let known = |op| !matches!(op, 1 | 0o7000..=0o7077 | 0o75000..=0o75037 | 0o106400..=0o106477 | 0o106700..=0o106777);
    let or_nop = |op| if known(op) { op } else { 0o240 };
    compare("11/70", 30_000, |bits| or_nop(bits % 0o170000));
    compare("11/70", 30_000, |bits| or_nop(bits & 0o107777));
    compare("11/70", 15_000, |bits| or_nop(bits & 0o7777 | 0o70000));
    compare("11/70", 5_000, |bits| or_nop(bits & 0o377));
}

#[test]
#[ignore = "needs SIMH's pdp11"]
fn simh_agrees_on_floating_point_instructions() {
    compare("11/70", 40_000, |bits| bits | 0o170000);
}

#[test]
#[ignore = "needs SIMH's pdp11"]
fn simh_agrees_on_the_instructions_of_smaller_models() {
    compare("11/40\nset cpu fis", 5_000, |bits| bits & 0o37 | 0o75000);
    compare("11/34", 5_000, |bits| {
        bits & 0o77 | if bits & 0o100 == 0 { 0o106400 } else { 0o106700 }
    });
}
