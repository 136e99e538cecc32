use gpgpu::{Buffer, ComputeShader, Gpu, Kernel, groups};
use massdraw_shader::compile::{CompileOptions, Source};

use crate::support::*;

#[test]
fn each_dispatch_sees_earlier_writes_and_its_own_uniforms() -> TestResult {
    let gpu = gpu();
    let mut kernel =
        kernel(&gpu, "RWStructuredBuffer<int> X; int Digit;", "X[id.x] = X[id.x] * 10 + Digit;")?;
    let (numbers, mut commands) = (Buffer::<i32>::zeroed(&gpu, 500)?, gpu.commands()?);
    for digit in 1..=3 {
        kernel
            .set_buffer("X", &numbers)?
            .set("Digit", digit)?
            .dispatch_threads(&mut commands, numbers.len())?;
    }
    commands.submit()?;
    assert_eq!(numbers.read()?, [123; 500]);
    Ok(())
}

/// Each thread adds 1 to its item, and writes its group and the number of groups beside that.
const IDS_GLSL: &str = "#version 460
    layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
    layout(binding = 0) buffer B { uvec4 Out[]; };
    layout(push_constant) uniform P { uint axis; };
    void main() {
        uvec3 group = gl_WorkGroupID;
        uint item = gl_GlobalInvocationID[axis];
        atomicAdd(Out[item].x, 1);
        Out[item].y = group[axis];
        Out[item].z = gl_NumWorkGroups[axis];
    }";

#[test]
fn a_million_items_in_small_groups_are_each_touched_once() -> TestResult {
    let gpu = gpu();
    let text = "RWStructuredBuffer<uint3> Out;
        [numthreads(8, 1, 1)] void Main(int id : SV_DispatchThreadID, uint2 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
            InterlockedAdd(Out[id].x, 1); Out[id].yz = uint2(group.x, local.x);
        }";
    let mut kernel = hlsl(&gpu, text)?;
    for len in [1_000_000, 16] {
        let items = output::<[u32; 3]>(&gpu, &mut kernel, len, len)?;
        assert!((0..).zip(items).all(|(id, item)| item == [1, id / 8, id % 8]));
    }
    Ok(())
}

#[test]
fn split_dispatches_have_the_right_ids_along_each_axis() -> TestResult {
    // Along y and z, every known device stops at 65,535 groups.
    const GROUPS: u32 = 70_001;
    let gpu = gpu();
    let spirv = Source::from_text("ids.comp", IDS_GLSL)?
        .compile_kernel("main", &CompileOptions::default())?;
    let mut from_spirv = ComputeShader::from_spirv(&gpu, spirv.bytes())?.kernel("main")?;
    let mut from_hlsl = hlsl(
        &gpu,
        "RWStructuredBuffer<uint4> Out; uint axis;
        [numthreads(2, 2, 2)] void Main(int3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
            InterlockedAdd(Out[id[axis]].x, 1); Out[id[axis]].yz = uint2(group[axis], 70001);
        }",
    )?;
    for axis in 0..3 {
        for kernel in [&mut from_spirv, &mut from_hlsl] {
            let threads = [0, 1, 2].map(|other| if other == axis { 2 * GROUPS } else { 1 });
            let items =
                output::<[u32; 4]>(&gpu, kernel.set("axis", axis)?, threads, 2 * GROUPS as usize)?;
            assert!(
                (0..).zip(items).all(|(id, item)| item == [4, id / 2, GROUPS, 0]),
                "axis {axis}"
            );
        }
    }
    Ok(())
}

fn unguarded(gpu: &Gpu) -> gpgpu::Result<Kernel> {
    hlsl(
        gpu,
        "RWStructuredBuffer<uint> Out; [numthreads(64, 1, 1)] void Main(uint id : SV_DispatchThreadID) { Out[id] = id + 1; }",
    )
}

#[test]
fn extra_threads_cannot_write_past_a_slice() -> TestResult {
    let gpu = gpu();
    let all = Buffer::<u32>::zeroed(&gpu, 192)?;
    run(&gpu, unguarded(&gpu)?.set_buffer("Out", all.slice(64..106)?)?, 42)?;
    let wanted: Vec<_> =
        (0..192).map(|index| if (64..106).contains(&index) { index - 63 } else { 0 }).collect();
    assert_eq!(all.read()?, wanted);
    Ok(())
}

#[test]
fn empty_dispatches_do_nothing_and_absurd_ones_fail() -> TestResult {
    let gpu = gpu();
    let mut kernel = unguarded(&gpu)?;
    assert_eq!(output::<u32>(&gpu, &mut kernel, 0, 2)?, [0, 0]);
    assert_eq!(output::<u32>(&gpu, &mut kernel, [5, 0], 2)?, [0, 0]);
    assert!(output::<u32>(&gpu, &mut kernel, 64, 0)?.is_empty());

    let mut commands = gpu.commands()?;
    assert_mentions(&message(kernel.dispatch_threads(&mut commands, -1)), &["-1", "out of range"]);
    assert_mentions(&message(kernel.dispatch_threads(&mut commands, 1u64 << 32)), &["4294967296"]);
    assert_mentions(
        &message(kernel.dispatch_groups(&mut commands, u32::MAX)),
        &["groups of [64, 1, 1]"],
    );
    Ok(())
}

#[test]
fn a_readback_holds_the_data_as_it_was_when_asked_for() -> TestResult {
    let gpu = gpu();
    let (numbers, mut commands) = (Buffer::from_slice(&gpu, &[7u32, 8])?, gpu.commands()?);
    let readback = numbers.read_later(&mut commands)?;
    unguarded(&gpu)?.set_buffer("Out", &numbers)?.dispatch_groups(&mut commands, 1)?;
    // Nothing has been submitted, so a poll that waited would never return.
    assert_eq!(readback.poll()?, None);
    commands.submit()?;
    assert_eq!(numbers.read()?, [1, 2]);
    assert_eq!(readback.poll()?, Some(&[7, 8][..]));
    Ok(())
}

#[test]
fn split_parts_tile_the_whole_and_groups_just_cover_their_threads() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let [whole, limit] = [0, 1].map(|least| [(); 3].map(|()| random.u32(least..9)));
        let mut cells = Vec::new();
        for (first, size) in groups::split(whole, limit) {
            assert!((0..3).all(|axis| (1..=limit[axis]).contains(&size[axis])
                && first[axis] + size[axis] <= whole[axis]));
            let cell = |index: u32| {
                [
                    first[0] + index % size[0],
                    first[1] + index / size[0] % size[1],
                    first[2] + index / size[0] / size[1],
                ]
            };
            cells.extend((0..size.iter().product()).map(cell));
        }
        let distinct: std::collections::HashSet<_> = cells.iter().collect();
        assert_eq!([cells.len(), distinct.len()], [whole.iter().product::<u32>() as usize; 2]);

        let count = groups::covering(whole, limit);
        assert!((0..3).all(|axis| {
            (whole[axis]..whole[axis] + limit[axis]).contains(&(count[axis] * limit[axis]))
        }));
    }
}
