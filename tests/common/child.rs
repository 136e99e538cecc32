//! Tests that need an environment of their own.
#![allow(dead_code, reason = "no one binary uses all of it")]

use std::process::Command;

use crate::common::TestResult;

const MARK: &str = "MASSDRAW_TEST_CHILD";

/// Whether this process is one that [`run_again`] started.
pub fn is_child() -> bool {
    std::env::var_os(MARK).is_some()
}

/// Runs the current test again in a process that `prepare` has set up, and fails if that does.
pub fn run_again(prepare: impl FnOnce(&mut Command) -> &mut Command) -> TestResult {
    output_of_rerun(prepare).map(drop)
}

/// Runs `test` in a process of its own, where no other test opens devices or takes memory.
pub fn alone(test: impl FnOnce() -> TestResult) -> TestResult {
    if is_child() {
        test()
    } else {
        output_of_rerun(|command| command).map(|text| print!("{text}"))
    }
}

/// Like [`run_again`], and gives what the process printed.
pub fn output_of_rerun(prepare: impl FnOnce(&mut Command) -> &mut Command) -> TestResult<String> {
    let test = std::thread::current().name().ok_or("the test has no name")?.to_owned();
    let mut command = Command::new(std::env::current_exe()?);
    let output = prepare(
        command.args([&test, "--exact", "--include-ignored", "--nocapture"]).env(MARK, "1"),
    )
    .output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
    Ok(text)
}
