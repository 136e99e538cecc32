//! Times Bevy on one of the benchmark's scenes. `docs/peers.md` gives the method.

mod clouds;
mod lambert;
mod landscapes;
mod levels;
mod measure;
mod motion;
mod pacing;
mod picture;
mod scenes;
mod settings;
mod skins;
mod solids;
mod sprites;
mod tagged;
mod texture;
mod view;

use std::process::ExitCode;

use anyhow::{Error, Result, ensure};
use bench_shared::{Case, Row, Trial};
use clap::Parser;

use crate::scenes::Setup;

fn main() -> ExitCode {
    let trial = Trial::parse();
    trial.run(|case| measure(&trial, case))
}

fn measure(trial: &Trial, case: &Case) -> Result<Row> {
    ensure!(trial.cases.len() == 1, "Bevy's thread pools are global, so a process takes one scene");
    let setup = Setup {
        count: case.count,
        settings: trial.settings.parse().map_err(Error::msg)?,
        models: match &trial.models {
            Some(path) => serde_json::from_slice(&std::fs::read(path)?)?,
            None => Vec::new(),
        },
    };
    let (row, picture) = measure::measure(scenes::named(&case.scene)?, &setup)?;
    if let Some(path) = &trial.picture {
        picture.save(path)?;
    }
    Ok(row)
}
