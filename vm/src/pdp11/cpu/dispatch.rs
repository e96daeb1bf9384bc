//! From an instruction word to its handler, and the loop that calls the handlers.
//!
//! Each of the 65,536 words has its entry in one table. Common instructions have a handler for each common form of
//! their operands, which decodes no modes. Nothing is kept about a program, so it may rewrite itself.

use std::sync::LazyLock;

use super::fpu::quick;
use super::operand::form::{
    self, ANY, DECREMENT, DEFERRED, IMMEDIATE, INCREMENT, INDEXED, REGISTER, RELATIVE,
};
use super::operand::{BYTE, Core, Operand, Register, State, Step, Trapped, WORD};
use super::{Memory, PC, SPACE, word_at};

/// It takes the instruction and the PC after it, and gives the next PC or [`TRAPPED`].
type Handler = fn(&mut State, &mut Memory, u16, u16) -> u32;

/// It passes for an odd address, so that one test between instructions finds every reason to stop.
const TRAPPED: u32 = u32::MAX;

static HANDLERS: LazyLock<Box<[Handler; 1 << 16]>> = LazyLock::new(|| {
    let handlers: Box<[Handler]> = (0..=u16::MAX).map(handler_for).collect();
    handlers.try_into().expect("there is one for each word")
});

macro_rules! handler {
    (|$core:ident, $op:pat_param| $step:expr) => {
        |state, memory, $op, pc| {
            let mut $core = Core { state, memory, pc };
            let step = $step;
            $core.finish(step)
        }
    };
}

/// Makes `$handler` once for each of some forms and once for any other, and picks the one for an operand.
macro_rules! by_form {
    ($bits:expr, $name:ident in COMMON => $handler:expr) => {
        by_form!($bits, $name in [REGISTER DEFERRED INCREMENT IMMEDIATE DECREMENT INDEXED RELATIVE] => $handler)
    };
    ($bits:expr, $name:ident in [$($form:ident)*] => $handler:expr) => {
        match form::of($bits) {
            $($form => {
                const $name: u16 = $form;
                $handler
            })*
            _ => {
                const $name: u16 = ANY;
                $handler
            }
        }
    };
}

