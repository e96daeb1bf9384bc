//! The commands' names, and what `help` says of them.

/// The form of a command, its other names, and what it does.
pub const COMMANDS: &[(&str, &str, &str)] = &[
    ("break LINE [in NAME] [count N] [if EXPR]", "b", "stop at a line; also NAME:LINE or *ADDRESS"),
    ("watch VAR", "w", "stop when a variable, element or address changes"),
    ("catch all|untrapped|off", "", "stop at errors; `all` includes those under ONERR"),
    ("breaks", "breakpoints", "list the breakpoints and watchpoints"),
    ("delete [N]", "d", "remove one of them, or all"),
    ("continue [N]", "c run", "run to the next stop"),
    ("step [line] [N]", "s", "run one statement, or one line"),
    ("next [line] [N]", "n", "the same, and any subroutine that it calls"),
    ("finish", "f out", "run until this subroutine returns or is POPped"),
    ("stepi [N]", "si", "run one machine instruction"),
    ("back [line] [N]", "bk reverse-step", "undo one statement, or one line"),
    ("reverse-next [line] [N]", "rn", "the same, and any subroutine that it called"),
    ("reverse-finish", "rf", "go back to the call of this subroutine"),
    ("reverse-continue [N]", "rc", "go back to the last stop"),
    ("backi [N]", "bi", "undo one machine instruction"),
    ("who VAR", "", "go back to the statement that last changed it"),
    ("print EXPR", "p ?", "show a value, or a COMMON block as /NAME/; nothing changes"),
    ("set VAR = EXPR", "let", "change a variable, element or address"),
    ("edit [LINE [TEXT]]", "e", "change or add a line of BASIC; with no text, start from the old"),
    ("erase LINE", "", "delete a line of BASIC"),
    ("patch [FILE]", "", "show the edits as a patch, or write it"),
    ("record FILE", "", "write the run so far as a recording, with its edits"),
    ("vars [ARRAY]", "v variables", "list the variables, or the elements of an array"),
    ("stack", "bt backtrace", "list the GOSUBs and FORs, or FORTRAN's calls"),
    ("frame N", "", "see the variables of FORTRAN's Nth caller"),
    ("where", "", "show the place again"),
    ("list [LINE] [in NAME]", "l", "show the lines around this one, or another"),
    ("sources", "", "list the programs or source files"),
    ("files", "", "list the open files, and the last disk command"),
    ("memory ADDRESS [, COUNT]", "x", "show bytes"),
    ("disassemble [ADDRESS]", "dis", "show machine code"),
    ("registers", "regs", "show the processor's registers"),
    ("screen", "", "show the game's screen"),
    ("output on|off", "", "show what the game prints as it runs"),
    ("type [TEXT]", "t", "give the game a line, when it next wants keys"),
    ("press KEYS", "", "the same with no RETURN"),
    ("insert IMAGE", "", "put a disk in drive 1, after those keys"),
    ("forget", "", "drop the keys still to come, to type others"),
    ("help [COMMAND]", "h", "show this"),
    ("quit", "q exit", "leave the debugger"),
];

fn name_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or(form)
}

/// The name and the form of the command that a word stands for.
pub fn find(word: &str) -> Option<(&'static str, &'static str)> {
    let is_meant = |(form, others, _): &&(&str, &str, &str)| {
        let mut names = others.split_whitespace().chain([name_of(form)]);
        names.any(|name| name.eq_ignore_ascii_case(word))
    };
    COMMANDS.iter().find(is_meant).map(|&(form, ..)| (name_of(form), form))
}

/// The rows are indented, so that none passes for the answer to another command.
pub fn rows(topic: &str) -> Vec<String> {
    let wanted = find(topic).map(|(_, form)| form);
    let commands = COMMANDS.iter().filter(|command| wanted.is_none_or(|form| form == command.0));
    let row = |(form, others, purpose): &(&str, &str, &str)| {
        let short = others.split_whitespace().next().filter(|name| name.len() <= 4).unwrap_or("");
        format!(" {short:>4} {form:24} {purpose}")
    };
    commands.map(row).collect()
}
