//! The rules at their edges, and beside a naive twin on random contests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::contest::rules::Scoring;
use crate::contest::summary::Details;
use crate::model::Verdict::{self, *};

fn rules(scoring: Scoring) -> Rules {
    let [duration, freeze] = [300, 60].map(|minutes| Some(Time::from_minutes(minutes)));
    Rules { scoring, duration, freeze, ..Rules::default() }
}

fn scored(contestant: usize, problem: usize, time: Time, verdict: Verdict, subtasks: &[f64]) -> Attempt {
    let score = (verdict != JudgeError).then(|| subtasks.iter().sum());
    let details = Details { subtasks: subtasks.into(), ..Details::default() };
    Attempt { contestant, problem, time, result: Some(Summary { verdict, score, details }) }
}

fn at(contestant: usize, problem: usize, time: &str, verdict: Verdict) -> Attempt {
    let score = if verdict == Accepted { 100.0 } else { 0.0 };
    scored(contestant, problem, Time::parse(time).unwrap(), verdict, &[score])
}

/// Four contestants on two problems.
fn board_on(problem: ProblemInfo, scoring: Scoring, attempts: &[Attempt], view: View) -> Vec<Row> {
    let mut attempts = attempts.to_vec();
    attempts.sort_by_key(|attempt| attempt.time);
    let (rules, problems) = (&rules(scoring), &[problem.clone(), problem]);
    Contest { rules, problems, contestants: 4, attempts: &attempts }.scoreboard(view)
}

fn board(scoring: Scoring, attempts: &[Attempt], view: View) -> Vec<Row> {
    board_on(ProblemInfo::default(), scoring, attempts, view)
}

/// The solved and penalty of one contestant with these submissions to one problem.
fn icpc(tries: &[(&str, Verdict)]) -> (usize, i64, bool) {
    let attempts = Vec::from_iter(tries.iter().map(|&(time, verdict)| at(0, 0, time, verdict)));
    let row = &board(Scoring::Icpc, &attempts, View::JURY)[0];
    (row.solved, row.penalty, row.is_incomplete())
}

#[test]
fn a_solved_problem_costs_its_minute_and_the_earlier_rejections() {
    for verdict in [WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError] {
        assert_eq!(icpc(&[("0:01:00", verdict), ("0:10:59.999", Accepted)]), (1, 30, false));
        assert_eq!(icpc(&[("0:01:00", verdict)]), (0, 0, false));
    }
    assert_eq!(icpc(&[("0:01:00", CompileError), ("0:10:00", Accepted)]), (1, 10, false));
    assert_eq!(
        icpc(&[("0:10:00", Accepted), ("0:11:00", WrongAnswer), ("0:12:00", Accepted)]),
        (1, 10, false)
    );
}

#[test]
fn a_judge_error_is_no_penalty_but_leaves_the_row_incomplete() {
    assert_eq!(icpc(&[("0:01:00", JudgeError), ("0:10:00", Accepted)]), (1, 10, true));
    assert_eq!(icpc(&[("0:01:00", JudgeError)]), (0, 0, true));
    assert_eq!(icpc(&[("0:10:00", Accepted), ("0:11:00", JudgeError)]), (1, 10, false));
}

#[test]
fn the_start_is_in_time_and_the_end_is_not() {
    assert_eq!(icpc(&[("-0:00:00.001", WrongAnswer), ("0:00:00", Accepted)]), (1, 0, false));
    assert_eq!(icpc(&[("4:59:59.999", Accepted)]), (1, 299, false));
    assert_eq!(icpc(&[("5:00:00", Accepted), ("6:00:00", JudgeError)]), (0, 0, false));
}

#[test]
fn the_minute_of_the_last_solve_breaks_a_tie() {
    let solves = [(0, "0:10:00", "0:50:00"), (1, "0:20:30", "0:40:59"), (2, "0:20:00", "0:40:00")];
    let both = |(who, a, b)| [at(who, 0, a, Accepted), at(who, 1, b, Accepted)];
    let rows = board(Scoring::Icpc, &solves.map(both).concat(), View::JURY);
    let places = Vec::from_iter(rows.iter().map(|row| (row.rank, row.contestant)));
    assert_eq!(places, [(1, 1), (1, 2), (3, 0), (4, 3)]);
    let firsts = Vec::from_iter(rows.iter().map(|row| [row.cells[0].is_first, row.cells[1].is_first]));
    assert_eq!(firsts, [[false, false], [false, true], [true, false], [false, false]]);
}

#[test]
fn nobody_is_first_while_an_earlier_submission_has_no_verdict() {
    let rows =
        board(Scoring::Icpc, &[at(1, 0, "0:01:00", JudgeError), at(0, 0, "0:02:00", Accepted)], View::JURY);
    assert!(rows[0].cells[0].is_solved() && !rows[0].cells[0].is_first);
}

#[test]
fn the_freeze_starts_at_its_very_instant_and_counts_every_try() {
    let tries = [
        ("3:59:59.999", WrongAnswer),
        ("4:00:00", CompileError),
        ("4:01:00", Accepted),
        ("4:02:00", Accepted),
    ];
    let mut attempts = Vec::from(tries.map(|(time, verdict)| at(0, 0, time, verdict)));
    attempts.extend([at(0, 1, "1:00:00", Accepted), at(0, 1, "4:30:00", WrongAnswer)]);
    let row = &board(Scoring::Icpc, &attempts, View::FROZEN)[0];
    assert_eq!(Vec::from_iter(row.cells.iter().map(|cell| (cell.tries, cell.pending))), [(1, 3), (1, 0)]);
    assert_eq!((row.solved, row.penalty), (1, 60));
}

