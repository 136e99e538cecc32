//! The viewer as an example's author uses it.

use std::process::ExitCode;

use clap::Parser;
use massdraw::{Format, Image, Texture, TextureDesc};
use massdraw_viewer::{Flags, Viewer};

use crate::child;
use crate::common::TestResult;
use crate::picture::{assert_pixel, pixel};

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

#[test]
fn a_plain_texture_is_shown_and_time_follows_the_frame_number() -> TestResult {
    if !child::is_child() {
        return child::run_again(|it| it.env("MASSDRAW_VALIDATION", "1"));
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("texture.png");
    let args =
        Args::parse_from(["test", "--headless", "--frames=31", "--png", &path.to_string_lossy()]);
    let mut numbers = Vec::new();
    let code = Viewer::main("test", &args.flags, |viewer| {
        let texture = Texture::new(&viewer.gpu, TextureDesc::flat(Format::Rgba32Float, [5, 3]))?;
        viewer.run(|frame| {
            numbers.push(frame.number);
            texture.clear(frame.commands, [frame.time, 15.0 * frame.delta, 0.0, 1.0])?;
            frame.show(&texture)
        })
    });
    assert_eq!((code, numbers), (ExitCode::SUCCESS, (0..31).collect()));
    let saved = Image::load(&path)?;
    assert_eq!(saved.size(), [5, 3]);
    assert_pixel(&saved, [4, 2], pixel([0.5, 0.25, 0.0]));
    Ok(())
}

#[test]
fn a_frame_that_shows_nothing_is_an_error() {
    let args = Args::parse_from(["test", "--headless", "--size=8x8"]);
    assert_eq!(Viewer::main("test", &args.flags, |it| it.run(|_| Ok(()))), ExitCode::FAILURE);
}
