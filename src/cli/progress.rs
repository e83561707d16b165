//! A progress bar on stderr, drawn only on a terminal, with lines of a report scrolling above it.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::base::text::printable_line;
use crate::engine;

const TEMPLATE: &str = "{spinner} [{bar:30}] {pos}/{len}, {eta} left  {wide_msg}";
const TICK: Duration = Duration::from_millis(100);

/// Clears itself when dropped.
pub struct Progress {
    bar: Option<ProgressBar>,
    /// Lines for a file or a pipe, which are written in batches.
    pending: String,
    last_write: Instant,
    to_terminal: bool,
}

impl Progress {
    pub fn new(steps: usize, activity: &str) -> Self {
        Self::styled(TEMPLATE, steps, activity)
    }

    /// A spinner, for work of unknown length.
    pub fn endless(activity: &str) -> Self {
        Self::styled("{spinner} {elapsed}  {wide_msg}", 0, activity)
    }

    fn styled(template: &str, steps: usize, activity: &str) -> Self {
        // A bar would be drawn over the log.
        let bar = (io::stderr().is_terminal() && !tracing::enabled!(tracing::Level::DEBUG)).then(|| {
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(steps as u64).with_style(style.progress_chars("=> "));
            bar.set_message(printable_line(activity));
            bar.enable_steady_tick(TICK);
            bar.with_finish(ProgressFinish::AndClear)
        });
        Self {
            bar,
            pending: String::new(),
            last_write: Instant::now(),
            to_terminal: io::stdout().is_terminal(),
        }
    }

    pub fn say(&self, activity: &str) {
        self.bar.iter().for_each(|bar| bar.set_message(printable_line(activity)));
    }

    pub fn step(&self) {
        self.bar.iter().for_each(|bar| bar.inc(1));
    }

    /// Advances the bar, and sets its total.
    pub fn step_of(&self, steps: usize) {
        self.bar.iter().for_each(|bar| bar.set_length(steps as u64));
        self.step();
    }

    /// Writes on stdout, above the bar. A write error is ignored here: the summary will hit it and report it.
    pub fn show(&mut self, lines: &str) {
        self.pending.push_str(lines);
        if self.to_terminal || self.last_write.elapsed() > TICK {
            let pending = std::mem::take(&mut self.pending);
            _ = self.suspend(|| console::show(&pending));
            self.last_write = Instant::now();
        }
    }

    /// Takes the bar away while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// Draws a bar for each stage of the engine's work on a problem.
pub fn of_stages(problem: &str) -> impl Fn(engine::Progress) + Send + Sync + use<> {
    let (problem, bar) = (problem.to_owned(), parking_lot::Mutex::new(None::<Progress>));
    move |progress| match progress {
        engine::Progress::Start(_, 0) => {}
        engine::Progress::Start(stage, steps) => {
            *bar.lock() = Some(Progress::new(steps, &format!("{problem}: {stage}")))
        }
        engine::Progress::Step => bar.lock().iter().for_each(Progress::step),
        engine::Progress::End => *bar.lock() = None,
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        _ = console::show(&self.pending);
    }
}
