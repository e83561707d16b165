//! The scoreboard: the jury's, or the public's.

use std::sync::Arc;

use axum::response::Response;
use maud::{Markup, html};
use parking_lot::Mutex;

use super::frame::Frame;
use crate::contest::html::board::Board;
use crate::contest::html::freeze_notice;
use crate::server::http::{Shared, User};
use crate::server::state::{State, Viewer};

/// The public's table and the jury's, each with the version of the state and the number of problems that it shows.
#[derive(Default)]
pub struct Boards([Mutex<Option<Cached>>; 2]);

type Cached = ((u64, usize), Arc<Markup>);

impl Boards {
    /// Everyone asks for the same table, so it is made once for each change.
    fn table(&self, state: &State, viewer: Viewer) -> Arc<Markup> {
        let (is_jury, problems) = (viewer == Viewer::Jury, state.problems_for(viewer));
        let (mut cached, version) = (self.0[usize::from(is_jury)].lock(), (state.version, problems.len()));
        if let Some((_, table)) = cached.as_ref().filter(|(made_at, _)| *made_at == version) {
            return table.clone();
        }
        let link = |contestant: usize, problem: Option<usize>| {
            let problem = problem.map(|problem| format!("&problem={}", problem + 1)).unwrap_or_default();
            is_jury.then(|| format!("/submissions?contestant={}{problem}", contestant + 1))
        };
        let board = Board {
            rules: &state.rules,
            problems,
            contestants: &state.names,
            rows: &state.scoreboard(viewer),
        };
        cached.insert((version, Arc::new(board.table(&link)))).1.clone()
    }
}

pub async fn page(app: Shared, user: User, frame: Frame) -> Response {
    let state = app.state();
    let is_frozen = state.schedule.thawed.is_none() && state.rules.is_frozen_at(state.now());
    let own = if let Viewer::Contestant(index) = user.viewer { Some(index) } else { None };
    let main = html! {
        h1 { "Scoreboard" }
        div #board .view.current data-live data-own=[own] {
            @match user.viewer {
                Viewer::Jury if is_frozen => p .callout.open { b { "Do not show this page:" } " everyone else's scoreboard is frozen." },
                _ if is_frozen => (freeze_notice(&state.rules)),
                _ => {},
            }
            (*app.boards.table(&state, user.viewer))
        }
    };
    frame.page(&state, &user, "Scoreboard", main)
}
