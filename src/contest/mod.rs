//! Grades a whole contest.

mod listing;
mod standings;
