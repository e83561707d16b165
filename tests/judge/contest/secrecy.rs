//! No submission sees another, or the results.

use super::*;
use crate::matrix::own_settings;

#[test]
fn the_submissions_and_results_stay_hidden_inside_what_is_exposed() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    desk.write("open", "canary-open");
    desk.write("in/owls/notes", "canary-submission");
    desk.write("out/notes", "canary-out");
    desk.write("in/larks.zip", zip(&[("double.sh", b"echo canary-zipped")]));
    let root = desk.root().display();
    let paths = "open in/owls/notes out/notes out/.unpacked/0/double.sh";
    desk.write("in/cuckoo/double.sh", format!("for path in {paths}; do cat {root}/$path; done; exit 0"));
    // Started as root, programs run under another id.
    std::fs::set_permissions(desk.root(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();

    for level in own_settings().map(|setting| setting.level) {
        grade(&desk, &format!("--expose . --sandbox {level}")).exits(0);
        let results = results(&desk, "out");
        let cuckoo = results["results"].as_array().unwrap().iter().find(|it| it["contestant"] == "cuckoo");
        assert_eq!(cuckoo.unwrap()["cases"][0]["output"], "canary-open", "{level}");
    }
}
