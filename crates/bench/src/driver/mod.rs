//! Runs the trials, keeps each contender's best, and reports them.

mod child;
mod export;
mod peers;
mod plan;

use std::path::Path;
use std::time::Duration;

use bench_shared::{Case, Row};
use serde_json::Map;

use self::child::Launcher;
use self::plan::Job;
use crate::{Arguments, Result, report};

pub fn run(arguments: &Arguments) -> Result {
    let jobs = plan::jobs(arguments)?;
    // A path that cannot be written fails now, and not after the first trial.
    arguments.files.write(&[])?;
    if let Some(folder) = &arguments.pictures {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    let launcher = Launcher::new(Duration::from_secs(arguments.time_limit), arguments.cold)?;
    let (mut rows, mut faults) = (Vec::<Row>::new(), Vec::new());
    for job in &jobs {
        let best = best_rows(job, &launcher, arguments)?;
        for (case, row) in job.cases.iter().zip(best) {
            match row {
                None => faults.push(format!("{} has no result for {case}", job.contender)),
                Some(row) => {
                    faults.extend(disagreement(&rows, &row));
                    rows.push(row);
                }
            }
        }
        // A whole run is long enough to be interrupted.
        arguments.files.write(&rows)?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}

/// For each case, the row of the fastest settings, with the time or failure of each under `tried`.
fn best_rows(job: &Job, launcher: &Launcher, arguments: &Arguments) -> Result<Vec<Option<Row>>> {
    let mut results = vec![(None::<Row>, Map::new()); job.cases.len()];
    for settings in &job.candidates {
        let outcome = launcher.run(job, settings, arguments.pictures.is_some(), |row| {
            println!("{}  {}", report::line(row), if job.is_peer() { settings } else { "" });
            if arguments.passes {
                println!("    {}", serde_json::json!(row));
            }
        })?;
        for (case, (best, tried)) in job.cases.iter().zip(&mut results) {
            let is_of_case = |row: &&Row| (&row.scene, row.instances) == (&case.scene, case.count);
            let Some(mut row) = outcome.rows.iter().find(is_of_case).cloned() else {
                eprintln!("{case} {} {settings}: {}", job.contender, outcome.ending);
                tried.insert(settings.clone(), outcome.ending.as_str().into());
                continue;
            };
            tried.insert(settings.clone(), row.ms.into());
            if best.as_ref().is_none_or(|best| row.ms < best.ms) {
                row.note("settings", settings.as_str());
                *best = Some(row);
                if let Some((picture, folder)) =
                    outcome.picture.as_ref().zip(arguments.pictures.as_ref())
                {
                    keep(picture, folder, case, &job.contender)?;
                }
            }
        }
    }
    let finish = |(mut best, tried): (Option<Row>, Map<_, _>)| {
        best.iter_mut().filter(|_| tried.len() > 1).for_each(|it| it.note("tried", tried.clone()));
        best
    };
    Ok(results.into_iter().map(finish).collect())
}

fn keep(picture: &Path, folder: &Path, case: &Case, contender: &str) -> Result {
    let path = folder.join(format!("{}-{}-{contender}.png", case.scene, case.count));
    std::fs::copy(picture, &path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(())
}

/// Times mean nothing unless all contenders got the same result.
fn disagreement(earlier: &[Row], row: &Row) -> Option<String> {
    let checksum = row.details.get("checksum")?;
    let differs = |it: &Row| it.details.get("checksum").is_some_and(|other| other != checksum);
    let other = earlier.iter().find(|it| it.is_same_work(row) && differs(it))?;
    let Row { contender, scene, instances, .. } = row;
    Some(format!(
        "{contender} and {} got different results in {scene}:{instances}",
        other.contender
    ))
}
