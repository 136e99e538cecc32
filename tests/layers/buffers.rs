//! Buffers, and the order of writes and commands.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use massdraw_device::Error::{NotSubmitted, WrongDevice};
use massdraw_memory::{Buffer, Error};

use crate::common::{self, TestResult, message};

#[test]
fn writes_and_commands_run_in_the_order_of_the_calls() -> TestResult {
    const LEN: usize = 24;
    let gpu = common::gpu();
    let (buffer, mut twin) = (Buffer::<u32>::zeroed(&gpu, LEN)?, [0; LEN]);
    let (mut random, mut commands) = (fastrand::Rng::with_seed(1), gpu.commands()?);
    let mut snapshots = Vec::new();
    for value in 1..600 {
        let start = random.usize(..LEN / 2);
        let range = start..random.usize(start..=LEN / 2);
        match random.u32(..12) {
            0..4 => {
                buffer.write(start, &vec![value; range.len()])?;
                twin[range].fill(value);
            }
            4..6 => {
                buffer.slice(range.clone())?.fill(&mut commands, value)?;
                twin[range].fill(value);
            }
            6..8 => {
                let target = buffer.slice(LEN - range.len()..)?;
                buffer.slice(range.clone())?.copy_to(&mut commands, &target)?;
                twin.copy_within(range.clone(), LEN - range.len());
            }
            8..11 => snapshots.push((buffer.read_later(&mut commands)?, twin)),
            _ => _ = std::mem::replace(&mut commands, gpu.commands()?).submit()?,
        }
    }
    commands.submit()?;
    assert_eq!(buffer.read()?, twin);
    for (readback, then) in snapshots {
        assert_eq!(readback.poll()?, Some(&then[..]));
    }
    Ok(())
}

#[test]
fn dropped_commands_do_nothing_and_writes_between_them_survive() -> TestResult {
    let gpu = common::gpu();
    let (buffer, mut commands) = (Buffer::from_slice(&gpu, &[1u32, 2, 3])?, gpu.commands()?);
    buffer.fill(&mut commands, 8)?;
    buffer.write(1, &[20])?;
    buffer.fill(&mut commands, 9)?;
    let readback = buffer.read_later(&mut commands)?;
    assert_eq!(readback.poll()?, None);
    drop(commands);
    assert_eq!(buffer.read()?, [1, 20, 3]);
    assert_eq!(readback.wait(), Err(NotSubmitted.into()));
    Ok(())
}

#[test]
fn a_buffer_of_length_zero_does_nothing() -> TestResult {
    let gpu = common::gpu();
    let (empty, mut commands) = (Buffer::<u32>::zeroed(&gpu, 0)?, gpu.commands()?);
    empty.write(0, &[])?;
    empty.fill(&mut commands, 1)?;
    empty.copy_to(&mut commands, &Buffer::from_slice(&gpu, &[])?)?;
    let readback = empty.read_later(&mut commands)?;
    commands.submit()?;
    assert!(empty.is_empty() && readback.wait()?.is_empty() && empty.read()?.is_empty());
    assert_eq!(empty.resized(2)?.read()?, [0, 0]);
    Ok(())
}

#[test]
fn new_memory_is_zero_where_old_memory_was_not() -> TestResult {
    let gpu = common::gpu();
    drop(Buffer::from_slice(&gpu, &[0xFFu8; 1001])?);
    gpu.finish()?;
    assert_eq!(Buffer::<u8>::zeroed(&gpu, 1001)?.read()?, [0; 1001]);
    Ok(())
}

#[test]
fn slices_casts_and_resizes_keep_the_bytes() -> TestResult {
    let gpu = common::gpu();
    let bytes = Buffer::from_slice(&gpu, &[1u8, 2, 3, 4, 5, 6, 7])?;
    bytes.slice(2..=4)?.write(1, &[40])?;
    assert_eq!(bytes.slice(1..)?.cast::<[u8; 3]>()?.read()?, [[2, 3, 40], [5, 6, 7]]);
    assert_eq!(bytes.resized(3)?.read()?, [1, 2, 3]);
    assert_eq!(bytes.slice(5..)?.resized(5)?.read()?, [6, 7, 0, 0, 0]);
    Ok(())
}

