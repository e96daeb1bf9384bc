//! With the `web` feature, builds the player's page for `trapdoor publish`.

#[cfg(feature = "web")]
#[path = "web/bundle.rs"]
mod bundle;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "web")]
    if let Err(cause) = bundle::write() {
        println!("cargo::error={cause}");
    }
}
