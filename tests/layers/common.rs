//! What all test binaries share, with one test at a time on a GPU.
//!
//! The validation layer 1.3.239 can crash in any call while another thread makes or destroys a
//! device. These tests do little else, so they meet that far more often than others.

use std::sync::{Mutex, MutexGuard, PoisonError};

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

pub fn gpu_without(features: &[&str]) -> TestGpu {
    TURN.with(|_| unguarded::gpu_without(features))
}
