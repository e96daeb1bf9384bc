//! The 16-bit runtime.
