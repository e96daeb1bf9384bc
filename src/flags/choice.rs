//! The words that stand for the engine's choices on the command line.

use clap::builder::{PossibleValue as Word, PossibleValuesParser, TypedValueParser};
use trapdoor_media::picture::Monitor;

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(Word, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word.clone())).map(move |typed| {
        let choice = choices.iter().find(|(word, _)| word.matches(&typed, true));
        choice.expect("only these words get this far").1
    })
}

pub(crate) fn monitor() -> impl TypedValueParser<Value = Monitor> {
    one_of([
        (
            Word::new("colour").alias("color").help("White text and colour graphics"),
            Monitor::Colour,
        ),
        (Word::new("green").help("Green phosphor"), Monitor::Green),
        (Word::new("amber").help("Amber phosphor"), Monitor::Amber),
    ])
}
