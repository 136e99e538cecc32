use serde_derive::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One contender's figures for one scene at one size. `docs/peers.md` defines them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    /// The GPU's name.
    pub device: String,
    /// The scene's name.
    pub scene: String,
    /// Its size: instances, elements or bytes.
    pub instances: usize,
    /// Who did the work.
    #[serde(default)]
    pub contender: String,
    /// The median time of a frame or round.
    pub ms: f64,
    /// Its 99th percentile.
    pub p99_ms: f64,
    /// The median time up to the return of the submit.
    pub cpu_ms: f64,
    /// How many were timed.
    pub frames: usize,
    /// The time to the first finished one.
    pub first_frame_ms: f64,
    /// The peak of resident memory.
    pub host_bytes: Option<u64>,
    /// The GPU memory in use at the end.
    pub gpu_bytes: Option<u64>,
    /// What only some rows have.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Row {
    /// Adds a detail.
    pub fn note(&mut self, name: &str, value: impl Into<Value>) {
        self.details.insert(name.to_owned(), value.into());
    }

    /// Whether both are of the same scene and size.
    pub fn is_same_work(&self, other: &Self) -> bool {
        (&self.scene, self.instances) == (&other.scene, other.instances)
    }
}
