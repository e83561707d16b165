//! What this host offers a judge.
