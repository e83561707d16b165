//! Puts inputs between their header and footer, in the cache.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::{key, text};
use crate::engine::{Judge, JudgeError};
use crate::model::{InputFrame, Problem};

impl Judge {
    /// The inputs must be in files. A case that cannot be framed gets a fault.
    pub(super) fn frame_inputs(&self, problem: &mut Problem) {
        for case in problem.cases.iter_mut().filter(|case| case.fault.is_none()) {
            let Some(frame) = &case.settings.input_frame else { continue };
            match self.framed(&problem.root, frame, &case.input) {
                Ok(path) => case.input = path,
                Err(error) => case.fault = Some(error.message),
            }
            std::sync::Arc::make_mut(&mut case.settings).input_frame = None;
        }
    }

    fn framed(&self, root: &Path, frame: &InputFrame, input: &Path) -> Result<PathBuf, JudgeError> {
        let (mut hashes, mut joined) = (Vec::new(), Box::new(io::empty()) as Box<dyn Read>);
        for part in [frame.header.as_deref(), Some(input), frame.footer.as_deref()].into_iter().flatten() {
            let unreadable = |cause| JudgeError::new(format!("cannot read {}: {cause}", part.display()));
            joined = Box::new(joined.chain(text::open_regular(part).map_err(unreadable)?));
            hashes.push(self.memo.hash(part).map_err(unreadable)?);
        }
        let (entry, file) =
            (self.lease(key::of("framed inputs", root.to_owned()))?, key::of("parts", hashes));
        self.file_in(&entry, &file)
            .map_or_else(|| entry.add_file(&file, joined).map_err(JudgeError::cache), Ok)
    }
}
