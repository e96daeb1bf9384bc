//! A value as the debugger shows it.

use super::Settings;
use super::dialect::Truth;
use super::types::{Cell, Type, real};

#[derive(Clone, Copy, Debug)]
pub(super) struct Notation {
    ty: Type,
    cell: Cell,
    truth: Truth,
}

impl Notation {
    pub fn of(ty: Type, settings: &Settings) -> Self {
        Self { ty, cell: settings.cell(ty), truth: settings.rules().truth }
    }

    /// A number whose bytes read as text is followed by that text.
    pub fn show(self, bytes: &[u8]) -> String {
        let Self { ty, cell, truth } = self;
        let part = |index: usize| cell.load(bytes, index * cell.size()).unwrap_or(0);
        let number = |index| match cell.size() {
            ..8 => format!("{:?}", real(part(index)) as f32),
            _ => format!("{:?}", real(part(index))),
        };
        let value = match ty {
            Type::Integer(_) => part(0).to_string(),
            Type::Logical(_) => {
                return (if truth.holds(part(0)) { ".TRUE." } else { ".FALSE." }).into();
            }
            Type::Real(_) => number(0),
            Type::Complex(_) => return format!("({}, {})", number(0), number(1)),
            Type::Character(_) => return format!("'{}'", bytes.escape_ascii()),
        };
        if is_text(bytes, ty) { format!("{value} '{}'", bytes.escape_ascii()) } else { value }
    }
}

/// Ordinary numbers are often printable too, the more so the fewer their bytes.
fn is_text(bytes: &[u8], ty: Type) -> bool {
    let wordlike = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b' ';
    match ty {
        Type::Integer(1) => false,
        Type::Integer(4..) => bytes.iter().all(|byte| (b' '..=b'~').contains(byte)),
        _ => bytes.iter().all(wordlike),
    }
}
