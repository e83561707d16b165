//! What judging adds to merely running a program.

use anyhow::Result;

use crate::lab::{JUDGE, Lab, expect, source};
use crate::timing::Target::{self, AtLeast, AtMost};
use crate::timing::{race, race_cold, ratio};

pub fn thousand(lab: &Lab) -> Result<()> {
    lab.cases("cases", 0, 1000, "ans")?;
    let floor = |cases| lab.floor(&["spawn", "./double", "cases", cases]);
    let judge = |jobs| lab.judge(&["run", "cases", "double", "-j", jobs]);
    let basic =
        || expect(0, &mut lab.command(JUDGE, &["run", "cases", "double", "-j1", "--sandbox", "basic"]));
    let two_floors = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(|| floor("500"));
            floor("500").and(other.join().expect("a panic has been reported"))
        })
    };
    let [bare, one, two, basic, two_bare] =
        race(11, [&|| floor("1000"), &|| judge("1"), &|| judge("2"), &basic, &two_floors])?;
    ratio("1,000 cases at `-j 1`, `full` / bare spawn loop", &one, &bare, AtMost(1.5));
    ratio("The same at `basic`", &basic, &bare, Target::None);
    ratio("`-j 1` / `-j 2`", &one, &two, AtLeast(1.7));
    ratio("One bare loop / two, sharing the cases", &bare, &two_bare, Target::None);
    Ok(())
}

pub fn one(lab: &Lab) -> Result<()> {
    lab.cases("cases", 0, 100, "ans")?;
    lab.cases("case", 0, 1, "ans")?;
    let source = source("double.c");
    let floor = || lab.floor(&["spawn", "./double", "cases", "100"]);
    let judge = || (0..10).try_for_each(|_| lab.judge(&["run", "case", &source.to_string_lossy()]));
    let version = || (0..10).try_for_each(|_| expect(0, &mut lab.command(JUDGE, &["--version"])));
    let [bare, judged, loaded] = race(21, [&floor, &judge, &version])?;
    let work = "One case from start to exit, build cached / one bare spawn";
    ratio(work, &judged.each_of(10), &bare.each_of(100), AtMost(15.0));
    ratio("`judge --version` / one bare spawn", &loaded.each_of(10), &bare.each_of(100), Target::None);
    Ok(())
}

pub fn many(lab: &Lab) -> Result<()> {
    lab.cases("fewer", 0, 10_000, "ans")?;
    lab.cases("more", 0, 100_000, "ans")?;
    let judge = |cases| lab.judge(&["run", cases, "double"]);
    let [fewer, more] = race_cold(3, [&|| judge("fewer"), &|| judge("more")])?;
    ratio("A case among 100,000 / among 10,000", &more.each_of(100_000), &fewer.each_of(10_000), AtMost(1.2));
    Ok(())
}

pub fn interactive(lab: &Lab) -> Result<()> {
    lab.compile("ask", "-static")?;
    lab.write("cases/1.in", "100000\n")?;
    let floor = || lab.floor(&["join", "./double", "./ask", "cases/1.in"]);
    let judge = || lab.judge(&["run", "cases", "double", "--interactor", "ask", "--time-limit", "30"]);
    let [bare, judged] = race(11, [&floor, &judge])?;
    ratio("100,000 interactive round trips / bare pipes", &judged, &bare, AtMost(1.2));
    Ok(())
}
