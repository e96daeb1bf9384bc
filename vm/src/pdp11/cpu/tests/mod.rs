mod simh;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use super::*;

const START: u16 = 0o1000;
const TOP: u16 = 0o157777;

/// Often a value at an edge, and mostly an even one that can be an address.
pub(super) fn word(random: &mut TestRng) -> u16 {
    const EDGES: [u16; 12] =
        [0, 0, 1, 2, 0o177, 0o200, 0o377, 0o40200, 0o77776, 0o77777, 0o100000, 0o177777];
    let bits = random.next_u32();
    match bits >> 16 & 7 {
        0 => EDGES[bits as usize % EDGES.len()],
        1 => bits as u16,
        2 => bits as u16 & 0o107776 | 0o40000,
        _ => (bits as u16 % TOP) & !1,
    }
}

fn cpu_with(program: &[u16]) -> Cpu {
    let mut cpu = Cpu::new(false, TOP);
    cpu.set_words(START, program);
    cpu.registers[SP..].copy_from_slice(&[0o700, START]);
    cpu
}

fn stepped(mut cpu: Cpu, mut steps: u64) -> Cpu {
    assert_eq!(cpu.run(&mut steps), None);
    cpu
}

fn text(cpu: &Cpu) -> String {
    Instruction::decode(cpu.code(), START).text
}

