//! One scene under one choice of settings, in a process of its own: Bevy's thread pools are global,
//! peak memory is counted by process, and a stalled process can be ended.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use serde_json::Value;

use crate::measure::measure;
use crate::scenes;
use crate::settings::{Setting, Settings};

/// The first argument of a trial's process.
pub const FLAG: &str = "--trial";

#[derive(Parser)]
pub struct Trial {
    pub scene: String,
    pub count: usize,
    pub settings: Settings,
    /// Where to save the picture if this trial is the fastest so far.
    #[arg(long)]
    pub picture: Option<PathBuf>,
    /// The least milliseconds a frame so far.
    #[arg(long)]
    pub to_beat: Option<f64>,
}

impl Trial {
    pub fn is_won_by(&self, row: &Value) -> bool {
        self.to_beat.is_none_or(|best| row["ms"].as_f64().is_some_and(|ms| ms < best))
    }

    /// Runs in a child process, and returns its row.
    pub fn run_apart(&self, limit: Duration) -> Result<Value> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([FLAG, &self.scene, &self.count.to_string(), &self.settings.to_string()]);
        if let Some(path) = &self.picture {
            command.arg("--picture").arg(path);
        }
        if let Some(ms) = self.to_beat {
            command.args(["--to-beat", &ms.to_string()]);
        }
        if self.settings.has(Setting::KeepMemory) {
            command.env("MALLOC_MMAP_MAX_", "0").env("MALLOC_TRIM_THRESHOLD_", "68719476736");
        }
        // One row fits the pipe, so the child never waits for a reader.
        let (mut child, start) = (command.stdout(Stdio::piped()).spawn()?, Instant::now());
        while child.try_wait()?.is_none() {
            if start.elapsed() > limit {
                child.kill()?;
                child.wait()?;
                bail!("no result in {limit:?}");
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "failed with {}", output.status);
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Runs in this process, and prints its row.
    pub fn run_here(&self) -> Result<()> {
        let (mut row, picture) = measure(scenes::named(&self.scene)?, self.count, &self.settings)?;
        (row["scene"], row["instances"]) = (self.scene.as_str().into(), self.count.into());
        (row["contender"], row["settings"]) = ("bevy".into(), self.settings.to_string().into());
        if let Some(path) = self.picture.as_ref().filter(|_| self.is_won_by(&row)) {
            picture.save(path)?;
        }
        println!("{row}");
        Ok(())
    }
}
