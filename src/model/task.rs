//! How a submission is run on a case, and what judges the result.

use super::Source;

/// `P` is a program of the problem's: its [`Source`] as loaded, and what the engine builds of that.
#[derive(Debug, Clone)]
pub enum TaskType<P = Source> {
    /// The submission reads the input, and its output is checked.
    Batch(Checking<P>),
    /// The submission talks to an interactor. What the interactor writes may then be checked.
    Interactive { interactor: Checker<P>, checking: Checking<P> },
    /// The checker or interactor may ask for another run, on an input that it writes.
    MultiPass { each_pass: Box<Self>, max_passes: u32 },
}

/// What checks an output.
#[derive(Debug, Clone)]
pub enum Checking<P = Source> {
    /// Nobody chose, so each case's `comparison` decides, or an interactor judges alone.
    Unspecified,
    /// Each case's `comparison` was asked for.
    BuiltIn,
    /// Every one of these must accept. There is at least one.
    Programs(Vec<Checker<P>>),
}

/// A checker or an interactor.
#[derive(Debug, Clone)]
pub struct Checker<P = Source> {
    pub program: P,
    /// `None` until it is declared or guessed.
    pub convention: Option<Convention>,
    /// Whether a Kattis one writes a score file, if the problem says. Only an export needs to know beforehand.
    pub gives_scores: Option<bool>,
}

/// How a checker takes its files and gives its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `INPUT ANSWER FEEDBACK/ < OUTPUT`, exiting 42 or 43.
    Kattis,
    /// `INPUT OUTPUT ANSWER`, exiting 0 or 1.
    Testlib,
    /// `INPUT ANSWER OUTPUT`, printing a fraction.
    Cms,
}

/// How the answer file for an input is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerSource {
    /// What the reference prints, given the input and no interactor.
    Reference,
    /// What the interactor writes for the checker, when the reference plays.
    Interactor,
    /// A copy of the input.
    Input,
    /// No answer is needed.
    None,
}

impl Default for TaskType {
    fn default() -> Self {
        Self::Batch(Checking::Unspecified)
    }
}

impl<P> TaskType<P> {
    pub fn new(interactor: Option<Checker<P>>, checking: Checking<P>, max_passes: Option<u32>) -> Self {
        let pass = match interactor {
            Some(interactor) => Self::Interactive { interactor, checking },
            None => Self::Batch(checking),
        };
        match max_passes {
            Some(max_passes) => Self::MultiPass { each_pass: pass.into(), max_passes },
            None => pass,
        }
    }

    pub fn interactor(&self) -> Option<&Checker<P>> {
        match self {
            Self::Batch(_) => None,
            Self::Interactive { interactor, .. } => Some(interactor),
            Self::MultiPass { each_pass, .. } => each_pass.interactor(),
        }
    }

    pub fn checking(&self) -> &Checking<P> {
        match self {
            Self::Batch(checking) | Self::Interactive { checking, .. } => checking,
            Self::MultiPass { each_pass, .. } => each_pass.checking(),
        }
    }

    pub fn max_passes(&self) -> Option<u32> {
        if let Self::MultiPass { max_passes, .. } = self { Some(*max_passes) } else { None }
    }

    pub fn checkers(&self) -> &[Checker<P>] {
        if let Checking::Programs(checkers) = self.checking() { checkers } else { &[] }
    }

    /// The checkers, and then the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &Checker<P>> {
        self.checkers().iter().chain(self.interactor())
    }

    /// Whether an interactor gives the verdict, and nothing checks what it writes. A Kattis one writes nothing.
    pub fn interactor_judges_alone(&self) -> bool {
        self.interactor().is_some_and(|interactor| match self.checking() {
            Checking::Unspecified => true,
            Checking::BuiltIn => interactor.convention == Some(Convention::Kattis),
            Checking::Programs(_) => false,
        })
    }

    /// Whether each case's `comparison` has a say.
    pub fn compares(&self) -> bool {
        self.checkers().is_empty() && !self.interactor_judges_alone()
    }

    /// The same task with each program replaced. `replace` is told its role: `checker` or `interactor`.
    pub fn try_map<Q, E>(
        &self,
        mut replace: impl FnMut(&'static str, &Checker<P>) -> Result<Checker<Q>, E>,
    ) -> Result<TaskType<Q>, E> {
        let interactor = self.interactor().map(|interactor| replace("interactor", interactor)).transpose()?;
        let checking = match self.checking() {
            Checking::Unspecified => Checking::Unspecified,
            Checking::BuiltIn => Checking::BuiltIn,
            Checking::Programs(checkers) => Checking::Programs(
                checkers.iter().map(|checker| replace("checker", checker)).collect::<Result<_, _>>()?,
            ),
        };
        Ok(TaskType::new(interactor, checking, self.max_passes()))
    }
}

impl Checking {
    pub fn by(checkers: impl IntoIterator<Item = Checker>) -> Self {
        let checkers = Vec::from_iter(checkers);
        if checkers.is_empty() { Self::Unspecified } else { Self::Programs(checkers) }
    }
}

impl Checker {
    pub fn new(program: impl Into<Source>, convention: Option<Convention>) -> Self {
        Self { program: program.into(), convention, gives_scores: None }
    }
}

impl Convention {
    pub const ALL: [Self; 3] = [Self::Kattis, Self::Testlib, Self::Cms];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::Testlib => "testlib",
            Self::Cms => "cms",
        }
    }
}

impl AnswerSource {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Interactor, Self::Input, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Interactor => "interactor",
            Self::Input => "input",
            Self::None => "none",
        }
    }

    pub fn runs_reference(self) -> bool {
        matches!(self, Self::Reference | Self::Interactor)
    }
}
