//! Reads the number at the start of a text as the nearest double.

use super::spool::Text;

/// Longer numbers are not read as doubles: `fast_float2` truncates the huge exponents that they could offset.
const MAX_TOKEN_BYTES: usize = 1000;
/// So many digits, and their power of ten, are exact in a double.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [u64; EXACT_DIGITS + 1] = {
    let (mut powers, mut at) = ([1; EXACT_DIGITS + 1], 1);
    while at <= EXACT_DIGITS {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

pub struct Double<'a> {
    /// The nearest to the token, which may also be `nan` or `inf`.
    pub value: f64,
    pub token: &'a [u8],
    pub has_point: bool,
}

/// `None` unless the whole token is read.
pub fn parse(token: Text<'_>) -> Option<Double<'_>> {
    let Text::Memory(bytes) = token else { return None };
    parse_start(bytes).filter(|read| read.token.len() == bytes.len())
}

#[inline(always)]
pub fn parse_start(text: &[u8]) -> Option<Double<'_>> {
    if let Some((value, length)) = text.first_chunk().and_then(parse_fixed) {
        return Some(Double { value, token: &text[..length], has_point: true });
    }
    let (value, length) =
        fast_float2::parse_partial(text).ok().filter(|&(_, length)| length <= MAX_TOKEN_BYTES)?;
    let token = &text[..length];
    Some(Double { value, token, has_point: token.contains(&b'.') })
}

/// A fast path for the usual shape, `-123.456`, on which `fast_float2` takes twice as long.
#[inline(always)]
fn parse_fixed(text: &[u8; 40]) -> Option<(f64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (mut digits, mut point) = (0, sign);
    while point < EXACT_DIGITS && text[point].is_ascii_digit() {
        digits = 10 * digits + u64::from(text[point] - b'0');
        point += 1;
    }
    if text[point] != b'.' {
        return None;
    }
    let mut end = point + 1;
    if let Some(eight) = eight_digits(*text[end..].first_chunk()?) {
        digits = digits.wrapping_mul(POWERS_OF_TEN[8]).wrapping_add(eight);
        end += 8;
    }
    while end < text.len() - 1 && text[end].is_ascii_digit() {
        digits = digits.wrapping_mul(10).wrapping_add(u64::from(text[end] - b'0'));
        end += 1;
    }
    if !(1..=EXACT_DIGITS).contains(&(end - sign - 1)) || text[end] > b' ' {
        return None;
    }
    let size = digits as i64 as f64 / POWERS_OF_TEN[end - point - 1] as i64 as f64;
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), end))
}

/// Parses eight ASCII digits at once (SWAR): joins neighbours into pairs, then fours, then all eight.
#[inline(always)]
fn eight_digits(bytes: [u8; 8]) -> Option<u64> {
    const ONES: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(bytes) ^ (ONES * u64::from(b'0'));
    if (values | values.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80) != 0 {
        return None;
    }
    let pairs = (values * 10 + (values >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours & 0xffff) * 10_000 + (fours >> 32))
}

#[cfg(test)]
mod tests {
    use super::parse_start;

    #[test]
    fn every_kind_of_byte_at_every_place_is_read_as_the_standard_library_reads_it() {
        let digits = b"987654321098765432";
        for (length, point) in
            (1..=digits.len()).flat_map(|length| (0..length).map(move |point| (length, point)))
        {
            for (at, byte) in (0..length).flat_map(|at| b"09./:-+e,\0\xb5\xff".map(|byte| (at, byte))) {
                let mut text = [&digits[..length], &[b' '; 40]].concat();
                text[point] = b'.';
                text[at] = byte;
                let expected = str::from_utf8(&text[..length]).ok().and_then(|token| token.parse().ok());
                let read =
                    parse_start(&text).filter(|read| read.token.len() == length).map(|read| read.value);
                assert_eq!(read, expected, "{}", text.escape_ascii());
            }
        }
    }
}
