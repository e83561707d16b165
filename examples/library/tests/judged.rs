#[test]
fn every_case_is_accepted() -> Result<(), domare::Error> {
    domare::Run::new("tests/cases").judge(env!("CARGO_BIN_EXE_mean"))?.assert_accepted();
    Ok(())
}
