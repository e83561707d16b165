fn main() { panic!() }
