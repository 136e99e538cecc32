//! A Markdown table for each suite.

use bench_shared::Row;

use super::{by_case, grouped, megabytes, of, short};
use crate::catalogue::SUITES;

const OURS: &str = "massdraw";

/// A heading, and the cell under it.
type Column = (&'static str, fn(&Row) -> String);

/// What is shown of our default, after all contenders' times.
const DETAILS: [Column; 5] = [
    ("p99", |it| short(it.p99_ms)),
    ("CPU", |it| short(it.cpu_ms)),
    ("First", |it| {
        let pipelines = it.details.get("pipelines").and_then(|it| it.as_str());
        short(it.first_frame_ms) + &pipelines.map(|it| format!(", {it}")).unwrap_or_default()
    }),
    ("Host MB", |it| megabytes(it.host_bytes)),
    ("GPU MB", |it| megabytes(it.gpu_bytes)),
];

pub fn markdown(rows: &[Row]) -> String {
    let mut text = String::new();
    for (suite, benchmarks) in SUITES {
        let place = |row: &Row| benchmarks.iter().position(|it| it.name == row.scene);
        let mut own: Vec<_> = rows.iter().filter(|row| place(row).is_some()).collect();
        own.sort_by_key(|row| (place(row), row.instances));
        if let Some(first) = own.first() {
            text +=
                &format!("## {suite}\n\nMilliseconds, on {}.\n\n{}\n", first.device, table(&own));
        }
    }
    text
}

fn table(rows: &[&Row]) -> String {
    let mut contenders: Vec<_> = rows.iter().map(|row| row.contender.as_str()).collect();
    let is_peer = |name: &str| !name.starts_with(OURS);
    contenders.sort_by_key(|&name| (is_peer(name), name));
    contenders.dedup();
    let peers = || contenders.iter().filter(|name| is_peer(name));

    let mut heads = vec!["Scene".to_owned(), "Count".to_owned()];
    heads.extend(contenders.iter().map(|name| name.to_string()));
    heads.extend(peers().map(|name| format!("{name} / {OURS}")));
    heads.extend(DETAILS.map(|(head, _)| head.to_owned()));
    let mut text = format!("| {} |\n{}|\n", heads.join(" | "), "|---".repeat(heads.len()));
    for case in by_case(rows.iter().copied()) {
        let (ours, time) = (of(&case, OURS), |name| of(&case, name).map(|row| row.ms));
        let mut cells =
            vec![Some(format!("`{}`", case[0].scene)), Some(grouped(case[0].instances))];
        cells.extend(contenders.iter().map(|name| time(name).map(short)));
        cells.extend(peers().map(|name| Some(short(time(name)? / ours?.ms))));
        cells.extend(DETAILS.map(|(_, cell)| ours.map(cell)));
        let cells: Vec<_> = cells.into_iter().map(Option::unwrap_or_default).collect();
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}
