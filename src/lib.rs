//! Runs original Eamon adventures and PDP-11 programs, unmodified and with no ROM.
