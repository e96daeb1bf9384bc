//! PDP-11 machine code: an a.out file, a .SAV file or a folder of them, or an RT-11 disk image.

pub(super) mod rt11;
pub(crate) mod unix;

use trapdoor_machine::pdp11::{Binary, Runtime};

use crate::options::Options;

fn seeded(mut runtime: Runtime<Binary>, options: &Options) -> Runtime<Binary> {
    runtime.set_time_of_day(options.seed.unwrap_or(0));
    runtime
}
