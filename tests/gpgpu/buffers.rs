use glam::{Mat3, Mat4, Vec3};
use gpgpu::{Buffer, CounterBuffer};
use massdraw_shader::{Bind, Resource, Slot};

use crate::support::*;

#[test]
fn structured_buffers_have_no_padding() -> TestResult {
    let gpu = gpu();
    let mut vectors =
        kernel(&gpu, "RWStructuredBuffer<float3> Out;", "Out[id.x] = id.x * 3 + float3(0, 1, 2);")?;
    assert_eq!(
        output::<[f32; 3]>(&gpu, &mut vectors, 2, 2)?.concat(),
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]
    );

    let globals = "struct Vertex { float3 position; float3 normal; float2 uv; }; RWStructuredBuffer<Vertex> Out;";
    let mut structs = kernel(
        &gpu,
        globals,
        "Vertex v = { float3(1, 2, 3), float3(4, 5, 6), float2(7, id.x) }; Out[id.x] = v;",
    )?;
    assert_eq!(
        output::<[f32; 8]>(&gpu, &mut structs, 2, 2)?[1],
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0]
    );

    assert_mentions(
        &message(vectors.set_buffer("Out", Buffer::<[f32; 4]>::zeroed(&gpu, 1)?)),
        &["Out", "12", "16"],
    );
    assert_mentions(
        &message(structs.set_buffer("Out", Buffer::<[f32; 12]>::zeroed(&gpu, 1)?)),
        &["Out", "32", "48"],
    );
    Ok(())
}

#[test]
fn nested_members_are_packed_and_matrices_go_by_column() -> TestResult {
    let gpu = gpu();
    let globals = "struct Inner { bool on; float3 points[2]; };
        struct Item { float first; Inner inner; float3x3 turn; float2x3 wide; row_major float2x3 by_row; float4x4 place; };
        StructuredBuffer<Item> In; RWStructuredBuffer<float3> Out;";
    let body = "Item item = In[1]; uint count, stride; In.GetDimensions(count, stride);
        Out[0] = item.inner.points[1]; Out[1] = mul(item.turn, float3(1, 2, 3)); Out[2] = In[1].wide[1];
        Out[3] = item.by_row[1]; Out[4] = mul(In[1].place, float4(1, 2, 3, 1)).xyz; Out[5] = float3(count, stride, item.inner.on);";
    let item: [f32; 45] = std::array::from_fn(|index| index as f32);
    let mut kernel = kernel(&gpu, globals, body)?;
    kernel.set_buffer("In", Buffer::from_slice(&gpu, &[[0.0; 45], item])?)?;
    let point = Vec3::new(1.0, 2.0, 3.0);
    let wanted = [
        Vec3::new(5.0, 6.0, 7.0),
        Mat3::from_cols_slice(&item[8..]) * point,
        Vec3::new(18.0, 20.0, 22.0),
        Vec3::new(26.0, 27.0, 28.0),
        (Mat4::from_cols_slice(&item[29..]) * point.extend(1.0)).truncate(),
        Vec3::new(2.0, 180.0, 1.0),
    ];
    assert_eq!(output::<Vec3>(&gpu, &mut kernel, 1, 6)?, wanted);
    Ok(())
}

#[test]
fn byte_address_buffers_count_in_bytes() -> TestResult {
    let gpu = gpu();
    let globals = "ByteAddressBuffer In : register(t0); RWByteAddressBuffer Out : register(u0);
        static uint calls; uint size_of(ByteAddressBuffer buffer) { uint size; buffer.GetDimensions(size); return size; }";
    let body = "Out.Store(0, size_of(In)); Out.Store3(4, In.Load3(4).zyx); Out.Store2(16, uint2(++calls, 0) + 5);
        uint old; Out.InterlockedAdd(24, In.Load(0), old); Out.InterlockedCompareStore(28, 0, 10);
        Out.InterlockedAdd(28, -1);";
    let mut kernel = kernel(&gpu, globals, body)?;
    kernel.set_buffer("In", Buffer::from_slice(&gpu, &[1u32, 2, 3, 4, 5])?)?;
    assert_eq!(output::<u32>(&gpu, &mut kernel, 1, 8)?, [20, 4, 3, 2, 6, 5, 1, 9]);
    Ok(())
}

#[test]
fn only_the_buffers_that_a_kernel_uses_must_be_set() -> TestResult {
    let gpu = gpu();
    let mut kernel =
        kernel(&gpu, "RWStructuredBuffer<int> Others, Out; float Speed;", "Out[0] = 5;")?;
    assert_mentions(&message(run(&gpu, &mut kernel, 1)), &["`Out`", "not been set"]);

    let (out, others) = (Buffer::<i32>::zeroed(&gpu, 1)?, Buffer::<i32>::zeroed(&gpu, 1)?);
    run(&gpu, kernel.set_buffer("Out", &out)?, 1)?;
    run(&gpu, kernel.set_buffer("Others", &others)?.set("Speed", 1.0)?, 1)?;
    assert_eq!((out.read()?, others.read()?), (vec![5], vec![0]));
    assert_mentions(&message(kernel.set_buffer("Oot", &out)), &["Oot", "Out"]);
    Ok(())
}

