use super::*;
use crate::console::Teletype;
use crate::{KeyWait, Machine, Stop};

/// Small programs that are written in Rust. Each call is a step.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
enum Toy {
    Writer(usize),
    Copier(Vec<u8>),
    /// Writes to its output, and never reads.
    Stuck,
}

impl Process for Toy {
    const MICROSECONDS_PER_STEP: u64 = 1;

    fn run(&mut self, system: &mut System<'_>, budget: &mut u64) -> Pause<Self> {
        *budget -= 1;
        let mut buffer = [0; 100];
        let done = match self {
            Self::Writer(0) => return Pause::Exited(0),
            Self::Writer(left) => system.write(STDOUT, b"0123456789").map(|()| *left -= 1),
            Self::Copier(held) if held.is_empty() => match system.read(STDIN, &mut buffer) {
                Ok(0) => return Pause::Exited(0),
                read => read.map(|count| held.extend(&buffer[..count])),
            },
            Self::Copier(held) => system.write(STDOUT, held).map(|()| held.clear()),
            Self::Stuck => Err(system.wait_for(kernel::Wait::Signal)),
        };
        if done.is_ok() { Pause::BudgetSpent } else { Pause::Blocked }
    }

    fn describe(&self) -> String {
        if let Self::Writer(left) = self { format!("{left} left") } else { "toy".to_owned() }
    }
}

const COPIER: Toy = Toy::Copier(Vec::new());

fn pipeline(toys: &[Toy]) -> Runtime<Toy> {
    let mut runtime = Runtime::new(Files::default(), Teletype::new(false, 40));
    runtime.spawn_pipeline(toys.to_vec()).unwrap();
    runtime
}

/// Runs a machine to its end on these keys, and gives the reason and the transcript.
pub(super) fn play<P: Process>(runtime: &mut Runtime<P>, keys: &str) -> (Stop, String) {
    keys.bytes().for_each(|key| runtime.press(key));
    runtime.end_input();
    let stop = runtime.run(10_000_000);
    (stop, String::from_utf8(runtime.take_output().text).unwrap())
}

pub(super) fn fault(stop: Stop) -> String {
    let Stop::Fault(fault) = stop else { panic!("{stop:?} is no fault") };
    fault.0
}

#[test]
fn how_a_run_is_cut_into_budgets_changes_nothing() {
    let mut whole = pipeline(&[Toy::Writer(2000), COPIER, COPIER]);
    let mut cut = whole.clone();
    assert_eq!(play(&mut whole, ""), (Stop::Ended, "0123456789".repeat(2000)));
    while cut.run(7) == Stop::BudgetSpent {}
    assert_eq!((cut.steps(), cut.take_output().text.len()), (whole.steps(), 20_000));
}

#[test]
fn a_full_pipe_holds_its_writer_back_and_a_deadlock_is_a_fault() {
    let message = fault(pipeline(&[Toy::Writer(1000), Toy::Stuck]).run(10_000));
    assert!(message.contains("process 2 waits for room in a pipe: 590 left"), "{message}");
}

#[test]
fn the_end_of_the_keys_passes_down_a_pipeline() {
    let mut runtime = pipeline(&[COPIER, COPIER]);
    runtime.tap(2, STDOUT).unwrap();
    assert_eq!(runtime.run(100), Stop::WantsKey(KeyWait::Line));
    b"a\rb".iter().for_each(|&key| runtime.press(key));
    assert_eq!(runtime.run(100), Stop::WantsKey(KeyWait::RestOfLine));
    assert_eq!(runtime.take_output().wire, b"a\n");
    assert_eq!(play(&mut runtime, ""), (Stop::Ended, "b".to_owned()));
}

#[test]
fn a_write_changes_no_clone_and_counts_towards_the_limit() {
    let mut files = Files::default();
    files.add_file("data/old", b"original".to_vec()).unwrap();
    let before = files.clone();
    files.put("data/old", &vec![1; MAX_WRITTEN_BYTES]).unwrap();
    assert_eq!(files.put("new", b"x"), Err(Errno::NoSpace));
    files.put("data/old", b"short").unwrap();
    files.put("new", b"x").unwrap();
    assert_eq!(before.get("/data/old"), Some(&b"original"[..]));
    let written = files.written();
    assert_eq!(
        written.iter().collect::<Vec<_>>(),
        [(&b"data/old"[..], &b"short"[..]), (b"new", b"x")]
    );
}

#[test]
fn no_path_leads_out_of_the_root() {
    let mut files = Files::default();
    files.add_file("a/b", Vec::new()).unwrap();
    assert!(files.get("a/../a/./b").is_some());
    assert_eq!(files.find(files::ROOT, b"a/../../a/b"), Err(Errno::Denied));
    assert_eq!(files.find_parent(files::ROOT, b"../new"), Err(Errno::Denied));
}

#[test]
fn a_snapshot_leaves_out_the_originals_and_finds_them_again() {
    let with = |originals: &[(&str, u8)]| {
        let mut runtime = pipeline(&[COPIER]);
        for &(name, byte) in originals {
            runtime.files_mut().add_file(name, vec![byte; 50_000]).unwrap();
        }
        runtime
    };
    let mut played = with(&[("text", 1)]);
    played.files_mut().put("saved", b"game").unwrap();
    let snapshot = played.snapshot_of(0);
    assert!(postcard::to_stdvec(&snapshot).unwrap().len() < 1000);
    let mut fresh = with(&[("added", 2), ("text", 1)]);
    fresh.restore_of(&snapshot, 0, |_, _| true).unwrap();
    assert_eq!(fresh.files(), played.files());
    let mut changed = with(&[("text", 2)]);
    changed.restore_of(&snapshot, 0, |_, _| true).unwrap();
    assert_eq!(changed.files().get("text"), Some(&[2; 50_000][..]));

    let text = played.files().find(super::files::ROOT, b"text").unwrap();
    played.kernel.open(super::kernel::Target::File(text), true, false);
    let refusal = changed.restore_of(&played.snapshot_of(0), 0, |_, _| true);
    assert_eq!(refusal, Err(SnapshotError::OtherFiles));
}
