//! No submission sees another, or the results.

use super::*;
use crate::matrix::own_settings;

#[test]
fn the_submissions_and_results_stay_hidden_inside_what_is_exposed() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    dir.write("open", "canary-open");
    dir.write("in/owls/notes", "canary-submission");
    dir.write("out/notes", "canary-out");
    dir.write("in/larks.zip", zip(&[("double.sh", b"echo canary-zipped")]));
    let root = dir.root().display();
    let paths = "open in/owls/notes out/notes out/.unpacked/0/double.sh";
    dir.write("in/cuckoo/double.sh", format!("for path in {paths}; do cat {root}/$path; done; exit 0"));
    // Started as root, programs run under another id.
    std::fs::set_permissions(dir.root(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();

    for level in own_settings().map(|setting| setting.level) {
        grade(&dir, &format!("--expose . --sandbox {level}")).exits(0);
        let results = results(&dir, "out");
        let cuckoo = results["results"].as_array().unwrap().iter().find(|it| it["contestant"] == "cuckoo");
        assert_eq!(cuckoo.unwrap()["cases"][0]["output"], "canary-open", "{level}");
    }
}

#[test]
fn equal_programs_share_results_but_not_their_file_names() {
    let (crashes, broken) = ("no_such_command\n", "int main(void) { return missing; }\n");
    let files = [("larks.sh", crashes), ("owls.sh", crashes), ("rooks.c", broken), ("wrens.c", broken)];
    let dir = contest(&files);
    for _stored in [false, true] {
        judge(&dir, &format!("{ONE_PROBLEM} --feedback --reveal")).exits(0);
        for (own, _) in files {
            let page = dir.read(&format!("out/feedback/{}.html", own.split('.').next().unwrap()));
            let named = files.map(|(name, _)| page.contains(&format!("{name}:")));
            assert_eq!(named, files.map(|(name, _)| name == own), "{own}");
        }
    }
}