#[test]
fn every_register_instruction_gives_its_result_and_condition_codes() {
    // The instruction, then R0, R1 and the codes before, then R1 and the codes after.
    #[rustfmt::skip]
    let cases = [
        ("MOV R0,R1", 0o010001, 0x8000, 0, 0b0111, 0x8000, "N--C"),
        ("MOVB R0,R1", 0o110001, 0x0080, 0, 0, 0xFF80, "N---"),
        ("CMP R0,R1", 0o020001, 0x8000, 1, 0, 1, "--V-"),
        ("CMPB R0,R1", 0o120001, 0x0501, 2, 0, 2, "N--C"),
        ("BIT R0,R1", 0o030001, 5, 2, 0b0011, 2, "-Z-C"),
        ("BITB R0,R1", 0o130001, 0x0180, 0x0180, 0, 0x0180, "N---"),
        ("BIC R0,R1", 0o040001, 3, 0x8006, 0, 0x8004, "N---"),
        ("BICB R0,R1", 0o140001, 0xFFFF, 0x1234, 0, 0x1200, "-Z--"),
        ("BIS R0,R1", 0o050001, 3, 6, 0b1110, 7, "----"),
        ("BISB R0,R1", 0o150001, 0xFF80, 0x1201, 0, 0x1281, "N---"),
        ("ADD R0,R1", 0o060001, 0x8000, 0x8000, 0, 0, "-ZVC"),
        ("SUB R0,R1", 0o160001, 2, 1, 0, 0xFFFF, "N--C"),
        ("XOR R0,R1", 0o074001, 0x8003, 6, 0b0011, 0x8005, "N--C"),
        ("SWAB R1", 0o000301, 0, 0x0080, 0b1011, 0x8000, "-Z--"),
        ("CLR R1", 0o005001, 0, 9, 0b1011, 0, "-Z--"),
        ("CLRB R1", 0o105001, 0, 0x1234, 0, 0x1200, "-Z--"),
        ("COM R1", 0o005101, 0, 1, 0, 0xFFFE, "N--C"),
        ("COMB R1", 0o105101, 0, 0x12FF, 0, 0x1200, "-Z-C"),
        ("INC R1", 0o005201, 0, 0x7FFF, 1, 0x8000, "N-VC"),
        ("INCB R1", 0o105201, 0, 0x12FF, 0, 0x1200, "-Z--"),
        ("DEC R1", 0o005301, 0, 0x8000, 0, 0x7FFF, "--V-"),
        ("DECB R1", 0o105301, 0, 0x1200, 0, 0x12FF, "N---"),
        ("NEG R1", 0o005401, 0, 0x8000, 0, 0x8000, "N-VC"),
        ("NEGB R1", 0o105401, 0, 0x1200, 1, 0x1200, "-Z--"),
        ("ADC R1", 0o005501, 0, 0xFFFF, 1, 0, "-Z-C"),
        ("ADCB R1", 0o105501, 0, 0x127F, 1, 0x1280, "N-V-"),
        ("SBC R1", 0o005601, 0, 0, 1, 0xFFFF, "N--C"),
        ("SBCB R1", 0o105601, 0, 0x1280, 1, 0x127F, "--V-"),
        ("TST R1", 0o005701, 0, 0x8000, 0b0111, 0x8000, "N---"),
        ("TSTB R1", 0o105701, 0, 0x8000, 0b1011, 0x8000, "-Z--"),
        ("ROR R1", 0o006001, 0, 2, 1, 0x8001, "N-V-"),
        ("RORB R1", 0o106001, 0, 0x1301, 0, 0x1300, "-ZVC"),
        ("ROL R1", 0o006101, 0, 0xC000, 1, 0x8001, "N--C"),
        ("ROLB R1", 0o106101, 0, 0x1280, 1, 0x1201, "--VC"),
        ("ASR R1", 0o006201, 0, 0x8001, 0, 0xC000, "N--C"),
        ("ASRB R1", 0o106201, 0, 0x1280, 0, 0x12C0, "N-V-"),
        ("ASL R1", 0o006301, 0, 0x4000, 0, 0x8000, "N-V-"),
        ("ASLB R1", 0o106301, 0, 0x1280, 0, 0x1200, "-ZVC"),
        ("SXT R1", 0o006701, 0, 5, 0b1011, 0xFFFF, "N--C"),
        ("MUL R0,R1", 0o070100, 0xFF00, 0x0101, 0, 0xFF00, "N--C"),
        ("ASH R0,R1", 0o072100, 0o76, 0x8006, 0, 0xE001, "N--C"),
        ("ASH R0,R1", 0o072100, 2, 0x4001, 0, 4, "--VC"),
        ("MFPS R1", 0o106701, 0, 0xFFFF, 0b1011, 0b1011, "---C"),
        ("MTPS R0", 0o106400, 0b1010, 0, 0b0101, 0, "N-V-"),
        ("SEN!SEC", 0o000271, 0, 0, 0b0100, 0, "NZ-C"),
        ("CLZ!CLV", 0o000246, 0, 0, 0b1111, 0, "N--C"),
        ("WAIT", 1, 0, 7, 0b0101, 7, "-Z-C"),
        ("RESET", 5, 0, 7, 0b0101, 7, "-Z-C"),
        ("SPL 7", 0o237, 0, 7, 0b0101, 7, "-Z-C"),
    ];
    for (name, op, r0, r1, flags, result, codes) in cases {
        let mut cpu = cpu_with(&[op]);
        (cpu.registers[0], cpu.registers[1], cpu.flags) = (r0, r1, Flags::from_bits(flags));
        let cpu = stepped(cpu, 1);
        assert_eq!(
            (&*text(&cpu), cpu.registers[1], &*cpu.flags.to_string()),
            (name, result, codes)
        );
    }
}

#[test]
fn mul_div_and_ashc_work_on_a_pair_of_registers() {
    for (op, before, after, codes) in [
        (0o070002, [300, 0, 300], [1, 24464], "---C"),
        (0o071002, [0xFFFF, 0xFFF9, 2], [0xFFFD, 0xFFFF], "N---"),
        (0o071002, [1, 0, 1], [1, 0], "--V-"),
        (0o071002, [0, 5, 0], [0, 5], "-ZVC"),
        (0o073002, [0x4000, 0x8000, 1], [0x8001, 0], "N-V-"),
        (0o073002, [0x8001, 1, 0o77], [0xC000, 0x8000], "N--C"),
    ] {
        let mut cpu = cpu_with(&[op]);
        cpu.registers[..3].copy_from_slice(&before);
        let cpu = stepped(cpu, 1);
        assert_eq!((&cpu.registers[..2], &*cpu.flags.to_string()), (&after[..], codes), "{op:o}");
    }
}

