//! The key that names a game's saves: its identity, and the options that make it another game.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trapdoor_core::{Options, sha256};

/// An option counts only where it differs from its default, so that one that a later release adds changes no key.
pub(crate) fn save_key(identity: &str, options: &Options) -> String {
    let (chosen, usual) = (telling(options), telling(&Options::default()));
    let differing = chosen.into_iter().zip(usual).filter(|(chosen, usual)| chosen != usual);
    let fields: BTreeMap<_, _> = differing.map(|(chosen, _)| chosen).collect();
    sha256(format!("{identity} {}", json!(fields)))[..16].to_owned()
}

/// The options that tell one game from another, by the names that they have in a key.
fn telling(options: &Options) -> Vec<(&'static str, Value)> {
    let Options {
        dos,
        basic,
        boot,
        joystick: _,
        disk,
        run,
        root,
        recipe,
        as_shipped,
        patches,
        columns: _,
        seed: _,
        restore: _,
        live: _,
        before_inference: _,
    } = options;
    vec![
        ("dos", json!(dos)),
        ("basic", json!(basic)),
        ("boot", json!(boot)),
        ("disk", json!(disk)),
        ("run", json!(run)),
        ("root", json!(root)),
        ("recipe", json!(recipe)),
        ("as_shipped", json!(as_shipped)),
        ("patch", json!(patches.text())),
    ]
}

#[cfg(test)]
mod tests {
    use trapdoor_core::Dos;

    use super::*;

    #[test]
    fn a_key_is_made_of_the_options_that_are_set_in_order_of_name() {
        let options = Options {
            run: Some("A".into()),
            dos: Dos::Prodos,
            seed: Some(1),
            ..Options::default()
        };
        assert_eq!(save_key("id", &options), sha256(r#"id {"dos":"prodos","run":"A"}"#)[..16]);
        assert_eq!(save_key("id", &Options::default()), sha256("id {}")[..16]);
    }
}
