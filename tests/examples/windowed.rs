//! The examples in a window, with a mouse and a keyboard.

use massdraw::Image;

use crate::common::TestResult;
use crate::picture::{assert_same, count, pixels};
use crate::program::{Program, Running, headless};
use crate::xvfb::{ESCAPE, KEY_H, KEY_V, LEFT_BUTTON, Screen, WHEEL_DOWN, Xvfb};

fn open(server: &Xvfb, line: &str) -> TestResult<Running> {
    Program::new(line)?.env("DISPLAY", &server.display).start()
}

fn same(a: &Image, b: &Image) -> bool {
    a.size() == b.size() && a.texels() == b.texels()
}

#[test]
fn a_number_of_frames_ends_a_windowed_run() -> TestResult {
    let server = Xvfb::start()?;
    for name in ["swarm", "ladder", "window"] {
        let outcome = open(&server, &format!("{name} --instances 300 --frames 4 --size 200x120"))?
            .finish()?;
        assert_eq!((outcome.count("frames"), outcome.picture.size()), (4, [200, 120]));
        assert!(outcome.count("visible") > 0 && outcome.coverage() > 0.01);
    }
    Ok(())
}

#[test]
fn the_overlay_can_be_hidden_and_is_never_saved() -> TestResult {
    let (server, line) = (Xvfb::start()?, "swarm --instances 1 --size 640x360");
    let (plain, screen) = (headless(line)?.picture, Screen::connect(&server.display)?);
    let (running, middle) = (open(&server, line)?, plain.texel(320, 220));
    let is_overlaid = |shown: &Image| {
        shown.texel(320, 220) == middle && shown.texel(50, 100) != plain.texel(50, 100)
    };
    screen.wait_until(is_overlaid);
    screen.press_key(KEY_H)?;
    screen.wait_until(|shown| same(shown, &plain));
    screen.press_key(KEY_H)?;
    screen.wait_until(is_overlaid);

    // Neither of these is for the camera.
    screen.drag(LEFT_BUTTON, [100, 70], [150, 70])?;
    screen.drag(WHEEL_DOWN, [100, 200], [100, 200])?;
    screen.press_key(ESCAPE)?;
    assert_same(&running.finish()?.picture, &plain);
    Ok(())
}

#[test]
fn a_switch_in_the_overlay_does_what_its_flag_does() -> TestResult {
    const SELECTED: [u8; 4] = [0, 92, 128, 255];
    const RASTERISER_VIEW: [i16; 2] = [578, 121];
    let (server, line) = (Xvfb::start()?, "swarm --instances 1 --size 640x360");
    let wanted = headless(&format!("{line} --debug rasteriser"))?.picture;
    let (screen, running) = (Screen::connect(&server.display)?, open(&server, line)?);
    screen.wait_until(|shown| count(shown, SELECTED) > 0);
    screen.drag(LEFT_BUTTON, RASTERISER_VIEW, RASTERISER_VIEW)?;
    screen.wait_until(|shown| shown.texel(320, 220) == wanted.texel(320, 220));
    screen.press_key(ESCAPE)?;
    assert_same(&running.finish()?.picture, &wanted);
    Ok(())
}

#[test]
fn the_camera_turns_and_zooms_and_the_picture_follows_the_window() -> TestResult {
    let (server, line) = (Xvfb::start()?, "swarm --instances 1 --size 160x90 --no-overlay");
    let (plain, screen) = (headless(line)?.picture, Screen::connect(&server.display)?);
    let running = open(&server, line)?;
    screen.wait_until(|shown| same(shown, &plain));
    screen.drag(LEFT_BUTTON, [20, 40], [120, 40])?;
    let turned = screen.wait_until(|shown| !same(shown, &plain));

    let background = |picture: &Image| count(picture, plain.texel(0, 0));
    screen.drag(WHEEL_DOWN, [80, 40], [80, 40])?;
    screen.wait_until(|shown| background(shown) > background(&turned));

    screen.resize([301, 199])?;
    screen.wait_until(|shown| {
        shown.size() == [301, 199] && shown.texel(300, 198) == plain.texel(0, 0)
    });
    screen.press_key(ESCAPE)?;
    assert_eq!(running.finish()?.picture.size(), [301, 199]);
    Ok(())
}

#[test]
fn the_window_example_resizes_switches_vsync_and_draws_its_own_pass() -> TestResult {
    let server = Xvfb::start()?;
    let screen = Screen::connect(&server.display)?;
    let running = open(&server, "window --instances 0 --size 160x90")?;
    let sky = screen.wait_until(|shown| pixels(shown).any(|it| it == [255; 4])).texel(0, 0);
    screen.press_key(KEY_V)?;
    screen.resize([300, 200])?;
    screen.wait_until(|shown| shown.size() == [300, 200] && shown.texel(299, 199) == sky);
    screen.press_key(ESCAPE)?;

    let outcome = running.finish()?;
    let track = outcome.picture.texel(150, 186);
    assert!(0 < track[2] && track[2] < sky[2], "{track:?} is not {sky:?} made darker");
    assert_eq!((outcome.picture.size(), outcome.count("draw_calls")), ([300, 200], 2));
    Ok(())
}
