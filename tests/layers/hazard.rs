//! Proof that the other tests run with synchronization validation.
#![allow(unsafe_code, reason = "the safe layers cannot leave out a barrier")]

use massdraw_device::vk::BufferCopy;
use massdraw_memory::Buffer;

use crate::common::{self, TestResult};

#[test]
fn a_missing_barrier_is_reported() -> TestResult {
    let gpu = common::gpu();
    let [first, second, third] = [(); 3].map(|()| Buffer::<u32>::zeroed(&gpu, 4));
    let buffers = [first?, second?, third?];
    gpu.finish()?;

    for has_barrier in [true, false] {
        let mut commands = gpu.commands()?;
        let recording = commands.step()?;
        for pair in buffers.windows(2) {
            let (from, to) = (pair[0].range(), pair[1].range());
            let copy = BufferCopy { src_offset: from.offset(), dst_offset: to.offset(), size: 16 };
            // SAFETY: the buffers are live and of this size, and the commands are never submitted.
            unsafe { gpu.raw().cmd_copy_buffer(recording.raw(), from.raw(), to.raw(), &[copy]) };
            if has_barrier {
                recording.barrier();
            }
        }
        let messages = gpu.validation_log().take();
        assert_eq!(messages.len(), usize::from(!has_barrier), "{messages:#?}");
        let hazard = |message: &String| message.replace('_', "-").contains("READ-AFTER-WRITE");
        assert!(messages.iter().all(hazard), "{messages:#?}");
    }
    Ok(())
}
