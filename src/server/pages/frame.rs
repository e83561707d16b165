//! What surrounds every page: the navigation, the clock and the latest word from the jury.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::assets::VERSION;
use super::parts::token_field;
use super::questions::summary;
use crate::base::text::printable;
use crate::base::units::show_count;
use crate::contest::clock::Time;
use crate::contest::html::widgets::{Line, name};
use crate::server::app::App;
use crate::server::http::User;
use crate::server::refusal::Refusal;
use crate::server::state::{State, Viewer};

/// For so long, the jury's latest word is on every page.
const NEWS_LASTS: Time = Time::from_minutes(10);

/// What a request says of the page that it wants.
pub struct Frame {
    path: String,
    /// The tag of the page as the client has it.
    known: Option<HeaderValue>,
}

impl FromRequestParts<Arc<App>> for Frame {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Refusal> {
        Ok(Self {
            path: parts.uri.path().to_owned(),
            known: parts.headers.get(header::IF_NONE_MATCH).cloned(),
        })
    }
}

impl Frame {
    /// The tag covers all that is shown but the running time, so that an unchanged page is not sent again.
    pub fn page(&self, state: &State, user: &User, title: &str, main: Markup) -> Response {
        let (links, news, (words, target)) =
            (self.links(state, user.viewer), self.news(state, user.viewer), clock(state));
        let mut hasher = blake3::Hasher::new();
        for part in [&*links.0, &news.0, &main.0, words, &format!("{target:?}")] {
            hasher.update(part.as_bytes());
        }
        let tag = format!("W/\"{}\"", &hasher.finalize().to_hex()[..24]);
        if self.known.as_ref().is_some_and(|known| *known == tag) {
            return (StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response();
        }
        let left = target.map(|target| (target - state.now()).max(Time(0)));
        let body = html! {
            header {
                strong { (Line(state.rules.title())) }
                p #clock data-live {
                    (words) @if let Some(left) = left { " " b role="timer" data-left=(left.0) { (left.in_seconds()) } }
                }
                (identity(state, user))
                nav #links data-live aria-label="Pages" { (links) }
            }
            main {
                p #offline .callout.bad role="alert" hidden {}
                noscript { p .quiet.unprinted { "With no script, reload the page to see what is new." } }
                div #news data-live role="status" { (news) }
                div .view.current { (main) }
            }
        };
        ([(header::ETAG, tag)], document(&format!("{title} · {}", state.rules.title()), body)).into_response()
    }

    fn links(&self, state: &State, viewer: Viewer) -> Markup {
        let current = match Vec::from_iter(self.path.split('/').skip(1))[..] {
            ["problems", ..] if viewer == Viewer::Jury => "/jury",
            ["problems", ..] => "/",
            ["submissions" | "team", ..] => "/submissions",
            ["jury", "slips"] => "/jury/accounts",
            ["jury", "rejudgings", ..] => "/jury",
            _ => &self.path,
        };
        let link = |path: &str, text: &str, count: usize| {
            let is_current = path == current;
            html! { a href=(path) aria-current=[is_current.then_some("page")] { (text) @if count > 0 { " (" (count) ")" } } }
        };
        html! {
            @match viewer {
                Viewer::Public => (link("/scoreboard", "Scoreboard", 0)),
                Viewer::Contestant(_) => {
                    (link("/", "Problems", 0)) (link("/submissions", "Submissions", 0)) (link("/scoreboard", "Scoreboard", 0))
                    (link("/questions", "Questions", from_the_jury(state, viewer).count()))
                },
                Viewer::Jury => {
                    (link("/jury", "Jury", state.judge_errors().count())) (link("/submissions", "Submissions", 0))
                    (link("/scoreboard", "Scoreboard", 0)) (link("/questions", "Questions", state.unanswered().len()))
                    (link("/jury/accounts", "Accounts", 0))
                },
            }
        }
    }

    fn news(&self, state: &State, viewer: Viewer) -> Markup {
        let is_recent = |time: Time| state.now() - time < NEWS_LASTS;
        if viewer == Viewer::Jury {
            let errors = state.judge_errors().count();
            return html! {
                @if errors > 0 {
                    p .callout.open {
                        b { (show_count(errors, "submission")) " could not be judged." } " The contestant sees no verdict until you rejudge. "
                        a href="/submissions?verdict=JE" { "See which." }
                    }
                }
                @if let Some((time, cause)) = state.trouble.as_ref().filter(|(time, _)| is_recent(*time)) {
                    p .callout.bad { b { "A write failed at " (time.in_seconds()) ": " } (Line(cause)) }
                }
            };
        }
        let latest = from_the_jury(state, viewer).next_back().map(|index| &state.clarifications[index]);
        let is_shown = matches!(viewer, Viewer::Contestant(_)) && self.path != "/questions";
        html! {
            @if let Some(latest) = latest.filter(|latest| is_shown && is_recent(latest.time)) {
                p .callout.part { a href="/questions" { "From the jury:" } " " (summary(latest)) }
            }
        }
    }
}

fn from_the_jury(state: &State, viewer: Viewer) -> impl DoubleEndedIterator<Item = usize> {
    let all = 0..state.clarifications.len();
    all.filter(move |&index| state.clarifications[index].from.is_none() && state.may_read(viewer, index))
}

/// What the clock says, and the time to which it counts down.
fn clock(state: &State) -> (&'static str, Option<Time>) {
    match (state.now(), state.rules.duration) {
        (now, _) if now < Time::START => ("Starts in", Some(Time::START)),
        (now, Some(end)) if now < end => ("Time left", Some(end)),
        (_, Some(_)) => ("The contest is over", None),
        (_, None) => ("No set end", None),
    }
}

fn identity(state: &State, user: &User) -> Markup {
    let who = match user.viewer {
        Viewer::Public => return html! { div .identity { a href="/login" { "Log in" } } },
        Viewer::Contestant(index) => &state.names[index],
        Viewer::Jury => "Jury",
    };
    html! {
        form .identity method="post" action="/logout" { (name(who)) " " (token_field(user)) button { "Log out" } }
    }
}

fn document(title: &str, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Line(title)) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href={ "/assets/style.css?" (*VERSION) };
                script type="module" src={ "/assets/live.js?" (*VERSION) } {}
            }
            body .served { (body) }
        }
    };
    Html(page.into_string())
}

/// It shows nothing of the contest, so anyone may get it.
pub fn refusal(status: StatusCode, message: &str) -> Html<String> {
    let title = status.canonical_reason().unwrap_or("Refused");
    let body = html! {
        main {
            div .view.current {
                h1 { (title) }
                p #refusal .callout.bad { (printable(message)) }
                p { "Go back to try again, or " a href="/" { "go to the first page" } "." }
            }
        }
    };
    document(title, body)
}
