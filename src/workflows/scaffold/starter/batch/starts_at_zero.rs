fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i32> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let mut largest = 0;
    for value in a {
        largest = largest.max(value);
    }
    println!("{largest}");
}
