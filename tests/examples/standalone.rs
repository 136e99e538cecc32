//! The examples that use no viewer, and only write a picture.

use massdraw::Image;

use crate::common::TestResult;
use crate::picture::pixels;
use crate::program::FOLDER;

fn run(example: &str) -> TestResult<(Image, String)> {
    let folder = tempfile::tempdir()?;
    let mut command = std::process::Command::new(FOLDER.join(example));
    let output = command.current_dir(&folder).env("MASSDRAW_VALIDATION", "1").output()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert!(output.status.success() && !printed.contains("validation"), "{printed}");
    Ok((Image::load(folder.path().join(format!("{example}.png")))?, printed))
}

#[test]
fn indirect_draws_just_the_cells_of_a_sierpinski_triangle() -> TestResult {
    let (picture, printed) = run("indirect")?;
    assert!(printed.contains(&format!("Drew {} cells", 3u32.pow(7))), "{printed}");
    for (number, [.., blue, _]) in pixels(&picture).enumerate() {
        let (column, row) = (number % 512 / 4, 127 - number / 512 / 4);
        assert_eq!(blue, if column & row == 0 { 255 } else { 0 }, "cell {column}, {row}");
    }
    Ok(())
}

#[test]
fn embed_shows_the_hosts_floor_and_wall_among_the_cubes() -> TestResult {
    let (picture, _) = run("embed")?;
    let share = |is: fn([u8; 4]) -> bool| {
        pixels(&picture).filter(|&it| is(it)).count() as f64 / (1280.0 * 720.0)
    };
    assert!(share(|[r, g, b, _]| r < 45 && g > 100 && b > 140) > 0.1, "the floor");
    assert!(share(|[r, _, b, _]| r > 230 && b < 80) > 0.02, "the wall");
    assert!(share(|[r, _, b, _]| r.abs_diff(b) < 40) > 0.1, "the cubes");
    Ok(())
}
