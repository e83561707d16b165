//! Finds the allowed integer nearest to one end of a range, given a test that can rule out a whole part of it.

/// The most parts that one search looks at.
const MAX_STEPS: usize = 2000;

/// The least and the greatest integer of a range.
pub type Span = (i128, i128);

/// Tries the end itself first.
pub fn nearest(within: Span, upwards: bool, mut allows: impl FnMut(Span) -> bool) -> Option<i128> {
    let end = if upwards { within.0 } else { within.1 };
    if within.0 > within.1 {
        None
    } else if allows((end, end)) {
        Some(end)
    } else {
        bisect(within, upwards, allows)
    }
}

/// Halves the parts that cannot be ruled out whole.
pub fn bisect(within: Span, upwards: bool, mut allows: impl FnMut(Span) -> bool) -> Option<i128> {
    let mut pending = vec![within];
    for _ in 0..MAX_STEPS {
        let (low, high) = pending.pop()?;
        if !allows((low, high)) {
            continue;
        }
        if low == high {
            return Some(low);
        }
        let middle = low + (high - low) / 2;
        let (lower, upper) = ((low, middle), (middle + 1, high));
        pending.extend(if upwards { [upper, lower] } else { [lower, upper] });
    }
    None
}
