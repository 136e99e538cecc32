//! `cargo xtask check-install`: runs the documentation's programs as a new user would.

mod markdown;
mod origin;
mod picture;
mod project;

use anyhow::{Context, Result, ensure};

use self::origin::Origin;
use self::picture::Picture;
use self::project::Project;
use crate::prerequisites::{self, DRIVER, GIT, LOADER, SHADERC};

const COMPILE: &str = r#"features = ["compile"]"#;

pub fn run() -> Result<()> {
    prerequisites::install(&[LOADER, DRIVER, SHADERC, GIT])?;
    let folder = tempfile::Builder::new().prefix("massdraw-install-").tempdir()?;
    let packages = Project::new(folder.path().join("packages"), Origin::Packages)?;
    let git = Project::new(folder.path().join("git"), Origin::Git)?;

    let pictures = readme_programs(&packages)?;
    ensure!(pictures[0] != pictures[1], "the README's kernel changes nothing");
    ensure!(readme_programs(&git)? == pictures, "the packages and git draw different pictures");
    shipped_program(&packages)?;

    packages.depend(&format!("[dependencies]\n{}", packages.line("massdraw-gpgpu", "")))?;
    packages.require_none_of(&["massdraw", "massdraw-draw", "massdraw-assets", "winit"])?;
    eprintln!("The programs install and run.");
    Ok(())
}

fn readme_programs(project: &Project) -> Result<[Picture; 2]> {
    let blocks = markdown::code_blocks("README.md")?;
    let mut programs = blocks.iter().filter(|block| block.language == "rust");
    let mut run_next = |features| {
        project
            .write("src/main.rs", &programs.next().context("the README lacks a program")?.code)?;
        project.depend(&format!("[dependencies]\n{}", project.line("massdraw", features)))?;
        let picture = project.run()?;
        picture.require_a_field_of_cubes().map(|()| picture)
    };
    let drawn = run_next("").context("the README's first program")?;
    project.require_none_of(&["shaderc", "winit"])?;
    let moved = run_next(COMPILE).context("the README's second program")?;
    ensure!(project.links_shaderc()?, "shaderc went unnoticed in a program that links it");
    Ok([drawn, moved])
}

/// The files in `docs/install.md`, each of which has its name in a first comment.
fn shipped_program(project: &Project) -> Result<()> {
    let blocks = markdown::code_blocks("docs/install.md")?;
    let mut colours = None;
    for (name, code) in blocks.iter().filter_map(|block| Some((block.file_name()?, &block.code))) {
        if name == "Cargo.toml" {
            project.depend(code)?
        } else {
            project.write(name, code)?
        }
        colours = colours.or(name.ends_with("colours.glsl").then_some((name, code)));
    }
    project.run()?.require_a_row_of(5, [0, 255, 0, 255])?;
    project.require_none_of(&["shaderc"])?;
    ensure!(!project.links_shaderc()?, "a program with a build script links shaderc");

    let (name, code) = colours.context("docs/install.md has no colours.glsl")?;
    project.write(name, &code.replace("(0, 1, 0)", "(0, 0, 1)"))?;
    project.run()?.require_a_row_of(5, [0, 0, 255, 255]).context("after an edit to an include")
}
