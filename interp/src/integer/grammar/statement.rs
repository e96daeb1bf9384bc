//! The rules for statements and commands.

use super::{Origin, Parser};
use crate::integer::token::Token::{self, *};

/// Statements that are keywords, each followed by an expression.
const WITH_NUMBERS: [&[Token]; 11] = [
    &[Goto],
    &[Call],
    &[Tab],
    &[Vtab],
    &[Color],
    &[PrSlot],
    &[InSlot],
    &[Poke, PokeValue],
    &[Plot, PlotRow],
    &[Hlin, HlinTo, HlinAt],
    &[Vlin, VlinTo, VlinAt],
];

impl Parser<'_> {
    /// The rest of a numbered line, which may end in a colon.
    pub(super) fn statements(&mut self) -> bool {
        loop {
            if !self.statement() {
                return false;
            }
            if !self.token(Colon) || self.is_at_end() {
                return true;
            }
        }
    }

    /// A line with no number, which holds one thing only.
    pub(super) fn command(&mut self) -> bool {
        self.prompt_only() || self.anywhere() || self.assignment()
    }

    fn statement(&mut self) -> bool {
        let is_patched = |parser: &mut Self| {
            parser.origin == Origin::File
                && parser.prompt_only()
                && matches!(parser.peek(), None | Some(b':'))
        };
        self.program_only() || self.anywhere() || self.assignment() || self.attempt(is_patched)
    }

    fn prompt_only(&mut self) -> bool {
        self.clause(RunFrom, Self::number)
            || self.any_token(&[Run, Load, Save, Con, New, Clr, Man])
            || self.line_numbers(Del, DelTo)
            || self.line_numbers(Auto, AutoStep)
            || self.clause(Himem, Self::expression)
            || self.clause(Lomem, Self::expression)
    }

    fn program_only(&mut self) -> bool {
        self.any_token(&[End, Return])
            || self.clause(Gosub, Self::expression)
            || self.clause(For, |parser| {
                parser.name()
                    && parser.with_numbers(&[ForFrom, To])
                    && parser.optional(|parser| parser.with_numbers(&[Step]))
            })
            || self.clause(Next, |parser| {
                parser.name() && parser.repeated(|parser| parser.clause(AlsoNext, Self::name))
            })
            || self.input()
    }

    fn anywhere(&mut self) -> bool {
        self.any_token(&[Text, Gr, Pop, Trace, Notrace])
            || WITH_NUMBERS.iter().any(|tokens| self.with_numbers(tokens))
            || self.print()
            || self.clause(If, |parser| {
                parser.expression()
                    && (parser.clause(ThenLine, Self::number)
                        || parser.clause(Then, |parser| parser.nested(1, Self::statement)))
            })
            || self.clause(Rem, |parser| parser.text_until(None))
            || self.clause(Let, Self::assignment)
            || self.dimension(DimString, DimArray)
                && self.repeated(|parser| parser.dimension(AlsoDimString, AlsoDimArray))
            || self.line_numbers(ListFrom, ListTo)
            || self.token(List)
            || [(DspString, Dsp), (NodspString, Nodsp)].into_iter().any(|(of_string, of_number)| {
                self.clause(of_string, Self::string_name) || self.clause(of_number, Self::name)
            })
    }

    pub(super) fn assignment(&mut self) -> bool {
        self.attempt(|parser| parser.string_variable() && parser.clause(AssignString, Self::string))
            || self.attempt(|parser| {
                parser.variable()
                    && parser.clause(Assign, |parser| parser.nested(2, Self::expression))
            })
    }

    fn with_numbers(&mut self, tokens: &[Token]) -> bool {
        self.attempt(|parser| tokens.iter().all(|&token| parser.clause(token, Self::expression)))
    }

    fn line_numbers(&mut self, first: Token, second: Token) -> bool {
        self.clause(first, Self::number)
            && self.optional(|parser| parser.clause(second, Self::number))
    }

    fn dimension(&mut self, of_string: Token, of_array: Token) -> bool {
        self.clause(of_string, |parser| {
            parser.string_name() && parser.enclosed(StringSize, 2, Self::expression)
        }) || self.clause(of_array, |parser| {
            parser.name() && parser.enclosed(ArraySize, 2, Self::expression)
        })
    }

    fn print(&mut self) -> bool {
        let has_item = self.print_item(PrintString, PrintNumber);
        if !has_item {
            return self.token(Print);
        }
        self.repeated(|parser| {
            parser.print_item(JoinString, JoinNumber)
                || parser.print_item(ZoneString, ZoneNumber)
                || parser.any_token(&[Join, Zone])
        })
    }

    fn print_item(&mut self, of_string: Token, of_number: Token) -> bool {
        self.clause(of_string, Self::string) || self.clause(of_number, Self::expression)
    }

    fn input(&mut self) -> bool {
        let is_whole = |parser: &mut Self| parser.string_variable() && parser.peek() != Some(b'(');
        let has_first = self.clause(InputString, is_whole)
            || self.clause(InputPrompt, Self::string)
            || self.clause(InputNumber, Self::variable);
        has_first
            && self.repeated(|parser| {
                parser.clause(AlsoInputString, Self::string_variable)
                    || parser.clause(AlsoInputNumber, Self::variable)
            })
    }
}
