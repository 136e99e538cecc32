//! Rows as text, JSON, tables and a chart.

mod chart;
mod tables;

use std::path::{Path, PathBuf};

use bench_shared::Row;

use crate::Result;

#[derive(clap::Args)]
pub struct Files {
    /// Where to write the rows as JSON.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Where to write them as Markdown tables.
    #[arg(long, value_name = "FILE")]
    tables: Option<PathBuf>,
    /// Where to write an SVG chart of the scenes that Bevy drew too.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Files {
    pub fn write(&self, rows: &[Row]) -> Result {
        let save = |path: &Option<PathBuf>, text: String| match path {
            Some(path) => {
                std::fs::write(path, text).map_err(|it| format!("{}: {it}", path.display()))
            }
            None => Ok(()),
        };
        save(&self.json, serde_json::to_string_pretty(rows)?)?;
        save(&self.tables, tables::markdown(rows))?;
        Ok(save(&self.chart, chart::svg(rows))?)
    }
}

pub fn read(path: &Path) -> Result<Vec<Row>> {
    let read = || -> Result<_> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    read().map_err(|error| format!("{}: {error}", path.display()).into())
}

pub fn line(row: &Row) -> String {
    let Row { scene, instances, contender, ms, p99_ms, cpu_ms, first_frame_ms, .. } = row;
    format!(
        "{scene:<16} {instances:>10} {contender:<21} {ms:>9.3} ms  p99 {p99_ms:>9.3}  \
         cpu {cpu_ms:>8.3}  first {first_frame_ms:>5.0}  MB host {:>5} gpu {:>5}",
        megabytes(row.host_bytes),
        megabytes(row.gpu_bytes),
    )
}

/// The rows of each scene and size, in the order in which those first appear.
fn by_case<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Vec<&'a Row>> {
    let mut cases: Vec<Vec<&Row>> = Vec::new();
    for row in rows {
        match cases.iter_mut().find(|case| case[0].is_same_work(row)) {
            Some(case) => case.push(row),
            None => cases.push(vec![row]),
        }
    }
    cases
}

/// A contender's row among those of one case. If it was timed again, the last counts.
fn of<'a>(case: &[&'a Row], contender: &str) -> Option<&'a Row> {
    case.iter().rfind(|row| row.contender == contender).copied()
}

/// With two or three significant digits, and all those before the point.
fn short(number: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().take_while(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}

/// With commas between the thousands.
fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map(|it| grouped((it as f64 / 1e6).round() as usize)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows() -> Vec<Row> {
        let row = |(scene, contender, ms): (&str, &str, f64)| Row {
            device: "<A & B>".into(),
            scene: scene.into(),
            instances: 1_048_576,
            contender: contender.into(),
            ms,
            ..Row::default()
        };
        let times = [
            ("cloud", "massdraw", 0.4),
            ("scan", "massdraw", 0.02),
            ("cloud", "bevy", 12.0),
            ("scan", "cub", 0.018),
        ];
        times.map(row).to_vec()
    }

    #[test]
    fn tables_give_each_peers_time_and_ratio() {
        let text = tables::markdown(&rows());
        assert!(text.contains("| `cloud` | 1,048,576 | 0.40 | 12.0 | 30.0 |"), "{text}");
        assert!(text.contains("| `scan` | 1,048,576 | 0.020 | 0.018 | 0.90 |"), "{text}");
    }

    #[test]
    fn the_chart_has_what_bevy_drew_and_keeps_names_as_text() {
        let text = chart::svg(&rows());
        assert!(text.contains(">cloud<") && !text.contains("scan"), "{text}");
        assert!(text.contains("&lt;A &amp; B>"), "{text}");
    }
}
