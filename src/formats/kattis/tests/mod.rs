//! What a Kattis package's cases, settings, programs and limits load as.

mod links;
mod refusals;
mod submissions;

use std::time::Duration;

use crate::base::units::{GIB, KIB, MIB};
use crate::compare::Comparison;
use crate::formats::fixtures::{NEW, Package, assert_notice, case_names, encodings};
use crate::formats::table::detect;
use crate::model::{Cleaning, Problem, Scoring, Source, TimeMargins, ValidatorKind, ValidatorTestKind};

fn checker_names(problem: &Problem) -> Vec<String> {
    problem.task.checkers().iter().map(|checker| checker.program.name()).collect()
}

#[test]
fn cases_are_ordered_by_base_name_and_other_files_are_not_cases() {
    let problem =
        Package::kattis("", "secret/2 secret/10 secret/a-1 secret/a secret/b/1 secret/c sample/1 secret/._1")
            .with_files("data/", "secret/a.desc sample/2.interaction generators/make.py")
            .load();
    assert_eq!(case_names(&problem), "sample/1 secret/10 secret/2 secret/a secret/a-1 secret/b/1 secret/c");
    assert_eq!(problem.cases.iter().filter(|case| case.is_sample).count(), 1);
    assert_eq!(problem.notices, [""; 0]);
    assert_eq!(problem.policy.cleaning, Cleaning::None);
}

#[test]
fn a_linked_case_appears_in_each_group_with_one_real_path() {
    let problem = Package::kattis("", "secret/g1/1")
        .with_link("data/secret/g2/1.in", "../g1/1.in")
        .with_link("data/secret/g2/1.ans", "../g1/1.ans")
        .with_link("data/secret/g3", "g2")
        .with_link("data/secret/g1/loop", "..")
        .with_link("data/secret/g1/self", "self")
        .load();
    assert_eq!(case_names(&problem), "secret/g1/1 secret/g2/1 secret/g3/1");
    let first = &problem.cases[0];
    assert!(problem.cases.iter().all(|case| case.input == first.input && case.answer == first.answer));
}

#[test]
fn a_file_that_stands_in_for_a_case_is_never_taken_for_its_data() {
    let package = Package::kattis("", "secret/a/1 secret/b/1 secret/c/1 secret/d/1 secret/d/2 secret/d/3")
        .with("data/secret/b/1.in", "../a/1.in")
        .with("data/secret/c/1.in", "../b/1.in")
        .with("data/secret/d/1.in", "../a/1.in\n")
        .with("data/secret/d/2.in", "../d/2.in")
        .with("data/secret/d/3.in", "./../a/1.in")
        .with("data/secret/d/3.ans", "1.ans")
        .with("data/secret/d/2.ans", "no such.ans")
        .with("data/secret/a/1.ans", "1.ans")
        .with("data/secret/a/1.in", "../a.out")
        .with("data/secret/e", "a")
        .with("data/secret/a/testdata.yaml", "input_validator_flags: small")
        .with("data/secret/b/testdata.yaml", "../a/testdata.yaml");
    let cases = package.load().cases;
    let is_first = |case: usize| cases[case].input == package.path("data/secret/a/1.in");
    assert_eq!([0, 1, 2, 3].map(is_first), [true, true, true, false]);
    assert!(cases[4].fault.as_ref().unwrap().ends_with("2.in is a link that leads nowhere"));
    assert_eq!(cases[4].answer, Some(package.path("data/secret/d/2.ans")));
    assert!(is_first(5) && cases[5].answer == cases[3].answer);
    assert_eq!(cases[1].settings.validator_args, ["small"]);
    assert_eq!(cases[0].fault, None);
    assert!(is_first(6) && cases[6].name == "secret/e/1");
    package
        .with("../outside.in", "")
        .with("data/secret/b/1.in", "../../../../outside.in")
        .is_refused("leads outside");
}

#[test]
fn a_misnamed_input_or_settings_file_is_named() {
    let with = |name: &str| Package::kattis(NEW, "secret/1").with(&format!("data/secret/{name}"), "").load();
    for (name, meant) in [("2.IN", "2.in"), ("Å.in.gz", "Å.in"), ("testdata.yml", "testdata.yaml")] {
        assert_notice(
            &with(name),
            &format!("{name} is ignored: the format reads only a plain file named {meant}"),
        );
    }
    for harmless in ["1.in.bak", "2.in.statement", "2.interaction", "test_group.yaml"] {
        assert_eq!(with(harmless).notices, [""; 0]);
    }
}

#[test]
fn what_lies_beside_a_validator_is_not_a_validator() {
    let files = "v/v.cpp README.MD notes.rst Makefile v.cpp.old old/.gitkeep tests/1.in";
    for folder in ["output_validators/", "output_validator/"] {
        let package = Package::kattis("validation: custom", "secret/1").with_files(folder, files);
        assert_eq!(checker_names(&package.load()), ["v"]);
    }
}

