//! Instructions as MACRO-11 writes them, with numbers in octal.

use std::fmt;

use super::{PC, word_at};

/// The names of the registers.
pub const REGISTERS: [&str; 8] = ["R0", "R1", "R2", "R3", "R4", "R5", "SP", "PC"];

/// What an instruction's low bits hold.
#[derive(Clone, Copy)]
enum Field {
    /// An addressing mode in the lowest six bits.
    Operand,
    /// One in the six bits above those.
    Source,
    /// An addressing mode whose mode 0 is an accumulator.
    FloatOperand,
    Register,
    UpperRegister,
    Accumulator,
    Branch,
    BackBranch,
    /// A number of this many bits.
    Number(u32),
}

use Field::*;

/// Runs of instructions with consecutive codes: the first code, the bits below the code, the names and the fields.
const RUNS: &[(u16, u32, &str, &[Field])] = &[
    (0, 0, "HALT WAIT RTI BPT IOT RESET RTT", &[]),
    (0o100, 6, "JMP", &[Operand]),
    (0o200, 3, "RTS", &[Register]),
    (0o230, 3, "SPL", &[Number(3)]),
    (0o240, 0, "NOP CLC CLV CLV!CLC CLZ CLZ!CLC CLZ!CLV CLZ!CLV!CLC CLN CLN!CLC CLN!CLV", &[]),
    (0o253, 0, "CLN!CLV!CLC CLN!CLZ CLN!CLZ!CLC CLN!CLZ!CLV CCC", &[]),
    (0o260, 0, "NOP SEC SEV SEV!SEC SEZ SEZ!SEC SEZ!SEV SEZ!SEV!SEC SEN SEN!SEC SEN!SEV", &[]),
    (0o273, 0, "SEN!SEV!SEC SEN!SEZ SEN!SEZ!SEC SEN!SEZ!SEV SCC", &[]),
    (0o300, 6, "SWAB", &[Operand]),
    (0o400, 8, "BR BNE BEQ BGE BLT BGT BLE", &[Branch]),
    (0o4000, 9, "JSR", &[UpperRegister, Operand]),
    (0o5000, 6, "CLR COM INC DEC NEG ADC SBC TST ROR ROL ASR ASL", &[Operand]),
    (0o6400, 6, "MARK", &[Number(6)]),
    (0o6500, 6, "MFPI MTPI SXT", &[Operand]),
    (0o10000, 12, "MOV CMP BIT BIC BIS ADD", &[Source, Operand]),
    (0o70000, 9, "MUL DIV ASH ASHC", &[Operand, UpperRegister]),
    (0o74000, 9, "XOR", &[UpperRegister, Operand]),
    (0o75000, 3, "FADD FSUB FMUL FDIV", &[Register]),
    (0o77000, 9, "SOB", &[UpperRegister, BackBranch]),
    (0o100000, 8, "BPL BMI BHI BLOS BVC BVS BCC BCS", &[Branch]),
    (0o104000, 8, "EMT TRAP", &[Number(8)]),
    (0o105000, 6, "CLRB COMB INCB DECB NEGB ADCB SBCB TSTB RORB ROLB ASRB ASLB", &[Operand]),
    (0o106400, 6, "MTPS MFPD MTPD MFPS", &[Operand]),
    (0o110000, 12, "MOVB CMPB BITB BICB BISB SUB", &[Source, Operand]),
    (0o170000, 0, "CFCC SETF SETI", &[]),
    (0o170011, 0, "SETD SETL", &[]),
    (0o170100, 6, "LDFPS STFPS STST", &[Operand]),
    (0o170400, 6, "CLRF TSTF ABSF NEGF", &[FloatOperand]),
    (0o171000, 8, "MULF MODF ADDF LDF SUBF CMPF", &[FloatOperand, Accumulator]),
    (0o174000, 8, "STF", &[Accumulator, FloatOperand]),
    (0o174400, 8, "DIVF", &[FloatOperand, Accumulator]),
    (0o175000, 8, "STEXP STCFI", &[Accumulator, Operand]),
    (0o176000, 8, "STCFD", &[Accumulator, FloatOperand]),
    (0o176400, 8, "LDEXP LDCIF", &[Operand, Accumulator]),
    (0o177400, 8, "LDCDF", &[FloatOperand, Accumulator]),
];

/// One instruction. It displays as a line of a listing: address, words and text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where it is.
    pub address: u16,
    /// Its one to three words.
    pub words: Vec<u16>,
    /// Such as `MOV #12,-(SP)`, or `.WORD 7` for what is no instruction.
    pub text: String,
}

impl Instruction {
    pub(super) fn decode(code: &[u8], address: u16) -> Self {
        let op = word_at(code, address);
        let mut it = Self { address, words: vec![op], text: format!(".WORD {op:o}") };
        let known = RUNS.iter().find_map(|&(first, bits, names, fields)| {
            Some((names.split(' ').nth((op.checked_sub(first)? >> bits).into())?, fields))
        });
        if let Some((name, fields)) = known {
            let fields: Vec<String> = fields.iter().map(|&field| it.field(code, field)).collect();
            it.text = format!("{name} {}", fields.join(",")).trim_end().to_owned();
        }
        it
    }

    /// The address after its last word.
    pub fn next_address(&self) -> u16 {
        self.address.wrapping_add(2 * self.words.len() as u16)
    }

    fn field(&mut self, code: &[u8], field: Field) -> String {
        let op = self.words[0];
        match field {
            FloatOperand if op & 0o70 == 0 => format!("AC{}", op & 7),
            Operand | FloatOperand => self.operand(code, op),
            Source => self.operand(code, op >> 6),
            Register => self.operand(code, op & 7),
            UpperRegister => self.operand(code, op >> 6 & 7),
            Accumulator => format!("AC{}", op >> 6 & 3),
            Branch => format!("{:o}", self.next_address().wrapping_add((op as i8 as u16) << 1)),
            BackBranch => format!("{:o}", self.next_address().wrapping_sub((op & 0o77) << 1)),
            Number(bits) => format!("{:o}", op & ((1 << bits) - 1)),
        }
    }

    fn operand(&mut self, code: &[u8], bits: u16) -> String {
        let (mode, number) = (bits >> 3 & 7, usize::from(bits & 7));
        let (register, deferred) = (REGISTERS[number], if mode & 1 == 0 { "" } else { "@" });
        let word = word_at(code, self.next_address());
        if mode >= 6 || (mode >> 1 == 1 && number == PC) {
            self.words.push(word);
        }
        match mode {
            0 => register.to_owned(),
            1 => format!("({register})"),
            2 | 3 if number == PC => format!("{deferred}#{word:o}"),
            2 | 3 => format!("{deferred}({register})+"),
            4 | 5 => format!("{deferred}-({register})"),
            _ if number == PC => format!("{deferred}{:o}", self.next_address().wrapping_add(word)),
            _ => format!("{deferred}{word:o}({register})"),
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.words.iter().map(|word| format!("{word:06o}")).collect();
        write!(f, "{:06o}: {:20}  {}", self.address, words.join(" "), self.text)
    }
}
