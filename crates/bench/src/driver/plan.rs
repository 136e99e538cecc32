//! Turns the command line into processes to start.

use std::path::PathBuf;

use bench_shared::Case;
use bench_shared::landscape::Landscape;

use super::peers::{self, Peer};
use crate::catalogue::{self, SUITES, Work};
use crate::scenes::landscapes::{NO_MODELS, models_folder};
use crate::trial::{BARE_DRAW, GPU_COUNT, WAYS_TO_DRAW};
use crate::{Arguments, Result};

/// The sizes of one scene that a contender does in one process, once for each of its candidate
/// settings. No other scene counts as its memory.
pub struct Job {
    pub contender: String,
    /// `None` is this program.
    pub peer: Option<PathBuf>,
    pub candidates: Vec<String>,
    pub cases: Vec<Case>,
    /// A scene that is drawn has a process for each size, and so its own first frame.
    pub draws: bool,
}

impl Job {
    pub fn is_peer(&self) -> bool {
        self.peer.is_some()
    }

    fn can_share_a_process(&self, other: &Self) -> bool {
        (&self.contender, &self.candidates) == (&other.contender, &other.candidates)
            && self.cases[0].scene == other.cases[0].scene
            && !(self.draws || other.draws)
    }
}

/// A case, and whether it was asked for through its suite.
type Wanted = (Case, bool);

pub fn jobs(arguments: &Arguments) -> Result<Vec<Job>> {
    let is_way = |name: &&String| *name == GPU_COUNT || is_way_to_draw(name);
    if let Some(unknown) = arguments.also.iter().find(|name| !is_way(name)) {
        return Err(format!("no contender massdraw-{unknown}; see --help").into());
    }
    let (mut jobs, mut programs) = (Vec::<Job>::new(), peers::Programs::default());
    for (case, in_suite) in cases(arguments)? {
        let work = catalogue::named(&case.scene)?.work;
        let rivals: Vec<_> = peers::of(&case).collect();
        let compares = (in_suite || arguments.peers) && !rivals.is_empty();
        let mut entries: Vec<(String, Option<&Peer>, Vec<String>)> = Vec::new();
        for settings in our_settings(&case, work, compares, arguments) {
            entries.push((our_name(settings), None, vec![settings.to_owned()]));
        }
        for (peer, own) in rivals.into_iter().filter(|_| arguments.peers) {
            let own = own.iter().take(if arguments.quick { 1 } else { usize::MAX });
            let mut candidates = arguments.settings.clone();
            if candidates.is_empty() {
                candidates.extend(own.map(|it| it.to_string()));
            }
            entries.push((peer.name.to_owned(), Some(peer), candidates));
        }
        entries.retain(|(name, ..)| arguments.only.is_empty() || arguments.only.contains(name));

        for (contender, peer, candidates) in entries {
            let peer = match peer.map(|peer| programs.find(peer)).transpose()? {
                Some(None) => continue,
                found => found.flatten(),
            };
            let draws = matches!(work, Work::Frames(_));
            let job = Job { contender, peer, candidates, cases: vec![case.clone()], draws };
            match jobs.iter_mut().find(|it| it.can_share_a_process(&job)) {
                Some(shared) => shared.cases.extend(job.cases),
                None => jobs.push(job),
            }
        }
    }
    if jobs.is_empty() { Err("there is nothing to time".into()) } else { Ok(jobs) }
}

fn is_way_to_draw(name: &str) -> bool {
    WAYS_TO_DRAW.iter().any(|it| it.0 == name)
}

/// Where a peer does the same, the hardware path and the floor belong beside it.
fn our_settings<'a>(
    case: &Case,
    work: Work,
    compares: bool,
    arguments: &'a Arguments,
) -> Vec<&'a str> {
    let mut settings = vec!["default"];
    if compares && matches!(work, Work::Frames(_)) {
        settings.push("hardware");
        settings.extend((case.scene == "cloud").then_some(BARE_DRAW));
    }
    for name in &arguments.also {
        let applies = match work {
            Work::Frames(_) => is_way_to_draw(name),
            Work::Primitive(_) => name == GPU_COUNT && case.scene != "copy",
            Work::Rounds(_) => false,
        };
        if applies && !settings.contains(&name.as_str()) {
            settings.push(name);
        }
    }
    settings
}

