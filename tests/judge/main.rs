//! Tests of the `judge` command, through the binary.

mod double_problem;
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
mod verify;
mod watch;
mod working_folder;
