fn down(n: u32) -> u8 {
    let frame = std::hint::black_box([0_u8; 500]);
    if n == 0 { 42 } else { down(n - 1) + std::hint::black_box(&frame)[0] }
}
fn main() {
    println!("{}", down(100_000).min(std::thread::spawn(|| down(50_000)).join().unwrap()));
}
