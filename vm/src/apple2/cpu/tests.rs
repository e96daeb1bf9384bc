use super::*;
use crate::{KeyWait, Stop};

const ORIGIN: u16 = 0x2000;

/// The machine after so many instructions of the code.
fn after(code: &[u8], steps: u64) -> Apple2 {
    let mut apple = Apple2::default();
    apple.memory.write(ORIGIN, code);
    (apple.cpu.pc, apple.cpu.s, apple.clock.limit) = (ORIGIN, 0xFF, steps);
    apple.run_machine_code();
    apple
}

#[test]
fn the_65c02_has_178_opcodes() {
    assert_eq!((0..=u8::MAX).filter_map(decode).count(), 178);
}

#[test]
fn an_unused_opcode_only_skips_its_bytes() {
    for (opcode, length) in [(0x07, 1), (0xCB, 1), (0xFF, 1), (0x02, 2), (0x44, 2), (0x5C, 3)] {
        let Registers { a, x, y, s, p, pc } = after(&[opcode, 0xEA, 0xEA], 1).cpu;
        assert_eq!((pc - ORIGIN, [a, x, y, s, p]), (length, [0, 0, 0, 0xFF, 0]), "{opcode:02X}");
    }
}

#[test]
fn decimal_arithmetic_is_right_for_every_pair_of_numbers() {
    const SED: u8 = 0xF8;
    let packed = |number: i16| (number / 10 * 16 + number % 10) as u8;
    for (left, right) in (0..100).flat_map(|left| (0..100).step_by(7).map(move |n| (left, n))) {
        for (set_carry, operation, result) in
            [(0x18, 0x69, left + right), (0x38, 0xE9, left - right)]
        {
            let cpu = after(&[SED, set_carry, 0xA9, packed(left), operation, packed(right)], 4).cpu;
            let carry = if operation == 0x69 { result > 99 } else { result >= 0 };
            assert_eq!(cpu.a, packed(result.rem_euclid(100)), "{left} {right}");
            assert_eq!(cpu.p & Flags::CARRY != 0, carry);
            assert_eq!(cpu.p & Flags::ZERO != 0, cpu.a == 0);
        }
    }
}

#[test]
fn an_indirect_jump_reads_its_address_across_a_page() {
    let mut code = vec![0; 0x101];
    code[..3].copy_from_slice(&[0x6C, 0xFF, 0x20]);
    code[0xFF..].copy_from_slice(&[0x34, 0x12]);
    assert_eq!(after(&code, 1).cpu.pc, 0x1234);
}

#[test]
fn a_read_takes_a_cycle_more_when_its_index_carries() {
    let cycles = |low| after(&[0xA2, 0x01, 0xBD, low, 0x40], 2).clock.cycles;
    assert_eq!((cycles(0xFE), cycles(0xFF)), (6, 7));
}

#[test]
fn a_poll_that_must_wait_for_the_host_is_not_counted_and_is_made_again() {
    let mut apple = after(&[0xAD, 0x00, 0xC0, 0x10, 0xFB], 10_000);
    assert_eq!(apple.stop.take(), Some(Stop::WantsKey(KeyWait::Polling)));
    assert_eq!((apple.cpu.pc, apple.clock.steps), (ORIGIN, 2 * 999));
    apple.keyboard.press(b'A');
    apple.clock.limit = apple.clock.steps + 1;
    apple.run_machine_code();
    assert_eq!(apple.cpu.a, 0xC1);
}
