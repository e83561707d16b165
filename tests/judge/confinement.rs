//! What a program can and cannot do at each sandbox level, as root and as an ordinary user.

use crate::matrix::settings;
use crate::support::Desk;

#[test]
fn the_report_names_the_level() {
    let desk = Desk::with(&[("1.in", "1\n"), ("1.ans", "1\n")]);
    for setting in settings().into_iter().filter(|setting| setting.reaches("cat")) {
        let report = setting.json(&desk, &["run", ".", "--", "cat"]);
        assert_eq!([&report["verdict"], &report["sandbox"]], ["AC", setting.level], "{setting}: {report}");
    }
}