#[test]
fn each_rule_takes_its_own_from_the_same_submissions() {
    let tries = [[20.0, 0.0, 0.0], [0.0, 30.0, 25.0], [0.0, 0.0, 50.0]];
    let attempts =
        Vec::from_iter((0..).zip(tries).map(|(time, it)| scored(0, 0, Time(time), WrongAnswer, &it)));
    let total = |scoring| board(scoring, &attempts, View::JURY)[0].total;
    assert_eq!(
        [Scoring::Ioi, Scoring::Best, Scoring::Last, Scoring::Icpc].map(total),
        [100.0, 55.0, 50.0, 0.0]
    );
}

#[test]
fn subtasks_are_added_before_the_problem_rounds() {
    let attempts = [[0.4, 0.0], [0.0, 0.4]].map(|it| scored(0, 0, Time(0), WrongAnswer, &it));
    let problem = ProblemInfo { decimals: Some(0), ..ProblemInfo::default() };
    assert_eq!(board_on(problem, Scoring::Ioi, &attempts, View::JURY)[0].total, 1.0);
}

#[test]
fn where_less_is_better_a_failure_is_not_the_best() {
    let tries = [(WrongAnswer, 0.0), (Accepted, 9.0), (Accepted, 7.0), (CompileError, 0.0), (Accepted, 8.0)];
    let attempts = tries.map(|(verdict, score)| scored(2, 0, Time(0), verdict, &[score]));
    let problem = ProblemInfo { lowest_is_best: true, ..ProblemInfo::default() };
    let row = &board_on(problem, Scoring::Best, &attempts, View::JURY)[0];
    assert_eq!((row.contestant, row.total), (2, 7.0));
}

fn attempts() -> impl Strategy<Value = Vec<Attempt>> {
    let verdict = prop::sample::select(&[Accepted, WrongAnswer, TimeLimit, CompileError, JudgeError][..]);
    let attempt = (0..4usize, 0..2usize, -10..620i64, verdict, [0..3u8, 0..3u8]).prop_map(
        |(who, problem, half_minutes, verdict, subtasks)| {
            scored(who, problem, Time(half_minutes * 30_000), verdict, &subtasks.map(f64::from))
        },
    );
    prop::collection::vec(attempt, 0..40)
}

fn scorings() -> impl Strategy<Value = Scoring> {
    prop::sample::select(&[Scoring::Icpc, Scoring::Ioi, Scoring::Best, Scoring::Last][..])
}

/// One contestant's total, or under `icpc` the problems solved and the penalty, straight from the rules' text.
fn naive(scoring: Scoring, attempts: &[Attempt], contestant: usize) -> (f64, i64) {
    let (mut figure, mut penalty) = (0.0, 0);
    for problem in 0..2 {
        let mut own =
            Vec::from_iter(attempts.iter().filter(|it| (it.contestant, it.problem) == (contestant, problem)));
        own.retain(|it| (0..18_000_000).contains(&it.time.0) && it.result.as_ref().unwrap().score.is_some());
        own.sort_by_key(|it| it.time);
        let results = Vec::from_iter(own.iter().map(|it| it.result.as_ref().unwrap()));
        let most = |of: &dyn Fn(&Summary) -> f64| results.iter().map(|it| of(it)).fold(0.0, f64::max);
        figure += match (scoring, results.iter().position(|it| it.verdict == Accepted)) {
            (Scoring::Icpc, None) => 0.0,
            (Scoring::Icpc, Some(first)) => {
                let rejected = results[..first].iter().filter(|it| it.verdict != CompileError).count();
                penalty += own[first].time.0 / 60_000 + 20 * rejected as i64;
                1.0
            }
            (Scoring::Ioi, _) => most(&|it| it.details.subtasks[0]) + most(&|it| it.details.subtasks[1]),
            (Scoring::Best, _) => most(&|it| it.score.unwrap()),
            (Scoring::Last, _) => results.last().map_or(0.0, |it| it.score.unwrap()),
        };
    }
    (figure, penalty)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_naive_twin_agrees_at_any_moment(attempts in attempts(), scoring in scorings(), minute in 0..320i64) {
        let at = Time::from_minutes(minute);
        let so_far = Vec::from_iter(attempts.iter().filter(|attempt| attempt.time <= at).cloned());
        for row in board(scoring, &attempts, View { at, is_frozen: false }) {
            let figure = if scoring == Scoring::Icpc { row.solved as f64 } else { row.total };
            prop_assert_eq!((figure, row.penalty), naive(scoring, &so_far, row.contestant));
        }
    }

    #[test]
    fn no_result_in_the_freeze_changes_the_public_view(attempts in attempts(), scoring in scorings()) {
        let unjudged = attempts.iter().cloned().map(|attempt| Attempt {
            result: attempt.result.filter(|_| attempt.time < Time::from_minutes(240)),
            ..attempt
        });
        prop_assert_eq!(board(scoring, &attempts, View::FROZEN), board(scoring, &Vec::from_iter(unjudged), View::FROZEN));
    }
}
