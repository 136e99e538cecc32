//! Running an example under validation.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use massdraw::Image;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::TestResult;
use crate::picture::pixels;

/// Where the examples are. `cargo test --test examples` does not build them, so this does.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let this = std::env::current_exe().expect("the test has a path");
    let above = this.ancestors().nth(2).expect("tests are two folders deep");
    // A bundle has no cargo, and keeps them above its tests.
    let Some(cargo) = std::env::var_os("CARGO") else { return above.to_owned() };
    let mut build = Command::new(cargo);
    build.args(["build", "--quiet", "--workspace", "--examples"]);
    build.args((!cfg!(debug_assertions)).then_some("--release"));
    assert!(build.status().expect("cargo runs").success(), "the examples do not build");
    above.join("examples")
});

/// An example's command line, without a display. It saves its picture and its JSON.
pub struct Program {
    command: Command,
    folder: TempDir,
}

/// An example that has started. It is ended on drop, so that a failed test leaves none behind.
pub struct Running {
    child: Child,
    folder: TempDir,
}

/// What an example left.
pub struct Outcome {
    pub picture: Image,
    pub json: Value,
    pub printed: String,
}

/// A short, small, headless run. `line` is the example's name and then flags, split at spaces.
pub fn headless(line: &str) -> TestResult<Outcome> {
    Program::headless(line)?.start()?.finish()
}

/// The share of pixels that differ between the third frame and the twentieth.
pub fn motion(line: &str) -> TestResult<f64> {
    let (early, late) = (headless(line)?, headless(&format!("{line} --frames 20"))?);
    assert_eq!(late.count("bytes_uploaded"), 0, "the GPU should do all the moving");
    let moved = pixels(&early.picture).zip(pixels(&late.picture)).filter(|(a, b)| a != b);
    Ok(moved.count() as f64 / pixels(&early.picture).count() as f64)
}

impl Program {
    pub fn new(line: &str) -> TestResult<Self> {
        let (folder, mut words) = (tempfile::tempdir()?, line.split_whitespace());
        let mut command = Command::new(FOLDER.join(words.next().ok_or("no example is named")?));
        command.args(words).current_dir(folder.path()).env("MASSDRAW_VALIDATION", "1");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        Ok(Self { command, folder }
            .unless_given("--png", "out.png")
            .unless_given("--json", "out.json"))
    }

    pub fn headless(line: &str) -> TestResult<Self> {
        let program = Self::new(&format!("{line} --headless"))?;
        Ok(program.unless_given("--frames", "3").unless_given("--size", "160x90"))
    }

    /// Adds a flag with its value, if the line lacks it.
    pub fn unless_given(mut self, flag: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        if self.command.get_args().all(|word| word != flag) {
            self.command.arg(flag).arg(value);
        }
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn start(mut self) -> TestResult<Running> {
        println!("{:?}", self.command);
        let log = std::fs::File::create(self.folder.path().join("log"))?;
        let child =
            self.command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
        Ok(Running { child, folder: self.folder })
    }

    /// The message with which the example must fail.
    pub fn refusal(self) -> TestResult<String> {
        let (succeeded, printed) = self.start()?.wait()?;
        assert!(
            !succeeded && printed.contains("error: ") && !printed.contains("panicked"),
            "{printed}"
        );
        Ok(printed)
    }
}

impl Running {
    /// Waits for the example, which must succeed.
    pub fn finish(mut self) -> TestResult<Outcome> {
        let (succeeded, printed) = self.wait()?;
        assert!(succeeded, "{printed}");
        let json = serde_json::from_slice(&std::fs::read(self.folder.path().join("out.json"))?)?;
        Ok(Outcome { picture: Image::load(self.folder.path().join("out.png"))?, json, printed })
    }

    fn wait(&mut self) -> TestResult<(bool, String)> {
        Ok((self.child.wait()?.success(), std::fs::read_to_string(self.folder.path().join("log"))?))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Outcome {
    /// A whole number from the JSON.
    #[track_caller]
    pub fn count(&self, field: &str) -> u64 {
        self.json[field].as_u64().unwrap_or_else(|| panic!("no {field} in {:#}", self.json))
    }

    /// The share of pixels whose colour is not the most common one.
    pub fn coverage(&self) -> f64 {
        let mut pixels: Vec<_> = pixels(&self.picture).collect();
        pixels.sort_unstable();
        let background = pixels.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        1.0 - background as f64 / pixels.len() as f64
    }
}
