//! A debugger's expression or assignment, compiled in the scope of a running unit.

use super::Compiler;
use crate::fortran::program::{Op, Program, Register, Unit};
use crate::fortran::source::squeeze;
use crate::fortran::syntax::{Expression, parse_expression};
use crate::fortran::types::Type;

/// Operations that run on a copy of the unit's registers, and end with [`Op::Stop`].
pub(in crate::fortran) struct Snippet {
    pub ops: Vec<Op>,
    /// Strings that must follow the data space.
    pub image: Vec<u8>,
    pub registers: usize,
    pub ty: Type,
    /// The registers that end up with the span of the first element of the value, and the number of elements.
    pub result: [Register; 2],
}

impl Snippet {
    /// Compiles `expression`, after an assignment of `new_value` to it. The data space ends at `origin`.
    pub fn compile(
        program: &Program,
        unit: &Unit,
        origin: usize,
        expression: &str,
        new_value: Option<&str>,
    ) -> Result<Self, String> {
        let squeezed = squeeze(expression, &program.settings)?;
        let new_value = new_value.map(|text| squeeze(text, &program.settings)).transpose()?;
        let parse = |text| parse_expression(text).map_err(|(_, why)| why);
        let expression = parse(&squeezed)?;
        let mut compiler = Compiler::new(program.settings.clone());
        (compiler.origin, compiler.laid_out, compiler.inspecting) = (origin, true, true);
        compiler.unit.scope = unit.scope.clone();
        compiler.registers(unit.registers)?;
        let (ty, span, count) = compiler.output_item(&expression)?;
        if let Some(new_value) = &new_value {
            let Expression::Reference(target) = &expression else {
                return Err("only a variable can be set".into());
            };
            let (location, value) =
                (compiler.locate_one(target)?, compiler.value(&parse(new_value)?)?);
            compiler.write(location, value)?;
        }
        let result = [compiler.register(span)?, compiler.register(count)?];
        compiler.emit(Op::Stop);
        compiler.resolve_marks(0);
        let Program { ops, image, .. } = compiler.program;
        Ok(Self { ops, image, registers: compiler.unit.most_registers.into(), ty, result })
    }
}
