//! Obeys debugger commands. The input is a byte that picks BASIC, FORTRAN or machine code, then the commands.

#![no_main]

use std::sync::Arc;

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::fortran::{Fortran, Launch, Program, Settings};
use trapdoor_machine::console::Teletype;
use trapdoor_machine::pdp11::{Binary, Files, Runtime};

const BASIC: &str = r#"
10 DIM A$(3),B%(2,2): POKE 768,232: POKE 769,96: ONERR GOTO 50
20 FOR I = 0 TO 4: A$(I) = "X" + STR$(I): GOSUB 40: NEXT
40 CALL 768: DEF FN F(X) = X + I: RETURN
50 PRINT CHR$(4)"OPEN F,L9": INPUT W$: RUN
"#;

const FORTRAN: &str = "\tCOMMON /B/ N,K(3,2)\n\tCHARACTER*3 S\n\tDO 1 I=1,3\n1\tCALL ADD(I,K)
\tREAD *,S\n\tEND\n\tSUBROUTINE ADD(M,L)\n\tDIMENSION L(M)\n\tL(M)=M\n\tEND\n";

/// JSR to an INC R0 and RTS, and branch back.
const A_OUT: [u16; 13] = [0o407, 10, 0, 0, 0, 0, 0, 1, 0o4737, 6, 0o775, 0o5200, 0o207];

fn fortran() -> Fortran {
    let read = |_: &str| Ok(FORTRAN.into());
    let program = Program::compile(&["main.f".into()], None, &read, Settings::default()).unwrap();
    let launch =
        Launch { name: "main".into(), program: Arc::new(program), arguments: vec![], seconds: 0 };
    Fortran::new(vec![launch], Files::default(), Teletype::new(false, 80)).unwrap()
}

fn binary() -> Runtime<Binary> {
    let a_out = A_OUT.map(u16::to_le_bytes).concat();
    Runtime::unix("a", &a_out, Files::default(), Teletype::new(false, 80)).unwrap()
}

thread_local! {
    static MACHINES: (Applesoft, Fortran, Runtime<Binary>) =
        (trapdoor_fuzz::apple::start(BASIC.as_bytes(), &[], false).unwrap(), fortran(), binary());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, commands)) = input.split_first() else { return };
    let guest = MACHINES.with(|(basic, fortran, binary)| match choice % 3 {
        0 => basic.clone().into(),
        1 => fortran.clone().into(),
        _ => binary.clone().into(),
    });
    trapdoor_debug::fuzzing::debug(guest, &String::from_utf8_lossy(commands));
});
