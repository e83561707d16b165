//! Run as `checker INPUT ANSWER OUTPUT`. Prints a fraction from 0 to 1, and a message on stderr.

/// `None` if the file holds anything else.
fn numbers(argument: usize) -> Option<Vec<u64>> {
    let text = std::fs::read_to_string(std::env::args().nth(argument)?).ok()?;
    text.split_whitespace().map(|word| word.parse().ok()).collect()
}

fn score(fraction: f64, message: &str) {
    println!("{fraction}");
    eprintln!("{message}");
}

fn main() {
    let (n, best) = (numbers(1).unwrap()[0], numbers(2).unwrap()[0]);

    // The output may hold anything, and nothing in it may crash the checker.
    let output = numbers(3).unwrap_or_default();
    if output.is_empty() || !output.iter().all(|number| (1..=n).contains(number)) {
        return score(0.0, "expected numbers from 1 to n");
    }
    let (k, roots) = (output[0], &output[1..]);
    if roots.len() as u64 != k {
        return score(0.0, "expected k, and then k numbers");
    }
    if roots.iter().map(|root| root * root).sum::<u64>() != n {
        return score(0.0, "the squares do not add up to n");
    }
    assert!(k >= best, "the output is better than the jury's answer");
    score(best as f64 / k as f64, &format!("{k} squares, and the best is {best}"));
}
