//! Times contenders in turn, so that a drifting machine slows all alike, and prints medians of their ratios.

use std::time::Instant;

use anyhow::Result;

/// Seconds, one for each round.
pub struct Times(pub Vec<f64>);

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

pub fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Like [`time_cold`], after one uncounted round that fills caches.
pub fn time_warm<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn() -> Result<()>; N],
) -> Result<[Times; N]> {
    contenders.iter().try_for_each(|contender| contender())?;
    time_cold(rounds, contenders)
}

pub fn time_cold<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn() -> Result<()>; N],
) -> Result<[Times; N]> {
    let mut times = [(); N].map(|()| Times(Vec::new()));
    for _ in 0..rounds {
        for (contender, times) in contenders.iter().zip(&mut times) {
            times.0.push(time(contender)?);
        }
    }
    Ok(times)
}

impl Times {
    /// The time of one of `count` equal parts.
    pub fn each_of(&self, count: u32) -> Self {
        Self(self.0.iter().map(|time| time / f64::from(count)).collect())
    }

    fn shown(&self) -> String {
        match median(self.0.clone()) {
            time if time < 1.0 => format!("{} ms", rounded(time * 1e3)),
            time => format!("{} s", rounded(time)),
        }
    }
}

pub fn ratio(work: &str, above: &Times, below: &Times, target: Target) {
    let ratios = Vec::from_iter(above.0.iter().zip(&below.0).map(|(above, below)| above / below));
    let [least, most] = [f64::min, f64::max].map(|pick| rounded(ratios.iter().copied().fold(f64::NAN, pick)));
    let range = if ratios.len() > 1 { format!("{least}–{most}") } else { String::new() };
    row(work, median(ratios), "×", target, [&range, &format!("{} / {}", above.shown(), below.shown())]);
}

pub fn figure(work: &str, value: f64, unit: &str, target: Target) {
    row(work, value, unit, target, ["", ""]);
}

fn row(work: &str, value: f64, unit: &str, target: Target, [range, times]: [&str; 2]) {
    let (target, is_met) = match target {
        Target::AtMost(bound) => (format!("≤ {bound}"), value <= bound),
        Target::AtLeast(bound) => (format!("≥ {bound}"), value >= bound),
        Target::None => (String::new(), true),
    };
    let missed = if is_met { "" } else { " **missed**" };
    println!("| {work} | {} {unit} | {range} | {target}{missed} | {times} |", rounded(value));
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// To three significant digits.
fn rounded(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}
