//! The 40-bit float.
