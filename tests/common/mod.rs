//! What every test binary shares. Each includes it with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "no one binary uses all of it")]

use std::ops::Deref;
use std::path::PathBuf;

use massdraw_device::{Gpu, GpuOptions, ValidationLog};

/// What a test returns, so that it can use `?`.
pub type TestResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A GPU under the validation layer. Any message, a leak's included, fails the test on drop.
///
/// Make it first, so that it is dropped last.
pub struct TestGpu {
    gpu: Option<Gpu>,
    log: ValidationLog,
}

/// Opens the default adapter under validation.
pub fn gpu() -> TestGpu {
    gpu_without(&[])
}

/// Like [`gpu`], with these of `Features::OPTIONAL` switched off too.
pub fn gpu_without(features: &[&str]) -> TestGpu {
    let mut options = GpuOptions::default();
    options.without.extend(features.iter().map(|&name| name.to_owned()));
    open(options)
}

/// Opens an adapter under validation.
pub fn open(options: GpuOptions) -> TestGpu {
    let options = GpuOptions { validation: true, ..options };
    let gpu = Gpu::with(&options).unwrap_or_else(|error| panic!("{error}"));
    TestGpu { log: gpu.validation_log().clone(), gpu: Some(gpu) }
}

impl Deref for TestGpu {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.gpu.as_ref().expect("taken only on drop")
    }
}

impl Drop for TestGpu {
    fn drop(&mut self) {
        self.gpu = None;
        let messages = self.log.take();
        assert!(std::thread::panicking() || messages.is_empty(), "validation: {messages:#?}");
    }
}

/// A file in the folder that `MASSDRAW_MODELS` names, or `None` after saying that the test is skipped.
pub fn model(relative: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("MASSDRAW_MODELS");
    if folder.is_none() {
        eprintln!("skipped: set MASSDRAW_MODELS to a folder that holds {relative}");
    }
    folder.map(|folder| PathBuf::from(folder).join(relative))
}

/// The message of the error that `result` must be.
#[track_caller]
pub fn message<T, E: std::fmt::Display>(result: Result<T, E>) -> String {
    result.err().expect("the call should have failed").to_string()
}
