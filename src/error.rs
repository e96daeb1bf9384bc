//! The library's error.

/// Why Trapdoor could not go on. It displays as a message for the user, free of control characters.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(pub(crate) trapdoor_core::Error);
