//! What a program can and cannot do at each sandbox level, as root and as an ordinary user.

mod probe;

mod commands;
mod fallback;
mod files;
mod measurement;
mod neighbours;
mod quotas;
mod streams;
