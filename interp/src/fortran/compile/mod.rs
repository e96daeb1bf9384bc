//! From statements to a linked [`Program`].
//!
//! The first pass reads every unit's declarations, since a COMMON block has no address until its longest
//! form is known. The second emits operations straight from the syntax, folding constants as it goes.

mod calls;
mod control;
mod data;
mod declare;
mod doubts;
mod emit;
mod expression;
mod extension;
mod intrinsic;
mod io;
mod layout;
mod link;
mod logic;
mod scope;
mod snippet;
mod variable;

use std::collections::{HashMap, VecDeque};

pub(super) use doubts::Doubt;
pub(super) use scope::{Class, Scope, Symbol, Word};
pub(super) use snippet::Snippet;

use self::control::Block;
use self::emit::Mark;
use self::scope::Value;
use super::Settings;
use super::dialect::OneTrip;
use super::program::{Program, Register};
use super::source::{Place, ReadSource, SourceError, Sources};
use super::syntax::{Bounds, Expression, Label, Statement, UnitKind};

/// A result whose error is a message about the statement in hand.
type Checked<T> = Result<T, String>;

/// A result whose error says where.
type Placed<T> = Result<T, (Place, String)>;

impl Program {
    /// Compiles `files` and links them. `main` names a library routine to start in place of a main program.
    pub fn compile(
        files: &[String],
        main: Option<&str>,
        read: ReadSource<'_>,
        settings: Settings,
    ) -> Result<Self, SourceError> {
        let mut sources = Sources::default();
        let decks: Vec<_> = files
            .iter()
            .map(|name| sources.statements(name, read, &settings))
            .collect::<Result<_, _>>()?;
        let mut compiler = Compiler::new(settings);
        let is_77 = |text: &str| text.starts_with("CHARACTER") || text == "ENDIF";
        compiler.is_66 = !decks.iter().flatten().any(|statement| is_77(&statement.text));
        compiler.units(&decks).map_err(|(place, message)| {
            let first = compiler.clash.map(|first| format!(", after {}", sources.position(first)));
            sources.error(place, &(message + &first.unwrap_or_default()))
        })?;
        Ok(Self { sources, ..compiler.finish(main).map_err(SourceError)? })
    }
}

/// What a label stands on.
#[derive(Clone, Copy)]
enum Labelled {
    Code(Mark),
    Format(u32),
}

/// The state of one program unit. `'a` is the life of the source text.
#[derive(Default)]
struct Draft<'a> {
    kind: Option<UnitKind>,
    scope: Scope,
    /// The routines that its header and ENTRY statements define, in order.
    entries: VecDeque<usize>,
    /// What is left for the second pass.
    body: Vec<(Place, Option<Label>, Statement<'a>)>,
    labels: HashMap<Label, Labelled>,
    /// The labels in ASSIGN statements. A variable holds a position in this list, which fits any integer.
    assigned: Vec<Label>,
    /// Arrays whose bounds are worked out on entry.
    adjustable: Vec<(Place, usize, Vec<Bounds<'a>>)>,
    areas: Vec<layout::Area>,
    statement_functions: Vec<(Vec<&'a str>, Expression<'a>)>,
    /// The variables of each NAMELIST.
    namelists: HashMap<&'a str, Vec<&'a str>>,
    /// The `<expression>`s of each FORMAT that has some.
    format_values: HashMap<u32, Vec<Expression<'a>>>,
    /// The dummies of the first header, and where dummies are kept from one call to the next.
    first_dummies: Option<Vec<Register>>,
    kept_dummies: Option<u32>,
    executable_seen: bool,
    blocks: Vec<(Place, Block)>,
    marks: Vec<u32>,
    dummies_end: Register,
    /// Registers below this live as long as the call.
    lasting: Register,
    next_loop_register: Register,
    next_register: Register,
    most_registers: Register,
}

struct Compiler<'a> {
    program: Program,
    unit: Draft<'a>,
    routines: HashMap<String, usize>,
    commons: HashMap<String, usize>,
    strings: HashMap<Vec<u8>, u32>,
    /// Intrinsic functions that are passed as arguments, and so need a body.
    wrappers: Vec<(String, usize)>,
    main: Option<usize>,
    /// Where each routine is defined, and where the first of two with one name is.
    defined_at: HashMap<usize, Place>,
    clash: Option<Place>,
    /// The statement in hand.
    place: Place,
    /// Whether the source has nothing that came with FORTRAN 77.
    is_66: bool,
    /// The dummies of the statement function being expanded, or the variables of an implied DO in DATA.
    bindings: Vec<(&'a str, Value)>,
    /// Where the data space begins that this compiler fills.
    origin: usize,
    /// Whether variables have their addresses yet.
    laid_out: bool,
    /// Whether the code is a debugger's, which may neither call nor make a variable.
    inspecting: bool,
    /// Expressions and values dealt with so far, and how deep the present one lies.
    work: u64,
    depth: u32,
}

impl Compiler<'_> {
    fn new(settings: Settings) -> Self {
        Self {
            program: Program { settings, ..Program::default() },
            unit: Draft::default(),
            routines: HashMap::new(),
            commons: HashMap::new(),
            strings: HashMap::new(),
            wrappers: Vec::new(),
            main: None,
            defined_at: HashMap::new(),
            clash: None,
            place: Place::default(),
            is_66: false,
            bindings: Vec::new(),
            origin: 0,
            laid_out: false,
            inspecting: false,
            work: 0,
            depth: 0,
        }
    }

    fn settings(&self) -> &Settings {
        &self.program.settings
    }

    fn loops_run_once(&self) -> bool {
        let rule = self.settings().rules().one_trip;
        rule == OneTrip::Always || rule == OneTrip::Before77 && self.is_66
    }

    /// Counts a piece of work, since statement functions and DATA loops can multiply a short source.
    fn charge(&mut self) -> Checked<()> {
        const MAX_WORK: u64 = 20_000_000;
        const MAX_OPS: usize = 4_000_000;
        self.work += 1;
        if self.work > MAX_WORK || self.program.ops.len() > MAX_OPS {
            return Err("the program is too large to compile".into());
        }
        Ok(())
    }
}
