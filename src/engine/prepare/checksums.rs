//! Holds inputs and answers to the checksums that their problem publishes.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::base::{key, text};
use crate::engine::{Judge, JudgeError};
use crate::model::{Case, Problem};

#[derive(Clone, Copy)]
pub(super) enum Part {
    Input,
    Answer,
}

impl Judge {
    /// Gives a fault to each case whose file is not the one that the jury judged with.
    pub(super) fn check_checksums(&self, problem: &mut Problem, part: Part) -> Result<(), JudgeError> {
        let checksums = &problem.authoring.checksums;
        if checksums.is_empty() {
            return Ok(());
        }
        let faults = self.each("checking checksums", &problem.cases, |(), case: &Case| {
            let listed = checksums.get(&case.name).filter(|_| case.fault.is_none())?;
            let (what, path, expected) = match part {
                Part::Input => ("input", &case.input, &listed.input),
                Part::Answer => ("answer", case.answer.as_ref()?, &listed.answer),
            };
            let key = || Some(key::of("SHA-256", self.memo.hash(path).ok()?));
            match self.memo.get_or_try(key, || sha256(path)) {
                Ok(found) if found.eq_ignore_ascii_case(expected) => None,
                Ok(_) => Some(format!(
                    "the {what} of {}, in {}, does not have the SHA-256 in {}; update that file if the problem \
                     was edited, or else store the jury's own {what} in the problem",
                    case.name,
                    path.display(),
                    listed.origin.display()
                )),
                Err(cause) => Some(format!("cannot read {}: {cause}", path.display())),
            }
        })?;
        for (case, fault) in problem.cases.iter_mut().zip(faults) {
            case.fault = case.fault.take().or(fault);
        }
        Ok(())
    }
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut reader, mut hasher) = (BufReader::new(text::open_regular(path)?), Sha256::new());
    while let length @ 1.. = reader.fill_buf()?.len() {
        hasher.update(reader.buffer());
        reader.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
