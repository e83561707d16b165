//! Writes the statement, which CMS takes only as a PDF, and the attachments.

use crate::model::Problem;
use crate::workflows::export::handouts::{self, Attachments, base_name};
use crate::workflows::export::{Error, Package};

const PDF: &str = "statement.pdf";

pub fn write(package: &mut Package, problem: &Problem) -> Result<(), Error> {
    let mut attachments = Attachments::write(package, problem, "att")?;
    let mut attached = Vec::new();
    for page in handouts::pages(package, problem)? {
        let path = attachments.path(&page.name);
        package.write(&path, page.html)?;
        attached.push(base_name(path.as_ref()));
    }
    for (name, text) in handouts::interactions(problem)? {
        package.write(&attachments.path(&name), text)?;
    }
    let path = format!("statement/{PDF}");
    let mut places = [PDF, &path, "testo/testo.pdf"].into_iter().map(|name| problem.root.join(name));
    if let Some(own) = places.find(|own| own.is_file()) {
        crate::statement::check_is_own(problem, &own)?;
        return package.create(&path, |to| std::fs::copy(own, to).map(drop));
    }
    // The loader stops if there is none.
    let text = attached.first().map_or("This task has no statement.".to_owned(), |page| {
        format!("The statement is the attachment {page}.")
    });
    package.notices.push(format!(
        "CMS takes a statement only as a PDF, and this one says just \"{text}\"; save yours as {PDF} in the problem's folder"
    ));
    package.write(&path, one_line_pdf(&text))
}

/// An A4 page. `text` is ASCII, with no parenthesis or backslash.
fn one_line_pdf(text: &str) -> String {
    let drawing = format!("BT /F1 14 Tf 72 770 Td ({text}) Tj ET");
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
        &format!("<< /Length {} >>\nstream\n{drawing}\nendstream", drawing.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ];
    let (mut pdf, mut offsets) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        offsets += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (start, size) = (pdf.len(), objects.len() + 1);
    format!(
        "{pdf}xref\n0 {size}\n{offsets}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    )
}
