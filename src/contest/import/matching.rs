//! Finds the program for each problem in a hand-in, and the other programs that may be meant.

use super::file::File;
use super::hand_in::HandIn;
use super::item::Kind;
use super::{Imported, Submission, normalized};
use crate::base::units::show_some;
use crate::contest::readings::Reading;
use crate::engine::OUTPUT_EXTENSIONS;

/// The most other programs that are tried on a problem.
const MAX_RIVALS: usize = 32;

type Files<'f> = Vec<&'f File<'f>>;

/// What the names say of one problem's submission.
struct Choice<'f> {
    shown: String,
    /// The files of a folder that is first built whole, as `judge run` builds it.
    folder: Files<'f>,
    /// The files in which the program may start, the likeliest first.
    starts: Files<'f>,
    is_named: bool,
}

impl HandIn<'_> {
    /// Adds the submissions to these problems, and the warnings. Returns whether any is more than a guess.
    pub fn finish(&self, problems: &[usize], imported: &mut Imported) -> bool {
        let choices = Vec::from_iter(problems.iter().map(|&problem| self.choose(problem)));
        let chosen = || choices.iter().flatten().flatten();
        let starts = Vec::from_iter(chosen().flat_map(|choice| choice.starts.clone()));
        let used = Vec::from_iter(starts.iter().flat_map(|start| start.parts(&self.files)));
        let rivals = self.select(|file| file.is_start && !file.is_among(&starts) && !file.item.is_native());
        let mut is_found = false;
        for (&problem, choice) in problems.iter().zip(&choices) {
            let mut readings = match choice {
                Ok(Some(choice)) => self.own_readings(problem, choice, imported),
                Ok(None) => Vec::from_iter(self.unreadable_work(problem)),
                Err(rivalry) if self.two_origins().is_some() => {
                    vec![Reading::undecided(&format!("{rivalry}, as if this were a class"))]
                }
                Err(rivalry) => vec![Reading::undecided(rivalry)],
            };
            let is_guess = matches!(choice, Ok(Some(Choice { is_named: false, .. })));
            is_found |= !readings.is_empty() && (self.any_name || !is_guess);
            let tried = rivals.iter().take(MAX_RIVALS);
            readings.extend(tried.flat_map(|rival| self.readings(problem, rival, true)));
            if rivals.len() > MAX_RIVALS {
                readings.push(Reading::undecided("there are too many other programs to try"));
            }
            if !readings.is_empty() {
                readings.extend(self.untried_work(problem));
                let contestant = self.contestant.to_owned();
                imported.submissions.push(Submission { contestant, problem, stamp: None, readings });
            }
        }
        let is_judged = |file: &File| file.is_among(&used) || chosen().any(|it| file.is_among(&it.folder));
        imported.warnings.extend(self.warnings(is_judged));
        is_found
    }

    /// Takes what is named after the problem, or else nearly so, or else everything if it is the only problem.
    fn choose(&self, problem: usize) -> Result<Option<Choice<'_>>, String> {
        let (name, takes) = (normalized(&self.importer.problems[problem]), self.importer.takes[problem]);
        let is_output = |file: &File| takes.outputs && file.item.has_extension(&OUTPUT_EXTENSIONS);
        let is_code = |file: &File| file.is_program || takes.functions && self.importer.is_header(&file.item);
        let mut files = self.select(|file| file.matched.is_some() && file.may_be_for(problem));
        if !files.iter().any(|file| is_code(file) || is_output(file)) {
            files = self.select(|file| file.is_start && self.is_nearly_named(file, problem));
        }
        let mut is_named = !files.is_empty();
        if !is_named && self.importer.has_one_problem() {
            files = self.select(|_| true);
        }

        let mut best = files.clone();
        if !narrow(&mut best, |file| is_code(file) || is_output(file)) {
            return Ok(None);
        }
        narrow(&mut best, |file| !file.item.is_native());
        narrow(&mut best, |file| file.is_program);
        narrow(&mut best, |file| file.is_start || takes.functions);
        let place = |file: &'_ File| match &file.matched {
            Some(matched) if is_named && matched.problem == problem => matched.shown.clone(),
            _ if is_named => file.item.shown.clone(),
            _ => self.shown.clone(),
        };
        let mut places = Vec::from_iter(best.iter().map(|file| place(file)));
        places.dedup();
        let shown = only(places, &name)?;
        files.retain(|file| place(file) == shown);
        let is_folder = shown != best[0].item.shown;
        if is_folder && files.iter().any(|file| is_output(file)) {
            return Ok(Some(Choice { shown, folder: files, starts: vec![], is_named: true }));
        } else if !is_code(best[0]) {
            return Ok(None);
        }

        // In a folder, the program starts at the outermost `main` or PROBLEM.
        let is_whole = is_folder && files.iter().filter(|file| is_named || file.is_program).count() > 1;
        if narrow(&mut best, |file| file.stem == name || file.is_named_main()) {
            let least = best.iter().map(|file| file.folder().iter().count()).min();
            narrow(&mut best, |file| Some(file.folder().iter().count()) == least);
            narrow(&mut best, |file| takes.functions && file.stem == name);
            narrow(&mut best, |file| file.stem == "__main__");
            narrow(&mut best, File::is_named_main);
            only(best.iter().map(|file| file.item.shown.clone()).collect(), &name)?;
            is_named = true;
        }
        narrow(&mut best, |file| file.language.is_some() && !file.is_test());
        let own = best[0];
        if best.len() > 1 && own.is_start {
            return Ok(Some(Choice { shown, folder: files, starts: vec![], is_named }));
        }
        // It may be only a part, as `sum.py` is of a `main.py` that imports it.
        let mut starts = self.select(|file| file.is_start && !file.is_test() && file.may_be_for(problem));
        starts.retain(|file| !own.is_start && !takes.functions && file.is_in_language_of(own));
        files.retain(|_| is_whole && starts.is_empty());
        starts.push(own);
        Ok(Some(Choice { shown, folder: files, starts, is_named }))
    }

    fn own_readings(&self, problem: usize, choice: &Choice, imported: &mut Imported) -> Vec<Reading> {
        if choice.starts.is_empty() && !self.importer.takes[problem].outputs {
            let message = "has several programs and none named `main`, so the likeliest is run";
            imported.warnings.push(self.warning(&choice.shown, message.to_owned()));
        }
        let folder = Vec::from_iter(choice.folder.iter().copied().filter(|it| it.item.kind != Kind::Special));
        let source = (!folder.is_empty()).then(|| self.stage(problem, &folder, None));
        let whole = source.map(|source| Reading { shown: choice.shown.clone(), source, is_rival: false });
        let own = choice.starts.iter().flat_map(|start| self.readings(problem, start, false));
        whole.into_iter().chain(own).collect()
    }
}

/// Keeps only the wanted files, if there are any, and says whether there were.
fn narrow<'f>(files: &mut Files<'f>, is_wanted: impl Fn(&File<'f>) -> bool) -> bool {
    let has_any = files.iter().any(|file| is_wanted(file));
    files.retain(|file| !has_any || is_wanted(file));
    has_any
}

fn only(mut paths: Vec<String>, problem: &str) -> Result<String, String> {
    match &paths[..] {
        [_] => Ok(paths.remove(0)),
        [one, other] => Err(format!("{one} and {other} each match {problem}")),
        several => Err(format!("{} each match {problem}", show_some(several))),
    }
}
