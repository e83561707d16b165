//! Grades a whole contest.