#[test]
fn a_buffer_that_only_another_kernel_uses_may_be_unset() -> TestResult {
    let gpu = gpu();
    let text = "#pragma kernel Other\nRWStructuredBuffer<int> Others, Out;
        [numthreads(1, 1, 1)] void Other() { Others[0] = 1; }
        [numthreads(1, 1, 1)] void Main() { Out[0] = 5; }";
    assert_eq!(number(&gpu, &mut hlsl(&gpu, text)?)?, 5);
    Ok(())
}

#[test]
fn appended_items_are_counted_afresh_after_a_reset() -> TestResult {
    let gpu = gpu();
    let mut append = kernel(
        &gpu,
        "AppendStructuredBuffer<uint> Evens;",
        "if (id.x % 2 == 0) Evens.Append(id.x);",
    )?;
    let mut tally = kernel(&gpu, "RWStructuredBuffer<uint> Out;", "InterlockedAdd(Out[0], 1);")?;
    let (evens, arguments) =
        (CounterBuffer::<u32>::new(&gpu, 64)?, Buffer::from_slice(&gpu, &[0u32, 1, 1])?);
    let groups_run = Buffer::<u32>::zeroed(&gpu, 1)?;
    for round in 1..=2 {
        let mut commands = gpu.commands()?;
        evens.set_count(&mut commands, 0)?;
        append.set_buffer("Evens", &evens)?.dispatch_threads(&mut commands, 100)?;
        evens.copy_count(&mut commands, &arguments, 0)?;
        tally.set_buffer("Out", &groups_run)?.dispatch_indirect(&mut commands, &arguments)?;
        commands.submit()?;

        let mut items = evens.read()?;
        items.sort_unstable();
        assert_eq!(items, (0..100).step_by(2).collect::<Vec<_>>());
        assert_eq!((arguments.read()?, groups_run.read()?), (vec![50, 1, 1], vec![50 * round]));
    }
    assert_mentions(
        &message(append.set_buffer("Evens", evens.items())),
        &["Evens", "CounterBuffer"],
    );
    Ok(())
}

#[test]
fn a_full_append_buffer_drops_items_and_counts_them() -> TestResult {
    let gpu = gpu();
    let all = Buffer::<u32>::zeroed(&gpu, 8)?;
    let list = CounterBuffer::with_items(all.slice(..3)?, 0)?;
    run(
        &gpu,
        kernel(&gpu, "AppendStructuredBuffer<uint> List;", "List.Append(7);")?
            .set_buffer("List", &list)?,
        8,
    )?;
    assert_eq!(
        (list.read_count()?, list.read()?, all.read()?),
        (8, vec![7; 3], vec![7, 7, 7, 0, 0, 0, 0, 0])
    );
    Ok(())
}

#[test]
fn consume_and_bare_counters() -> TestResult {
    let gpu = gpu();
    let globals = "ConsumeStructuredBuffer<float3> Stack; RWStructuredBuffer<uint> Up, Down; RWStructuredBuffer<float> Out;";
    let body = "Out[0] = Stack.Consume().z; Out[1] = Up.IncrementCounter(); Out[2] = Down.DecrementCounter();";
    let stack = CounterBuffer::with_items(
        Buffer::from_slice(&gpu, &[Vec3::ONE, Vec3::splat(2.0), Vec3::ZERO])?,
        2,
    )?;
    let counter = || CounterBuffer::with_items(Buffer::<u32>::zeroed(&gpu, 1)?, 10);
    let (up, down, mut kernel) = (counter()?, counter()?, kernel(&gpu, globals, body)?);
    kernel.set_buffer("Stack", &stack)?.set_buffer("Up", &up)?.set_buffer("Down", &down)?;
    assert_eq!(output::<f32>(&gpu, &mut kernel, 1, 3)?, [2.0, 10.0, 9.0]);
    assert_eq!([stack.read_count()?, up.read_count()?, down.read_count()?], [1, 11, 9]);
    Ok(())
}

#[test]
fn a_slot_follows_its_owner() -> TestResult {
    let gpu = gpu();
    let (first, second) = (Buffer::<i32>::zeroed(&gpu, 1)?, Buffer::<i32>::zeroed(&gpu, 1)?);
    let slot = Slot::new(first.bound().with(Resource::clone));
    let mut kernel = kernel(&gpu, "RWStructuredBuffer<int> Out;", "Out[0] += 1;")?;
    run(&gpu, kernel.set_buffer("Out", &slot)?, 1)?;
    slot.set(second.bound().with(Resource::clone));
    run(&gpu, &mut kernel, 1)?;
    assert_eq!([first.read()?, second.read()?], [[1], [1]]);
    Ok(())
}
