//! How the user wants things drawn.

use std::env;

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub has_colour: bool,
}

impl Look {
    pub(super) fn from_environment() -> Self {
        Self { has_colour: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) }
    }
}
