//! Prints the mean of the numbers on stdin.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers: Vec<f64> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    println!("{}", numbers.iter().sum::<f64>() / numbers.len() as f64);
    Ok(())
}
