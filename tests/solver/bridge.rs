//! Bridge, against the published percentages and a twin that goes through every deal.

use crate::{assert_answers, assert_near, numbers};

/// The cards as bits: the king, the queen, the low cards, and then the other suits.
const KING: usize = 1;
const QUEEN: usize = 2;

/// How many of the 10,400,600 deals give West each selection of the first eight cards.
fn deals() -> [f64; 256] {
    let mut deals = [0.0; 256];
    let mut west: usize = (1 << 13) - 1;
    while west < 1 << 26 {
        deals[west & 255] += 1.0;
        // The next larger number with as many bits set.
        let carried = west + (1 << west.trailing_zeros());
        west = carried | (west ^ carried) >> (west.trailing_zeros() + 2);
    }
    deals
}

/// The prior chances of the deals that fit the play: with the queen in West's hand, and in East's.
fn priors(deals: &[f64; 256], m: u32) -> (f64, f64) {
    let low_cards = ((1 << m) - 1) << 2;
    let chance = |queen| {
        let fits = |west: &usize| west & (KING | QUEEN) == queen && (west & low_cards).count_ones() >= 2;
        (0..256).filter(fits).map(|west| deals[west]).sum::<f64>() / deals.iter().sum::<f64>()
    };
    (chance(QUEEN), chance(0))
}

#[test]
fn agrees_with_going_through_every_deal() {
    let deals = deals();
    for m in 2..=6 {
        let (west, east) = priors(&deals, m);
        for q in [0.0, 0.125, 0.5, 0.93, 1.0] {
            let input = format!("{m} {q}");
            let [finesse, break_even] = numbers("bridge", &input);
            assert_near(finesse, west / (west + q * east), 1e-12, &input);
            assert_near(west / (west + break_even * east), 0.5, 1e-12, &input);
        }
    }
}

#[test]
fn gives_the_published_percentages() {
    let (king_alone, king_and_queen) = priors(&deals(), 2);
    assert_eq!(format!("{:.2} {:.2}", 100.0 * king_alone, 100.0 * king_and_queen), "6.22 6.78");
    let [finesse, break_even] = numbers("bridge", "2 0.5");
    assert_near(finesse, 6.22 / (6.22 + 6.78 / 2.0), 5e-4, "from the published priors");
    assert_near(finesse, 2.0 / 3.0, 0.025, "about two times in three");
    assert_near(break_even, 0.92, 0.005, "about 92%");
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("2 0.5", "0.647058823529 0.916666666667"),
        ("2 1", "0.478260869565 0.916666666667"),
        ("2 0", "1.000000000000 0.916666666667"),
        ("6 0.5", "0.677388382141 1.049851190476"),
    ];
    assert_answers("bridge", 2e-12, &rows);
}
