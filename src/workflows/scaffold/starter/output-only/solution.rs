fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let mut best = vec![Vec::new()];
    for m in 1..=n {
        let roots = (1..).take_while(|root| root * root <= m);
        let last = roots.min_by_key(|root| best[m - root * root].len()).unwrap();
        best.push([best[m - last * last].clone(), vec![last.to_string()]].concat());
    }
    println!("{}\n{}", best[n].len(), best[n].join(" "));
}
