pub fn largest(a: &[i32]) -> i32 {
    *a.iter().take(10).max().unwrap()
}
