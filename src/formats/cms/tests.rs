//! What is read from a task's files. `tests/judge/cms.rs` judges whole tasks.

use std::time::Duration;

use crate::base::units::MIB;
use crate::formats::fixtures::{Package, assert_notice, encodings, jury_names};
use crate::model::SubtaskScoring::{self, *};
use crate::model::{Channel, InputRecipe, NamedFiles, Problem, Scoring, TaskType};

/// A task with four stored tests.
fn built(settings: &str) -> Package {
    Package::empty()
        .with("task.yaml", format!("name: sum\ntime_limit: 1\nmemory_limit: 64\n{settings}"))
        .with_files("input/input", "0.txt 1.txt 2.txt 3.txt")
        .with_files("output/output", "0.txt 1.txt 2.txt 3.txt")
}

fn subtasks(task: &Package) -> Vec<(f64, Vec<usize>, SubtaskScoring)> {
    let Scoring::Subtasks(subtasks) = task.load().scoring else { panic!("it has no subtasks") };
    subtasks.into_iter().map(|subtask| (subtask.points, subtask.cases, subtask.rule)).collect()
}

fn recipes(problem: &Problem) -> Vec<String> {
    let shown = problem.cases.iter().map(|case| match &case.recipe {
        Some(InputRecipe::Generated { generator, args }) => {
            format!("{} {}", generator.name(), args.join(","))
        }
        _ => case.input.strip_prefix(&problem.root).unwrap().display().to_string(),
    });
    shown.collect()
}

#[test]
fn each_settings_file_has_its_own_defaults() {
    let files = |task: &Package| match task.load().task {
        TaskType::Batch(_, NamedFiles { input, output }) => [input, output].map(Option::unwrap_or_default),
        other => panic!("{other:?}"),
    };
    assert_eq!(files(&built("")), ["input.txt", "output.txt"]);
    assert_eq!(files(&built("infile: ''\noutfile: a.out")), ["", "a.out"]);
    let original = built("").with("task.yaml.orig", "nome: Somma\ntimeout: 0.5\nmemlimit: 32");
    assert_eq!(files(&original), ["", ""]);
    let Problem { limits, title, .. } = original.load();
    assert_eq!(
        (limits.cpu, limits.memory, title.unwrap()),
        (Duration::from_millis(500), 32 * MIB, "Somma".into())
    );

    let channel = |task: Package| match task.with("check/manager.c", "").load().task {
        TaskType::Communication { protocol, .. } => protocol.channel,
        other => panic!("{other:?}"),
    };
    assert_eq!(channel(built("")), Channel::Std);
    assert_eq!(channel(built("user_io: fifo_io")), Channel::Fifo);
    assert_eq!(channel(built("").with("sol/stub.c", "")), Channel::Fifo);
    assert_eq!(channel(original.with("sol/stub.c", "")), Channel::Std);
}

#[test]
fn gen_gives_subtasks_however_it_is_saved() {
    let list =
        "# a note: 1\n# ST: 10\n#STNAME: small\n1 # one\n\n#ST: 30\n#STDEP: small\n#COPY: a\n#ST: 60\n3\n4\n";
    for saved in encodings(list) {
        let expected = [(10.0, vec![0], Min), (30.0, vec![0, 1], Min), (60.0, vec![2, 3], Min)];
        assert_eq!(subtasks(&built("").with("gen/GEN", saved)), expected);
    }
    assert_eq!(subtasks(&built("total_value: 200")), [(200.0, vec![0, 1, 2, 3], Sum)]);
    assert_notice(&built("").with("gen/GEN", "1\n2").load(), "input/input3.txt");
}

#[test]
fn a_stated_score_type_wins() {
    let stated = |kind: &str, parameters: &str| {
        let settings = format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}");
        subtasks(&built(&settings).with("gen/GEN", "#ST: 100\n1\n2\n3\n4"))
    };
    assert_eq!(stated("Sum", "2.5"), [(10.0, vec![0, 1, 2, 3], Sum)]);
    assert_eq!(stated("GroupMul", "[[40, 1], [60, 3]]"), [(40.0, vec![0], Mul), (60.0, vec![1, 2, 3], Mul)]);
    assert_eq!(
        stated("GroupMin", "[[4, '002'], [6, '001|003|2']]"),
        [(4.0, vec![2], Min), (6.0, vec![1, 3], Min)]
    );
    assert_eq!(
        stated("GroupThreshold", "[{max_score: 7, testcases: ['003', '000'], threshold: 9}]"),
        [(7.0, vec![0, 3], Threshold(9.0))]
    );
}

