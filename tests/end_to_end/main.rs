//! Tests of the `trapdoor` binary as people use it, with a module for each area.

mod archive;
mod bad_input;
mod bundled;
mod cases;
mod choosing;
mod dap;
mod debugger;
mod eamon;
mod eamon_disks;
mod explore;
mod formats;
mod fortran;
mod integer;
mod journeys;
mod layout;
mod limits;
mod media;
mod patches;
mod pdp11;
mod play;
mod recordings;
mod saves;
mod support;
#[cfg(unix)]
mod terminal;
mod volumes;
