use std::hint::black_box;
#[cfg(not(ONLINE_JUDGE))]
compile_error!("ONLINE_JUDGE is not defined");
const _: &str = env!("ONLINE_JUDGE");
fn block(mib: usize) -> Vec<u8> { black_box(vec![1; mib << 20]) }
fn chunk() -> Vec<Box<[u64; 7]>> { black_box((0..14563).map(|i| Box::new([i; 7])).collect()) }
fn down(n: usize) -> usize { if n == 0 { 0 } else { black_box(down(n - 1)) + 1 } }
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let [depth, array, objects, garbage, lines] = numbers[..] else { panic!() };
    let reached = down(depth);
    let (held, kept): (_, Vec<_>) = (block(array), (0..objects).map(|_| chunk()).collect());
    let (mut blocks, mut chunks) = (vec![Vec::new(); 4], vec![Vec::new(); 4]);
    for i in 0..garbage / 8 {
        (0..7).for_each(|j| blocks[j % 4] = block(1));
        chunks[i % 4] = chunk();
    }
    let line = "0".repeat(499);
    (0..lines).for_each(|_| println!("{line}"));
    println!("{}", reached + (held.len() >> 20) + kept.len());
    std::process::exit(0);
}
