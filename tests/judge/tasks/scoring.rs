//! `scoring` and `include`.

use super::*;

/// The checker gives each case the outcome that its input holds.
fn score(settings: &str, flags: &[&str]) -> Value {
    let dir = problem(
        &format!("checker = {{ path = 'c.sh', convention = 'cms' }}\n{settings}"),
        &[("double/c.sh", "cat \"$3\"")],
    );
    for (case, outcome) in [("1", "1"), ("2", "0.5"), ("3", "0.5"), ("4", "0")] {
        dir.write(&format!("double/{case}.in"), outcome);
        dir.write(&format!("double/{case}.ans"), "");
    }
    dir.json(&[&["run", "double"], flags, &["--", "cat"]].concat()).1["score"].clone()
}

#[test]
fn outcomes_are_aggregated_as_asked() {
    let subtask = "[[subtasks]]\nname = 'a'\npoints = 60\ncases = ['1', '2', '3']\n";
    assert_eq!(
        [score("", &[]), score("scoring = 'sum'", &[]), score("", &["--scoring", "sum"])],
        [0, 50, 50]
    );
    assert_eq!([score(subtask, &[]), score(subtask, &["--scoring", "mul"])], [30, 15]);
    assert_eq!(score(&format!("scoring = 'mul'\n{subtask}scoring = 'sum'"), &[]), 40);
}

#[test]
fn a_subtask_takes_the_cases_of_those_that_it_includes_and_no_others() {
    let subtasks = "[[subtasks]]\nname = 'a'\npoints = 2\ncases = ['2']\n\
        [[subtasks]]\nname = 'b'\npoints = 20\ncases = ['1']\ninclude = ['a']\n\
        [[subtasks]]\nname = 'c'\npoints = 200\ninclude = ['b']\n";
    assert_eq!(score(subtasks, &[]), 111);
}
