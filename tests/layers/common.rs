//! What all test binaries share, with one test at a time on a GPU.
//!
//! The validation layer 1.3.239 can crash in any call while another thread makes or destroys a
//! device. These tests do little else, so they meet that far more often than others.

use std::sync::{Mutex, MutexGuard, PoisonError};

use massdraw_device::GpuOptions;

#[path = "../common/mod.rs"]
pub mod unguarded;

pub use unguarded::{TestGpu, TestResult, message};

static GPU: Mutex<()> = Mutex::new(());

thread_local! {
    /// Held until the test's thread ends.
    static TURN: MutexGuard<'static, ()> = GPU.lock().unwrap_or_else(PoisonError::into_inner);
}

pub fn gpu() -> TestGpu {
    gpu_without(&[])
}

/// With all that the adapter offers, whatever `MASSDRAW_WITHOUT` says.
pub fn full_gpu() -> TestGpu {
    TURN.with(|_| unguarded::open(GpuOptions { without: Vec::new(), ..GpuOptions::default() }))
}

pub fn gpu_without(features: &[&str]) -> TestGpu {
    TURN.with(|_| unguarded::gpu_without(features))
}