#[test]
fn every_branch_is_taken_for_just_its_condition_codes() {
    // Bit NZVC of the first mask says whether BLE and so on branch; the code before each does the opposite.
    let conditions = [
        (0o1400, 0xF0F0),
        (0o2400, 0x33CC),
        (0o3400, 0xF3FC),
        (0o100400, 0xFF00),
        (0o101400, 0xFAFA),
        (0o102400, 0xCCCC),
        (0o103400, 0xAAAA_u16),
    ];
    let opposites = conditions.map(|(op, taken)| (op - 0o400, !taken));
    for (op, taken) in conditions.into_iter().chain(opposites).chain([(0o400, 0xFFFF)]) {
        for bits in 0..16 {
            let mut cpu = cpu_with(&[op | 0o375]);
            cpu.flags = Flags::from_bits(bits);
            let target = if taken >> bits & 1 != 0 { START - 4 } else { START + 2 };
            assert_eq!(stepped(cpu, 1).registers[PC], target, "{op:o} with {bits:04b}");
        }
    }
}

#[test]
fn every_addressing_mode_finds_its_operand() {
    for (mode, index, operand, value, r0) in [
        (0o10, 0, "(R0)", 0o2006, 0o2002),
        (0o20, 0, "(R0)+", 0o2006, 0o2004),
        (0o30, 0, "@(R0)+", 33, 0o2004),
        (0o40, 0, "-(R0)", 0o2004, 0o2000),
        (0o50, 0, "@-(R0)", 0o2000, 0o2000),
        (0o60, 4, "4(R0)", 33, 0o2002),
        (0o70, 2, "@2(R0)", 0o2004, 0o2002),
        (0o27, 5, "#5", 5, 0o2002),
        (0o37, 0o2006, "@#2006", 33, 0o2002),
        (0o67, 0o1002, "2006", 33, 0o2002),
        (0o77, 0o776, "@2002", 33, 0o2002),
    ] {
        let mut cpu = cpu_with(&[0o010001 | mode << 6, index]);
        cpu.set_words(0o2000, &[0o2004, 0o2006, 0o2000, 33]);
        cpu.registers[0] = 0o2002;
        let cpu = stepped(cpu, 1);
        assert_eq!(
            (text(&cpu), &cpu.registers[..2]),
            (format!("MOV {operand},R1"), &[r0, value][..])
        );
    }
}

#[test]
fn a_byte_steps_a_register_by_one_but_the_stack_by_two() {
    let cpu = stepped(cpu_with(&[0o112046]), 1);
    assert_eq!((cpu.registers[0], cpu.registers[SP]), (1, 0o676));
}

#[test]
fn jumps_calls_and_returns_move_the_pc_and_the_stack() {
    // With R5 = 3000, and 4000 and 11 on the stack: R5, SP, PC and the top of the stack afterwards.
    for (program, after) in [
        ([0o137, 0o2000], [0o3000, 0o700, 0o2000, 0o4000]),
        ([0o4537, 0o2000], [0o1004, 0o676, 0o2000, 0o3000]),
        ([0o205, 0], [0o4000, 0o702, 0o3000, 0o11]),
        ([2, 0], [0o3000, 0o704, 0o4000, 0]),
        ([6, 0], [0o3000, 0o704, 0o4000, 0]),
        ([0o6400, 7], [7, 0o1004, 0o3000, 0]),
        ([0o77502, 0], [0o2777, 0o700, 0o776, 0o4000]),
        ([0o6505, 0], [0o3000, 0o676, 0o1002, 0o3000]),
        ([0o106505, 0], [0o3000, 0o676, 0o1002, 0o3000]),
        ([0o6605, 0], [0o4000, 0o702, 0o1002, 0o11]),
        ([0o106605, 0], [0o4000, 0o702, 0o1002, 0o11]),
    ] {
        let mut cpu = cpu_with(&program);
        cpu.registers[5] = 0o3000;
        cpu.set_words(0o700, &[0o4000, 0o11]);
        let cpu = stepped(cpu, 1);
        let [.., r5, sp, pc] = cpu.registers;
        assert_eq!([r5, sp, pc, cpu.word(sp)], after, "{:o}", program[0]);
    }
}

