// Works backwards from the final scores, keeping one row of the table.
use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let values: Vec<f64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = values[0] as usize;
    let mut wins = vec![1.0; n];
    wins.push(0.0);
    for a in (0..n).rev() {
        for b in (0..n).rev() {
            let p = values[1 + a.max(b) / 5 % 2];
            wins[b] = p * wins[b] + (1.0 - p) * wins[b + 1];
        }
    }
    println!("{:.9}", wins[0]);
}
