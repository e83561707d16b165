//! Tests of the `judge` command, through the binary.

mod doubling;
mod matrix;
mod processes;
mod support;

mod agreement;
mod bundled;
mod check;
mod checkers;
mod compile;
mod confinement;
mod contest;
mod declaration;
mod doctor;
mod export;
mod fair_verdicts;
mod folders;
mod generate;
mod generated;
mod guesses;
mod host;
mod interactive;
mod killed;
mod languages;
mod layers;
mod library;
mod new;
mod package_rules;
mod packages;
mod run;
mod running;
mod stress;
mod tasks;
mod verify;
mod watch;
mod working_folder;
