//! How the user wants things drawn.

use std::env;

#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub has_colour: bool,
    /// Whether the place of graphics is left blank, for a true picture.
    pub has_pictures: bool,
}

impl Look {
    pub(super) fn from_environment() -> Self {
        Self {
            has_colour: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            has_pictures: false,
        }
    }
}
