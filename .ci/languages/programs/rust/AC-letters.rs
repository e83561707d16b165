// Räksmörgås
fn main() {
    let n: usize = std::fs::read_to_string("/dev/stdin").unwrap().trim().parse().unwrap();
    println!("{}", 2 * n + "åäö".chars().count() - 3);
}
