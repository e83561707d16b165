//! How a submission is run on a case, and what judges the result.

use super::Source;

/// `P` is a program of the problem's: its [`Source`] as loaded, and what the engine builds of that.
#[derive(Debug, Clone)]
pub enum TaskType<P = Source> {
    /// The submission reads the input, and its output is checked.
    Batch(Checking<P>, NamedFiles),
    /// The submission talks to an interactor. What the interactor writes may then be checked.
    Interactive { interactor: Checker<P>, checking: Checking<P> },
    /// The checker or interactor may ask for another run, on an input that it writes.
    MultiPass { each_pass: Box<Self>, max_passes: u32 },
    /// Copies of the submission talk to a manager, which reports as a CMS checker does. If its output is checked, it
    /// gives no verdict itself.
    Communication { manager: Checker<P>, protocol: ManagerProtocol, checking: Checking<P> },
    /// The submission runs twice, and the first run leaves a file for the second.
    TwoStep(Checking<P>),
    /// A submission is the outputs, or else a program for this other task.
    OutputOnly(Box<Self>),
}

/// The files that a batch submission uses in its working folder. `None` is the standard stream.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// How a manager and the copies of a submission are called. The default is as in CMS.
#[derive(Debug, Clone, Copy, Default)]
pub struct ManagerProtocol {
    /// How many copies there are. At least 1.
    pub processes: usize,
    pub channel: Channel,
    /// Whether a copy gets its index as an argument even when it is the only one.
    pub always_passes_index: bool,
    /// Whether the manager's last argument is a file for its log.
    pub passes_log_file: bool,
}

/// How a copy of the submission reaches the manager.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// It opens the two FIFOs that its arguments name.
    #[default]
    Fifo = 0,
    /// Through its standard streams.
    Std = 1,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

impl<P> Default for TaskType<P> {
    fn default() -> Self {
        Self::Batch(Checking::Unspecified, NamedFiles::default())
    }
}

impl<P> TaskType<P> {
    pub fn new(interactor: Option<Checker<P>>, checking: Checking<P>, max_passes: Option<u32>) -> Self {
        let pass = match interactor {
            Some(interactor) => Self::Interactive { interactor, checking },
            None => Self::Batch(checking, NamedFiles::default()),
        };
        match max_passes {
            Some(max_passes) => Self::MultiPass { each_pass: pass.into(), max_passes },
            None => pass,
        }
    }

    /// The interactor or the manager.
    pub fn interactor(&self) -> Option<&Checker<P>> {
        match self {
            Self::Batch(..) | Self::TwoStep(_) => None,
            Self::Interactive { interactor, .. } | Self::Communication { manager: interactor, .. } => {
                Some(interactor)
            }
            Self::MultiPass { each_pass: inner, .. } | Self::OutputOnly(inner) => inner.interactor(),
        }
    }

    pub fn checking(&self) -> &Checking<P> {
        match self {
            Self::Batch(checking, _) | Self::TwoStep(checking) => checking,
            Self::Interactive { checking, .. } | Self::Communication { checking, .. } => checking,
            Self::MultiPass { each_pass: inner, .. } | Self::OutputOnly(inner) => inner.checking(),
        }
    }

    /// The same task with other programs. An `interactor` takes the place of its own, or makes it interactive.
    pub fn with<Q>(&self, interactor: Option<Checker<Q>>, checking: Checking<Q>) -> TaskType<Q> {
        match (self, interactor) {
            (Self::MultiPass { each_pass, max_passes }, interactor) => TaskType::MultiPass {
                each_pass: each_pass.with(interactor, checking).into(),
                max_passes: *max_passes,
            },
            (Self::Communication { protocol, .. }, Some(manager)) => {
                TaskType::Communication { manager, protocol: *protocol, checking }
            }
            (_, Some(interactor)) => TaskType::Interactive { interactor, checking },
            (Self::OutputOnly(inner), None) => TaskType::OutputOnly(inner.with(None, checking).into()),
            (Self::TwoStep(_), None) => TaskType::TwoStep(checking),
            (Self::Batch(_, files), None) => TaskType::Batch(checking, files.clone()),
            (Self::Interactive { .. } | Self::Communication { .. }, None) => {
                TaskType::Batch(checking, NamedFiles::default())
            }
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

    /// Whether a failed case can be replayed to record what was said.
    pub fn has_transcript(&self) -> bool {
        self.interactor().is_some() && !matches!(self, Self::Communication { .. })
    }

    /// Whether each case's `comparison` has a say.
    pub fn compares(&self) -> bool {
        self.checkers().is_empty() && !self.interactor_judges_alone()
    }

    /// The same task with each program replaced. `replace` is told its role: such as `checker`.
    pub fn try_map<Q, E>(
        &self,
        mut replace: impl FnMut(&'static str, &Checker<P>) -> Result<Checker<Q>, E>,
    ) -> Result<TaskType<Q>, E> {
        let role = if matches!(self, Self::Communication { .. }) { "manager" } else { "interactor" };
        let interactor = self.interactor().map(|interactor| replace(role, interactor)).transpose()?;
        let checking = match self.checking() {
            Checking::Unspecified => Checking::Unspecified,
            Checking::BuiltIn => Checking::BuiltIn,
            Checking::Programs(checkers) => Checking::Programs(
                checkers.iter().map(|checker| replace("checker", checker)).collect::<Result<_, _>>()?,
            ),
        };
        Ok(self.with(interactor, checking))
    }
}

impl ManagerProtocol {
    /// Each copy has a sandbox of its own.
    pub const MAX_PROCESSES: usize = 64;
}

impl NamedFiles {
    /// Whether a name has no folder in it.
    pub fn is_plain(name: &str) -> bool {
        !name.contains(['/', '\\', '\0']) && !matches!(name, "" | "." | "..")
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
