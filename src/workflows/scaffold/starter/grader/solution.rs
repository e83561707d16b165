pub fn largest(a: &[i32]) -> i32 {
    *a.iter().max().unwrap()
}
