//! Reads `gen/GEN`, in which a line holds the arguments of the task's one generator.

use std::path::Path;

use super::Task;
use super::listing::{Call, Listing, Test, read_lines, without_comment, words};
use crate::formats::Error;

pub fn read(task: &Task, path: &Path) -> Result<Listing, Error> {
    let generator = task.folder.named(&["gen"], &["generator", "generatore"])?;
    let mut listing = Listing::at(path);
    read_lines(path, |line| {
        let Some(comment) = line.strip_prefix('#') else {
            let args = words(without_comment(line));
            if !args.is_empty() {
                listing.add_test(
                    generator.clone().map_or(Test::Stored, |program| Test::Generated(Call { program, args })),
                );
            }
            return Ok(());
        };
        let Some((directive, rest)) = without_comment(comment).split_once(':') else { return Ok(()) };
        // CMS allows a space before the two directives that it knows. To task-maker that makes a comment.
        let is_read_by_cms = !task.is_task_makers && matches!(directive.trim_start(), "ST" | "COPY");
        match if is_read_by_cms { directive.trim_start() } else { directive } {
            "ST" => listing.start_group(rest.trim())?,
            "STNAME" => listing.name_group(rest.trim())?,
            "STDEP" => listing.current_group()?.includes.extend(words(rest)),
            "COPY" => listing.add_test(Test::Copy(task.folder.path(rest.trim()))),
            _ => {}
        }
        Ok(())
    })?;
    Ok(listing)
}
