//! The flags of the Kattis default validator.

use super::{Bound, Comparison, Error, KattisRules, Mode, Tolerance};

impl Comparison {
    /// Of repeated tolerances the last counts, since a group's flags follow the problem's.
    pub fn from_kattis_flags(flags: &[String]) -> Result<Self, Error> {
        let mut rules = KattisRules::default();
        let (mut absolute, mut relative) = (None, None);
        let mut words = flags.iter();
        while let Some(flag) = words.next() {
            let mut bound = || read_bound(words.next().ok_or_else(|| Error::FlagWithoutValue(flag.clone()))?);
            match flag.as_str() {
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.space_change_sensitive = true,
                "float_absolute_tolerance" => absolute = bound()?,
                "float_relative_tolerance" => relative = bound()?,
                "float_tolerance" => {
                    absolute = bound()?;
                    relative = absolute.clone();
                }
                _ => return Err(Error::UnknownFlag(flag.clone())),
            }
        }
        Ok(Self { mode: Mode::Tokens, tolerance: Tolerance { absolute, relative }, kattis: Some(rules) })
    }
}

/// A negative tolerance turns the bound off, as in the Kattis validator.
fn read_bound(text: &str) -> Result<Option<Bound>, Error> {
    match (text.parse(), text.strip_prefix('-')) {
        (Err(_), Some(size)) if size.parse::<Bound>().is_ok() => Ok(None),
        (bound, _) => bound.map(Some),
    }
}
