//! The variables and tables of Integer BASIC. `basic` turns here while that is switched in.

use trapdoor_core::{Error, Result};
use trapdoor_interp::integer::inspect::{self, Inspector};

use super::probe::Place;
use super::showing::{ELEMENTS_SHOWN, gosub_frame, loop_frame, quoted_integer};
use super::{Frame, Group, Probe, Variable};

/// The name in text such as `n()`.
pub(super) fn array_name(text: &str) -> Option<String> {
    Some(text.replace(' ', "").strip_suffix("()")?.to_ascii_uppercase())
}

fn summary(basic: Inspector, name: &str) -> String {
    let values = basic.values(name);
    let shown: Vec<String> = values.iter().take(ELEMENTS_SHOWN).map(quoted_integer).collect();
    let more = if values.len() > shown.len() { ", ..." } else { "" };
    format!("{name}({}): {}{more}", values.len().saturating_sub(1), shown.join(", "))
}

pub(super) fn frames(basic: Inspector) -> Vec<Frame> {
    let frame = |frame| match frame {
        inspect::Frame::Gosub { line } => gosub_frame(line),
        inspect::Frame::For { variable, line, value, limit, step } => {
            loop_frame(variable, line, [value, limit, step])
        }
    };
    basic.frames().map(frame).collect()
}

pub(super) fn groups(basic: Inspector) -> Vec<Group> {
    let (arrays, others): (Vec<_>, Vec<_>) = basic.variables().partition(|(_, is_array)| *is_array);
    let simple = |(name, _): (String, _)| {
        Some(Variable::simple(&name, quoted_integer(basic.values(&name).first()?)))
    };
    let array = |(name, _): (String, _)| Variable {
        value: summary(basic, &name),
        name: format!("{name}()"),
        is_array: true,
    };
    vec![
        Group {
            name: "Variables".into(),
            variables: others.into_iter().filter_map(simple).collect(),
        },
        Group { name: "Arrays".into(), variables: arrays.into_iter().map(array).collect() },
    ]
}

pub(super) fn elements(basic: Inspector, name: &str) -> Vec<Variable> {
    let element =
        |(index, value)| Variable::simple(format!("{name}({index})"), quoted_integer(&value));
    basic.values(name).into_iter().enumerate().map(element).collect()
}

pub(super) fn evaluate(basic: Inspector, expression: &str) -> Result<String> {
    match array_name(expression) {
        Some(name) => Ok(summary(basic, &name)),
        None => Ok(basic.value_of_expression(expression).map_err(Error::new)?.to_string()),
    }
}

pub(super) fn probe(basic: Inspector, text: &str) -> Result<Probe> {
    let whole = array_name(text);
    let (variable, index) = basic.cell(whole.as_deref().unwrap_or(text)).map_err(Error::new)?;
    let name = match index {
        _ if whole.is_some() => format!("{variable}()"),
        Some(index) => format!("{variable}({index})"),
        None => variable.clone(),
    };
    let index = whole.is_none().then_some(index.unwrap_or(0).into());
    Ok(Probe { name, place: Place::Integer { variable, index } })
}
