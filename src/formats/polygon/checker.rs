//! Tells the checker each test's testset and group, if it takes them.

use std::path::Path;
use std::sync::Arc;

use crate::base::text;
use crate::formats::interactor::includes_testlib;
use crate::model::{Files, Problem, Source};

/// The checker gets the options that the validators do.
pub fn pass_groups(problem: &mut Problem) {
    let [checker] = problem.task.checkers() else { return };
    if !matches!(&checker.program, Source::Files(files) if takes_options(files)) {
        return;
    }
    for case in &mut problem.cases {
        let settings = Arc::make_mut(&mut case.settings);
        (settings.checker_args, settings.has_testlib_args) = (settings.validator_args.clone(), true);
    }
}

/// An older testlib has the options for validators alone, and fails a checker that is given them.
fn takes_options(checker: &Files) -> bool {
    let read = |path: &Path| text::open_regular(path).and_then(text::read_clean).unwrap_or_default();
    let has_options = |code: &str| code.contains("--group") || code.contains("--testset");
    let source = read(&checker.path);
    if !includes_testlib(&source) {
        return has_options(&source);
    }
    let beside = checker.path.with_file_name("testlib.h");
    let mut headers = checker.resources.iter().chain([&beside]);
    let header = headers.find(|path| path.ends_with("testlib.h")).map(|path| read(path)).unwrap_or_default();
    let mut functions = header.split("void registerTestlibCmd(").skip(1);
    functions.any(|rest| has_options(rest.split("\n}").next().unwrap_or(rest)))
}
