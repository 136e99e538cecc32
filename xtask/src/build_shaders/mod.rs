//! `cargo xtask build-shaders`: turns `shaders/<crate>/` into `crates/<crate>/generated/`.
//!
//! The outputs are committed, since a packaged crate cannot see `shaders/` and drawing must not need
//! shaderc. Compilers differ in what they emit, so freshness is judged by a hash of the inputs.

#[cfg(feature = "compile")]
mod compile;
mod includes;
mod plan;

use anyhow::{Result, bail};

use self::plan::Plan;

#[derive(clap::Args)]
pub struct Args {
    /// Change nothing, and fail if an output is out of date
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.check {
        return check();
    }
    let stale = stale_plans()?;
    if stale.is_empty() { Ok(()) } else { build(&stale) }
}

pub fn check() -> Result<()> {
    if let Some(plan) = stale_plans()?.first() {
        bail!("{} is out of date; run `cargo xtask build-shaders`", plan.generated().display());
    }
    Ok(())
}

fn stale_plans() -> Result<Vec<Plan>> {
    let mut stale = Vec::new();
    for plan in Plan::for_each_crate(&crate::root())? {
        if !plan.is_fresh()? {
            stale.push(plan);
        }
    }
    Ok(stale)
}

#[cfg(feature = "compile")]
fn build(plans: &[Plan]) -> Result<()> {
    let shaders = crate::root().join("shaders");
    for plan in plans {
        plan.build(|source| compile::to_spirv(source, &shaders))?;
        eprintln!("Updated {}", plan.generated().display());
    }
    Ok(())
}

/// This binary has no compiler, so it hands over to one that has.
#[cfg(not(feature = "compile"))]
fn build(_: &[Plan]) -> Result<()> {
    use crate::{prerequisites, process};

    prerequisites::install(&[prerequisites::SHADERC])?;
    let arguments =
        ["--quiet", "--package", "xtask", "--features", "compile", "--", "build-shaders"];
    process::run(process::cargo("run").args(arguments))
}
