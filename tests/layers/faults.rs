//! Running out of memory and losing the device, at each point where either can happen.

use massdraw_compute::ComputePipeline;
use massdraw_device::{Error::DeviceLost, Error::OutOfMemory, Fault, Timer};
use massdraw_draw::{Error, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw_memory::{Buffer, Format, Gpu, Texture, TextureDesc};
use massdraw_shader::{Shader, Stage};

use crate::canvas::{self, compile};
use crate::common::{self, TestResult};
use crate::host::Host;

const ADD_TEXEL: &str = "#version 460
    uniform usampler2D Texels;
    uniform Block { uint amount; };
    buffer Numbers { uint numbers[]; };
    void main() { numbers[0] += amount * texelFetch(Texels, ivec2(1, 0), 0).x; }";
const DISPATCHES: u32 = 260;
const RESULT: [u32; 4] = [7 + 6 * DISPATCHES, 1, 2, 255];

struct Work {
    kernel: Shader,
    drawing: [Shader; 2],
}

impl Work {
    fn new() -> TestResult<Self> {
        Ok(Self { kernel: compile(Stage::Compute, ADD_TEXEL)?, drawing: canvas::shaders()? })
    }

    /// Makes every kind of object and every kind of submit, and gives [`RESULT`].
    fn run(&self, host: &Host, gpu: &Gpu) -> Result<Vec<u32>, Error> {
        let texture = Texture::new(gpu, TextureDesc::flat(Format::R32Uint, [2, 1]))?;
        texture.write(&[1u32, 2])?;
        let buffer = Buffer::from_slice(gpu, &vec![7; 1 << 18])?.resized(4)?;
        let (mut commands, mut timer) = (gpu.commands()?, Timer::default());
        timer.start(&mut commands)?;
        texture.copy_to_buffer(&mut commands, &buffer.slice(1..3)?)?;

        let kernel = ComputePipeline::new(gpu, &self.kernel)?;
        let mut bindings = kernel.bindings();
        bindings.bind("Texels", &texture)?.bind("Numbers", &buffer)?.set("amount", 3u32)?;
        (0..DISPATCHES).try_for_each(|_| kernel.dispatch(&mut commands, &bindings, [1; 3]))?;
        host.submit(host.record(commands)?)?;

        let picture = Texture::new(gpu, TextureDesc::flat(Format::Rgba8, [1, 1]))?;
        let desc = GraphicsDesc { color: Some(picture.format()), ..Default::default() };
        let pipeline = GraphicsPipeline::new(gpu, &self.drawing[0], &self.drawing[1], &desc)?;
        let (mut commands, red) = (gpu.commands()?, Target::clear(&picture, [1.0, 0.0, 0.0, 0.0]));
        Pass::record(&mut commands, Some(red), None, |pass| {
            pass.bind(&pipeline, &pipeline.bindings())?;
            pass.draw(0..3, 0..1)
        })?;
        picture.copy_to_buffer(&mut commands, &buffer.slice(3..)?)?;
        commands.submit()?;
        Ok(buffer.read()?)
    }
}

/// Plants `fault` at one point after another, and calls `afterwards` with each failure and a way
/// to try again. Only on an adopted device does it show whether any object is left at the end.
fn at_every_point(
    fault: Fault,
    afterwards: impl Fn(
        &Gpu,
        massdraw_device::Error,
        &dyn Fn() -> Result<Vec<u32>, Error>,
    ) -> TestResult,
) -> TestResult {
    let (host, work) = (Host::new()?, Work::new()?);
    for successes in 0.. {
        assert!(!host.has_guests(), "a leak after {successes} points");
        let gpu = host.guest()?;
        gpu.inject_fault(fault, successes);
        match work.run(&host, &gpu) {
            Err(error) => afterwards(&gpu, cause(error), &|| work.run(&host, &gpu))?,
            Ok(numbers) => {
                assert_eq!(numbers, RESULT);
                assert!(successes >= 30, "only {successes} calls could fail");
                break;
            }
        }
    }
    Ok(())
}

fn cause(error: Error) -> massdraw_device::Error {
    use {massdraw_memory::Error as Memory, massdraw_shader::Error as Shader};
    match error {
        Error::Device(cause)
        | Error::Memory(Memory::Device(cause))
        | Error::Shader(Shader::Device(cause) | Shader::Memory(Memory::Device(cause))) => cause,
        other => panic!("{other}"),
    }
}

#[test]
fn running_out_of_memory_fails_one_call() -> TestResult {
    at_every_point(Fault::OutOfMemory, |_, error, again| {
        assert_eq!(error, OutOfMemory);
        assert_eq!(again()?, RESULT);
        Ok(())
    })
}

#[test]
fn a_lost_device_fails_every_later_call_and_can_be_dropped() -> TestResult {
    at_every_point(Fault::DeviceLost, |gpu, error, again| {
        assert_eq!((error, again().map_err(cause)), (DeviceLost, Err(DeviceLost)));
        assert_eq!((gpu.commands().err(), gpu.finish()), (Some(DeviceLost), Err(DeviceLost)));
        Ok(())
    })
}

#[test]
fn results_that_were_under_way_report_the_loss() -> TestResult {
    let gpu = common::gpu();
    let (buffer, mut commands) = (Buffer::from_slice(&gpu, &[1u32])?, gpu.commands()?);
    let readback = buffer.read_later(&mut commands)?;
    let ticket = commands.submit()?;
    gpu.inject_fault(Fault::DeviceLost, 0);
    assert_eq!(gpu.finish(), Err(DeviceLost));
    assert_eq!((ticket.is_done(), ticket.wait()), (Err(DeviceLost), Err(DeviceLost)));
    assert_eq!(readback.wait(), Err(DeviceLost.into()));
    assert_eq!(buffer.write(0, &[2]), Err(DeviceLost.into()));
    Ok(())
}

#[test]
fn a_failed_submit_loses_its_commands_and_keeps_the_writes() -> TestResult {
    let gpu = common::gpu();
    let (buffer, mut commands) = (Buffer::from_slice(&gpu, &[1u32, 2])?, gpu.commands()?);
    buffer.fill(&mut commands, 9)?;
    buffer.write(1, &[20])?;
    gpu.inject_fault(Fault::OutOfMemory, 0);
    assert_eq!(commands.submit().err(), Some(OutOfMemory));
    assert_eq!(buffer.read()?, [1, 20]);
    Ok(())
}