fn our_name(settings: &str) -> String {
    match settings {
        "default" => "massdraw".to_owned(),
        BARE_DRAW => settings.to_owned(),
        _ => format!("massdraw-{settings}"),
    }
}

fn cases(arguments: &Arguments) -> Result<Vec<Wanted>> {
    let suites: Vec<_> = SUITES.iter().map(|(name, _)| name.to_string()).collect();
    let mut cases: Vec<Wanted> = Vec::new();
    for text in if arguments.wanted.is_empty() { &suites } else { &arguments.wanted } {
        for (mut case, in_suite) in expand(text)? {
            case.count = case.count.min(arguments.at_most.map_or(usize::MAX, usize::from));
            if in_suite && Landscape::named(&case.scene).is_some() && models_folder().is_none() {
                eprintln!("skipping {case}: {NO_MODELS}");
            } else if !cases.iter().any(|it| it.0 == case) {
                cases.push((case, in_suite));
            }
        }
    }
    Ok(cases)
}

/// The cases of `SUITE`, `NAME` or `NAME:COUNT[,COUNT...]`.
fn expand(text: &str) -> Result<Vec<Wanted>> {
    let usual = |it: &'static catalogue::Benchmark| {
        it.counts.iter().map(|&count| Case { scene: it.name.to_owned(), count })
    };
    if let Some((_, suite)) = SUITES.iter().find(|it| it.0 == text) {
        return Ok(suite.iter().flat_map(usual).map(|case| (case, true)).collect());
    }
    let Some((name, counts)) = text.split_once(':') else {
        return Ok(usual(catalogue::named(text)?).map(|case| (case, false)).collect());
    };
    counts.split(',').map(|count| Ok((format!("{name}:{count}").parse()?, false))).collect()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    /// Each process, as its contender and its cases.
    fn planned(line: &str) -> Result<Vec<String>> {
        let arguments = Arguments::try_parse_from(["bench"].into_iter().chain(line.split(' ')))?;
        let describe = |job: &Job| {
            job.cases.iter().fold(job.contender.clone(), |text, case| format!("{text} {case}"))
        };
        Ok(jobs(&arguments)?.iter().map(describe).collect())
    }

    #[test]
    fn each_scene_has_a_process_and_a_drawn_one_for_each_size() {
        let expected = [
            "massdraw cloud:1",
            "massdraw-texture cloud:1",
            "massdraw cloud:2",
            "massdraw-texture cloud:2",
            "massdraw scan:3 scan:4",
            "massdraw-gpu-count scan:3 scan:4",
            "massdraw upload:5",
        ];
        assert_eq!(
            planned("cloud:1,2 scan:3,4 upload:5 --also texture,gpu-count").unwrap(),
            expected
        );
    }

    #[test]
    fn a_suite_has_the_hardware_path_and_the_floor() {
        let expected = ["massdraw cloud:9", "massdraw-hardware cloud:9", "bare-draw cloud:9"];
        assert_eq!(planned("drawing --at-most 9").unwrap()[..3], expected);
    }

    #[test]
    fn bad_arguments_are_named() {
        for (line, named) in [
            ("clod", "clod"),
            ("clod:1", "clod"),
            ("cloud:0", "cloud:0"),
            ("cloud:1e6", "cloud:1e6"),
            ("cloud --also fast", "massdraw-fast"),
            ("cloud --only bevy", "nothing to time"),
        ] {
            let error = planned(line).unwrap_err().to_string();
            assert!(error.contains(named), "{line}: {error}");
        }
    }
}
