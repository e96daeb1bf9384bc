//! What each token does, once its operands are on the stack of nouns.

pub(super) mod control;
mod display;
mod edit;
mod functions;
mod input;

use trapdoor_roms::integer::zp;

use super::arithmetic::{self, subtract};
use super::token::Token::{self, *};
use super::{Integer, Routine};

const CYCLES_TO_MULTIPLY: u64 = 700;

/// A routine from an expression in one or two numbers.
macro_rules! operator {
    (|$number:ident| $result:expr) => {
        |basic| {
            let $number = basic.pull_number();
            basic.push_number($result.into())
        }
    };
    (|$left:ident, $right:ident| $result:expr $(, $cycles:expr)?) => {
        |basic| {
            let ($right, $left) = (basic.pull_number(), basic.pull_number());
            $(basic.apple.clock.spend($cycles);)?
            basic.push_number($result.into())
        }
    };
}

/// A routine that cannot fail, from an expression in the machine.
macro_rules! returning {
    (|$basic:ident| $body:expr) => {
        |$basic| {
            $body;
            Ok(())
        }
    };
}

#[inline]
pub(super) fn routine(token: Token) -> Routine {
    match token {
        Add | Unused21 => operator!(|left, right| arithmetic::add(left, right)?),
        Subtract => operator!(|left, right| subtract(left, right)?),
        Multiply => operator!(|left, right| arithmetic::multiply(left, right)?, CYCLES_TO_MULTIPLY),
        Divide => operator!(|left, right| arithmetic::divide(left, right)?, CYCLES_TO_MULTIPLY),
        Mod => operator!(|left, right| arithmetic::modulo(left, right)?, CYCLES_TO_MULTIPLY),
        Power => |basic| basic.power(),
        Equal => operator!(|left, right| subtract(left, right)? == 0),
        Unequal | Differs => operator!(|left, right| subtract(left, right)? != 0),
        AtLeast => operator!(|left, right| subtract(left, right)? >= 0),
        // These two also fail on a difference of -32768.
        Greater => operator!(|left, right| arithmetic::negate(subtract(left, right)?)? < 0),
        AtMost => operator!(|left, right| arithmetic::negate(subtract(left, right)?)? >= 0),
        Less => operator!(|left, right| subtract(left, right)? < 0),
        And => operator!(|left, right| left != 0 && right != 0),
        Or => operator!(|left, right| left != 0 || right != 0),
        Minus => operator!(|number| arithmetic::negate(number)?),
        Not => operator!(|number| number == 0),
        Sgn => operator!(|number| number.signum()),
        Abs => operator!(|number| arithmetic::absolute(number)?),

        Peek => |basic| basic.peek(),
        Rnd => |basic| basic.random(),
        Pdl => |basic| basic.paddle(),
        Len => |basic| basic.length(),
        Asc => |basic| basic.first_character(),
        StringsEqual => |basic| basic.compare_strings(true),
        StringsUnequal => |basic| basic.compare_strings(false),
        ScrnRow => |basic| basic.colour_at(),

        Element => |basic| basic.element(),
        Substring => |basic| basic.substring_from(0),
        StringFrom => |basic| basic.substring_from(1),
        SubstringTo => |basic| basic.substring_to(),
        ArraySize => |basic| basic.dimension_array(),
        StringSize => |basic| basic.dimension_string(),
        Assign | ForFrom => |basic| basic.assign(),
        AssignString => |basic| basic.assign_string(),
        PokeValue => |basic| basic.poke(),

        If => |basic| if basic.pull_number() == 0 { basic.skip_statement() } else { Ok(()) },
        Goto | ThenLine => |basic| basic.go_to_noun(),
        Gosub => |basic| basic.gosub(),
        Return => |basic| basic.return_from_gosub(),
        Pop => |basic| basic.pop().map(drop),
        For => |basic| basic.open_loop(),
        To => |basic| basic.set_limit(),
        Step => |basic| basic.set_step(),
        Next | AlsoNext => |basic| basic.next(),
        Call => |basic| basic.call_machine_code(),
        End => |basic| basic.end(),
        Run => |basic| basic.run(),
        RunFrom => |basic| basic.clear().and_then(|()| basic.go_to_noun()),
        Con => |basic| basic.resume(),
        Trace => returning!(|basic| basic.set_flag(zp::TRACING, true)),
        Notrace => returning!(|basic| basic.set_flag(zp::TRACING, false)),
        Dsp | DspString | Nodsp | NodspString => display::switch(token),

        Print => returning!(|basic| basic.set_flag(zp::CRFLAG, true)),
        Join => returning!(|basic| basic.set_flag(zp::CRFLAG, false)),
        Zone => |basic| basic.print_zone(),
        PrintString | JoinString => |basic| basic.print_string(false),
        ZoneString => |basic| basic.print_string(true),
        PrintNumber | JoinNumber => |basic| basic.print_number(false),
        ZoneNumber => |basic| basic.print_number(true),
        InputPrompt => |basic| basic.forget_reply().print_string(false),
        InputNumber => |basic| basic.forget_reply().input_number(),
        AlsoInputNumber => |basic| basic.input_number(),
        InputString | AlsoInputString => |basic| basic.forget_reply().input_string(),
        Tab => |basic| basic.tab(),
        Vtab => |basic| basic.vertical_tab(),
        PrSlot => |basic| basic.pull_byte().map(|slot| basic.apple.select_output_slot(slot)),
        InSlot => |basic| basic.pull_byte().map(|slot| basic.apple.select_input_slot(slot)),

        Text => returning!(|basic| basic.apple.show_text()),
        Gr => returning!(|basic| basic.apple.show_mixed_graphics()),
        Color => |basic| basic.set_colour(),
        Plot | Hlin | Vlin => |basic| basic.keep_first_coordinate(),
        PlotRow => |basic| basic.plot(),
        HlinTo => |basic| basic.keep_last_coordinate(true),
        VlinTo => |basic| basic.keep_last_coordinate(false),
        HlinAt => |basic| basic.horizontal_line(),
        VlinAt => |basic| basic.vertical_line(),

        List => |basic| basic.list_all(),
        ListFrom => |basic| basic.select_lines(false, ListTo, Integer::list),
        ListTo => |basic| basic.select_lines(true, ListTo, Integer::list),
        Del => |basic| basic.select_lines(false, DelTo, Integer::delete),
        DelTo => |basic| basic.select_lines(true, DelTo, Integer::delete),
        New => |basic| basic.erase_program(),
        Clr => |basic| basic.clear(),
        Himem => |basic| basic.set_himem(),
        Lomem => |basic| basic.set_lomem(),
        Auto => |basic| basic.start_numbering(),
        AutoStep => |basic| basic.set_numbering_step(),
        Man => returning!(|basic| basic.set_flag(zp::AUTOFLAG, false)),
        Load | Save => |basic| {
            Err(basic
                .apple
                .fault("LOAD and SAVE with no name need a cassette, which Trapdoor lacks".into())
                .into())
        },
        _ => |_| Ok(()),
    }
}
