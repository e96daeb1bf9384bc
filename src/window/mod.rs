//! `--window`: the play session in a window of its own.

cfg_select! {
    feature = "window" => {
        mod application;
        mod blinker;
        mod frame;
        mod keys;
        mod screenshot;
        mod surface;
        mod symbols;

        pub(crate) use application::Desktop;
    }
    _ => {
        mod absent;

        pub(crate) use absent::Desktop;
    }
}

use trapdoor_media::picture::Monitor;

/// Whether to open a window, and how it looks.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Window")]
#[group(skip)]
pub(crate) struct Options {
    /// Play in a window, with the Apple's own graphics
    #[arg(long, conflicts_with = "plain")]
    pub window: bool,
    /// The monitor that the window shows
    #[arg(long, default_value = "colour", ignore_case = true, requires = "window")]
    #[arg(value_parser = crate::flags::choice::monitor())]
    pub monitor: Monitor,
    /// How many times to enlarge the window [default: as many as fit]
    #[arg(long, value_name = "1-8", requires = "window")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=8))]
    pub scale: Option<u32>,
}
