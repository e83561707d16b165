//! Tries whether a generator's output follows its seed.

use super::Generator;
use crate::base::{key, text};
use crate::engine::{Judge, JudgeError};
use crate::model::{Problem, Source};

/// Even a generator with only two inputs to choose from rarely repeats one so often.
const SEEDS_TRIED: u64 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum SeedFlaw {
    #[error(
        "ignores its seed: it prints the same input for {SEEDS_TRIED} seeds; start its random numbers from that argument"
    )]
    Ignored,
    #[error(
        "ignores its seed: it prints different inputs for one seed; start its random numbers from that argument alone"
    )]
    Unrepeatable,
}

impl Judge {
    /// `args` gives the arguments for each try, counted from 0.
    pub fn seed_flaw(
        &self,
        problem: &Problem,
        generator: &Source,
        args: impl Fn(u64) -> Vec<String>,
    ) -> Result<Option<SeedFlaw>, JudgeError> {
        let built = self.build_generator(generator, problem)?;
        let key = || Some(key::of("seed flaw", (&built, Vec::from_iter((0..SEEDS_TRIED).map(&args)))));
        self.memo.get_or_try(key, || try_seeds(Generator::start(&built)?, &args))
    }
}

fn try_seeds(
    mut generator: Generator,
    args: impl Fn(u64) -> Vec<String>,
) -> Result<Option<SeedFlaw>, JudgeError> {
    let mut digest = |number| {
        let printed = generator.run(&args(number))?;
        printed.reader().and_then(text::digest).map_err(JudgeError::temporary_file)
    };
    let first = digest(0)?;
    for number in 1..SEEDS_TRIED {
        if digest(number)? != first {
            // The first goes again last, so that one that is seeded from the clock is caught either way.
            return Ok((digest(0)? != first).then_some(SeedFlaw::Unrepeatable));
        }
    }
    Ok(Some(SeedFlaw::Ignored))
}