#[test]
fn uploads_of_several_pieces_arrive_whole() -> TestResult {
    let gpu = common::gpu();
    // 18 MB, of a size that does not divide a piece.
    let values: Vec<_> = (0..1_500_000u32).map(|index| [index, 1, 2]).collect();
    assert!(Buffer::from_slice(&gpu, &values)?.read()? == values);
    let filled = Buffer::zeroed(&gpu, values.len())?;
    filled.write_with(|first, piece| piece.copy_from_slice(&values[first..][..piece.len()]))?;
    assert!(filled.read()? == values);
    filled.write(5, &values[..values.len() - 7])?;
    let moved = [&values[..5], &values[..values.len() - 7], &values[values.len() - 2..]].concat();
    assert!(filled.read()? == moved);
    Ok(())
}

#[test]
fn threads_share_one_gpu() -> TestResult {
    let gpu = common::gpu();
    let buffer = Buffer::<u32>::zeroed(&gpu, 4)?;
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let own = buffer.slice(thread..=thread).unwrap();
            scope.spawn(move || {
                for value in 1..=50 {
                    own.write(0, &[value]).unwrap();
                    assert_eq!(own.read().unwrap(), [value]);
                }
            });
        }
    });
    assert_eq!(buffer.read()?, [50; 4]);
    Ok(())
}

#[test]
fn long_transfers_need_no_free_thread() -> TestResult {
    let (gpu, values) = (common::gpu(), Vec::from_iter(0..1u32 << 20));
    // Rayon's threads all wait for this one, as they do if it holds the lock of a scene that they draw.
    let ((release, released), (report, reports)) = (mpsc::channel::<()>(), mpsc::channel());
    let released = Mutex::new(released);
    rayon::spawn_broadcast(move |_| {
        report.send(released.lock().unwrap().recv_timeout(Duration::from_secs(20))).ok();
    });
    let read = Buffer::from_slice(&gpu, &values)?.read()?;
    drop(release);
    assert!(reports.iter().all(|it| it == Err(mpsc::RecvTimeoutError::Disconnected)));
    assert!(read == values);
    Ok(())
}

#[test]
fn a_buffer_past_the_limit_gives_its_size_and_the_limit() {
    let gpu = common::gpu();
    let limit = gpu.limits().max_allocation;
    let error = message(Buffer::<u8>::zeroed(&gpu, limit as usize + 4));
    assert!([limit + 4, limit].iter().all(|it| error.contains(&it.to_string())), "{error}");
    assert!(matches!(Buffer::<u64>::zeroed(&gpu, usize::MAX), Err(Error::TooLarge { .. })));
}

#[test]
fn each_misuse_has_its_error() -> TestResult {
    let (gpu, other) = (common::gpu(), common::gpu());
    let (buffer, mut commands) = (Buffer::<u32>::zeroed(&gpu, 4)?, gpu.commands()?);
    let (front, middle) = (buffer.slice(..2)?, buffer.slice(1..3)?);
    assert_eq!(buffer.write(3, &[1, 2]), Err(Error::OutOfRange { start: 3, end: 5, len: 4 }));
    assert!(matches!(buffer.write(usize::MAX, &[1]), Err(Error::OutOfRange { .. })));
    assert_eq!(front.copy_to(&mut commands, &middle), Err(Error::Overlap));
    assert!(matches!(front.copy_to(&mut commands, &buffer), Err(Error::WrongSize { .. })));
    assert!(matches!(
        buffer.cast::<[u32; 3]>(),
        Err(Error::Misaligned { value: 16, multiple: 12, .. })
    ));
    let askew = buffer.cast::<u8>()?.slice(1..5)?;
    assert!(matches!(askew.fill(&mut commands, 1), Err(Error::Misaligned { .. })));
    assert_eq!(buffer.fill(&mut other.commands()?, 1), Err(WrongDevice.into()));
    commands.submit()?;
    assert_eq!(buffer.read()?, [0; 4]);
    Ok(())
}
