//! Truth: the logical operators, which on DEC's larger machines work on all bits, and conditions.

use super::emit::Mark;
use super::expression::{FALSE, test_of};
use super::scope::{Value, Word};
use super::{Checked, Compiler};
use crate::fortran::arithmetic::{Binary, Test};
use crate::fortran::dialect::Truth;
use crate::fortran::syntax::{Expression, Operator};
use crate::fortran::types::Type;

type Links<'a> = [(Operator, Expression<'a>)];

impl<'a> Compiler<'a> {
    fn truth(&self) -> Truth {
        self.settings().rules().truth
    }

    /// Whether a test holds, as a LOGICAL.
    pub(super) fn logical(&mut self, test: Test, left: Word, right: Word) -> Checked<Value> {
        let holds = self.wide(Binary::Test(test), left, right)?;
        let truth = self.wide(Binary::Multiply, holds, Word::Constant(self.truth().value(true)))?;
        Ok(Value::Word(self.settings().logical(), truth))
    }

    /// The opposite of a logical, or the complement of an integer.
    pub(super) fn not(&mut self, value: Value) -> Checked<Value> {
        let ones = match value {
            Value::Word(ty @ Type::Logical(_), word) if self.truth() == Truth::NotZero => {
                return Ok(Value::Word(ty, self.wide(Binary::Test(Test::EQUAL), word, FALSE)?));
            }
            Value::Word(Type::Logical(_), _) => Type::Logical(1),
            Value::Literal(_) => self.settings().integer(),
            _ => Type::Integer(1),
        };
        self.bitwise(Binary::Xor, value, Value::Word(ones, Word::Constant(-1)))
    }

    pub(super) fn chain(&mut self, first: &Expression<'a>, links: &Links<'a>) -> Checked<Value> {
        let mut left = self.value(first)?;
        for (operator, right) in links {
            left = match (operator, &left) {
                (Operator::And | Operator::Or, &Value::Word(Type::Logical(_), word))
                    if self.laid_out && !left.is_constant() && self.truth() == Truth::NotZero =>
                {
                    let (truth, settled) = (self.gather(&[word])?, self.mark());
                    let test = Test::NOT_EQUAL.giving(*operator == Operator::Or);
                    self.jump_if(test, word, FALSE, settled)?;
                    let right = self.integer(right)?;
                    self.set(truth, right);
                    self.bind(settled);
                    Value::Word(self.settings().logical(), Word::In(truth))
                }
                _ => self.value(right).and_then(|right| self.operate(*operator, left, right))?,
            };
        }
        Ok(left)
    }

    /// Combines bits. Two logicals give a logical.
    pub(super) fn bitwise(&mut self, kind: Binary, left: Value, right: Value) -> Checked<Value> {
        let logical = matches!((left.ty(), right.ty()), (Type::Logical(_), Type::Logical(_)));
        let (left, right) = (self.mask(left)?, self.mask(right)?);
        Ok(match self.arithmetic(Some(kind), None, left, right)? {
            Value::Word(Type::Integer(bytes), word) if logical => {
                Value::Word(Type::Logical(bytes), word)
            }
            integer => integer,
        })
    }

    /// Where truth is a sign, any word is a mask.
    fn mask(&mut self, value: Value) -> Checked<Value> {
        match value.ty() {
            Type::Real(_) if self.truth() == Truth::Negative => {
                self.reinterpret(value, self.settings().integer())
            }
            _ => Ok(value),
        }
    }

    pub(super) fn jump_if_values(
        &mut self,
        test: Test,
        [left, right]: [Value; 2],
        outcome: bool,
        to: Mark,
    ) -> Checked<()> {
        let (test, left, right) = self.comparison(test, left, right)?;
        self.jump_if(test.giving(outcome), left, right, to)
    }

    /// Whether anything in an expression is a call, so that skipping it could be noticed.
    fn calls(&mut self, expression: &Expression<'a>) -> bool {
        match expression {
            Expression::Reference(reference) => {
                reference.arguments.as_ref().is_some_and(|arguments| {
                    !self.is_variable(reference)
                        || arguments.iter().any(|argument| self.calls(argument))
                })
            }
            Expression::Bracketed(inner) | Expression::Negate(inner) | Expression::Not(inner) => {
                self.calls(inner)
            }
            Expression::Chain(first, links) => self.calls(first) || self.any_calls(links),
            _ => false,
        }
    }

    fn any_calls(&mut self, links: &Links<'a>) -> bool {
        links.iter().any(|link| self.calls(&link.1))
    }

    /// Jumps if `condition` gives `outcome`.
    pub(super) fn branch(
        &mut self,
        condition: &Expression<'a>,
        outcome: bool,
        to: Mark,
    ) -> Checked<()> {
        match condition {
            Expression::Bracketed(inner) => return self.branch(inner, outcome, to),
            Expression::Not(inner) => return self.branch(inner, !outcome, to),
            Expression::Chain(first, links) => match (links[0].0, test_of(links[0].0)) {
                (operator @ (Operator::And | Operator::Or), _)
                    if self.settings().rules().short_circuit || !self.any_calls(links) =>
                {
                    let (deciding, past) = (operator == Operator::Or, self.mark());
                    let mut operand = &**first;
                    for (_, next) in links {
                        self.branch(
                            operand,
                            deciding,
                            if deciding == outcome { to } else { past },
                        )?;
                        operand = next;
                    }
                    self.branch(operand, outcome, to)?;
                    self.bind(past);
                    return Ok(());
                }
                (_, Some(test)) if links.len() == 1 => {
                    let operands = [self.value(first)?, self.value(&links[0].1)?];
                    return self.jump_if_values(test, operands, outcome, to);
                }
                _ => {}
            },
            _ => {}
        }
        let value = self.value(condition)?;
        self.jump_if_true(value, outcome, to)
    }

    pub(super) fn jump_if_true(&mut self, value: Value, outcome: bool, to: Mark) -> Checked<()> {
        let (test, word) = match (self.mask(value)?, self.truth()) {
            (Value::Word(Type::Logical(_) | Type::Integer(_), word), truth) => match truth {
                Truth::NotZero => (Test::NOT_EQUAL, word),
                Truth::Odd => (Test::NOT_EQUAL, self.wide(Binary::And, word, Word::Constant(1))?),
                Truth::Negative => (Test::LESS, word),
            },
            (other, _) => return Err(format!("a condition must be LOGICAL, not {}", other.ty())),
        };
        self.jump_if(test.giving(outcome), word, FALSE, to)
    }
}
