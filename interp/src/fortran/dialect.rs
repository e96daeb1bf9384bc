//! The families of compilers, each as a table of [`Rules`] that the one compiler reads.

use serde::{Deserialize, Serialize};

use super::library::Library;

/// A family of compilers, with the machine that it ran on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// Seventh Edition f77 on the PDP-11.
    #[default]
    F77,
    /// DEC's FORTRAN IV for RT-11.
    Dec,
    /// FORTRAN-10 and F40.
    Pdp10,
    /// VAX FORTRAN under VMS.
    Vax,
    /// The f77 of 32-bit Unix, g77 and gfortran.
    Unix,
    /// IBM's FORTRAN G, H and VS under CMS.
    Ibm,
}

/// How numbers lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// Little-endian with IEEE reals, but beside 16-bit integers a long one has its high word first.
    UnixPdp11,
    LittleEndian,
    Vax,
    Words36,
    Ebcdic,
}

/// What is true. With `Odd` and `Negative`, `.TRUE.` is -1 and the logical operators work on all bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    NotZero,
    Odd,
    Negative,
}

impl Truth {
    pub fn value(self, truth: bool) -> i64 {
        i64::from(truth) * if self == Self::NotZero { 1 } else { -1 }
    }

    pub fn holds(self, value: i64) -> bool {
        match self {
            Self::NotZero => value != 0,
            Self::Odd => value & 1 != 0,
            Self::Negative => value < 0,
        }
    }
}

/// Which programs get FORTRAN 66's loops, which run at least once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OneTrip {
    Never,
    /// Those with no CHARACTER and no block IF, since the maker's later compiler changed the rule.
    Before77,
    Always,
}

/// What a dummy is when an ENTRY does not list it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unlisted {
    Zero,
    /// The argument at its position, if the ENTRY has no list at all.
    ByPosition,
    /// What the last call that listed it passed.
    Kept,
}

/// All that the compiler and the run-time know of a dialect.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    /// As the player is told.
    pub title: &'static str,
    pub storage: Storage,
    pub truth: Truth,
    /// Whether `.AND.` and `.OR.` skip a call once their result is known.
    pub short_circuit: bool,
    pub one_trip: OneTrip,
    /// How many characters of a name count.
    pub name_length: usize,
    /// Whether `"17` is octal.
    pub octal_quote: bool,
    /// What else makes a comment in column 1.
    pub comments: &'static [u8],
    /// Whether a string in DATA runs on through the elements of an array.
    pub text_runs_on: bool,
    /// Whether a zero byte follows a string that is passed.
    pub text_ends_in_zero: bool,
    /// Whether members of COMMON are aligned.
    pub pads_common: bool,
    pub unlisted: Unlisted,
    /// Whether what the makers' compilers only warned of is let through, and a field with no width is free.
    pub lenient: bool,
    /// The units that begin as the terminal.
    pub terminals: &'static [i64],
    /// The file of a unit that has no name: a prefix, the least digits of its number, and a suffix.
    pub default_file: (&'static str, usize, &'static str),
    /// Whether a file name has a device, a directory and a version, and its type may be left out.
    pub typed_files: bool,
    /// Whether unformatted records are in RT-11's blocks.
    pub blocked_records: bool,
    /// The bytes in a unit of RECL, if the file is unformatted.
    pub record_unit: i64,
    /// Whether `$` as carriage control leaves the line open.
    pub dollar_prompts: bool,
    /// Whether the system turns what is typed into capitals.
    pub capital_keys: bool,
    /// Whether a program that has stopped can be saved and started again.
    pub core_images: bool,
    /// The clock stands at less than this many seconds.
    pub day_length: u32,
    /// Searched in order.
    pub libraries: &'static [Library],
}

/// Games for shared machines close from 8 in the morning, so their clock stands before that.
const BEFORE_WORK: u32 = 8 * 3600;

const F77: Rules = Rules {
    title: "Unix f77 on a PDP-11",
    storage: Storage::UnixPdp11,
    truth: Truth::NotZero,
    short_circuit: true,
    one_trip: OneTrip::Never,
    name_length: usize::MAX,
    octal_quote: false,
    comments: b"",
    text_runs_on: false,
    text_ends_in_zero: false,
    pads_common: true,
    unlisted: Unlisted::Zero,
    lenient: false,
    terminals: &[0, 5, 6],
    default_file: ("fort.", 1, ""),
    typed_files: false,
    blocked_records: false,
    record_unit: 1,
    dollar_prompts: false,
    capital_keys: false,
    core_images: false,
    day_length: u32::MAX,
    libraries: &[Library::Standard, Library::Unix],
};

const DEC: Rules = Rules {
    title: "FORTRAN IV for RT-11",
    storage: Storage::LittleEndian,
    one_trip: OneTrip::Always,
    name_length: 6,
    octal_quote: true,
    text_runs_on: true,
    terminals: &[0, 5, 6, 7],
    default_file: ("FTN", 1, ".DAT"),
    blocked_records: true,
    libraries: &[Library::Standard, Library::Dec],
    ..F77
};

const UNIX: Rules = Rules {
    title: "Unix FORTRAN",
    storage: Storage::LittleEndian,
    lenient: true,
    day_length: BEFORE_WORK,
    libraries: &[Library::Standard, Library::Unix, Library::UnixRandom],
    ..F77
};

const VAX: Rules = Rules {
    title: "VAX FORTRAN",
    storage: Storage::Vax,
    truth: Truth::Odd,
    octal_quote: true,
    text_runs_on: true,
    text_ends_in_zero: true,
    pads_common: false,
    unlisted: Unlisted::ByPosition,
    default_file: ("FOR", 3, ".DAT"),
    typed_files: true,
    record_unit: 4,
    dollar_prompts: true,
    libraries: &[Library::Standard, Library::Dec, Library::Vms],
    ..UNIX
};

const PDP10: Rules = Rules {
    title: "PDP-10 FORTRAN",
    storage: Storage::Words36,
    truth: Truth::Negative,
    short_circuit: false,
    one_trip: OneTrip::Before77,
    name_length: 6,
    comments: b"$/",
    pads_common: true,
    unlisted: Unlisted::Kept,
    terminals: &[0, 5, 6, -1],
    default_file: ("FOR", 2, ".DAT"),
    record_unit: 5,
    capital_keys: true,
    core_images: true,
    libraries: &[Library::Tops10, Library::Standard, Library::Dec],
    ..VAX
};

const IBM: Rules = Rules {
    title: "IBM FORTRAN",
    storage: Storage::Ebcdic,
    one_trip: OneTrip::Before77,
    text_runs_on: true,
    pads_common: false,
    unlisted: Unlisted::Kept,
    default_file: ("FT", 2, "F001"),
    typed_files: true,
    capital_keys: true,
    libraries: &[Library::Cms, Library::Standard],
    ..UNIX
};

impl Dialect {
    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::F77 => &F77,
            Self::Dec => &DEC,
            Self::Pdp10 => &PDP10,
            Self::Vax => &VAX,
            Self::Unix => &UNIX,
            Self::Ibm => &IBM,
        }
    }

    /// Whether it ran on a PDP-11, so that integers have 16 bits and data 64K unless more is asked for.
    pub fn is_small(self) -> bool {
        matches!(self, Self::F77 | Self::Dec)
    }

    /// Whether a stopped program can be saved as [`CORE_IMAGE`](super::CORE_IMAGE), and started from it.
    pub fn has_core_images(self) -> bool {
        self.rules().core_images
    }
}
