//! Writes the statement, with its pictures.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Component, Path};

use percent_encoding::percent_decode_str;

use super::{Error, Package, latex, new_file_name};
use crate::base::text;
use crate::formats::native;
use crate::model::Problem;

const FOLDER: &str = "problem_statement";
/// What both the PDF and the web page can show.
const PICTURES: [&str; 3] = ["png", "jpg", "jpeg"];

pub fn write(package: &mut Package, problem: &Problem) -> Result<(), Error> {
    let path = problem.root.join(native::STATEMENT);
    let markdown = match text::read_settings(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            package
                .notices
                .push(format!("there is no {}, so the statement is only a title", native::STATEMENT));
            String::new()
        }
        read => read.map_err(Error::file("read", &path))?,
    };
    let (mut pictures, mut taken) = (Vec::new(), HashSet::new());
    let body = latex::from_markdown(&markdown, |link| {
        let link = &*percent_decode_str(link).decode_utf8_lossy();
        let is_inside =
            Path::new(link).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let extension = link.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if !(is_inside && PICTURES.contains(&&*extension) && problem.root.join(link).is_file()) {
            package.notices.push(format!(
                "the picture {link} is left out: it is not a PNG or JPEG in the problem's folder"
            ));
            return None;
        }
        let name = new_file_name(link.trim_start_matches("./"), &mut taken);
        pictures.push((problem.root.join(link), format!("{FOLDER}/{name}")));
        Some(name)
    });
    pictures.iter().try_for_each(|(from, to)| package.copy(from, to))?;

    let title = text::printable_line(problem.title.as_ref().unwrap_or(&problem.name));
    let heading = format!("%% plainproblemname: {title}\n\\problemname{{{}}}\n", latex::escape(&title));
    package.write(&format!("{FOLDER}/problem.en.tex"), format!("{heading}\n{}\n", body.trim()))
}
