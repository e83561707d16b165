fn main() {
    let mut replies = std::io::stdin().lines().map(|line| line.unwrap().trim().parse::<u32>().unwrap());
    let (mut low, mut high) = (1, replies.next().unwrap());
    while low < high {
        let y = (low + high) / 2;
        println!("? {y}");
        if replies.next().unwrap() == 1 {
            high = y;
        } else {
            low = y + 1;
        }
    }
    println!("! {low}");
}
