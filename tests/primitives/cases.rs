//! Random cases, and buffers that notice a stray write.

use std::fmt::Debug;
use std::ops::Range;

use bytemuck::Pod;
use fastrand::Rng;
use gpgpu::primitives::{Count, Primitives};
use massdraw_device::{Commands, Gpu};
use massdraw_memory::Buffer;

use crate::common::{self, TestResult};

/// Around the edges of a subgroup, a group, and each kind of tile.
const EDGES: [usize; 12] = [0, 1, 2, 33, 257, 2047, 2048, 2049, 4096, 4097, 8192, 8193];
const RANDOM_CASES: usize = 12;
const LONGEST_RANDOM: usize = 70_000;

/// One trial: buffers of `capacity` elements, of which the first `len` count.
pub struct Case<'a> {
    pub gpu: &'a Gpu,
    pub primitives: &'a mut Primitives,
    pub rng: Rng,
    pub capacity: usize,
    pub len: usize,
    counter: Option<Guarded<u32>>,
}

/// Runs `test` on the edge lengths and on random ones, half of them with counts on the GPU. All
/// share one [`Primitives`], so each meets the scratch memory that the last one left.
pub fn for_each_case(test: impl Fn(&mut Case) -> TestResult) -> TestResult {
    let mut rng = Rng::with_seed(1);
    let random = (0..RANDOM_CASES).map(|_| rng.usize(..LONGEST_RANDOM));
    for_lengths(&EDGES.into_iter().chain(random).collect::<Vec<_>>(), test)
}

/// Runs `test` on the first `len` elements of much larger buffers.
pub fn within(capacity: usize, len: usize, test: impl Fn(&mut Case) -> TestResult) -> TestResult {
    let (gpu, mut rng) = (common::gpu(), Rng::with_seed(1));
    let counter = Some(Guarded::new(&gpu, &mut rng, &[len as u32])?);
    test(&mut Case {
        gpu: &gpu,
        primitives: &mut Primitives::new(&gpu)?,
        rng,
        capacity,
        len,
        counter,
    })
}

/// Runs `test` twice for each length: with the count on the CPU, and on the GPU.
pub fn for_lengths(lengths: &[usize], test: impl Fn(&mut Case) -> TestResult) -> TestResult {
    let gpu = common::gpu();
    let mut primitives = Primitives::new(&gpu)?;
    for (seed, &len) in lengths.iter().flat_map(|len| [len; 2]).enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let (capacity, count) = match (seed % 2, rng.u8(..4)) {
            (0, _) => (len, None),
            (_, 0) => (len, Some(rng.u32(len as u32..))),
            (_, 1) => (len + rng.usize(..9), Some(len as u32)),
            _ => (len + rng.usize(..20_000), Some(len as u32)),
        };
        // Shown if the test fails.
        println!("seed {seed}: {len} of {capacity}, count {count:?}");
        let counter = count.map(|count| Guarded::new(&gpu, &mut rng, &[count])).transpose()?;
        test(&mut Case { gpu: &gpu, primitives: &mut primitives, rng, capacity, len, counter })?;
    }
    Ok(())
}

impl Case<'_> {
    /// A value for each element of the capacity.
    pub fn values<T>(&mut self, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        (0..self.capacity).map(|_| make(&mut self.rng)).collect()
    }

    pub fn buffer<T: Pod>(&mut self, values: &[T]) -> TestResult<Guarded<T>> {
        Guarded::new(self.gpu, &mut self.rng, values)
    }

    /// A buffer of `len` elements of junk.
    pub fn output<T: Pod>(&mut self, len: usize) -> TestResult<Guarded<T>> {
        let junk = vec![0xdead_beef_u32; len * size_of::<T>() / 4];
        self.buffer(&bytemuck::pod_collect_to_vec(&junk))
    }

    /// Submits what `record` records.
    pub fn run(
        &mut self,
        record: impl FnOnce(&mut Primitives, &mut Commands, Count) -> gpgpu::primitives::Result<()>,
    ) -> TestResult {
        let mut commands = self.gpu.commands()?;
        let count = self.counter.as_ref().map_or(Count::All, |counter| Count::Gpu(counter));
        record(self.primitives, &mut commands, count)?;
        commands.submit()?;
        Ok(())
    }
}

/// A slice at a random word offset in a larger buffer.
pub struct Guarded<T> {
    slice: Buffer<T>,
    whole: Buffer<u32>,
    before: Vec<u32>,
    words: Range<usize>,
}

impl<T: Pod> Guarded<T> {
    fn new(gpu: &Gpu, rng: &mut Rng, values: &[T]) -> TestResult<Self> {
        const GUARD: u32 = 0x5a5a_5a5a;
        // Half start on 16 bytes, which takes the wide loads.
        let mut before = vec![GUARD; if rng.bool() { 4 } else { rng.usize(1..4) }];
        let words = before.len()..before.len() + size_of_val(values) / 4;
        before.extend(bytemuck::cast_slice::<T, u32>(values));
        before.extend([GUARD; 64]);
        let whole = Buffer::from_slice(gpu, &before)?;
        Ok(Self { slice: whole.slice(words.clone())?.cast()?, whole, before, words })
    }

    /// Asserts that the slice starts with these very bits, and that nothing else has changed.
    #[track_caller]
    pub fn assert_starts_with(&self, expected: &[T]) -> TestResult {
        let expected: &[u32] = bytemuck::cast_slice(expected);
        let mut wanted = self.before.clone();
        wanted[self.words.clone()][..expected.len()].copy_from_slice(expected);
        assert_same(&self.whole.read()?, &wanted);
        Ok(())
    }
}

impl<T> std::ops::Deref for Guarded<T> {
    type Target = Buffer<T>;

    fn deref(&self) -> &Buffer<T> {
        &self.slice
    }
}

/// Like `assert_eq!`, but shows only the first difference.
#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(found: &[T], wanted: &[T]) {
    assert_eq!(found.len(), wanted.len());
    if let Some(index) = found.iter().zip(wanted).position(|(found, wanted)| found != wanted) {
        panic!("at {index}: found {:?}, wanted {:?}", found[index], wanted[index]);
    }
}

/// Any bits, with the awkward floats among them.
pub fn any_float(rng: &mut Rng) -> f32 {
    let awkward = [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -f32::NAN, 1e-40];
    if rng.u8(..16) == 0 {
        awkward[rng.usize(..awkward.len())]
    } else {
        f32::from_bits(rng.u32(..))
    }
}

/// Floats whose sums are exact in any order.
pub fn small_float(rng: &mut Rng) -> f32 {
    rng.i32(1..=16) as f32 / 2.0 - 3.25
}
