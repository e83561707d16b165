//! Run as `interactor INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission.

use std::io::{BufRead, Read};
use std::{env, fs, io, process};

const MAX_QUESTIONS: usize = 10;

fn reject(reason: &str) -> ! {
    fs::write(env::args().nth(3).unwrap() + "/judgemessage.txt", reason).unwrap();
    process::exit(43)
}

/// The submission may print anything, and nothing that it prints may crash the interactor.
fn read_move(n: u32) -> Option<(bool, u32)> {
    let mut line = String::new();
    io::stdin().lock().take(100).read_line(&mut line).ok()?;
    let (kind, y) = line.trim().split_once(char::is_whitespace)?;
    let y = y.trim().parse().ok()?;
    (matches!(kind, "?" | "!") && (1..=n).contains(&y)).then_some((kind == "!", y))
}

fn main() {
    let input = fs::read_to_string(env::args().nth(1).unwrap()).unwrap();
    let numbers: Vec<u32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, x) = (numbers[0], numbers[1]);
    println!("{n}");
    let mut questions = 0;
    let answer = loop {
        match read_move(n) {
            None => reject("expected ? or !, and a number from 1 to n"),
            Some((true, y)) => break y,
            Some(_) if questions == MAX_QUESTIONS => reject("too many questions"),
            Some((false, y)) => println!("{}", u8::from(x <= y)),
        }
        questions += 1;
    };
    if answer != x {
        reject("that is not the hidden number");
    }
    if !io::stdin().lock().bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())) {
        reject("output after the answer");
    }
    process::exit(42)
}