#[test]
fn cases_gen_chooses_programs_and_a_stored_input_wins() {
    let list = ": GEN big gen/big.c\n: GEN default gen/a.c N\n: VAL default gen/v.c\n: VAL named gen/v.c $ST_NAME $INPUT\n\
        : CONSTRAINT 1 <= $N\n: SUBTASK 0.5 the first\n1\n: GEN big\n'a b' 2 # note\n\
        : SUBTASK 99.5 last\n: VAL named\n: STDEP thefirst\n3\n: RUN big 4\n: COPY gen/hand.txt";
    let task = Package::empty()
        .with("task.yaml", "time_limit: 1")
        .with("gen/cases.gen", list)
        .with_files("", "gen/GEN gen/big.c gen/a.c gen/v.c gen/hand.txt input/input0.txt");
    let problem = task.load();
    assert_eq!(recipes(&problem), ["input/input0.txt", "big.c a b,2", "a.c 3", "big.c 4", "gen/hand.txt"]);
    assert_eq!(subtasks(&task), [(0.5, vec![0, 1], Min), (99.5, vec![0, 1, 2, 3, 4], Min)]);
    let calls = problem.cases[0].settings.validator_calls.iter().map(|call| call.args.join(" "));
    assert_eq!(Vec::from_iter(calls), ["tm_validation_file 0", "last tm_validation_file"]);
}

#[test]
fn a_constraint_holds_in_the_task_or_in_its_own_subtask() {
    let list = ": GEN default gen/a.c N M\n: CONSTRAINT 1 <= $N<=$M\n: SUBTASK 1\n: CONSTRAINT 10 > $N\n\
        9 9\n10 20\n: SUBTASK 1\n10 20\n0 5\n7 many\n3 2";
    let task = Package::empty().with("task.yaml", "name: a").with("gen/cases.gen", list).with("gen/a.c", "");
    let expected = [("10 20", 1, "10 > $N"), ("0 5", 3, "1 <= $N<=$M"), ("3 2", 5, "1 <= $N<=$M")].map(
        |(args, test, bound)| {
            format!("gen/cases.gen: the arguments `{args}` of test 00{test} break the constraint `{bound}`")
        },
    );
    assert_eq!(task.load().notices, expected);
}

#[test]
fn a_validator_that_is_bin_true_is_no_module_of_the_generator() {
    let task = built("").with("gen/GEN", "1\n2\n3\n4\n5").with("gen/generatore.py", "");
    assert_eq!(recipes(&task.with_link("gen/valida.py", "/bin/true").load())[4], "generatore.py 5");
}

#[test]
fn only_solutions_with_an_expectation_are_the_jurys() {
    let task = built("")
        .with_files("sol/", "solution.c solution.py grader.c slow.c")
        .with("sol/a.c", "// @check-zero: *");
    assert_eq!(jury_names(&task.load()), ["sol/a.c", "sol/solution.c", "sol/solution.py"]);
    assert_notice(&task.with("sol/b.c", "// @check-zero: large").load(), "`large` is ignored");
}

#[test]
fn what_is_unsupported_or_unsound_is_refused_by_name() {
    let explicit = "n_input: 4\nscore_type: GroupMin\nscore_type_parameters:";
    for (settings, files, words) in [
        ("", "check/controller.cpp", "controller"),
        ("", "managers/checker.py solutions/a.py", "Terry"),
        ("", "check/checker.c cor/correttore.c", "could be the checker"),
        ("output_only_testcases: 1", "", "`output_only_testcases`"),
        ("score_type: Relative", "", "`Relative`"),
        ("n_input: 5", "", "input4.txt"),
        ("infile: ../a", "", "`infile`"),
        ("num_processes: 0", "check/manager.c", "`num_processes`"),
        (&format!("{explicit} [[50, 5]]"), "", "more tests"),
        (&format!("{explicit} [[50, 'x.*']]"), "", "no test"),
    ] {
        built(settings).with_files("", files).is_refused(words);
    }
    for (file, content, words) in [
        ("task.toml", "time_limit = 1", "task.toml"),
        ("gen/GEN", "1\n#ST: 100\n2", "line 2: tests come before"),
        ("gen/GEN", "#ST: many", "`many`"),
        ("gen/GEN", "#ST: 1\n#STDEP: a\n1", "`a`"),
        ("gen/GEN", "1\n2\n3\n4\n5", "input4.txt"),
        ("gen/cases.gen", ": SUBTASK 1\n: RUN a 1", "line 2: `a` is not defined"),
        ("gen/cases.gen", ": CONSTRAINT $N <= many", "not a constraint"),
        ("gen/cases.gen", ": REPEAT 2", "`REPEAT`"),
    ] {
        built("").with(file, content).is_refused(words);
    }
    built("").with_link("check/checker.c", "/dev/null").is_refused("leads outside");
}
