//! Errors that stop a whole `grade` or `merge`. A submission that cannot be judged only gets `JE`.

use std::io;
use std::path::{Path, PathBuf};

use super::import::OR_LIST;
use super::store;
use crate::engine;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Judge(#[from] engine::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(
        "this host offers no sandbox, so a submission could read the answers and the others' work; \
         `judge doctor` gives the remedy, and `--sandbox off` takes the risk"
    )]
    NoSandbox,
    #[error("two of the problems are named `{0}`; submissions are told apart by that name, so rename one")]
    DuplicateProblem(String),
    #[error("cannot read the submissions in {}: {cause}", path.display())]
    Submissions { path: PathBuf, cause: String },
    #[error(
        "found no contestant in {}; put each submission at CONTESTANT/PROBLEM.EXT or CONTESTANT/PROBLEM/, \
         {OR_LIST}",
        .0.display()
    )]
    NoContestants(PathBuf),
    #[error(
        "found no submission in {}: no file, such as {file}, is named after a problem ({}); put each at \
         CONTESTANT/PROBLEM.EXT or CONTESTANT/PROBLEM/{}, {OR_LIST}. \
         If its folders are classes, give one of them as --submissions",
        path.display(),
        problems.join(", "),
        if problems.len() == 1 { ", or see --any-name" } else { "" }
    )]
    NoSubmissions { path: PathBuf, file: String, problems: Vec<String> },
    #[error("--out {} is {role}; give the results a folder of their own", path.display())]
    OutIsTaken { path: PathBuf, role: &'static str },
    #[error("{problem} links to {}, which is among the submissions or in --out; put a copy in the link's place", target.display())]
    LinkedIn { problem: String, target: PathBuf },
    #[error(
        "--rejudge={name} names no contestant and no problem; {}",
        nearest.as_ref().map_or("write it as the scoreboard does".to_owned(), |name| format!("did you mean `{name}`?"))
    )]
    NothingToRejudge { name: String, nearest: Option<String> },
    #[error("cannot use {flag} {}: {cause}", path.display())]
    TeachersFile { flag: &'static str, path: PathBuf, cause: String },
    #[error(
        "--late-penalty cannot tell who was late; it needs a download from Canvas, \
         or Moodle's grading worksheet as --roster together with --deadline"
    )]
    NobodyIsLate,
    #[error("--late-penalty would improve a score on {0}, where the lowest is the best; use --adjust")]
    PenaltyOnLowest(String),
    #[error("{0} is for one submission to each problem, and cannot be used with --contest")]
    NotForTimed(&'static str),
    #[error(
        "the database has results of contestants or problems that are not in the contest; grade it again"
    )]
    StrayResults,
    #[error("cannot merge these shards:\n  {}", .0.join("\n  "))]
    Shards(Vec<String>),
    #[error("cannot write {}: {cause}; fix that, and the same command resumes", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

impl Error {
    pub(super) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}
