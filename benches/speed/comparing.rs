//! `judge check` on large outputs.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;

use crate::peers;
use crate::timing::Target::{AtLeast, AtMost};
use crate::timing::{figure, ratio, time_warm};
use crate::workdir::{JUDGE, Workdir, expect_exit};

const MB: usize = 1_000_000;

pub fn all(dir: &Workdir) -> Result<()> {
    let check =
        |answer: &str, output: &str| expect_exit(0, &mut dir.command(JUDGE, &["check", answer, output]));
    for (name, error) in [("answer", 0), ("same", 0), ("near", 300)] {
        write_floats(dir, name, error)?;
    }
    let [compared, checked] = time_warm(
        11,
        [&|| expect_exit(0, &mut dir.command("cmp", &["answer", "same"])), &|| check("answer", "same")],
    )?;
    ratio("100 MB, identical: `cmp` / `judge check`", &compared, &checked, AtLeast(0.5));

    let validator = peers::file("problemtools", "problemtools/support/default_validator")?;
    let validate = || {
        let mut command = dir.command(&validator, &["answer", "answer", "./", "float_tolerance", "1e-6"]);
        expect_exit(42, command.stdin(File::open(dir.path("near"))?))
    };
    let [validated, checked] = time_warm(3, [&validate, &|| check("answer", "near")])?;
    ratio(
        "100 MB of floats that all differ: `default_validator` / `judge check`",
        &validated,
        &checked,
        AtLeast(15.0),
    );
    figure("Its peak memory", dir.peak(&["check", "answer", "near"])?, "MiB", AtMost(16.0));

    // The texts differ at once, and only their last digits show that they match.
    type Pair = fn(usize) -> [String; 2];
    let word: Pair = |size| ["a".repeat(size), "A".repeat(size)];
    let digits: Pair =
        |size| [format!("0.500000{}", "3".repeat(size)), format!("0.500001{}", "3".repeat(size))];
    for (kind, pair, size) in [("One token", word, 100), ("Digits on the boundary", digits, 10)] {
        for (name, size) in [("short", size * MB / 10), ("long", size * MB)] {
            let [answer, output] = pair(size);
            dir.write(&format!("{name}.ans"), answer)?;
            dir.write(&format!("{name}.out"), output)?;
        }
        let [short, long] =
            time_warm(5, [&|| check("short.ans", "short.out"), &|| check("long.ans", "long.out")])?;
        ratio(&format!("{kind}, {size} MB / {} MB", size / 10), &long, &short, AtMost(12.0));
        figure("Its peak memory", dir.peak(&["check", "long.ans", "long.out"])?, "MiB", AtMost(16.0));
    }
    Ok(())
}

/// Writes 100 MB of numbers below 1,000 with nine decimals, each raised by `error` in the last of them.
fn write_floats(dir: &Workdir, name: &str, error: u64) -> Result<()> {
    let (mut file, mut written) = (BufWriter::new(File::create(dir.path(name))?), 0);
    for index in 0u64.. {
        let scattered = index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16;
        let line = format!("{}.{:09}\n", scattered % 1000, scattered / 1000 % 999_999_000 + error);
        file.write_all(line.as_bytes())?;
        written += line.len();
        if written >= 100 * MB {
            break;
        }
    }
    Ok(file.flush()?)
}
