//! Tests of the `trapdoor` binary as people use it, with a module for each area.

mod archive;
mod bad_input;
mod cases;
mod eamon;
mod eamon_disks;
mod fortran;
mod play;
mod saves;
mod support;
