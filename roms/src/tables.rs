//! The tables that programs read from the ROM: keywords, messages, addresses and constants.

use crate::entry::*;
use crate::zp;

/// Applesoft's keywords, in the order of their tokens.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 107] = [
    "END", "FOR", "NEXT", "DATA", "INPUT", "DEL", "DIM", "READ", "GR", "TEXT", "PR#", "IN#", "CALL",
    "PLOT", "HLIN", "VLIN", "HGR2", "HGR", "HCOLOR=", "HPLOT", "DRAW", "XDRAW", "HTAB", "HOME",
    "ROT=", "SCALE=", "SHLOAD", "TRACE", "NOTRACE", "NORMAL", "INVERSE", "FLASH", "COLOR=", "POP",
    "VTAB", "HIMEM:", "LOMEM:", "ONERR", "RESUME", "RECALL", "STORE", "SPEED=", "LET", "GOTO", "RUN",
    "IF", "RESTORE", "&", "GOSUB", "RETURN", "REM", "STOP", "ON", "WAIT", "LOAD", "SAVE", "DEF",
    "POKE", "PRINT", "CONT", "LIST", "CLEAR", "GET", "NEW",
    "TAB(", "TO", "FN", "SPC(", "THEN", "AT", "NOT", "STEP",
    "+", "-", "*", "/", "^", "AND", "OR", ">", "=", "<",
    "SGN", "INT", "ABS", "USR", "FRE", "SCRN(", "PDL", "POS", "SQR", "RND", "LOG", "EXP", "COS",
    "SIN", "TAN", "ATN", "PEEK", "LEN", "STR$", "VAL", "ASC", "CHR$", "LEFT$", "RIGHT$", "MID$",
];

/// Applesoft's errors. The code of each is the length of all before it.
#[rustfmt::skip]
pub const ERRORS: [&str; 17] = [
    "NEXT WITHOUT FOR", "SYNTAX", "RETURN WITHOUT GOSUB", "OUT OF DATA", "ILLEGAL QUANTITY",
    "OVERFLOW", "OUT OF MEMORY", "UNDEF'D STATEMENT", "BAD SUBSCRIPT", "REDIM'D ARRAY",
    "DIVISION BY ZERO", "ILLEGAL DIRECT", "TYPE MISMATCH", "STRING TOO LONG",
    "FORMULA TOO COMPLEX", "CAN'T CONTINUE", "UNDEF'D FUNCTION",
];

/// The routine of each statement, in the order of their tokens.
#[rustfmt::skip]
pub const STATEMENTS: [u16; 64] = [
    END, FOR, NEXT, DATA, INPUT, DEL, DIM, READ, GR, TEXT, PR_SLOT, IN_SLOT, CALL, PLOT_STATEMENT,
    HLIN, VLIN, HGR2, HGR, HCOLOR, HPLOT, DRAW, XDRAW, HTAB, HOME, ROT, SCALE, SHLOAD, TRACE,
    NOTRACE, NORMAL, INVERSE, FLASH, COLOR, RETURN, VTAB_STATEMENT, HIMEM, LOMEM, ONERR, RESUME,
    RECALL, STORE, SPEED, LET, GOTO, RUN, IF, RESTORE, zp::AMPERV, GOSUB, RETURN, REM, STOP, ON,
    WAIT_STATEMENT, LOAD, SAVE, DEF, POKE, PRINT, CONT, LIST, CLEAR, GET, NEW,
];

/// The routine of each function, from SGN on.
#[rustfmt::skip]
const FUNCTIONS: [u16; 25] = [
    SGN, INT, ABS, zp::USR, FRE, ERROR, PDL, POS, SQR, RND, LOG, EXP, COS, SIN, TAN, ATN, PEEK, LEN,
    STR, VAL, ASC, CHR, LEFT, RIGHT, MID,
];

/// The precedence and routine of each operator, from `+` on.
#[rustfmt::skip]
const OPERATORS: [(u8, u16); 10] = [
    (0x79, FADDT), (0x79, FSUBT), (0x7B, FMULTT), (0x7B, FDIVT), (0x7D, FPWRT), (0x50, AND),
    (0x46, OR), (0x7F, NEGOP), (0x7F, EQUOP), (0x64, RELOPS),
];

/// The instructions that the monitor knows. Programs tell an unknown one by its place, 16.
#[rustfmt::skip]
pub const MNEMONICS: [&str; 57] = [
    "ADC", "AND", "ASL", "BCC", "BCS", "BEQ", "BIT", "BMI", "BNE", "BPL", "BRK", "BVC", "BVS", "CLC",
    "CLD", "CLI", "???", "CLV", "CMP", "CPX", "CPY", "DEC", "DEX", "DEY", "EOR", "INC", "INX", "INY",
    "JMP", "JSR", "LDA", "LDX", "LDY", "LSR", "NOP", "ORA", "PHA", "PHP", "PLA", "PLP", "ROL", "ROR",
    "RTI", "RTS", "SBC", "SEC", "SED", "SEI", "STA", "STX", "STY", "TAX", "TAY", "TSX", "TXA", "TXS",
    "TYA",
];

/// Words run together, with bit 7 set in the last letter of each. `N` is their whole length.
pub const fn marked<const N: usize>(words: &[&str]) -> [u8; N] {
    let (mut bytes, mut at, mut word) = ([0; N], 0, 0);
    while word < words.len() {
        let length = words[word].len();
        bytes.split_at_mut(at).1.split_at_mut(length).0.copy_from_slice(words[word].as_bytes());
        (at, word) = (at + length, word + 1);
        bytes[at - 1] |= 0x80;
    }
    assert!(at == N);
    bytes
}

/// Addresses, each less something: a table that is jumped through by RTS has them less one.
const fn addresses<const N: usize>(routines: &[u16], less: u16) -> [u8; N] {
    let (mut bytes, mut at) = ([0; N], 0);
    while at < N {
        bytes[at] = (routines[at / 2] - less).to_le_bytes()[at % 2];
        at += 1;
    }
    bytes
}

/// One byte of each mnemonic, which is three letters of five bits from the top of a word.
const fn mnemonic_bytes(which: usize) -> [u8; MNEMONICS.len()] {
    let (mut bytes, mut at) = ([0; MNEMONICS.len()], 0);
    while at < bytes.len() {
        let letters = MNEMONICS[at].as_bytes();
        let [a, b, c] = [letters[0] - b'?', letters[1] - b'?', letters[2] - b'?'];
        bytes[at] = ((a as u16) << 11 | (b as u16) << 6 | (c as u16) << 1).to_be_bytes()[which];
        at += 1;
    }
    bytes
}

pub(crate) const KEYWORD_BYTES: [u8; 399] = marked(&KEYWORDS);
pub(crate) const ERROR_BYTES: [u8; 240] = marked(&ERRORS);
pub(crate) const STATEMENT_BYTES: [u8; 128] = addresses(&STATEMENTS, 1);
pub(crate) const FUNCTION_BYTES: [u8; 50] = addresses(&FUNCTIONS, 0);
pub(crate) const MNEML: [u8; MNEMONICS.len()] = mnemonic_bytes(0);
pub(crate) const MNEMR: [u8; MNEMONICS.len()] = mnemonic_bytes(1);
pub(crate) const OPERATOR_BYTES: [u8; 30] = {
    let (mut bytes, mut at) = ([0; 30], 0);
    while at < bytes.len() {
        let (precedence, routine) = OPERATORS[at / 3];
        let [low, high] = (routine - 1).to_le_bytes();
        bytes[at] = [precedence, low, high][at % 3];
        at += 1;
    }
    bytes
};