#[test]
fn traps_come_back_to_the_system() {
    for (program, trap) in [
        ([0, 0], Trap::Halt),
        ([3, 0], Trap::Breakpoint),
        ([4, 0], Trap::Iot),
        ([7, 0], Trap::Illegal),
        ([0o100, 0], Trap::Illegal),
        ([0o104350, 0], Trap::Emt(0o350)),
        ([0o104401, 0], Trap::Call(1)),
        ([0o5737, 3], Trap::OddAddress(3)),
        ([0o5737, 0o160000], Trap::NoMemory(0o160000)),
        ([0o174427, 0], Trap::Float),
    ] {
        assert_eq!(cpu_with(&program).run(&mut 5), Some(trap));
    }
}

#[test]
fn a_jump_to_no_instruction_traps_at_the_next_step() {
    for (target, trap) in [(3, Trap::OddAddress(3)), (0o160000, Trap::NoMemory(0o160000))] {
        let (mut cpu, mut budget) = (stepped(cpu_with(&[0o137, target]), 1), 5);
        assert_eq!(cpu.run(&mut budget), Some(trap));
        assert_eq!((cpu.trapped_at, cpu.registers[PC], budget), (target, target, 4));
    }
}

#[test]
fn with_split_spaces_only_what_the_pc_points_at_is_code() {
    let mut cpu = Cpu::new(true, u16::MAX);
    cpu.code_mut()[..8]
        .copy_from_slice(&[0o12700u16, 5, 0o13701, 2].map(u16::to_le_bytes).concat());
    cpu.set_word(2, 9);
    assert_eq!(stepped(cpu, 2).registers[..2], [5, 9]);
}

/// A number that a single holds exactly.
fn float(value: f32) -> u64 {
    u64::from((value * 4.0).to_bits()) << 32
}

#[test]
fn every_floating_instruction_gives_its_result_and_condition_codes() {
    let (huge, tiny) = (1e30, 1e-30);
    // AC0 and AC1 before and after, in single and in double mode alike.
    for (name, op, before, after, codes) in [
        ("ADDF AC1,AC0", 0o172001, [1.5, -4.0], [-2.5, -4.0], "N---"),
        ("SUBF AC1,AC0", 0o173001, [1.5, 1.5], [0.0, 1.5], "-Z--"),
        ("MULF AC1,AC0", 0o171001, [1.5, 3.0], [4.5, 3.0], "----"),
        ("MULF AC1,AC0", 0o171001, [huge, huge], [0.0, huge], "-ZV-"),
        ("MULF AC1,AC0", 0o171001, [tiny, tiny], [0.0, tiny], "-Z--"),
        ("DIVF AC1,AC0", 0o174401, [3.0, -4.0], [-0.75, -4.0], "N---"),
        ("MODF AC1,AC0", 0o171401, [1.5, 3.5], [0.25, 5.0], "----"),
        ("CMPF AC1,AC0", 0o173401, [2.0, 1.0], [2.0, 1.0], "N---"),
        ("LDF AC1,AC0", 0o172401, [2.0, -1.0], [-1.0, -1.0], "N---"),
        ("STF AC0,AC1", 0o174001, [-2.0, 1.0], [-2.0, -2.0], "----"),
        ("LDCDF AC1,AC0", 0o177401, [2.0, -1.5], [-1.5, -1.5], "N---"),
        ("STCFD AC0,AC1", 0o176001, [-2.5, 1.0], [-2.5, -2.5], "N---"),
        ("CLRF AC0", 0o170400, [2.0, 1.0], [0.0, 1.0], "-Z--"),
        ("TSTF AC1", 0o170501, [2.0, -1.0], [2.0, -1.0], "N---"),
        ("ABSF AC0", 0o170600, [-2.0, 1.0], [2.0, 1.0], "----"),
        ("NEGF AC0", 0o170700, [2.0, 1.0], [-2.0, 1.0], "N---"),
        ("LDEXP #3,AC0", 0o176427, [0.75, 0.0], [6.0, 0.0], "----"),
        ("LDCIF #3,AC0", 0o177027, [0.75, 0.0], [3.0, 0.0], "----"),
    ] {
        for set_mode in [0o170001, 0o170011] {
            let mut cpu = cpu_with(&[op, 3]);
            cpu.set_word(START - 2, set_mode);
            cpu.registers[PC] -= 2;
            cpu.fpu.accumulators[..2].copy_from_slice(&before.map(float));
            let cpu = stepped(cpu, 2);
            let flags = Flags::from_bits(cpu.fpu.status).to_string();
            assert_eq!(
                (&*text(&cpu), &cpu.fpu.accumulators[..2], &*flags),
                (name, &after.map(float)[..], codes)
            );
        }
    }
}

