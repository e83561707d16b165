//! Why a problem is not exported.

use std::io;
use std::path::{Path, PathBuf};

use super::{Target, recipe};
use crate::engine::{self, JudgeError};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` has no letter from a to z and no digit, so it cannot name a package; rename it")]
    InvalidName(String),
    #[error("{problem} has {what}, which {} cannot express", target.product())]
    Inexpressible { problem: String, what: String, target: Target },
    #[error("{0} is a Kattis package already, and no package of that format can be exported")]
    AlreadyKattis(String),
    #[error("{0} has Polygon's points, which cannot be exported; give it a problem.toml with subtasks")]
    PolygonPoints(String),
    #[error("{} is there already; give --force to replace it, or another --out", .0.display())]
    Exists(PathBuf),
    #[error("{} is there already and is not a package, so it is not replaced; give another --out", .0.display())]
    NotAPackage(PathBuf),
    #[error("{} overlaps the problem's own files; give an --out elsewhere", .0.display())]
    Overlap(PathBuf),
    #[error("the subtask `{0}` has no case, and a package has no empty groups; add one, or run `judge gen`")]
    EmptySubtask(String),
    #[error("{0} needs an adapter, so it must be a source in one of: {list}", list = recipe::extensions())]
    CannotAdapt(String),
    #[error(
        "{0} cannot be a manager, which CMS runs as one process; write it in C, C++ or Python 3, with no `args`"
    )]
    CannotManage(String),
    #[error("{} takes one checker or interactor, so it cannot have {}; join them in one program", .0.system(), .1)]
    TwoValidators(Target, &'static str),
    #[error("CMS needs {} as an executable for Linux; export this problem on Linux", .0.display())]
    NeedsLinux(PathBuf),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Statement(#[from] crate::statement::Error),
    #[error(transparent)]
    JudgeError(#[from] JudgeError),
    #[error(transparent)]
    Judge(#[from] engine::Error),
}

impl Error {
    pub(super) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
