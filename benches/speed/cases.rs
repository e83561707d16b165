//! What judging adds to merely running a program.

use anyhow::Result;

use crate::timing::Target::{self, AtLeast, AtMost};
use crate::timing::{ratio, time_cold, time_warm};
use crate::workdir::{JUDGE, Workdir, expect_exit, source};

pub fn thousand(dir: &Workdir) -> Result<()> {
    dir.cases("cases", 0, 1000, "ans")?;
    let baseline = |cases| dir.baseline(&["spawn", "./double", "cases", cases]);
    let judge = |jobs| dir.judge(&["run", "cases", "double", "-j", jobs]);
    let basic =
        || expect_exit(0, &mut dir.command(JUDGE, &["run", "cases", "double", "-j1", "--sandbox", "basic"]));
    let two_baselines = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(|| baseline("500"));
            baseline("500").and(other.join().expect("a panic has been reported"))
        })
    };
    let [bare, one, two, basic, two_bare] =
        time_warm(11, [&|| baseline("1000"), &|| judge("1"), &|| judge("2"), &basic, &two_baselines])?;
    ratio("1,000 cases at `-j 1`, `full` / bare spawn loop", &one, &bare, AtMost(1.5));
    ratio("The same at `basic`", &basic, &bare, Target::None);
    ratio("`-j 1` / `-j 2`", &one, &two, AtLeast(1.7));
    ratio("One bare loop / two, sharing the cases", &bare, &two_bare, Target::None);
    Ok(())
}

pub fn one(dir: &Workdir) -> Result<()> {
    dir.cases("cases", 0, 100, "ans")?;
    dir.cases("case", 0, 1, "ans")?;
    let source = source("double.c");
    let baseline = || dir.baseline(&["spawn", "./double", "cases", "100"]);
    let judge = || (0..10).try_for_each(|_| dir.judge(&["run", "case", &source.to_string_lossy()]));
    let version = || (0..10).try_for_each(|_| expect_exit(0, &mut dir.command(JUDGE, &["--version"])));
    let [bare, judged, loaded] = time_warm(21, [&baseline, &judge, &version])?;
    let work = "One case from start to exit, build cached / one bare spawn";
    ratio(work, &judged.each_of(10), &bare.each_of(100), AtMost(25.0));
    ratio("`judge --version` / one bare spawn", &loaded.each_of(10), &bare.each_of(100), Target::None);
    Ok(())
}

pub fn many(dir: &Workdir) -> Result<()> {
    dir.cases("fewer", 0, 10_000, "ans")?;
    dir.cases("more", 0, 100_000, "ans")?;
    let judge = |cases| dir.judge(&["run", cases, "double"]);
    let [fewer, more] = time_cold(3, [&|| judge("fewer"), &|| judge("more")])?;
    ratio("A case among 100,000 / among 10,000", &more.each_of(100_000), &fewer.each_of(10_000), AtMost(1.2));
    Ok(())
}

pub fn interactive(dir: &Workdir) -> Result<()> {
    dir.compile("ask", "-static")?;
    dir.write("cases/1.in", "100000\n")?;
    let baseline = || dir.baseline(&["join", "./double", "./ask", "cases/1.in"]);
    let judge = || dir.judge(&["run", "cases", "double", "--interactor", "ask", "--time-limit", "30"]);
    let [bare, judged] = time_warm(11, [&baseline, &judge])?;
    ratio("100,000 interactive round trips / bare pipes", &judged, &bare, AtMost(1.2));
    Ok(())
}
