//! Anything may be dropped at any time, and nothing piles up.

use std::sync::Arc;

use massdraw_device::FramesInFlight;
use massdraw_memory::{Buffer, Format, Texture, TextureDesc, bytes_in_use};

use crate::common::{self, TestResult};

const MEGABYTE: usize = 1 << 20;

#[test]
fn a_buffer_in_each_of_ten_thousand_frames_keeps_memory_flat() -> TestResult {
    let gpu = common::gpu();
    let (mut frames, start) = (FramesInFlight::new(2), bytes_in_use(&gpu)?);
    for frame in 0..10_000 {
        let (buffer, mut commands) = (Buffer::<u8>::zeroed(&gpu, MEGABYTE)?, gpu.commands()?);
        buffer.slice(..4)?.fill(&mut commands, frame)?;
        drop(buffer);
        frames.push(commands.submit()?)?;
        let held = (bytes_in_use(&gpu)? - start) as usize;
        assert!((MEGABYTE..=3 * MEGABYTE).contains(&held), "{held} bytes in frame {frame}");
    }
    gpu.finish()?;
    assert_eq!(bytes_in_use(&gpu)?, start);
    Ok(())
}

#[test]
fn memory_stays_flat_without_any_submit() -> TestResult {
    let gpu = common::gpu();
    for _ in 0..500 {
        Buffer::<u8>::zeroed(&gpu, MEGABYTE)?;
        assert!(bytes_in_use(&gpu)? < 200 * MEGABYTE as u64);
    }
    Ok(())
}

/// The validation layer lists what is still live when a device goes, which fails the test.
#[test]
fn twenty_devices_leave_nothing_behind() -> TestResult {
    for _ in 0..20 {
        let gpu = common::gpu();
        let witness = Arc::downgrade(&gpu.shared(|| TestResult::Ok(()))?);
        let mut commands = gpu.commands()?;
        Texture::new(&gpu, TextureDesc::flat(Format::Rgba8, [8, 8]))?
            .clear(&mut commands, [1.0; 4])?;
        commands.submit()?;
        Buffer::from_slice(&gpu, &[1u32])?.write(0, &[2])?;
        assert!(witness.upgrade().is_some());
        drop(gpu);
        assert!(witness.upgrade().is_none(), "the device is still alive");
    }
    Ok(())
}

#[test]
fn a_source_may_be_dropped_before_its_copy_is_submitted() -> TestResult {
    let gpu = common::gpu();
    let (target, mut commands) = (Buffer::zeroed(&gpu, 2)?, gpu.commands()?);
    Buffer::from_slice(&gpu, &[5u32, 6])?.copy_to(&mut commands, &target)?;
    gpu.finish()?;
    // This would take the source's memory, had that been freed.
    let _usurper = Buffer::from_slice(&gpu, &[0u32, 0])?;
    commands.submit()?;
    assert_eq!(target.read()?, [5, 6]);
    Ok(())
}
