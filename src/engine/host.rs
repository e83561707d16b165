//! Runs a program for a loader, as when a task has one that prints its list of tests.

use std::path::PathBuf;

use super::{Judge, Reuse, Settings};
use crate::base::text;
use crate::model::{Case, Host, InputRecipe, Problem, Source};

impl Host for Settings {
    fn exposed(&self) -> &[PathBuf] {
        &self.exposed
    }

    fn output_of(&self, program: &Source, problem: &Problem) -> Result<String, String> {
        // Nothing is exposed, since what must stay hidden inside it, such as submissions, is not known yet.
        let mut settings = Self { exposed: Vec::new(), ..self.clone() };
        settings.hide(problem);
        let judge = Judge::new(settings).map_err(|error| error.to_string())?;
        let recipe = Some(InputRecipe::Generated { generator: program.clone(), args: Vec::new() });
        let mut made = [Case { name: program.name(), recipe, ..Case::default() }];
        judge.materialize_inputs(problem, &mut made, Reuse::Allowed).map_err(|error| error.message)?;
        match made {
            [Case { fault: Some(fault), .. }] => Err(fault),
            [Case { input, .. }] => text::read_settings(&input).map_err(|cause| cause.to_string()),
        }
    }
}
