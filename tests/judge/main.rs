//! Tests of the `judge` command, through the binary.

mod double_problem;
mod matrix;
mod processes;
mod support;

mod agreement;
mod bundled;
mod check;
mod checkers;
mod cms;
mod compile;
// Its probe makes calls that only Linux has.
#[cfg(target_os = "linux")]
mod confinement;
mod contest;
mod debug;
mod declaration;
mod doctor;
mod evidence;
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
mod links;
mod listen;
mod new;
mod package_rules;
mod packages;
mod run;
mod running;
mod serve;
mod statement;
mod stress;
mod tasks;
mod tps;
mod verify;
mod watch;
mod working_folder;
