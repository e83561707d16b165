//! Reads the names of the files in which a Polygon package's solutions find the input and leave the output.

use super::element::Element;
use crate::formats::Error;
use crate::model::NamedFiles;

pub fn read(root: Element, judging: Element) -> Result<NamedFiles, Error> {
    let file = |attribute, standard| match judging.attribute(attribute).filter(|file| *file != standard) {
        Some(file) if !NamedFiles::is_plain(file) => {
            Err(judging.invalid(format!("must have a plain file name in `{attribute}`, not `{file}`")))
        }
        Some(file) if root.first("assets/interactor").is_some() => Err(Error::unsupported(
            root.path,
            format!("`{attribute}=\"{file}\"` with an interactor"),
            "empty the attribute to judge solutions that use stdin and stdout",
        )),
        file => Ok(file.map(str::to_owned)),
    };
    Ok(NamedFiles { input: file("input-file", "stdin")?, output: file("output-file", "stdout")? })
}
