//! What the commands do with one problem. No workflow uses another.

pub mod doctor;
pub mod export;
pub mod generate;
pub mod listen;
pub mod scaffold;
pub mod stress;
pub mod verify;
