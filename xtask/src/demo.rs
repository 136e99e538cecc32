//! `cargo xtask demo`: the main job, on any machine.

use anyhow::Result;

use crate::prerequisites::{self, DRIVER, LOADER, SHADERC, X_LIBRARIES};
use crate::{files, process, system};

#[derive(clap::Args)]
pub struct Args {
    /// Passed on to `swarm`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut needed = vec![LOADER, DRIVER, SHADERC];
    needed.extend(system::is_set("DISPLAY").then_some(X_LIBRARIES));
    prerequisites::install(&needed)?;

    let mut command = process::cargo("run");
    command.args(["--release", "--example", "swarm", "--"]).args(&args.arguments);
    if !has_display() {
        let picture = crate::root().join("target/demo.png");
        files::create_parent(&picture)?;
        let flags = headless_flags(&args.arguments, &picture.to_string_lossy());
        eprintln!("There is no display, so swarm gets: {}", flags.join(" "));
        command.args(flags);
    }
    process::run(&mut command)
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(system::is_set)
}

/// Leaves out flags that the caller gave, since `swarm` refuses one given twice.
fn headless_flags(given: &[String], picture: &str) -> Vec<String> {
    let is_given = |flag| given.iter().any(|argument| argument.split('=').next() == Some(flag));
    let defaults: [&[&str]; 3] = [&["--headless"], &["--frames", "60"], &["--png", picture]];
    let wanted = defaults.into_iter().filter(|words| !is_given(words[0]));
    wanted.flatten().map(|word| word.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::headless_flags;

    #[test]
    fn the_callers_flags_replace_the_defaults() {
        assert_eq!(
            headless_flags(&[], "a.png"),
            ["--headless", "--frames", "60", "--png", "a.png"]
        );
        let given = ["--frames=3", "--png", "b.png"].map(String::from);
        assert_eq!(headless_flags(&given, "a.png"), ["--headless"]);
    }
}
