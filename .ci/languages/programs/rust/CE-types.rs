fn main() { let _: u8 = ""; }
