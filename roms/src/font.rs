//! The character generator.