#[test]
fn half_a_case_is_never_passed_over_in_silence() {
    let package =
        Package::kattis("", "secret/1 secret/2").without("data/secret/1.ans").without("data/secret/2.in");
    let problem = package.with_link("data/secret/3.in", "gone.in").with("data/secret/3.ans", "").load();
    assert_eq!(case_names(&problem), "secret/1 secret/3");
    assert_eq!(problem.cases[0].answer, None);
    assert!(problem.cases[1].fault.as_ref().unwrap().ends_with("3.in is a link that leads nowhere"));
    assert_notice(&problem, "data/secret/2.ans is ignored: it has no input");
}

#[test]
fn flags_come_from_the_closest_group_and_follow_the_problems_own() {
    let problem = Package::kattis("validator_flags: case_sensitive", "sample/1 secret/a/1 secret/b/1")
        .with(
            "data/secret/testdata.yaml",
            "output_validator_flags: float_tolerance 1e-6\ninput_validator_flags: n=9",
        )
        .with("data/secret/b/testdata.yaml", "output_validator_flags: ''")
        .load();
    let settings: Vec<_> = problem.cases.iter().map(|case| &case.settings).collect();
    assert_eq!(settings[1].checker_args, ["case_sensitive", "float_tolerance", "1e-6"]);
    assert_eq!(settings[1].comparison, Comparison::from_kattis_flags(&settings[1].checker_args).unwrap());
    assert_ne!(settings[1].comparison, settings[2].comparison);
    assert_eq!(settings[2].checker_args, ["case_sensitive"]);
    assert_eq!(
        (settings[0].validator_args.len(), &settings[2].validator_args[..]),
        (0, &["n=9".to_owned()][..])
    );
}

#[test]
fn the_new_format_has_arguments_files_and_constants_as_written() {
    let package = Package::kattis(
        &format!("{NEW}constants: {{n: 10.0, k: {{value: 007, word: seven}}}}"),
        "secret/1 secret/2",
    )
    .with("input_validators/bounds.py", "")
    .with(
        "data/secret/test_group.yaml",
        "args: [{{n}}, '{{k.word}}', '{{other}}']\ninput_validator_args: {bounds: [{{k}}]}",
    )
    .with("data/secret/2.yaml", "args: [1e-6, yes, .inf, '{{n}}']")
    .with("data/secret/2.files/list.in", "");
    let problem = package.load();
    assert_eq!(case_names(&problem), "secret/1 secret/2");
    let [first, second] = [0, 1].map(|case| &problem.cases[case].settings);
    assert_eq!(first.args, ["10.0", "seven", "{{other}}"]);
    assert_eq!(first.named_validator_args["bounds.py"], ["007"]);
    assert_eq!(second.args, ["1e-6", "yes", ".inf", "{{n}}"]);
    assert_eq!(second.validator_args, second.args);
    assert_eq!((&first.files, &second.files), (&None, &Some(package.path("data/secret/2.files"))));
}

#[test]
fn data_that_tests_the_validators_is_not_judged() {
    let package = Package::kattis(NEW, "secret/1 invalid_output/1 valid_outputs/1 spare/1")
        .with_files("data/", "invalid_input/1.in invalid_output/1.out valid_outputs/1.out");
    let problem = package.load();
    assert_eq!(case_names(&problem), "secret/1");
    let kinds: Vec<_> = problem.authoring.validator_tests.iter().map(|test| test.kind.clone()).collect();
    use ValidatorTestKind::*;
    let output = |folder| package.path(&format!("data/{folder}/1.out"));
    assert_eq!(
        kinds,
        [InvalidInput, InvalidOutput(output("invalid_output")), ValidOutput(output("valid_outputs"))]
    );
    assert_notice(&problem, "data/spare is ignored");
}

#[test]
fn the_legacy_folder_holds_validators_and_the_new_one_is_one() {
    let legacy = |metadata| {
        let files = "a.cpp b/check.py shared.h README notes.txt";
        Package::kattis(metadata, "secret/1").with_files("output_validators/", files).load()
    };
    let problem = legacy("validation: custom");
    assert_eq!(checker_names(&problem), ["a.cpp", "b"]);
    assert!(
        matches!(&problem.task.checkers()[0].program, Source::Files(files) if files.resources[0].ends_with("shared.h"))
    );
    assert_eq!(checker_names(&legacy("")), [""; 0]);
    assert_notice(&legacy(""), "lacks `validation: custom`");

    let new = |files| checker_names(&Package::kattis(NEW, "secret/1").with_files("", files).load());
    assert_eq!(new("output_validator/check.cpp"), ["output_validator"]);
    assert_eq!(new("output_validator/inner/check.cpp"), ["inner"]);
    assert_eq!(new("output_validator/src/v.c output_validator/include/v.h"), ["output_validator"]);
    assert_eq!(new("output_validators/check.cpp"), ["check.cpp"]);
    assert_eq!(new("output_validator/.gitkeep"), [""; 0]);
}

