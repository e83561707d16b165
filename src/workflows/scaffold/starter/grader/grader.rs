//! Reads the input, calls the submission, and prints what it returns.

mod largest;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i32> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", largest::largest(&a));
}
