//! The `access` endpoint: what a client can do, and which properties it can see.

use serde_json::{Value, json};

use crate::contest::rules::Rules;
use crate::server::state::Viewer;

pub fn of(viewer: Viewer, rules: &Rules) -> Value {
    let scored = |icpc, other| if rules.is_icpc() { icpc } else { other };
    let own = if viewer == Viewer::Public { "" } else { "files entry_point" };
    // The event feed is left out: an archiver reads all that is listed, and would wait for its end.
    let endpoints = [
        (
            "contest",
            "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_type",
            scored("penalty_time", ""),
        ),
        ("judgement-types", "id name penalty solved", ""),
        ("languages", "id name entry_point_required extensions", ""),
        ("problems", "id label name ordinal time_limit test_data_count", scored("", "max_score")),
        ("groups", "id name", ""),
        ("organizations", "id name", ""),
        ("teams", "id label name", ""),
        ("state", "started frozen ended thawed finalized end_of_updates", ""),
        ("submissions", "id language_id problem_id team_id time contest_time", own),
        (
            "judgements",
            "id submission_id judgement_type_id start_time start_contest_time end_time end_contest_time",
            scored("", "score"),
        ),
        ("runs", "id judgement_id ordinal judgement_type_id time contest_time", ""),
        ("clarifications", "id from_team_id to_team_id reply_to_id problem_id text time contest_time", ""),
        ("scoreboard", "time contest_time state rows", ""),
    ];
    let describe = |(kind, always, more): (&str, &str, &str)| json!({"type": kind, "properties": Vec::from_iter(always.split(' ').chain(more.split_whitespace()))});
    let capabilities: &[&str] = if matches!(viewer, Viewer::Contestant(_)) { &["team_submit"] } else { &[] };
    json!({"capabilities": capabilities, "endpoints": endpoints.map(describe)})
}
