//! One trial in a process of its own, where its memory can be counted and a stall can be ended.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use bench_shared::Row;
use bench_shared::landscape::Landscape;
use tempfile::TempDir;

use super::export;
use super::plan::Job;
use crate::{Result, trial};

pub struct Launcher {
    /// For caches, pictures and models.
    scratch: TempDir,
    time_limit: Duration,
    cold: bool,
}

pub struct Outcome {
    pub rows: Vec<Row>,
    /// How the process ended, which explains any missing row.
    pub ending: String,
    /// It lasts until the next trial.
    pub picture: Option<PathBuf>,
}

impl Launcher {
    pub fn new(time_limit: Duration, cold: bool) -> Result<Self> {
        Ok(Self { scratch: tempfile::tempdir()?, time_limit, cold })
    }

    /// Calls `on_row` as soon as each row is there.
    pub fn run(
        &self,
        job: &Job,
        settings: &str,
        wants_picture: bool,
        mut on_row: impl FnMut(&Row),
    ) -> Result<Outcome> {
        let mut command = self.command(job, settings)?;
        let picture = (wants_picture && job.draws).then(|| self.scratch.path().join("picture.png"));
        if let Some(path) = &picture {
            command.arg("--picture").arg(path);
        }
        let pipelines = self.give_caches(&mut command, job)?;
        let cached_before = bytes_in(&pipelines);

        let child = command.stdout(Stdio::piped()).spawn();
        let child = child.map_err(|error| format!("cannot start {command:?}: {error}"))?;
        let mut rows = Vec::new();
        let ending = self.follow(child, |line| match serde_json::from_str(line) {
            Ok(row) => {
                let row = Row { contender: job.contender.clone(), ..row };
                on_row(&row);
                rows.push(row);
            }
            // A driver or a library may print too.
            Err(_) => eprintln!("{line}"),
        })?;

        if let ([row], true) = (&mut rows[..], job.draws) {
            row.note("pipelines", state_of_pipelines(cached_before, bytes_in(&pipelines)));
        }
        Ok(Outcome { rows, ending, picture })
    }

    fn command(&self, job: &Job, settings: &str) -> Result<Command> {
        let mut command = Command::new(job.peer.clone().map_or_else(env::current_exe, Ok)?);
        command.args((!job.is_peer()).then_some(trial::FLAG));
        command.args(job.cases.iter().map(ToString::to_string)).args(["--settings", settings]);
        if let Some(land) = Landscape::named(&job.cases[0].scene).filter(|_| job.is_peer()) {
            let path = self.scratch.path().join(land.name).with_extension("json");
            if !path.exists() {
                fs::write(&path, serde_json::to_vec(&export::models(land)?)?)?;
            }
            command.arg("--models").arg(path);
        }
        // glibc reads these only as a process starts.
        if settings.split('+').any(|it| it == "keep-memory") {
            command.env("MALLOC_MMAP_MAX_", "0").env("MALLOC_TRIM_THRESHOLD_", "68719476736");
        }
        Ok(command)
    }

    /// Gives a program caches of its own, so that what they hold is known. Returns the driver's.
    fn give_caches(&self, command: &mut Command, job: &Job) -> Result<PathBuf> {
        let caches =
            self.scratch.path().join(if job.is_peer() { &job.contender } else { "massdraw" });
        if self.cold && caches.exists() {
            fs::remove_dir_all(&caches)?;
        }
        let pipelines = caches.join("pipelines");
        fs::create_dir_all(&pipelines)?;
        command.env("MASSDRAW_CACHE", caches.join("shaders"));
        command
            .env("__GL_SHADER_DISK_CACHE_PATH", &pipelines)
            .env("MESA_SHADER_CACHE_DIR", &pipelines);
        Ok(pipelines)
    }

    /// Hands on each line that the child prints, and says how it ended.
    fn follow(&self, mut child: Child, mut on_line: impl FnMut(&str)) -> Result<String> {
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().ok_or("the trial has no pipe")?);
        thread::spawn(move || {
            output.lines().map_while(|it| it.ok()).try_for_each(|it| sender.send(it))
        });
        loop {
            match lines.recv_timeout(self.time_limit) {
                Ok(line) => on_line(&line),
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(format!("ended with {}", child.wait()?));
                }
                Err(RecvTimeoutError::Timeout) => {
                    child.kill()?;
                    child.wait()?;
                    return Ok(format!("no result in {:?}", self.time_limit));
                }
            }
        }
    }
}

/// Judges by the size of the driver's cache before and after a trial.
fn state_of_pipelines(before: u64, after: u64) -> &'static str {
    match (before, after) {
        (_, 0) => "unknown",
        (0, _) => "cold",
        _ if after == before => "cached",
        _ => "partly cached",
    }
}

fn bytes_in(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        _ => bytes_in(&entry.path()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}
