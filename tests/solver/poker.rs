//! Poker, against the published counts and a twin that deals every hand.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{answer, assert_answers};

/// The categories from the best down, with their published counts among all seven-card hands.
const PUBLISHED: [(&str, u32); 9] = [
    ("straight-flush", 41_584),
    ("four-of-a-kind", 224_848),
    ("full-house", 3_473_184),
    ("flush", 4_047_644),
    ("straight", 6_180_020),
    ("three-of-a-kind", 6_461_620),
    ("two-pair", 31_433_400),
    ("one-pair", 58_627_800),
    ("high-card", 23_294_460),
];

/// A card is 4 × its rank + its suit, so these are the ranks and suits in order.
const RANKS: &[u8] = b"23456789TJQKA";
const SUITS: &[u8] = b"CDHS";

/// The category of five cards in rising order.
fn category(cards: [usize; 5]) -> usize {
    let ranks = cards.map(|card| card / 4);
    let (mut equal_ranks, mut flush) = (0, true);
    for i in 1..5 {
        flush &= cards[i] % 4 == cards[0] % 4;
        equal_ranks += ranks[..i].iter().filter(|&&rank| rank == ranks[i]).count();
    }
    let straight = equal_ranks == 0 && (ranks[4] - ranks[0] == 4 || ranks == [0, 1, 2, 3, 12]);
    let is = [
        straight && flush,
        equal_ranks == 6,
        equal_ranks == 4,
        flush,
        straight,
        equal_ranks == 3,
        equal_ranks == 2,
        equal_ranks == 1,
        true,
    ];
    is.iter().position(|&is| is).unwrap()
}

/// Completes the hand in every way with cards from `lowest` up, and tries every five of each seven.
fn deal(hand: &[usize], lowest: usize, counts: &mut [u32; 9]) {
    if hand.len() < 7 {
        for card in (lowest..52).filter(|card| !hand.contains(card)) {
            deal(&[hand, &[card]].concat(), card + 1, counts);
        }
        return;
    }
    let mut seven = hand.to_vec();
    seven.sort_unstable();
    let without = |i, j| std::array::from_fn(|k| seven[k + usize::from(k >= i) + usize::from(k + 1 >= j)]);
    let best = (0..7).flat_map(|j| (0..j).map(move |i| category(without(i, j)))).min().unwrap();
    counts[best] += 1;
}

fn assert_counts(input: &str, counts: [u32; 9]) {
    let total = f64::from(counts.iter().sum::<u32>());
    let line = |((name, _), count)| format!("{name} {count} {:.12}\n", f64::from(count) / total);
    assert_eq!(
        answer("poker", input),
        PUBLISHED.into_iter().zip(counts).map(line).collect::<String>(),
        "{input}"
    );
}

#[test]
fn agrees_with_dealing_every_hand() {
    let mut random = Pcg64::seed_from_u64(7);
    // Narrow packs make the rare categories common: two suits of the ace-low end, and three ranks.
    let packs: [Vec<usize>; 3] =
        [(0..52).collect(), (0..24).chain(44..52).filter(|card| card % 4 < 2).collect(), (20..32).collect()];
    let mut seen = [false; 9];
    for (round, k) in [[7; 24].as_slice(), &[6; 18], &[5; 9], &[4; 2]].concat().into_iter().enumerate() {
        let mut pack = packs[round % 3].clone();
        let hand: Vec<usize> =
            (0..k).map(|_| pack.swap_remove(random.next_u32() as usize % pack.len())).collect();
        let name = |card: &usize| format!(" {}{}", char::from(RANKS[card / 4]), char::from(SUITS[card % 4]));
        let mut counts = [0; 9];
        deal(&hand, 0, &mut counts);
        assert_counts(&format!("{k}{}", hand.iter().map(name).collect::<String>()), counts);
        seen = std::array::from_fn(|category| seen[category] || counts[category] > 0);
    }
    assert_eq!(seen, [true; 9]);
}

#[test]
fn gives_the_published_counts() {
    let counts = PUBLISHED.map(|(_, count)| count);
    assert_eq!(counts.iter().sum::<u32>(), 133_784_560);
    assert_counts("0", counts);
}

#[test]
fn takes_cards_in_either_case_and_any_order() {
    assert_eq!(answer("poker", "5\n2d Js qS ks as"), answer("poker", "5 AS KS QS JS 2D"));
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("0", "straight-flush 41584 0.000310828 four-of-a-kind 224848 0.001680672 full-house 3473184 0.025961023
             flush 4047644 0.030254941 straight 6180020 0.046193821 three-of-a-kind 6461620 0.048298698
             two-pair 31433400 0.234955364 one-pair 58627800 0.438225457 high-card 23294460 0.174119196"),
        ("2 AS AH", "straight-flush 216 0.000101946 four-of-a-kind 17848 0.008423795 full-house 181104 0.085476411
             flush 41562 0.019616191 straight 25816 0.012184485 three-of-a-kind 249458 0.117737733
             two-pair 840456 0.396673526 one-pair 762300 0.359785913 high-card 0 0.000000000"),
        ("5 AS KS QS JS 2D", "straight-flush 46 0.042553191 four-of-a-kind 0 0.000000000 full-house 0 0.000000000
             flush 332 0.307123034 straight 108 0.099907493 three-of-a-kind 13 0.012025902
             two-pair 78 0.072155412 one-pair 315 0.291396855 high-card 189 0.174838113"),
        ("7 AS 2D 3C 4H 5S KD KC", "straight-flush 0 0.000000000 four-of-a-kind 0 0.000000000 full-house 0 0.000000000
             flush 0 0.000000000 straight 1 1.000000000 three-of-a-kind 0 0.000000000
             two-pair 0 0.000000000 one-pair 0 0.000000000 high-card 0 0.000000000"),
    ];
    assert_answers("poker", 6e-10, &rows);
}
