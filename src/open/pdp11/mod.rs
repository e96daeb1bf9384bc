//! PDP-11 machine code: an a.out file, a .SAV file or a folder of them, or an RT-11 disk image.

mod rt11;
mod unix;

use trapdoor_machine::pdp11::{Binary, Runtime};

pub(crate) use rt11::programs;

use super::{Options, Source};
use crate::error::Result;
use crate::guest::Guest;

pub(super) fn open_unix(source: &Source, options: &Options) -> Result<Option<Guest>> {
    Ok(unix::open(source, options)?.map(|runtime| guest(runtime, options)))
}

pub(super) fn open_rt11(source: &Source, options: &Options) -> Result<Option<Guest>> {
    Ok(rt11::open(source, options)?.map(|runtime| guest(runtime, options)))
}

fn guest(mut runtime: Runtime<Binary>, options: &Options) -> Guest {
    runtime.set_time_of_day(options.seed.unwrap_or(0));
    runtime.into()
}
