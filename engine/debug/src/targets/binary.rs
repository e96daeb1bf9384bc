//! PDP-11 machine code. Numbers are octal, and `@` gives the word at an address.

use std::cmp::Ordering;

use trapdoor_core::{Error, Result, refuse};
use trapdoor_machine::pdp11::cpu::{Cpu, PC, REGISTERS, SP};
use trapdoor_machine::pdp11::{Binary, Pid, Runtime};

use super::probe::{Place, Word};
use super::{Frame, Group, MachineCode, Next, Probe, Target, Variable, sides};

const STACK_WORDS: usize = 8;

impl Word {
    /// A register, or an address with or without its `@`.
    fn parse(cpu: &Cpu, text: &str) -> Result<Self> {
        match register(text) {
            Some(index) => Ok(Self::Register(index)),
            None => value(cpu, text.strip_prefix(['@', '*']).unwrap_or(text)).map(Self::Memory),
        }
    }
}

fn register(text: &str) -> Option<usize> {
    REGISTERS.iter().position(|name| name.eq_ignore_ascii_case(text))
}

fn value(cpu: &Cpu, text: &str) -> Result<u16> {
    let text = text.trim();
    let base = text.trim_start_matches('@');
    let number = register(base).map(|index| cpu.registers[index]);
    match number.or(u16::from_str_radix(base, 8).ok()) {
        Some(number) => Ok((base.len()..text.len()).fold(number, |address, _| cpu.word(address))),
        None => {
            refuse("write a register or an octal number, with `@` for the word that it points at")
        }
    }
}

fn current(runtime: &Runtime<Binary>) -> Result<(Pid, &Cpu)> {
    let (pid, process) = runtime.current().ok_or_else(|| Error::new("the program has ended"))?;
    Ok((pid, process.cpu()))
}

impl Target for Runtime<Binary> {
    fn next(&self) -> Next {
        self.current().map_or(Next::Rest, |(_, it)| Next::Instruction(it.cpu().registers[PC]))
    }

    fn line(&self) -> Option<u32> {
        None
    }

    fn depth(&self) -> usize {
        0
    }

    /// Calls leave no marks, so these are the top words.
    fn frames(&self) -> Vec<Frame> {
        let Ok((_, cpu)) = current(self) else { return Vec::new() };
        let row = |at| Frame { row: format!("word {at:06o}: {:06o}", cpu.word(at)), caller: None };
        (cpu.registers[SP]..=u16::MAX).step_by(2).take(STACK_WORDS).map(row).collect()
    }

    fn process(&self) -> Option<String> {
        self.current().map(|(pid, process)| format!("{} ({pid})", process.name()))
    }

    fn groups(&self, _frame: usize) -> Vec<Group> {
        vec![Group { name: "Registers".into(), variables: self.registers() }]
    }

    fn evaluate(&self, _frame: usize, expression: &str) -> Result<String> {
        value(current(self)?.1, expression).map(|word| format!("{word:06o}"))
    }

    fn holds(&self, condition: &str) -> Result<bool> {
        let (cpu, signs) = (current(self)?.1, ['<', '=', '>']);
        let Some((start, end)) = condition.find(signs).zip(condition.rfind(signs)) else {
            return value(cpu, condition).map(|word| word != 0);
        };
        let sign = match value(cpu, &condition[..start])?.cmp(&value(cpu, &condition[end + 1..])?) {
            Ordering::Less => '<',
            Ordering::Equal => '=',
            Ordering::Greater => '>',
        };
        Ok(condition[start..=end].contains(sign))
    }

    fn check(&self, condition: &str) -> Result<()> {
        self.holds(condition).map(drop)
    }

    fn probe(&self, _frame: usize, variable: &str) -> Result<Probe> {
        let (pid, cpu) = current(self)?;
        let word = Word::parse(cpu, variable)?;
        let name = match word {
            Word::Register(index) => REGISTERS[index].into(),
            Word::Memory(address) => format!("@{address:06o}"),
        };
        Ok(Probe { name, place: Place::Word(pid, word) })
    }

    fn assign(&mut self, _frame: usize, assignment: &str) -> Result<()> {
        let ((owner, cpu), (word, number)) = (current(self)?, sides(assignment)?);
        let (word, number) = (Word::parse(cpu, word)?, value(cpu, number)?);
        for (_, process) in self.processes_mut().filter(|(pid, _)| *pid == owner) {
            match word {
                Word::Register(index) => process.cpu_mut().registers[index] = number,
                Word::Memory(address) => process.cpu_mut().set_word(address, number),
            }
        }
        Ok(())
    }

    fn files(&self) -> Result<Vec<String>> {
        refuse("the files of machine code are not shown")
    }

    fn memory(&self) -> &[u8] {
        current(self).map_or(&[], |(_, cpu)| cpu.data())
    }

    fn address(&self, text: &str) -> Result<u32> {
        value(current(self)?.1, text).map(Into::into)
    }

    fn show_address(&self, address: u32) -> String {
        format!("{address:06o}")
    }

    fn machine_code(&self) -> Option<MachineCode> {
        let (_, cpu) = current(self).ok()?;
        let address = cpu.registers[PC];
        let opcode = cpu.disassemble(address).next()?.words[0];
        Some(MachineCode {
            address,
            stack_pointer: cpu.registers[SP],
            is_call: matches!(opcode, 0o4000..=0o4777),
            // RTI, RTT and RTS.
            is_return: matches!(opcode, 2 | 6 | 0o200..=0o207),
        })
    }

    fn disassemble(&self, address: u16) -> Option<(String, u16)> {
        let instruction = current(self).ok()?.1.disassemble(address).next()?;
        Some((instruction.text, 2 * instruction.words.len() as u16))
    }

    fn registers(&self) -> Vec<Variable> {
        let Ok((_, cpu)) = current(self) else { return Vec::new() };
        let words = REGISTERS.iter().zip(cpu.registers);
        let words = words.map(|(name, word)| Variable::simple(name, format!("{word:06o}")));
        words.chain([Variable::simple("flags", cpu.flags)]).collect()
    }
}
