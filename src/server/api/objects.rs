//! The API's objects as one client may see them. The endpoints and the event feed both take them from here.

use serde_json::{Value, json};

use crate::contest::clics;
use crate::engine::OUTPUT_EXTENSIONS;
use crate::server::app::App;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{State, Viewer};

/// The collections whose ids count from 1.
pub const NUMBERED: [&str; 4] = ["teams", "submissions", "judgements", "clarifications"];

pub struct Visible<'a> {
    app: &'a App,
    state: &'a State,
    viewer: Viewer,
}

impl<'a> Visible<'a> {
    pub fn new(app: &'a App, state: &'a State, viewer: Viewer) -> Self {
        Self { app, state, viewer }
    }

    pub fn contest(&self) -> Value {
        let mut contest = self.state.objects().contest();
        // DOMjudge's client finds no contest without it.
        contest["shortname"] = clics::CONTEST_ID.into();
        contest
    }

    pub fn account(&self) -> Value {
        let (account, kind, team) = match self.viewer {
            Viewer::Contestant(index) => (index + 1, "team", Some(clics::number(index))),
            _ => (0, "judge", None),
        };
        let username = &self.state.accounts[account].username;
        json!({"id": username, "username": username, "type": kind, "team_id": team})
    }

    /// The number of indices in a collection, seen or not.
    pub fn count(&self, collection: &str) -> Result<usize> {
        Ok(match collection {
            "judgement-types" => clics::judgement_types().len(),
            "languages" => self.app.languages.len() + 1,
            "problems" => self.state.problems.len(),
            "teams" => self.state.names.len(),
            "submissions" | "judgements" => self.state.attempts.len(),
            "clarifications" => self.state.clarifications.len(),
            "groups" | "organizations" | "runs" => 0,
            _ => return Err(Refusal::not_found()),
        })
    }

    /// `None` if it may not be seen. The index is below the count.
    pub fn member(&self, collection: &str, index: usize) -> Option<Value> {
        let Self { app, state, viewer } = *self;
        match collection {
            "judgement-types" => clics::judgement_types().into_iter().nth(index),
            "languages" => Some(
                app.languages
                    .get(index)
                    .map_or_else(|| clics::other_language(&OUTPUT_EXTENSIONS), clics::language),
            ),
            "problems" => state.may_see_problems(viewer).then(|| state.objects().problem(index)),
            "teams" => Some(clics::team(index, &state.names[index])),
            "submissions" => Some(self.submission(index)),
            "judgements" => {
                let (made, judged) = (state.attempts[index].time, state.submissions[index].judged_at);
                Some(state.objects().judgement(index, made, state.result(viewer, index)?, judged))
            }
            "clarifications" => state.may_read(viewer, index).then(|| self.clarification(index)),
            _ => None,
        }
    }

    pub fn submission(&self, index: usize) -> Value {
        let record = &self.state.submissions[index].record;
        let language =
            record.detected.as_deref().filter(|&key| self.app.languages.iter().any(|it| it.key == key));
        let mut submission = self.state.objects().submission(index, &self.state.attempts[index], language);
        if self.state.may_open(self.viewer, index) {
            let href = format!("contests/{}/submissions/{}/files", clics::CONTEST_ID, clics::number(index));
            submission["files"] = json!([{"href": href, "filename": "files.zip", "mime": "application/zip"}]);
            submission["entry_point"] =
                json!(record.entry.as_ref().filter(|_| !matches!(language, Some("c" | "cpp"))));
        }
        submission
    }

    fn clarification(&self, index: usize) -> Value {
        let Self { state, viewer, .. } = *self;
        let (own, objects) = (&state.clarifications[index], state.objects());
        let problem = own.problem.as_ref().and_then(|name| state.problem_named(name));
        json!({
            "id": clics::number(index),
            "from_team_id": own.from.map(clics::number),
            "to_team_id": own.to.map(clics::number),
            "reply_to_id": own.reply_to.filter(|&question| state.may_read(viewer, question)).map(clics::number),
            "problem_id": problem.filter(|_| state.may_see_problems(viewer)).map(|problem| objects.problem_id(problem)),
            "text": own.text,
            "time": objects.moment(own.time),
            "contest_time": own.time.to_string(),
        })
    }
}
