//! In a package, a program starts at the same file as in the problem.

use predicates::str::contains;

use super::{DOUBLE, double_problem, export, listing, result_on_both};
use crate::support::has;

#[test]
fn a_module_that_a_checker_imports_is_not_run_in_its_place() {
    if !has(&["python3"]) {
        return;
    }
    let testlib = ("testlib", "sys.exit(read(sys.argv[2]) != read(sys.argv[3]))");
    let kattis = ("kattis", "sys.exit(42 + (sys.stdin.read() != read(sys.argv[2])))");
    let table = [
        (testlib, "check.py", "aid", ""),
        (testlib, "check.py", "main", ""),
        (testlib, "check.py", "aid", "import check"),
        (testlib, "lib", "aid", ""),
        (kattis, "check.py", "Main", ""),
        (kattis, "check.py", "a.main", ""),
        (kattis, "lib", "aid", ""),
    ];
    for ((convention, decide), path, module, import) in table {
        let dir = double_problem(&format!("checker = {{ path = '{path}', convention = '{convention}' }}\n"));
        let folder = if path == "lib" { "problems/p/lib" } else { "problems/p" };
        let read = format!("def read(path):\n    {import}\n    return open(path).read()\n");
        dir.write(&format!("{folder}/{}.py", module.replace('.', "/")), read);
        let check =
            format!("import sys\nfrom {module} import read\nif __name__ == '__main__':\n    {decide}\n");
        dir.write(&format!("{folder}/check.py"), check);
        export(&dir).success();
        assert_eq!(result_on_both(&dir, DOUBLE).0, "AC", "{convention} {path} {module}");
        assert_eq!(result_on_both(&dir, "echo 0").0, "WA", "{convention} {path} {module}");
    }
}

#[test]
fn a_binary_named_run_is_not_started_in_place_of_its_source() {
    let dir = double_problem("checker = { path = 'lib', convention = 'testlib' }\n");
    dir.write("problems/p/lib/check.sh", "read output < $2; read answer < $3; [ $output = $answer ]");
    dir.write("problems/p/lib/run", b"\x7fELF\0\0");
    export(&dir).success();
    assert_eq!(result_on_both(&dir, DOUBLE).0, "AC");
    assert_eq!(result_on_both(&dir, "echo 0").0, "WA");
}

#[test]
fn an_example_is_named_so_that_kattis_starts_it_or_is_left_out_aloud() {
    let dir = double_problem("reference = 'own/twice.py'\n");
    let main = "public static void main(String[] a) {}";
    let files = [
        ("own/twice.py", "import main\n"),
        ("own/main.py", ""),
        ("submissions/accepted/UP.PY", ""),
        ("submissions/accepted/random.py", "import random\n"),
        ("submissions/accepted/plain.py", "import math\n"),
        ("submissions/accepted/parts/aid.py", ""),
        ("submissions/accepted/parts/solve.py", "import aid\n"),
        ("submissions/accepted/Same.java", &format!("public class Same {{ {main} }}")),
        ("submissions/accepted/fast.java", &format!("class Aid {{}} class Twice {{ {main} }}")),
        ("submissions/accepted/classes/Aid.java", "class Aid {}"),
        ("submissions/accepted/classes/Solve.java", &format!("class Solve {{ {main} }}")),
    ];
    files.iter().for_each(|(name, text)| _ = dir.write(&format!("problems/p/{name}"), text));
    export(&dir)
        .success()
        .stdout(contains("7 submissions"))
        .stderr(contains("twice.py is left out: Kattis would start its main.py"))
        .stderr(contains("classes is left out: Kattis would start its Aid.java"));
    let expected = [
        "Same.java",
        "UP.PY/UP.py",
        "double.sh",
        "fast.java/Twice.java",
        "parts/aid.py",
        "parts/main.py",
        "plain.py",
        "random.py/main.py",
    ];
    assert_eq!(listing(&dir, "out/p/submissions/accepted"), expected);
}
