//! Questions, answers and announcements.

use std::time::Instant;

use super::app::App;
use super::limits::QUESTION_CHARS;
use super::record::{Clarification, Record};
use super::refusal::{Refusal, Result};
use super::state::Viewer;

impl App {
    /// `problem` is empty for a general question.
    pub fn ask(&self, contestant: usize, problem: &str, text: &str) -> Result<()> {
        let (text, state) = (clean(text)?, self.state());
        let problems = state.problems_for(Viewer::Contestant(contestant));
        let problem = problems.iter().find(|known| known.name == problem).map(|known| known.name.clone());
        let time = state.now();
        drop(state);
        self.question_limit.take(contestant, Instant::now())?;
        self.post(Clarification { from: Some(contestant), to: None, reply_to: None, problem, text, time })
    }

    pub fn announce(&self, text: &str) -> Result<()> {
        let (text, time) = (clean(text)?, self.state().now());
        self.post(Clarification { from: None, to: None, reply_to: None, problem: None, text, time })
    }

    /// An answer to everyone quotes the question, which they cannot see.
    pub fn answer(&self, question: usize, text: &str, is_for_everyone: bool) -> Result<()> {
        let (mut text, time) = (clean(text)?, self.state().now());
        let asked = self.state().clarifications.get(question).filter(|it| it.from.is_some()).cloned();
        let asked = asked.ok_or_else(Refusal::not_found)?;
        if is_for_everyone {
            text = format!("> {}\n\n{text}", asked.text.replace('\n', "\n> "));
        }
        let to = asked.from.filter(|_| !is_for_everyone);
        self.post(Clarification {
            from: None,
            to,
            reply_to: Some(question),
            problem: asked.problem,
            text,
            time,
        })
    }

    fn post(&self, clarification: Clarification) -> Result<()> {
        self.writer().commit(vec![Record::Clarification(clarification)])
    }
}

fn clean(text: &str) -> Result<String> {
    let text = text.trim().replace("\r\n", "\n");
    match text.chars().count() {
        0 => Err(Refusal::invalid("The text is empty.")),
        1..=QUESTION_CHARS => Ok(text),
        _ => Err(Refusal::invalid(format!("The text is past the limit of {QUESTION_CHARS} characters."))),
    }
}
