//! Darts, against the published table, other integrations, and seeded throws.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{assert_answers, assert_near, numbers};

/// Anticlockwise from the positive x axis.
const NUMBERS: [u32; 20] = [6, 13, 4, 18, 1, 20, 5, 12, 9, 14, 11, 8, 16, 7, 19, 3, 17, 2, 15, 10];

fn throw([x, y, h, v]: [f64; 4], random: &mut Pcg64) -> u32 {
    let mut uniform = || f64::from(random.next_u32()) / 2f64.powi(32);
    let (r, theta) = (uniform(), (360.0 * uniform()).to_radians());
    let (x, y) = (x + h * r * theta.cos(), y + v * r * theta.sin());
    let number = NUMBERS[((y.atan2(x).to_degrees() + 369.0) / 18.0) as usize % 20];
    match x.hypot(y) {
        ..6.35 => 50,
        ..15.9 => 25,
        99.0..107.0 => 3 * number,
        ..162.0 => number,
        ..170.0 => 2 * number,
        _ => 0,
    }
}

/// Requires a value within five standard errors of the samples' mean.
fn assert_plausible(value: f64, samples: &[f64], input: &str) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    assert_near(value, mean, 5.0 * (variance / count).sqrt(), input);
}

#[test]
fn agrees_with_seeded_throws() {
    let mut random = Pcg64::seed_from_u64(180);
    let games = [
        ([0.0, 103.0, 20.0, 20.0], 200),
        ([-120.0, 120.0, 1.0, 170.0], 0),
        ([120.0, -120.0, 170.0, 1.0], 60),
        ([80.0, -35.0, 12.0, 90.0], 101),
        ([3.0, 5.0, 14.0, 6.0], 150),
        ([-70.0, -20.0, 150.0, 100.0], 25),
    ];
    for (player @ [x, y, h, v], t) in games {
        let input = format!("{x} {y} {h} {v} {t}");
        let [points, turns] = numbers("darts", &input);
        let darts: Vec<f64> = (0..100_000).map(|_| throw(player, &mut random).into()).collect();
        assert_plausible(points, &darts, &input);
        let mut game = || {
            let (mut total, mut turns) = (0, 0.0);
            while total <= t {
                total += (0..3).map(|_| throw(player, &mut random)).sum::<u32>();
                turns += 1.0;
            }
            turns
        };
        assert_plausible(turns, &(0..10_000).map(|_| game()).collect::<Vec<_>>(), &input);
    }
}

#[test]
fn is_within_two_percent_of_the_published_simulations() {
    let aims = ["0 103", "-31.8288 -97.9588", "0 0", "-101.7319 16.1127"];
    let published = [
        (20, [5.275, 5.52, 6.074, 7.806]),
        (50, [9.01, 9.045, 9.656, 10.296]),
        (170, [15.172, 14.831, 12.247, 15.852]),
    ];
    for (spread, row) in published {
        for (aim, simulated) in aims.into_iter().zip(row) {
            let input = format!("{aim} {spread} {spread} 500");
            let [_, turns] = numbers("darts", &input);
            assert_near(turns, simulated, 0.02 * simulated, &input);
        }
    }
}

#[test]
fn a_total_equal_to_t_does_not_end_the_game() {
    let rows = [
        ("0 0 1 1 0", "50.0 1.0"),
        ("0 0 1 1 149", "50.0 1.0"),
        ("0 0 1 1 150", "50.0 2.0"),
        ("0 103 4 4 180", "60.0 2.0"),
    ];
    assert_answers("darts", 0.0, &rows);
}

/// These answers come from integrating along rays, in 80-bit floats, by the tanh-sinh rule.
#[test]
fn is_precise_on_wires_rings_tangents_and_thin_ellipses() {
    let rows = [
        ("120 120 1 170 1000", "3.87456400541 86.86780203351"),
        ("120 120 170 1 1000", "8.61910652363 39.50402635916"),
        ("-60 60 40 15 701", "11.87633166388 20.22383905617"),
        ("0 6.35 1 170 0", "18.71990351444 1.00000001046"),
        ("0 0 99 99 1000", "14.43232323232 23.71411786274"),
        ("0 0 170 1 1000", "16.05287706425 21.40226718633"),
        ("0.000000001 -99 1 1 1000", "6.00482288732 56.08029018091"),
        ("0 103 4 4 1000", "60.00000000000 6.00000000000"),
        ("0 102.9999 170 4 1000", "21.28692571087 16.35525475613"),
        ("-120 -120 1 1 1000", "17.76009513987 19.36461493212"),
        ("70.0035713375 70.0035713375 8 8 333", "22.14149031684 5.63547284584"),
    ];
    assert_answers("darts", 1e-9, &rows);
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("0 103 20 20 500", "35.003201231 5.349449940"),
        ("-31.8288 -97.9588 20 20 500", "33.481994298 5.536618812"),
        ("0 0 20 20 500", "29.965000000 6.111153453"),
        ("-101.7319 16.1127 20 20 500", "23.008340323 7.802041886"),
        ("0 103 50 50 500", "19.646346353 9.150325390"),
        ("-31.8288 -97.9588 50 50 500", "19.822074581 9.044856786"),
        ("0 0 50 50 500", "18.286000000 9.723424523"),
        ("-101.7319 16.1127 50 50 500", "17.123850662 10.305594512"),
        ("0 103 170 170 500", "11.499319767 15.258900189"),
        ("-31.8288 -97.9588 170 170 500", "11.763838878 14.902292780"),
        ("0 0 170 170 500", "14.272352941 12.294939148"),
        ("-101.7319 16.1127 170 170 500", "10.906625462 15.950122074"),
        ("0 0 1 1 500", "50.000000000 4.000000000"),
        ("0 107 5 9 300", "39.465602416 3.187743447"),
    ];
    assert_answers("darts", 2e-9, &rows);
    // That program's turns are 1.5e-8 too high here: see the same input above.
    assert_answers("darts", 2e-8, &[("120 120 1 170 1000", "3.874564005 86.867802049")]);
}
