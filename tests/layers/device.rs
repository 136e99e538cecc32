//! Adapters, tickets, frames in flight and timers.

use std::sync::Arc;

use massdraw_device::{Error, FramesInFlight, Gpu, GpuOptions, Timer};

use crate::child;
use crate::common::{self, TestResult, message};

fn named(name: &str) -> Result<Gpu, Error> {
    Gpu::with(&GpuOptions { adapter: Some(name.to_owned()), ..GpuOptions::default() })
}

fn names(timer: &mut Timer) -> TestResult<Vec<&'static str>> {
    Ok(timer.latest()?.iter().map(|lap| lap.name).collect())
}

#[test]
fn the_best_adapter_is_the_default_and_a_part_of_its_name_finds_it() -> TestResult {
    let best = Gpu::adapters()?.remove(0).name;
    let unnamed = Gpu::with(&GpuOptions { adapter: None, ..GpuOptions::default() })?;
    assert_eq!(unnamed.adapter().name, best);
    assert_eq!(named(&best[1..].to_uppercase())?.adapter().name, best);
    Ok(())
}

#[test]
fn an_unknown_adapter_is_answered_with_the_known_ones() -> TestResult {
    let error = message(named("abacus"));
    assert!(error.contains("abacus"), "{error}");
    assert!(Gpu::adapters()?.iter().all(|adapter| error.contains(&adapter.name)), "{error}");
    Ok(())
}

#[test]
fn a_missing_driver_says_what_to_install() -> TestResult {
    if !child::is_child() {
        let folder = tempfile::tempdir()?;
        let nowhere = folder.path().join("driver.json");
        return child::run_again(|it| {
            it.env("VK_DRIVER_FILES", &nowhere).env("VK_ICD_FILENAMES", &nowhere)
        });
    }
    assert_eq!(Gpu::new().err(), Some(Error::NoDriver));
    assert!(message(Gpu::new()).contains("mesa-vulkan-drivers"));
    Ok(())
}

#[test]
fn a_lacking_feature_is_named_with_the_adapter() {
    let gpu = common::gpu();
    let error = message(gpu.require(&[(true, "sums"), (false, "wings"), (false, "gills")]));
    assert!(error.starts_with(&format!("{} lacks wings, gills", gpu.adapter().name)), "{error}");
}

#[test]
fn a_ticket_follows_its_commands() -> TestResult {
    let gpu = common::gpu();
    let (submitted, dropped) = (gpu.commands()?, gpu.commands()?);
    let (ticket, void) = (submitted.ticket(), dropped.ticket());
    assert_eq!((ticket.is_done(), ticket.wait()), (Ok(false), Err(Error::NotSubmitted)));

    drop(dropped);
    submitted.submit()?.wait()?;
    assert_eq!(ticket.is_done(), Ok(true));
    assert_eq!((void.is_done(), void.wait()), (Err(Error::NotSubmitted), Err(Error::NotSubmitted)));
    Ok(())
}

#[test]
fn commands_hold_an_object_until_they_have_run_or_are_dropped() -> TestResult {
    let gpu = common::gpu();
    let object = Arc::new(());
    let (mut submitted, mut dropped) = (gpu.commands()?, gpu.commands()?);
    submitted.step()?.keep(object.clone());
    dropped.step()?.keep(object.clone());
    drop(dropped);
    submitted.submit()?;
    assert_eq!(Arc::strong_count(&object), 2);
    gpu.finish()?;
    assert_eq!(Arc::strong_count(&object), 1);
    Ok(())
}

#[test]
fn frames_in_flight_wait_for_just_the_frame_that_is_too_old() -> TestResult {
    let gpu = common::gpu();
    for most in 1..=3 {
        // Waiting for a frame that was never submitted is an error, which shows when the wait is.
        let (mut frames, never) = (FramesInFlight::new(most), gpu.commands()?.ticket());
        let mut outcomes = vec![frames.push(never)];
        for _ in 0..4 {
            outcomes.push(frames.push(gpu.commands()?.submit()?));
        }
        let failures: Vec<_> = (1..).zip(outcomes).filter(|(_, it)| it.is_err()).collect();
        assert_eq!(failures, [(most, Err(Error::NotSubmitted))]);
    }
    Ok(())
}

#[test]
fn a_timer_gives_the_laps_of_the_newest_finished_run() -> TestResult {
    let gpu = common::gpu();
    let mut timer = Timer::default();
    let mut before = Vec::new();
    // The long run needs several query pools, and later ones use them again.
    for laps in [vec!["a", "b"], vec!["many"; 100], vec!["c"], vec!["d", "e"]] {
        let mut commands = gpu.commands()?;
        timer.start(&mut commands)?;
        laps.iter().try_for_each(|name| timer.lap(&mut commands, name))?;
        assert_eq!(names(&mut timer)?, before);
        commands.submit()?.wait()?;
        assert_eq!(names(&mut timer)?, laps);
        before = laps;
    }
    Ok(())
}

#[test]
fn a_timer_passes_over_a_run_that_was_dropped() -> TestResult {
    let gpu = common::gpu();
    let (mut timer, mut seen) = (Timer::default(), Vec::new());
    for name in ["first", "dropped", "third"] {
        let mut commands = gpu.commands()?;
        timer.start(&mut commands)?;
        timer.lap(&mut commands, name)?;
        if name == "dropped" {
            drop(commands)
        } else {
            commands.submit()?.wait()?
        }
        seen.extend(names(&mut timer)?);
    }
    assert_eq!(seen, ["first", "first", "third"]);
    Ok(())
}

#[test]
fn objects_can_be_named_while_other_devices_come_and_go() -> TestResult {
    let gpu = common::gpu();
    let mut buffer = massdraw_memory::Buffer::from_slice(&gpu, &[7u32])?;
    std::thread::scope(|scope| {
        let opener = scope.spawn(|| (0..12).for_each(|_| drop(common::unguarded::gpu())));
        while !opener.is_finished() {
            buffer = buffer.clone().named("busy");
        }
    });
    assert_eq!(buffer.read()?, [7]);
    Ok(())
}
