//! Running out of memory and losing the device, at each point where either can happen.

use massdraw_device::{Error::DeviceLost, Error::OutOfMemory, Fault};
use massdraw_memory::{Buffer, Error, Format, Gpu, Texture, TextureDesc};

use crate::common::{self, TestResult};

/// Sends numbers through a texture and a buffer, by every kind of allocation and a submit.
fn round_trip(gpu: &Gpu) -> Result<Vec<u32>, Error> {
    let texture = Texture::new(gpu, TextureDesc::flat(Format::R32Uint, [2, 1]))?;
    texture.write(&[1u32, 2])?;
    let buffer = Buffer::from_slice(gpu, &[7, 8, 9])?;
    let mut commands = gpu.commands()?;
    texture.copy_to_buffer(&mut commands, &buffer.slice(1..)?)?;
    commands.submit()?;
    buffer.read()
}

/// Plants `fault` at one point after another, and calls `afterwards` with each failure.
fn at_every_point(fault: Fault, afterwards: impl Fn(&Gpu, Error) -> TestResult) -> TestResult {
    for successes in 0.. {
        let gpu = common::gpu();
        gpu.inject_fault(fault, successes);
        match round_trip(&gpu) {
            Err(error) => afterwards(&gpu, error)?,
            Ok(numbers) => {
                assert_eq!(numbers, [7, 1, 2]);
                assert!(successes >= 5, "only {successes} calls could fail");
                break;
            }
        }
    }
    Ok(())
}

#[test]
fn running_out_of_memory_fails_one_call() -> TestResult {
    at_every_point(Fault::OutOfMemory, |gpu, error| {
        assert_eq!(error, OutOfMemory.into());
        assert_eq!(round_trip(gpu)?, [7, 1, 2]);
        Ok(())
    })
}

#[test]
fn a_lost_device_fails_every_later_call_and_can_be_dropped() -> TestResult {
    at_every_point(Fault::DeviceLost, |gpu, error| {
        assert_eq!(error, DeviceLost.into());
        assert_eq!(round_trip(gpu), Err(DeviceLost.into()));
        assert_eq!((gpu.commands().err(), gpu.finish()), (Some(DeviceLost), Err(DeviceLost)));
        Ok(())
    })
}

#[test]
fn results_that_were_under_way_report_the_loss() -> TestResult {
    let gpu = common::gpu();
    let (buffer, mut commands) = (Buffer::from_slice(&gpu, &[1u32])?, gpu.commands()?);
    let readback = buffer.read_later(&mut commands)?;
    let ticket = commands.submit()?;
    gpu.inject_fault(Fault::DeviceLost, 0);
    assert_eq!(gpu.finish(), Err(DeviceLost));
    assert_eq!((ticket.is_done(), ticket.wait()), (Err(DeviceLost), Err(DeviceLost)));
    assert_eq!(readback.wait(), Err(DeviceLost.into()));
    assert_eq!(buffer.write(0, &[2]), Err(DeviceLost.into()));
    Ok(())
}

#[test]
fn a_failed_submit_loses_its_commands_and_keeps_the_writes() -> TestResult {
    let gpu = common::gpu();
    let (buffer, mut commands) = (Buffer::from_slice(&gpu, &[1u32, 2])?, gpu.commands()?);
    buffer.fill(&mut commands, 9)?;
    buffer.write(1, &[20])?;
    gpu.inject_fault(Fault::OutOfMemory, 0);
    assert_eq!(commands.submit().err(), Some(OutOfMemory));
    assert_eq!(buffer.read()?, [1, 20]);
    Ok(())
}