fn handler_for(word: u16) -> Handler {
    macro_rules! one_operand {
        ($method:ident $(::<$constant:tt>)?, $forms:tt) => {
            by_form!(word, FORM in $forms => handler!(|core, op| {
                core.$method$(::<$constant>)?(op, Operand::of::<FORM>(op))
            }))
        };
    }
    macro_rules! two_operands {
        ($method:ident $(::<$size:tt>)?, $forms:tt) => {
            by_form!(word >> 6, SOURCE in $forms => by_form!(word, DESTINATION in $forms => handler!(|core, op| {
                core.$method$(::<$size>)?(Operand::of::<SOURCE>(op >> 6), Operand::of::<DESTINATION>(op))
            })))
        };
    }
    macro_rules! branch {
        ($is_taken:expr) => {
            handler!(|core, op| core.branch(op, $is_taken))
        };
    }
    macro_rules! floating {
        ($($code:ident)*) => {
            match (word >> 8 & 0o17, form::of(word)) {
                $(
                    (quick::$code, REGISTER) => quick_floating::<{ quick::$code }, REGISTER>,
                    (quick::$code, INDEXED) => quick_floating::<{ quick::$code }, INDEXED>,
                    (quick::$code, RELATIVE) => quick_floating::<{ quick::$code }, RELATIVE>,
                )*
                _ => any_floating,
            }
        };
    }
    match word {
        0o000100..=0o000177 => one_operand!(jump, [DEFERRED RELATIVE]),
        0o000200..=0o000207 => {
            handler!(|core, op| core.return_from_subroutine(Register::of(op)))
        }
        0o000300..=0o000377 => one_operand!(swap_bytes, [REGISTER]),
        0o000400..=0o000777 => branch!(|_| true),
        0o001000..=0o001377 => branch!(|f| !f.z),
        0o001400..=0o001777 => branch!(|f| f.z),
        0o002000..=0o002377 => branch!(|f| f.n == f.v),
        0o002400..=0o002777 => branch!(|f| f.n != f.v),
        0o003000..=0o003377 => branch!(|f| !f.z & (f.n == f.v)),
        0o003400..=0o003777 => branch!(|f| f.z | (f.n != f.v)),
        0o004000..=0o004777 => one_operand!(call, [DEFERRED RELATIVE]),
        0o005000..=0o005077 => one_operand!(clear::<WORD>, COMMON),
        0o005200..=0o005277 => one_operand!(increment::<WORD>, COMMON),
        0o005300..=0o005377 => one_operand!(decrement::<WORD>, COMMON),
        0o005500..=0o005577 => one_operand!(add_carry::<WORD>, COMMON),
        0o005700..=0o005777 => one_operand!(test::<WORD>, COMMON),
        0o006300..=0o006377 => one_operand!(shift_left::<WORD>, [REGISTER]),
        0o005100..=0o006277 => one_operand!(single_operand::<WORD>, [REGISTER]),
        0o006700..=0o006777 => one_operand!(extend_sign, [REGISTER]),
        0o010000..=0o017777 => two_operands!(copy::<WORD>, COMMON),
        0o020000..=0o027777 => two_operands!(compare::<WORD>, COMMON),
        0o030000..=0o037777 => two_operands!(test_bits::<WORD>, [REGISTER IMMEDIATE]),
        0o040000..=0o047777 => two_operands!(clear_bits::<WORD>, [REGISTER IMMEDIATE]),
        0o050000..=0o057777 => two_operands!(set_bits::<WORD>, [REGISTER]),
        0o060000..=0o067777 => two_operands!(add, [REGISTER IMMEDIATE INDEXED RELATIVE]),
        0o070000..=0o070777 => one_operand!(multiply, [REGISTER]),
        0o071000..=0o071777 => one_operand!(divide, [REGISTER]),
        0o072000..=0o072777 => one_operand!(shift, [IMMEDIATE]),
        0o073000..=0o073777 => one_operand!(shift_pair, [IMMEDIATE]),
        0o074000..=0o074777 => one_operand!(exclusive_or, [REGISTER]),
        0o077000..=0o077777 => handler!(|core, op| core.count_down(op)),
        0o100000..=0o100377 => branch!(|f| !f.n),
        0o100400..=0o100777 => branch!(|f| f.n),
        0o101000..=0o101377 => branch!(|f| !f.c & !f.z),
        0o101400..=0o101777 => branch!(|f| f.c | f.z),
        0o102000..=0o102377 => branch!(|f| !f.v),
        0o102400..=0o102777 => branch!(|f| f.v),
        0o103000..=0o103377 => branch!(|f| !f.c),
        0o103400..=0o103777 => branch!(|f| f.c),
        0o105700..=0o105777 => one_operand!(test::<BYTE>, [DEFERRED INCREMENT]),
        0o105000..=0o106377 => one_operand!(single_operand::<BYTE>, []),
        0o110000..=0o117777 => two_operands!(copy::<BYTE>, [REGISTER DEFERRED INCREMENT]),
        0o120000..=0o127777 => two_operands!(compare::<BYTE>, [IMMEDIATE INCREMENT]),
        0o130000..=0o137777 => two_operands!(test_bits::<BYTE>, []),
        0o140000..=0o147777 => two_operands!(clear_bits::<BYTE>, []),
        0o150000..=0o157777 => two_operands!(set_bits::<BYTE>, []),
        0o160000..=0o167777 => two_operands!(subtract, [REGISTER IMMEDIATE]),
        0o170000 => handler!(|core, _| core.copy_floating_codes()),
        0o170001 => handler!(|core, _| core.set_double(false)),
        0o170002 => handler!(|core, _| core.set_long(false)),
        0o170011 => handler!(|core, _| core.set_double(true)),
        0o170012 => handler!(|core, _| core.set_long(true)),
        0o170003.. => {
            floating!(MULTIPLY ADD LOAD SUBTRACT STORE DIVIDE STORE_CONVERTED LOAD_INTEGER LOAD_CONVERTED)
        }
        _ => handler!(|core, op| core.seldom_used(op)),
    }
}

fn quick_floating<const CODE: u16, const FORM: u16>(
    state: &mut State,
    memory: &mut Memory,
    op: u16,
    pc: u16,
) -> u32 {
    let mut core = Core { state, memory, pc };
    if core.quick_floating::<CODE>(op, Operand::of::<FORM>(op)).is_some() {
        return core.pc.into();
    }
    std::hint::cold_path();
    any_floating(state, memory, op, pc)
}

#[inline(never)]
fn any_floating(state: &mut State, memory: &mut Memory, op: u16, pc: u16) -> u32 {
    let mut core = Core { state, memory, pc };
    let step = core.floating(op);
    core.finish(step)
}

impl Core<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, step: Step) -> u32 {
        if step.is_ok() {
            return self.pc.into();
        }
        std::hint::cold_path();
        self.state.r[PC] = self.pc;
        TRAPPED
    }
}

/// Runs until the budget is spent or an instruction traps, and gives that instruction's address.
pub(super) fn run(state: &mut State, memory: &mut Memory, budget: &mut u64) -> Option<u16> {
    let handlers = &**HANDLERS;
    let (code, last_word) = (state.code & SPACE, u32::from(state.last_word));
    let (mut address, mut next, mut left) = (0, u32::from(state.r[PC]), *budget);
    while left > 0 && next.rotate_right(1) <= last_word {
        left -= 1;
        address = next as u16;
        let op = word_at(&memory[code..], address);
        next = handlers[usize::from(op)](state, memory, op, address.wrapping_add(2));
    }
    *budget = left;
    if next == TRAPPED {
        return Some(address);
    }
    let pc = next as u16;
    state.r[PC] = pc;
    *budget = left.checked_sub(1)?;
    Core { state, memory, pc }.load::<WORD>(pc.into()).err().map(|Trapped| pc)
}
