//! The words that stand for the engine's choices on the command line.

use clap::builder::{PossibleValue as Word, PossibleValuesParser, TypedValueParser};
use trapdoor_core::{Basic, Boot, Columns, Dos};
use trapdoor_media::picture::Monitor;
use trapdoor_play::Speed;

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

pub(crate) fn dos() -> impl TypedValueParser<Value = Dos> {
    one_of([
        (Word::new("dos33").aliases(["3.3", "dos3.3"]), Dos::Dos33),
        (Word::new("prodos"), Dos::Prodos),
    ])
}

pub(crate) fn basic() -> impl TypedValueParser<Value = Basic> {
    one_of([
        (Word::new("applesoft").alias("fp"), Basic::Applesoft),
        (Word::new("integer").alias("int"), Basic::Integer),
    ])
}

pub(crate) fn boot() -> impl TypedValueParser<Value = Boot> {
    one_of([
        (
            Word::new("auto").help("Trapdoor's DOS in place of a standard one, or of none"),
            Boot::Auto,
        ),
        (Word::new("disk").help("Always the disk's own code"), Boot::Disk),
        (Word::new("builtin").help("Always Trapdoor's DOS"), Boot::Builtin),
    ])
}

pub(crate) fn columns() -> impl TypedValueParser<Value = Columns> {
    one_of([(Word::new("40"), Columns::Forty), (Word::new("80"), Columns::Eighty)])
}

pub(crate) fn speed() -> impl TypedValueParser<Value = Speed> {
    one_of([
        (
            Word::new("paced")
                .help("Delays, slow text and tunes take their time; all else is instant"),
            Speed::Paced,
        ),
        (Word::new("authentic").help("Everything takes as long as at 1 MHz"), Speed::Authentic),
        (Word::new("instant").help("Nothing waits"), Speed::Instant),
    ])
}
