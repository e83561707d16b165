fn main() {
    let mut n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let mut roots = Vec::new();
    while n > 0 {
        let root = (1..).take_while(|root| root * root <= n).last().unwrap();
        roots.push(root.to_string());
        n -= root * root;
    }
    println!("{}\n{}", roots.len(), roots.join(" "));
}
