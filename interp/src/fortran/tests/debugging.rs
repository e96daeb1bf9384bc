use super::*;

const SOURCE: &str = "COMMON /B/ N,K(12); CHARACTER*3 S; S='abc'; DO 1 I=1,3; 1 CALL ADD(I); PRINT '(I3,A)',N,S; END;
                      SUBROUTINE ADD(M); COMMON /B/ TOTAL; INTEGER TOTAL; TOTAL=TOTAL+M; END";

fn line(machine: &Fortran) -> u32 {
    machine.position().unwrap().line
}

fn step(machine: &mut Fortran) -> Stop {
    machine.run(1);
    machine.settle()
}

fn stopped_in_add() -> Fortran {
    let mut machine = machine(SOURCE);
    machine.run(6);
    machine.settle();
    machine
}

#[test]
fn a_step_is_one_statement_and_goes_into_calls() {
    let mut machine = machine(SOURCE);
    machine.settle();
    let lines = std::iter::from_fn(|| (step(&mut machine) == Stop::Paused).then(|| line(&machine)));
    assert_eq!(lines.collect::<Vec<_>>(), [4, 5, 11, 12, 5, 11, 12, 5, 11, 12, 6, 7]);
    assert_eq!(machine.steps(), 13);
}

#[test]
fn steps_go_on_into_a_later_process() {
    let mut machine =
        pipeline(&["PRINT *,5; END", "READ *,I; J=I; END"], &Settings::default()).unwrap();
    machine.run(3);
    assert_eq!(machine.settle(), Stop::Paused);
    assert_eq!((&*machine.position().unwrap().process, line(&machine)), ("p2", 2));
    assert_eq!(machine.evaluate(0, "I").unwrap(), "5");
}

#[test]
fn each_frame_has_its_own_names() {
    let machine = stopped_in_add();
    let frames = machine.frames().into_iter().map(|frame| (frame.routine, frame.position.line));
    assert_eq!(frames.collect::<Vec<_>>(), [("ADD".into(), 11), ("MAIN".into(), 5)]);
    let shown = |variables: &[crate::fortran::Variable]| -> Vec<_> {
        variables.iter().map(|variable| format!("{}={}", variable.name, variable.value)).collect()
    };
    assert_eq!(shown(&machine.variables(0)), ["M=2"]);
    assert_eq!(shown(&machine.variables(1)), ["S='abc'", "I=2"]);
    assert_eq!(
        shown(&machine.commons(1)[0].variables),
        ["N=1", "K=0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ..."]
    );
}

#[test]
fn an_expression_is_evaluated_without_making_or_calling_anything() {
    let machine = stopped_in_add();
    assert_eq!(machine.evaluate(0, "max(total, m) * 1.5").unwrap(), "3.0");
    assert_eq!(machine.evaluate(1, "S(I:)//'d' .eq. 'bcd' .and. N.gt.0").unwrap(), ".TRUE.");
    for wrong in ["NOVEL", "RAND(0)", "1/0", "M+", "'"] {
        assert!(machine.evaluate(0, wrong).is_err(), "{wrong}");
    }
}

#[test]
fn an_assignment_changes_this_machine_and_not_its_clone() {
    let mut machine = stopped_in_add();
    let mut clone = machine.clone();
    machine.assign(0, "TOTAL", "TOTAL+100").unwrap();
    machine.assign(1, "S(2:2)", "'X'").unwrap();
    assert_eq!(finish(&mut machine, "", 100).unwrap(), "106aXc\n");
    assert_eq!(finish(&mut clone, "", 100).unwrap(), "  6abc\n");
}

#[test]
fn a_routine_starts_at_its_first_statement_that_runs() {
    assert_eq!(machine(SOURCE).routine_start("add"), Some(("p1.f", 11)));
}

#[test]
fn an_integer_is_found_by_name_in_a_caller_or_in_common() {
    let machine = stopped_in_add();
    assert_eq!(
        ["i", "N", "S", "M"].map(|name| machine.integer_named(name)),
        [Some(2), Some(1), None, None]
    );
}

#[test]
fn new_dice_stir_a_programs_own_generator_and_nothing_else() {
    let source = "K=5000; J=RND(9); READ *,I; PRINT *,K,RND(1000); END;
                  FUNCTION RND(N); INTEGER R; DATA R,M/301,301/; R=MOD(R*97,M*1+10); RND=R; END";
    let printed = |dice: Option<u32>| {
        let mut machine = machine(source);
        machine.run(1000);
        dice.into_iter().for_each(|dice| machine.throw_dice(dice));
        finish(&mut machine, "1\n", 1000).unwrap()
    };
    assert_ne!(printed(Some(0x0606_0606)), printed(None));
    assert!(printed(Some(0x0606_0606)).contains("5000"));
}
