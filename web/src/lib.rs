//! The browser host. It runs in a worker, so nothing that a guest does can hold up the page.
//!
//! [`Player`] takes requests and gives frames, both as JSON whose types are in page/protocol.d.ts. It needs no
//! browser. The modules that are built only for WebAssembly join it to the worker's files, storage and clock.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod debugging;
mod display;
mod exchange;
#[cfg(target_arch = "wasm32")]
mod files;
mod frame;
mod player;
mod request;
mod speaker;
#[cfg(target_arch = "wasm32")]
mod store;
#[cfg(test)]
mod tests;

pub use exchange::Download;
pub use frame::Frame;
pub use player::Player;
pub use request::{Request, Wanted};
