//! What queries take and give.

use glam::Vec3;
use massdraw_memory::Readback;

use crate::{BatchId, Buffer, Commands, Result};

/// An instance that a query found. [`Scene::handle_of`](crate::Scene::handle_of) gives its handle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Found {
    /// Its batch.
    pub batch: BatchId,
    /// Its index in the batch.
    pub index: usize,
    /// The scene's revision when the query was made.
    pub(crate) revision: u64,
}

/// A half line, or a part of one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it points, at any length but zero.
    pub direction: Vec3,
    /// How far it goes, which may be infinite.
    pub reach: f32,
}

/// Where a ray met a triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The triangle's instance.
    pub instance: Found,
    /// How far along the ray it is.
    pub distance: f32,
}

/// A region of the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Volume {
    /// A centre and a radius.
    Sphere(Vec3, f32),
    /// The least and the greatest corner.
    Box(Vec3, Vec3),
}

/// The instances whose bounds touch a [`Volume`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Touching {
    /// As many of them as there was room for, by batch and index.
    pub instances: Vec<Found>,
    /// How many there are in all.
    pub total: usize,
}

/// An answer on its way from the GPU.
#[must_use = "an answer is only useful if it is polled or waited for"]
pub struct Pending<T> {
    words: Readback<u64>,
    decode: Box<Decode<T>>,
}

type Decode<T> = dyn Fn(&[u64]) -> T + Send + Sync;

impl<T> Pending<T> {
    pub(super) fn new(
        commands: &mut Commands,
        words: &Buffer<u64>,
        decode: impl Fn(&[u64]) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self { words: words.read_later(commands)?, decode: Box::new(decode) })
    }

    /// The answer if it has arrived. Never blocks.
    pub fn poll(&self) -> Result<Option<T>> {
        Ok(self.words.poll()?.map(&self.decode))
    }

    /// Blocks until the answer has arrived. Its commands must have been submitted.
    pub fn wait(&self) -> Result<T> {
        Ok((self.decode)(self.words.wait()?))
    }
}