#[test]
fn floating_instructions_hand_integers_to_the_processor() {
    for (program, value, r1, codes) in [
        ([0o170002, 0o175401], -7.75, 0xFFF9, "N---"),
        ([0o170002, 0o175401], 40000.0, 0, "-Z-C"),
        ([0o170012, 0o175401], 196608.0, 3, "----"),
        ([0o240, 0o175001], 6.0, 3, "----"),
        ([0o170500, 0o170000], -1.0, 0o77, "N---"),
        ([0o170101, 0o170201], 0.0, 0o57, "----"),
        ([0o240, 0o170301], 0.0, 0, "----"),
    ] {
        let mut cpu = cpu_with(&program);
        (cpu.fpu.accumulators[0], cpu.registers[1]) = (float(value), 0o77);
        let cpu = stepped(cpu, 2);
        assert_eq!((cpu.registers[1], &*cpu.flags.to_string()), (r1, codes), "{:o}", program[1]);
    }
}

#[test]
fn a_third_is_rounded_unless_the_program_asks_for_truncation() {
    for (status, bits) in
        [(0, 0x3FAA_AAAB_0000_0000), (0o40, 0x3FAA_AAAA_0000_0000), (0o200, 0x3FAA_AAAA_AAAA_AAAB)]
    {
        let mut cpu = cpu_with(&[0o174427, 0o40500]);
        (cpu.fpu.accumulators[0], cpu.fpu.status) = (float(1.0), status);
        assert_eq!(stepped(cpu, 1).fpu.accumulators[0], bits);
    }
}

#[test]
fn the_stack_instructions_replace_two_singles_by_one() {
    let high = |value| (float(value) >> 48) as u16;
    for (op, result) in [(0o75006, 8.0), (0o75016, -4.0), (0o75026, 12.0), (0o75036, 1.0 / 3.0)] {
        let mut cpu = cpu_with(&[op]);
        cpu.set_words(0o700, &[high(6.0), 0, high(2.0), 0]);
        let cpu = stepped(cpu, 1);
        assert_eq!(
            (cpu.registers[SP], cpu.word(0o704), cpu.flags.n),
            (0o704, high(result), result < 0.0)
        );
    }
}

#[test]
fn the_disassembler_knows_just_the_instructions_that_run() {
    let mut cpu = cpu_with(&[]);
    for op in 0..0o170000 {
        cpu.set_word(START, op);
        let text = text(&cpu);
        cpu.registers.fill(0o2000);
        cpu.registers[PC] = START;
        let illegal = cpu.run(&mut 1) == Some(Trap::Illegal);
        let jumps_to_register = text.starts_with('J') && op & 0o70 == 0;
        assert_eq!(illegal, text.starts_with(".WORD") || jumps_to_register, "{text}");
    }
}
