//! How the benchmark starts a contender, and what that prints.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use crate::{Row, process};

/// A scene at one size, written `NAME:COUNT`.
#[derive(Clone, PartialEq)]
pub struct Case {
    /// The scene's name.
    pub scene: String,
    /// Above 0.
    pub count: usize,
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scene, count) = text.split_once(':').ok_or(format!("{text} is not NAME:COUNT"))?;
        match count.parse() {
            Ok(count @ 1..) => Ok(Self { scene: scene.to_owned(), count }),
            _ => Err(format!("the count in {text} is not a whole number above 0")),
        }
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.scene, self.count)
    }
}

/// Times scenes in this process, and prints a line of JSON for each. `cargo xtask bench` starts it.
#[derive(clap::Parser)]
pub struct Trial {
    /// Each as NAME:COUNT.
    #[arg(required = true)]
    pub cases: Vec<Case>,
    /// How to do the work.
    #[arg(long, default_value = "default")]
    pub settings: String,
    /// Where to save what was drawn.
    #[arg(long)]
    pub picture: Option<PathBuf>,
    /// The file in which the benchmark has put a landscape's models.
    #[arg(long)]
    pub models: Option<PathBuf>,
}

impl Trial {
    /// Prints each case's row or error.
    pub fn run<E: Display>(&self, mut measure: impl FnMut(&Case) -> Result<Row, E>) -> ExitCode {
        let mut outcome = ExitCode::SUCCESS;
        for case in &self.cases {
            process::forget_peak();
            match measure(case) {
                Ok(mut row) => {
                    (row.scene, row.instances) = (case.scene.clone(), case.count);
                    row.host_bytes = process::peak_bytes();
                    println!("{}", serde_json::to_string(&row).expect("a row's keys are strings"));
                }
                Err(error) => {
                    eprintln!("error: {case}: {error:#}");
                    outcome = ExitCode::FAILURE;
                }
            }
        }
        outcome
    }
}
