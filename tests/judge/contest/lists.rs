//! `--submissions LIST.csv` declares whose file is which.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;
use crate::support::skip;

const LISTED: &str = "grade double negate --submissions in/list.csv --out out";

#[test]
fn the_list_decides_whatever_the_files_are_called() {
    let dir = contest(&[
        ("negate.sh", DOUBLE),
        ("double.sh", TWO),
        (
            "larks/negate/main.c",
            "#include <stdio.h>\nint main(){int n;scanf(\"%d\",&n);printf(\"%d\",n*\n#include \"factor.txt\"\n);}",
        ),
        ("larks/negate/factor.txt", "-1\n"),
        ("unlisted/double.sh", DOUBLE),
    ]);
    dir.write("in/x.zip", zip(&[("work/any.sh", NEGATE.as_bytes())]));
    let list = "File,Note,PROBLEM,Contestant\nnegate.sh,late,Double,owls\nx.zip,,negate,owls\n\
                double.sh,,double,larks\nlarks/negate/,,negate,larks\n";
    dir.write("in/list.csv", list);
    judge(&dir, LISTED).exits(0);
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100,200", "2,larks,0,100,100"]);
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let dir = contest(&[("å.sh", DOUBLE), ("b.sh", TWO)]);
    let utf16 = "\u{feff}contestant\tfile\r\nLag Å\tå.sh\r\nlarks\tb.sh\r\n".encode_utf16();
    let saved: [Vec<u8>; 6] = [
        "contestant,file\nLag A\u{30a},a\u{30a}.sh\nlarks,.\\b.sh".into(),
        "contestant,file\nLag Å,å.sh\nlarks,b.sh".into(),
        "\u{feff}contestant;file;\r\n\r\n\"Lag Å\";å.sh;1,5\r\n;;\r\nlarks;b.sh\r\n".into(),
        "Lab 3\n\n contestant , problem , file \n Lag Å , double , å.sh \nlarks,,b.sh\n".into(),
        b"contestant,file\rLag \xc5,\xe5.sh\rlarks,b.sh\r".into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ];
    for list in saved {
        dir.write("in/LIST.CSV", &list);
        judge(&dir, "grade double --submissions in/LIST.CSV --out out").exits(0);
        assert_eq!(rows(&dir, "out"), ["1,Lag Å,100,100", "2,larks,0,0"], "{list:?}");
    }
}

#[test]
fn a_mistake_is_named_by_its_row_before_anything_is_written() {
    let dir = contest(&[("a.sh", DOUBLE)]);
    let refused = |list: &str, words: &str| {
        dir.write("in/list.csv", list);
        judge(&dir, LISTED).exits(2).stderr_has("in/list.csv").stderr_has(words);
    };
    refused("owls,double,a.sh", "no header row");
    refused("contestant,file\nowls,a.sh", "no `problem` column");
    refused("contestant,problem,file,File\n", "several `file` columns");
    let table = [
        ("", "only a header"),
        ("\n\nowls,double,b.sh", "row 4: cannot open in/b.sh"),
        ("owls,double,a.sh,\"two\nlines\"\nowls,triple,a.sh", "row 3: `triple` is not a problem"),
        ("owls,double,a.sh\nowls,DOUBLE,a.sh", "rows 2 and 3 both give owls's submission to double"),
        ("owls,double,", "row 2: it needs both"),
        (",double,a.sh", "row 2: it needs both"),
        ("owls,double,..", "row 2: `..` holds"),
        ("owls,double,a.sh,\"late\nlarks,double,a.sh", "row 2 has a `\"` that is never closed"),
    ];
    for (rows, words) in table {
        refused(&format!("contestant,problem,file\n{rows}"), words);
    }
    assert!(!dir.path("out").exists());
}

#[test]
fn a_listed_file_cannot_borrow_another_contestants() {
    let right = "#include <stdio.h>\nint main(){int n;scanf(\"%d\",&n);printf(\"%d\",n*2);}";
    let dir = contest(&[("owls.c", right), ("cuckoo.c", "#include \"owls.c\"\n")]);
    symlink("owls.c", dir.path("in/link.c")).unwrap();
    dir.write("in/list.csv", "contestant,file\nowls,owls.c\ncuckoo,cuckoo.c\nlinked,link.c\n");
    judge(&dir, "grade double --submissions in/list.csv --out out")
        .exits(2)
        .stderr_has("link.c: it is a link");
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100", "2,cuckoo,0,0", "2,linked,incomplete,incomplete"]);
}

#[test]
fn listed_files_stay_hidden_inside_what_is_exposed() {
    let dir = contest(&[("owls.sh", DOUBLE), ("open", "canary-open")]);
    dir.write("elsewhere/larks/any.sh", DOUBLE);
    let paths = "in/open in/owls.sh elsewhere/larks/any.sh in/list.csv";
    let root = dir.root().display();
    dir.write("in/cuckoo.sh", format!("for path in {paths}; do cat {root}/$path; done; exit 0"));
    dir.write("in/list.csv", "contestant,file\nowls,owls.sh\nlarks,../elsewhere/larks\ncuckoo,cuckoo.sh\n");
    // Started as root, programs run under another id.
    std::fs::set_permissions(dir.root(), PermissionsExt::from_mode(0o755)).unwrap();

    for level in ["full", "basic"] {
        let line = format!("grade double --submissions in/list.csv --out out --expose . --sandbox {level}");
        let ended = judge(&dir, &line);
        if ended.code == Some(2) && ended.stderr.contains("this host lacks") {
            skip(&format!("this host has no sandbox {level}"));
            continue;
        }
        ended.exits(0);
        assert_eq!(rows(&dir, "out"), ["1,larks,100,100", "1,owls,100,100", "3,cuckoo,0,0"]);
        assert_eq!(results(&dir, "out")["results"][2]["cases"][0]["output"], "canary-open", "{level}");
    }
}
