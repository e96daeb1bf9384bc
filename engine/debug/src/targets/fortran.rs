//! FORTRAN processes.

use trapdoor_core::{Error, Result, refuse};
use trapdoor_interp::fortran::{self, Fortran};

use super::probe::Place;
use super::{Caller, Frame, Group, Next, Probe, Target, Variable, sides};

const MOST_ELEMENTS: usize = 2000;

fn group(name: String, variables: Vec<fortran::Variable>) -> Group {
    let variable = |fortran::Variable { name, value, bounds, .. }| match bounds.is_empty() {
        true => Variable::simple(name, value),
        false => Variable { name: name + "()", value, is_array: true },
    };
    Group { name, variables: variables.into_iter().map(variable).collect() }
}

/// Every list of subscripts, in the order of memory.
fn subscripts(bounds: &[(i64, i64)]) -> impl Iterator<Item = String> {
    let extent = |&(low, high): &(i64, i64)| high.saturating_sub(low).saturating_add(1);
    let count = bounds.iter().map(extent).fold(1, i64::saturating_mul);
    (0..count).map(move |mut index| {
        let subscript = |bounds: &(i64, i64)| {
            let subscript = bounds.0 + index % extent(bounds);
            index /= extent(bounds);
            subscript.to_string()
        };
        bounds.iter().map(subscript).collect::<Vec<_>>().join(",")
    })
}

impl Target for Fortran {
    fn next(&self) -> Next {
        self.next_line().map_or(Next::Rest, |line| Next::Statement { line, is_first: true })
    }

    fn line(&self) -> Option<u32> {
        self.position().map(|position| position.line)
    }

    fn depth(&self) -> usize {
        Fortran::depth(self).saturating_sub(1)
    }

    fn frames(&self) -> Vec<Frame> {
        let frame = |(number, fortran::Frame { routine, position })| Frame {
            row: format!("frame {number}: {routine} at {}:{}", position.file, position.line),
            caller: (number > 0).then_some(Caller {
                name: routine,
                source: Some(position.file),
                line: position.line,
            }),
        };
        Fortran::frames(self).into_iter().enumerate().map(frame).collect()
    }

    fn process(&self) -> Option<String> {
        self.position().map(|position| position.process)
    }

    fn routine(&self) -> Option<String> {
        Fortran::frames(self).into_iter().next().map(|frame| frame.routine)
    }

    fn groups(&self, frame: usize) -> Vec<Group> {
        let commons = self.commons(frame).into_iter();
        let commons =
            commons.map(|block| group(format!("COMMON /{}/", block.name), block.variables));
        [group("Variables".into(), self.variables(frame))].into_iter().chain(commons).collect()
    }

    fn elements(&self, frame: usize, array: &str) -> Option<Result<Vec<Variable>>> {
        let wanted = array.strip_suffix("()")?;
        let commons = self.commons(frame).into_iter().flat_map(|block| block.variables);
        let mut arrays = self.variables(frame).into_iter().chain(commons);
        let array =
            arrays.find(|it| it.name.eq_ignore_ascii_case(wanted) && !it.bounds.is_empty())?;
        let element = |subscripts| {
            let name = format!("{}({subscripts})", array.name);
            Ok(Variable::simple(&name, Target::evaluate(self, frame, &name)?))
        };
        Some(subscripts(&array.bounds).take(MOST_ELEMENTS).map(element).collect())
    }

    fn evaluate(&self, frame: usize, expression: &str) -> Result<String> {
        // A block is named as `/NAME/`, or bare if no variable has that name.
        let block = || {
            let name = expression.trim().trim_matches('/').trim();
            let block = self
                .commons(frame)
                .into_iter()
                .find(|block| block.name.eq_ignore_ascii_case(name))?;
            let members = block.variables.iter().map(|member| match member.bounds.is_empty() {
                true => format!("{} = {}", member.name, member.value),
                false => format!("{} = ({})", member.name, member.value),
            });
            Some(members.collect::<Vec<_>>().join(", "))
        };
        Fortran::evaluate(self, frame, expression.trim_end_matches("()")).or_else(
            |why| match block() {
                None if expression.trim().starts_with('/') => {
                    refuse("this routine has no such COMMON block; `vars` shows those that it has")
                }
                block => block.ok_or_else(|| Error::new(why)),
            },
        )
    }

    fn holds(&self, condition: &str) -> Result<bool> {
        match &*Target::evaluate(self, 0, condition)? {
            ".TRUE." => Ok(true),
            ".FALSE." => Ok(false),
            _ => refuse("a condition is LOGICAL, such as `N .EQ. 3`"),
        }
    }

    /// Its names are those of the routine with the breakpoint, so they are known only there.
    fn check(&self, condition: &str) -> Result<()> {
        self.check_syntax(condition).map_err(Error::new)
    }

    fn probe(&self, frame: usize, variable: &str) -> Result<Probe> {
        let variable = variable.trim_end_matches("()");
        let location = self.locate(frame, variable).map_err(Error::new)?;
        Ok(Probe { name: variable.to_ascii_uppercase(), place: Place::Fortran(location) })
    }

    fn assign(&mut self, frame: usize, assignment: &str) -> Result<()> {
        let (variable, value) = sides(assignment)?;
        Fortran::assign(self, frame, variable, value).map_err(Error::new)
    }

    fn files(&self) -> Result<Vec<String>> {
        let row = |(unit, name): (i64, &[u8])| format!("file {}, unit {unit}", name.escape_ascii());
        Ok(self.open_files().map(row).collect())
    }

    fn memory(&self) -> &[u8] {
        self.data()
    }

    fn address(&self, text: &str) -> Result<u32> {
        u32::from_str_radix(text, 8).or_else(|_| {
            let location = self.locate(0, text).map_err(Error::new)?;
            location.address().try_into().map_err(Error::new)
        })
    }

    fn show_address(&self, address: u32) -> String {
        format!("{address:06o}")
    }
}
