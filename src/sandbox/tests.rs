//! The sandbox through its own interface. What programs can and cannot do is tested through `judge run`.

use super::*;
use crate::units::Limits;

#[test]
fn a_program_reads_its_input_and_exits() {
    let mut sandbox = Sandbox::start(Level::best(), &View::default()).unwrap();
    let mut output = Vec::new();
    let exit =
        sandbox.run(&Command::new("cat", Limits::default()), Input::Bytes(b"hi"), &mut output).unwrap();
    assert_eq!((exit.ending, output.as_slice()), (Ending::Exited(0), &b"hi"[..]));
}
