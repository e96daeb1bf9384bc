//! Live sound.

cfg_select! {
    any(
        all(feature = "sound", any(target_os = "macos", windows)),
        all(feature = "alsa", not(any(target_os = "macos", windows))),
    ) => { mod device; }
    _ => {
        /// This build has no sound library, which is like having no device.
        mod device {
            pub(super) fn open(_: &super::queue::Queue) -> Option<()> {
                None
            }
        }
    }
}
#[allow(dead_code, reason = "a build with no sound library never feeds a device")]
mod queue;
mod speaker;

pub(crate) use speaker::Speaker;
