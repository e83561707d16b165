//! Darts: the expected points of a dart, and the expected turns to pass t points.
//!
//! Put the aim at the origin and scale the ellipse to the unit disc. A thin wedge dθ out to radius ρ then
//! catches min(ρ, 1)·dθ/2π of the darts, so by Green's theorem a cell's chance is the integral of that
//! around its four edges. The integrand is bounded wherever the aim lies, on a wire too, and smooth
//! except at ρ = 0 and ρ = 1. Halving the edges near those lets Gauss's rule reach about 1e-12.
//!
//! The turns follow from a recurrence over the points still to pass, in O(180·t).

use std::f64::consts::TAU;

use crate::input::Input;

/// Clockwise from the top.
const SECTORS: [usize; 20] = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5];
const RADII: [f64; 7] = [0.0, 6.35, 15.9, 99.0, 107.0, 162.0, 170.0];

/// The positive nodes of the 8-point Gauss–Legendre rule on [−1, 1], with their weights.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_27),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_48),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_26),
];

pub fn solve(input: &mut Input) -> Result<String, String> {
    let x = input.real("x", -120.0..=120.0)?;
    let y = input.real("y", -120.0..=120.0)?;
    let h = input.real("h", 1.0..=170.0)?;
    let v = input.real("v", 1.0..=170.0)?;
    let t = input.count("t", 0..=1000)?;
    let dart = Throw { x, y, h, v }.chances();
    let points: f64 = dart.iter().enumerate().map(|(points, chance)| points as f64 * chance).sum();
    // Further decimals would show the integration's error, and differ between maths libraries.
    Ok(format!("{points:.9} {:.9}", expected_turns(&dart, t)))
}

struct Throw {
    x: f64,
    y: f64,
    h: f64,
    v: f64,
}

/// A radius on the board, and an angle clockwise from the top.
type Polar = (f64, f64);

impl Throw {
    /// The chance of each score from 0 to 60.
    fn chances(&self) -> Vec<f64> {
        let mut chances = vec![0.0; 61];
        for (index, number) in SECTORS.into_iter().enumerate() {
            let [left, right] = [-0.5, 0.5].map(|side| (index as f64 + side) * TAU / 20.0);
            for (ring, points) in [50, 25, number, 3 * number, number, 2 * number].into_iter().enumerate() {
                let (inner, outer) = (RADII[ring], RADII[ring + 1]);
                let anticlockwise =
                    [(inner, right), (outer, right), (outer, left), (inner, left), (inner, right)];
                chances[points] +=
                    anticlockwise.windows(2).map(|edge| self.along(edge[0], edge[1])).sum::<f64>() / TAU;
            }
        }
        chances[0] = 1.0 - chances.iter().sum::<f64>();
        chances
    }

    /// The integral of min(ρ, 1)·dθ along an arc or a straight wire.
    fn along(&self, from: Polar, to: Polar) -> f64 {
        let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        let (outwards, around) = ((to.0 - from.0) / 2.0, (to.1 - from.1) / 2.0);
        let (mut integral, mut magnitude, mut least, mut most) = (0.0, 0.0, f64::MAX, 0.0);
        for (node, weight) in GAUSS {
            for node in [-node, node] {
                let radius = middle.0 + node * outwards;
                let (sin, cos) = (middle.1 + node * around).sin_cos();
                let (x, y) = ((radius * sin - self.x) / self.h, (radius * cos - self.y) / self.v);
                let dx = (outwards * sin + around * radius * cos) / self.h;
                let dy = (outwards * cos - around * radius * sin) / self.v;
                let rho_squared = x * x + y * y;
                if rho_squared > 0.0 {
                    let term = weight * (x * dy - y * dx) / rho_squared.max(rho_squared.sqrt());
                    integral += term;
                    magnitude += term.abs();
                }
                (least, most) = (rho_squared.min(least), rho_squared.max(most));
            }
        }
        // Along an edge ρ² is close to a low polynomial, so its range at the nodes shows all that it nears.
        let spread = most - least;
        let nears_aim = least < 16.0 * spread && magnitude > 1e-12;
        let nears_rim = least - spread < 1.0 && 1.0 < most + spread && spread * magnitude > 1e-13;
        if nears_aim || nears_rim { self.along(from, middle) + self.along(middle, to) } else { integral }
    }
}

fn expected_turns(dart: &[f64], t: usize) -> f64 {
    let turn = add(&add(dart, dart), dart);
    // turns[s] is the expected number of turns to score more than s. A turn of no points starts over.
    let mut turns: Vec<f64> = Vec::new();
    for _ in 0..=t {
        let later: f64 = turn[1..].iter().zip(turns.iter().rev()).map(|(chance, turns)| chance * turns).sum();
        turns.push((1.0 + later) / (1.0 - turn[0]));
    }
    turns[t]
}

/// The distribution of the sum of two independent scores.
fn add(first: &[f64], second: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; first.len() + second.len() - 1];
    for (a, p) in first.iter().enumerate() {
        for (b, q) in second.iter().enumerate() {
            sum[a + b] += p * q;
        }
    }
    sum
}
