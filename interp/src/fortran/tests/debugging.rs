use super::*;

const SOURCE: &str = "COMMON /B/ N,K(12); CHARACTER*3 S; S='abc'; DO 1 I=1,3; 1 CALL ADD(I); PRINT '(I3,A)',N,S; END;
                      SUBROUTINE ADD(M); COMMON /B/ TOTAL; INTEGER TOTAL; TOTAL=TOTAL+M; END";

fn line(machine: &Fortran) -> u32 {
    machine.position().unwrap().line
}

fn stopped_in_add() -> Fortran {
    let mut machine = machine(SOURCE);
    let breakpoints = machine.breakpoints([("p1.f", 11)]);
    for _ in 0..2 {
        assert_eq!(machine.run_until(1000, &breakpoints), Stop::Paused);
    }
    machine
}

#[test]
fn a_step_is_one_statement_and_goes_into_calls() {
    let mut machine = machine(SOURCE);
    machine.settle();
    let lines = std::iter::from_fn(|| (machine.step() == Stop::Paused).then(|| line(&machine)));
    assert_eq!(lines.collect::<Vec<_>>(), [4, 5, 11, 12, 5, 11, 12, 5, 11, 12, 6, 7]);
    assert_eq!(machine.steps(), 13);
}

#[test]
fn no_budget_makes_a_breakpoint_be_missed() {
    for budget in [1, 2, 3, 100] {
        let mut machine = machine(SOURCE);
        let (breakpoints, mut stops) = (machine.breakpoints([("p1.f", 11)]), Vec::new());
        loop {
            match machine.run_until(budget, &breakpoints) {
                Stop::Paused => stops.push(machine.steps()),
                Stop::BudgetSpent => {}
                _ => break,
            }
        }
        assert_eq!(stops, [3, 6, 9]);
    }
}

#[test]
fn a_breakpoint_holds_in_a_later_process() {
    let mut machine =
        pipeline(&["PRINT *,5; END", "READ *,I; J=I; END"], &Settings::default()).unwrap();
    assert_eq!(machine.run_until(100, &machine.breakpoints([("p2.f", 2)])), Stop::Paused);
    assert_eq!(machine.position().unwrap().process, "p2");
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
