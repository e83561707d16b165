mod twice;
fn main() { println!("{}", twice::twice(21)); }