#[test]
fn interaction_and_passes_are_read_in_every_spelling() {
    let kind = |metadata: &str| {
        let problem = Package::kattis(metadata, "secret/1").with("output_validators/talk.py", "").load();
        (problem.task.interactor().is_some(), problem.task.checkers().len(), problem.task.max_passes())
    };
    assert_eq!(kind("validation: custom interactive"), (true, 0, None));
    assert_eq!(kind("validation: custom multi-pass"), (false, 1, Some(2)));
    assert_eq!(kind(&format!("{NEW}type: pass-fail interactive")), (true, 0, None));
    assert_eq!(kind("validation: {interactive: true, multi-pass: false, scoring: true}"), (true, 0, None));
    let both = format!("{NEW}type: [multi-pass, interactive]\nlimits: {{validation_passes: 5}}");
    assert_eq!(kind(&both), (true, 0, Some(5)));
}

#[test]
fn input_validators_are_programs_or_scripts() {
    let problem = Package::kattis("", "secret/1")
        .with_files("", "input_format_validators/a.py input_validators/b.ctd input_validators/c.viva")
        .load();
    let kinds: Vec<_> = problem.authoring.validators.iter().map(|validator| &validator.kind).collect();
    use ValidatorKind::*;
    assert!(matches!(kinds[..], [Program { passing: [42], .. }, Checktestdata(_), Unsupported(_)]));
}

#[test]
fn limits_are_given_or_the_formats_usual_ones() {
    let usual = Package::kattis("", "secret/1").load();
    assert_eq!((usual.limits.memory, usual.limits.output), (2 * GIB, 8 * MIB));
    assert_eq!(usual.submissions.size_limit, Some(128 * KIB));
    assert_eq!(usual.timing.margins, TimeMargins { accepted: 5.0, too_slow: 2.0 });
    assert_eq!((usual.timing.inference, usual.checker_limits), (None, None));

    let limits = "limits: {memory: 64, code: 1, validation_time: 3, time_multipliers: {ac_to_time_limit: 4}}";
    let given = Package::kattis(&format!("{NEW}{limits}"), "secret/1").load();
    assert_eq!((given.limits.memory, given.submissions.size_limit), (64 * MIB, Some(KIB)));
    assert_eq!(given.timing.margins, TimeMargins { accepted: 4.0, too_slow: 1.5 });
    assert_eq!(given.checker_limits.unwrap().cpu, Duration::from_secs(3));
}

#[test]
fn the_time_limit_is_inferred_only_when_no_file_gives_it() {
    let time = |package: &Package| {
        let problem = package.load();
        problem.timing.inference.is_none().then_some(problem.limits.cpu.as_millis())
    };
    let package = Package::kattis("", "secret/1").with("submissions/accepted/a.c", "");
    assert_eq!(time(&package), None);
    let package = package.with("domjudge-problem.ini", "name = Sum\r\ntimelimit='7'\r\n");
    assert_eq!(time(&package), Some(7000));
    let package = package.with(".timelimit", "2.5\n");
    assert_eq!(time(&package), Some(2500));
    assert_eq!(time(&package.with("problem.yaml", "limits:\n  time_limit: 0.5")), Some(500));
}

#[test]
fn metadata_reads_the_same_however_it_was_saved() {
    let text = "name: {sv: Åäö, en: Såg}\nsource: Kval\nlimits:\n  memory: 1\n  memory: 64\n";
    for saved in encodings(text) {
        let problem = Package::kattis("", "secret/1").with("problem.yaml", saved).load();
        assert_eq!((problem.title.as_deref(), problem.credit.as_deref()), (Some("Såg"), Some("Kval")));
        assert_eq!(problem.limits.memory, 64 * MIB);
    }
}

#[test]
fn cases_in_a_data_folder_alone_are_no_package() {
    let package = Package::empty().with_cases("sample/1 secret/1");
    assert!(detect(&package.path("")).is_none());
    let package = package.with("data/secret/g/testdata.yaml", "accept_score: 5");
    assert!(detect(&package.path("")).is_some() && detect(&package.path("data")).is_none());
}

#[test]
fn what_a_package_lacks_is_guessed_with_a_notice() {
    let problem = Package::empty()
        .with_cases("sample/1")
        .with("data/testdata.yaml", "accept_score: 5\non_rejet: continue\ngrader_flags: mni")
        .with("output_validators/check.py", "")
        .load();
    assert!(matches!(&problem.scoring, Scoring::Graded(grading) if grading.is_scored));
    assert_eq!(checker_names(&problem), ["check.py"]);
    assert_notice(
        &problem,
        "no problem.yaml, so it is judged as a scoring problem with its own output validator",
    );
    assert_notice(&problem, "only the samples are judged");
    assert_notice(&problem, "data/testdata.yaml: unknown key `on_rejet`; did you mean `on_reject`?");
    assert_notice(&problem, "unknown grader flag `mni`");
}

#[test]
fn the_invalid_cases_of_older_bapctools_are_not_judged() {
    let problem = Package::kattis("", "bad/1 secret/bad/1").load();
    assert_eq!(case_names(&problem), "secret/bad/1");
    assert_notice(&problem, "data/bad is ignored");
}
