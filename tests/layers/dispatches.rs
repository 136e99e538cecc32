//! Runs of dispatches, which are noted first and recorded later, on several threads if they are long.

use massdraw_compute::ComputePipeline;
use massdraw_memory::{Buffer, Gpu};
use massdraw_shader::{Error, Stage};

use crate::canvas::compile;
use crate::common::{self, TestResult, message};

/// No two steps commute, so the result tells whether each ran once, in order, with its own values.
pub fn mixer(gpu: &Gpu, factor: u32) -> TestResult<ComputePipeline> {
    let text = format!(
        "#version 460
        layout(push_constant) uniform Push {{ uint pushed; }};
        uniform Block {{ uint staged; }};
        readonly buffer From {{ uint from; }};
        buffer To {{ uint to; }};
        void main() {{ to = to * {factor} + from + pushed + 7 * staged; }}"
    );
    Ok(ComputePipeline::new(gpu, &compile(Stage::Compute, &text)?)?
        .named(format!("mixer {factor}")))
}

/// Random dispatches, with another kind of step about once in `rarity`, against a model.
pub fn mix(gpu: &Gpu, seed: u64, steps: u32, rarity: u32) -> TestResult {
    const FACTORS: [u32; 2] = [3, 5];
    let mut random = fastrand::Rng::with_seed(seed);
    let pipelines = [mixer(gpu, FACTORS[0])?, mixer(gpu, FACTORS[1])?];
    let mut bindings = pipelines.each_ref().map(ComputePipeline::bindings);
    let mut model = [1u32, 2, 3];
    let mut buffers = Vec::from_iter(model.iter().flat_map(|&it| Buffer::from_slice(gpu, &[it])));
    let one_group = Buffer::from_slice(gpu, &[1u32; 3])?;
    let (mut commands, mut kernel, mut from, mut to) = (gpu.commands()?, 0, 0, 1);
    for _ in 0..steps {
        match random.u32(..rarity * 3) {
            0 => {
                model[to] = random.u32(..);
                buffers[to].write(0, &[model[to]])?;
            }
            1 => {
                // The old buffer lives on only in the commands.
                let new = Buffer::zeroed(gpu, 1)?;
                buffers[to].copy_to(&mut commands, &new)?;
                buffers[to] = new;
            }
            2 => commands.mark("a mark")?,
            _ => {}
        }
        match random.u32(..12) {
            0 => kernel = 1 - kernel,
            1 => from = 3 - from - to,
            2 => to = 3 - from - to,
            3 => {
                let unset = pipelines[kernel].dispatch(
                    &mut commands,
                    &pipelines[kernel].bindings(),
                    [1; 3],
                );
                assert!(matches!(unset, Err(Error::Unset(_))));
            }
            _ => {}
        }
        let (pushed, staged) = (random.u32(..), random.u32(..1000));
        let bindings = bindings[kernel].bind("From", &buffers[from])?.bind("To", &buffers[to])?;
        bindings.set("pushed", pushed)?.set("staged", staged)?;
        if random.u32(..10) == 0 {
            pipelines[kernel].dispatch_indirect(&mut commands, bindings, &one_group)?;
        } else {
            pipelines[kernel].dispatch(&mut commands, bindings, [1; 3])?;
        }
        let terms = [model[to].wrapping_mul(FACTORS[kernel]), model[from], pushed, 7 * staged];
        model[to] = terms.into_iter().fold(0, u32::wrapping_add);
    }
    drop((pipelines, bindings, one_group));
    commands.submit()?;
    for (buffer, expected) in buffers.iter().zip(model) {
        assert_eq!(buffer.read()?, [expected], "seed {seed}");
    }
    Ok(())
}

#[test]
fn runs_of_any_length_keep_their_order_and_their_values() -> TestResult {
    let gpu = common::gpu();
    let unbroken = [256, 257, 1100].map(|steps| (steps, 1 << 20));
    let cases = unbroken.into_iter().chain([(100, 3), (2000, 400)]);
    (0..).zip(cases).try_for_each(|(seed, (steps, rarity))| mix(&gpu, seed, steps, rarity))
}

#[test]
fn a_long_run_needs_no_free_thread() -> TestResult {
    let gpu = common::gpu();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    Ok(pool.install(|| mix(&gpu, 9, 600, 1 << 20).map_err(|error| error.to_string()))?)
}

#[test]
fn a_long_run_can_be_dropped_with_all_that_it_uses() -> TestResult {
    let gpu = common::gpu();
    let (number, mut commands) = (Buffer::from_slice(&gpu, &[1u32])?, gpu.commands()?);
    {
        let pipeline = mixer(&gpu, 3)?;
        let mut bindings = pipeline.bindings();
        bindings.bind("From", Buffer::<u32>::zeroed(&gpu, 1)?)?.bind("To", &number)?;
        (0..1025).try_for_each(|_| pipeline.dispatch(&mut commands, &bindings, [1; 3]))?;
    }
    drop(commands);
    assert_eq!(number.read()?, [1]);
    Ok(())
}

#[test]
fn a_group_size_from_a_constant_is_reported_and_checked() -> TestResult {
    let gpu = common::gpu();
    let text = "#version 460
        layout(constant_id = 3) const uint WIDTH = 1;
        layout(local_size_x_id = 3, local_size_y = 2) in;
        buffer Count { uint count; };
        void main() { atomicAdd(count, WIDTH); }";
    let shader = compile(Stage::Compute, text)?;
    let with = |width| ComputePipeline::with_constants(&gpu, &shader, &[("WIDTH", width)]);
    assert_eq!(with(24)?.group_size(), [24, 2, 1]);
    assert!(message(with(1 << 20)).contains("limit"));
    assert!(message(with(0)).contains("empty"));
    Ok(())
}

#[test]
fn objects_of_another_gpu_are_refused() -> TestResult {
    let (gpu, other) = (common::gpu(), common::gpu());
    let wrong = massdraw_device::Error::WrongDevice;
    let (ours, theirs) = (Buffer::<u32>::zeroed(&gpu, 3)?, Buffer::<u32>::zeroed(&other, 3)?);
    let (pipeline, mut commands) = (mixer(&gpu, 3)?, gpu.commands()?);
    let mut bindings = pipeline.bindings();
    assert_eq!(bindings.bind("To", &theirs).err(), Some(wrong.clone().into()));
    bindings.bind("To", &ours)?.bind("From", &ours)?;
    assert_eq!(
        pipeline.dispatch(&mut other.commands()?, &bindings, [1; 3]),
        Err(wrong.clone().into())
    );
    assert_eq!(
        pipeline.dispatch_indirect(&mut commands, &bindings, &theirs),
        Err(wrong.clone().into())
    );
    assert_eq!(ours.copy_to(&mut commands, &theirs), Err(wrong.clone().into()));
    assert_eq!(theirs.read_later(&mut commands).err(), Some(wrong.into()));
    commands.submit()?;
    assert_eq!(ours.read()?, [0; 3]);
    Ok(())
}
