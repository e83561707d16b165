//! The `judge` command. Its body lives in the library, so that the modules it uses can stay private.

fn main() -> std::process::ExitCode {
    domare::cli::main()
}
