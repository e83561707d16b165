//! Poker: how many ways of completing seven cards end in each category.
//!
//! Flushes aside, a category depends only on how many cards there are of each rank. There are 49,205 such
//! patterns, and the hands of one are a product over its ranks. Seven cards hold at most one flush, and
//! never with a full house or four of a kind, so each pattern's flushes are counted the same way and moved
//! to their own categories. That takes at most 4 suits × 29 sets of ranks a pattern.

use crate::input::Input;
use crate::output::decimal;

const RANKS: &str = "23456789TJQKA";
const SUITS: &str = "CDHS";
const CARDS: usize = 7;

#[derive(Clone, Copy)]
enum Category {
    StraightFlush,
    FourOfAKind,
    FullHouse,
    Flush,
    Straight,
    ThreeOfAKind,
    TwoPair,
    OnePair,
    HighCard,
}

const NAMES: [&str; 9] = [
    "straight-flush",
    "four-of-a-kind",
    "full-house",
    "flush",
    "straight",
    "three-of-a-kind",
    "two-pair",
    "one-pair",
    "high-card",
];

pub fn solve(input: &mut Input) -> Result<String, String> {
    let mut known = [0; RANKS.len()];
    for position in 1..=input.count("k", 0..=CARDS)? {
        let name = format!("card {position}");
        let (rank, suit) =
            input.value(&name, &format!("a rank of {RANKS} and then a suit of {SUITS}"), card)?;
        if known[rank] & 1 << suit != 0 {
            return Err(format!(
                "{name} repeats {}{}; the cards must differ",
                &RANKS[rank..=rank],
                &SUITS[suit..=suit]
            ));
        }
        known[rank] |= 1 << suit;
    }
    let mut counts = [0; NAMES.len()];
    count_patterns(&known.map(holdings), CARDS, &mut Vec::new(), &mut counts);
    let total: u32 = counts.iter().sum();
    let line = |(name, count)| format!("{name} {count} {}", decimal(f64::from(count) / f64::from(total)));
    Ok(NAMES.into_iter().zip(counts).map(line).collect::<Vec<_>>().join("\n"))
}

fn card(word: &str) -> Option<(usize, usize)> {
    let [rank, suit] = word.to_ascii_uppercase().into_bytes().try_into().ok()?;
    Some((RANKS.find(char::from(rank))?, SUITS.find(char::from(suit))?))
}

/// The ways to hold a given number of one rank's four cards.
#[derive(Default)]
struct Holding {
    ways: u32,
    /// Those of the ways that include each suit.
    with_suit: [u32; 4],
}

/// The holdings of 0 to 4 cards that include the known suits, given as bits.
fn holdings(known: u32) -> [Holding; 5] {
    let mut by_size: [Holding; 5] = Default::default();
    for suits in (0..16u32).filter(|suits| suits & known == known) {
        let holding = &mut by_size[suits.count_ones() as usize];
        holding.ways += 1;
        for (suit, ways) in holding.with_suit.iter_mut().enumerate() {
            *ways += suits >> suit & 1;
        }
    }
    by_size
}

/// The cards of one rank in a pattern.
struct Group<'a> {
    rank_bit: u32,
    size: usize,
    holding: &'a Holding,
}

/// Extends the pattern in every way by `cards` more cards of these ranks, and counts its hands.
fn count_patterns<'a>(
    ranks: &'a [[Holding; 5]],
    cards: usize,
    pattern: &mut Vec<Group<'a>>,
    counts: &mut [u32],
) {
    let [lower @ .., highest] = ranks else {
        if cards == 0 {
            count_hands(pattern, counts);
        }
        return;
    };
    if highest[0].ways > 0 {
        count_patterns(lower, cards, pattern, counts);
    }
    for (size, holding) in highest.iter().enumerate().take(cards + 1).skip(1) {
        pattern.push(Group { rank_bit: 1 << lower.len(), size, holding });
        count_patterns(lower, cards - size, pattern, counts);
        pattern.pop();
    }
}

fn count_hands(pattern: &[Group], counts: &mut [u32]) {
    let mut hands: u32 = pattern.iter().map(|group| group.holding.ways).product();
    for suit in 0..SUITS.len() {
        hands -= count_flushes(pattern, suit, 0, 1, counts);
    }
    counts[category_by_rank(pattern) as usize] += hands;
}

/// Counts and returns the flushes in a suit. The groups before these gave it `suited` ranks, in `ways` ways.
fn count_flushes(groups: &[Group], suit: usize, suited: u32, ways: u32, counts: &mut [u32]) -> u32 {
    if ways == 0 || suited.count_ones() as usize + groups.len() < 5 {
        return 0;
    }
    let [group, rest @ ..] = groups else {
        counts[if has_straight(suited) { Category::StraightFlush } else { Category::Flush } as usize] += ways;
        return ways;
    };
    let with = group.holding.with_suit[suit];
    count_flushes(rest, suit, suited | group.rank_bit, ways * with, counts)
        + count_flushes(rest, suit, suited, ways * (group.holding.ways - with), counts)
}

fn category_by_rank(pattern: &[Group]) -> Category {
    let (mut ranks, mut of_size) = (0, [0; 5]);
    for group in pattern {
        ranks |= group.rank_bit;
        of_size[group.size] += 1;
    }
    match (of_size[4], of_size[3], of_size[2]) {
        (1, _, _) => Category::FourOfAKind,
        (_, 2, _) | (_, 1, 1..) => Category::FullHouse,
        _ if has_straight(ranks) => Category::Straight,
        (_, 1, _) => Category::ThreeOfAKind,
        (_, _, 2..) => Category::TwoPair,
        (_, _, 1) => Category::OnePair,
        _ => Category::HighCard,
    }
}

fn has_straight(ranks: u32) -> bool {
    // The ace, bit 12, also goes below the two.
    let row = ranks << 1 | ranks >> 12;
    row & row >> 1 & row >> 2 & row >> 3 & row >> 4 != 0
}
