//! Direct, indexed and indirect draws.

use massdraw_draw::{Cull, DrawIndexed, Error, GraphicsDesc, PassCounts};
use massdraw_memory::{Buffer, Gpu};

use crate::canvas::Canvas;
use crate::common::{self, TestResult};

/// The triangles of columns 4, 0 and 2.
const INDICES: [u32; 9] = [12, 13, 14, 0, 1, 2, 6, 7, 8];

/// Draws, each with the cells that it covers.
const DRAWS: [(DrawIndexed, &[[usize; 2]]); 4] = [
    (draw(3, 1, 0, 0, 0), &[[4, 0]]),
    (draw(6, 2, 3, 3, 5), &[[1, 5], [1, 6], [3, 5], [3, 6]]),
    (draw(9, 0, 0, 0, 7), &[]),
    (draw(3, 1, 6, -6, 2), &[[0, 2]]),
];

const fn draw(
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
) -> DrawIndexed {
    DrawIndexed { index_count, instance_count, first_index, base_vertex, first_instance }
}

/// The draws are a slice, so that its offset is tested too.
fn set_up(gpu: &Gpu) -> TestResult<(Canvas, Buffer<u32>, Buffer<DrawIndexed>)> {
    let indices = Buffer::from_slice(gpu, &INDICES)?;
    let draws = Buffer::zeroed(gpu, 1 + DRAWS.len())?.slice(1..)?;
    draws.write(0, &DRAWS.map(|(draw, _)| draw))?;
    Ok((Canvas::new(gpu, GraphicsDesc::default())?, indices, draws))
}

fn cells_of_first(count: usize) -> Vec<[usize; 2]> {
    let mut cells: Vec<_> =
        DRAWS.iter().take(count).flat_map(|(_, cells)| cells.to_vec()).collect();
    cells.sort();
    cells
}

#[test]
fn a_direct_draw_takes_ranges_of_vertices_and_instances() -> TestResult {
    let gpu = common::gpu();
    let (cells, counts) = set_up(&gpu)?.0.cells(|pass| {
        pass.draw(6..12, 1..3)?;
        pass.draw(0..3, 7..8)?;
        pass.draw(0..0, 0..8)
    })?;
    assert_eq!(cells, [[0, 7], [2, 1], [2, 2], [3, 1], [3, 2]]);
    assert_eq!(counts, PassCounts { draw_calls: 3, pipeline_binds: 1 });
    Ok(())
}

#[test]
fn first_index_base_vertex_and_first_instance_count_in_direct_and_indirect_draws() -> TestResult {
    let gpu = common::gpu();
    let (canvas, indices, draws) = set_up(&gpu)?;
    for (number, (draw, cells)) in DRAWS.into_iter().enumerate() {
        assert_eq!(canvas.cells(|pass| pass.draw_indexed(&indices, draw))?.0, cells);
        let one = draws.slice(number..=number)?;
        assert_eq!(canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &one, None))?.0, cells);
    }
    Ok(())
}

#[test]
fn one_indirect_call_makes_as_many_draws_as_a_buffer_counts() -> TestResult {
    let gpu = common::full_gpu();
    let (canvas, indices, draws) = set_up(&gpu)?;
    let (cells, counts) =
        canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &draws, None))?;
    assert_eq!((cells, counts.draw_calls), (cells_of_first(DRAWS.len()), 1));

    let counter = Buffer::from_slice(&gpu, &[3, 3])?.slice(1..)?;
    for count in [0, 1, 2, 4, 1000] {
        counter.write(0, &[count])?;
        let (cells, _) =
            canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &draws, Some(&counter)))?;
        assert_eq!(cells, cells_of_first(count as usize), "with a count of {count}");
    }
    Ok(())
}

#[test]
fn a_pass_may_switch_between_slices_of_one_index_buffer() -> TestResult {
    let gpu = common::gpu();
    let (canvas, indices, _) = set_up(&gpu)?;
    let (cells, _) = canvas.cells(|pass| {
        pass.draw_indexed(&indices, draw(3, 1, 0, 0, 0))?;
        pass.draw_indexed(&indices.slice(6..)?, draw(3, 1, 0, 0, 1))
    })?;
    assert_eq!(cells, [[2, 1], [4, 0]]);
    Ok(())
}

#[test]
fn no_indices_or_no_draws_record_nothing() -> TestResult {
    let gpu = common::gpu();
    let (canvas, indices, draws) = set_up(&gpu)?;
    let (cells, counts) = canvas.cells(|pass| {
        pass.draw_indexed(&indices.slice(..0)?, DrawIndexed::default())?;
        pass.draw_indexed_indirect(&indices.slice(..0)?, &draws, None)?;
        pass.draw_indexed_indirect(&indices, &draws.slice(..0)?, None)
    })?;
    assert_eq!((cells.len(), counts.draw_calls), (0, 0));
    Ok(())
}

#[test]
fn fronts_are_counter_clockwise() -> TestResult {
    let gpu = common::gpu();
    let canvas = set_up(&gpu)?.0;
    let front_then_back = Buffer::from_slice(&gpu, &[0, 1, 2, 5, 4, 3])?;
    for (cull, left) in
        [(Cull::None, &[[0, 0], [1, 0]][..]), (Cull::Back, &[[0, 0]]), (Cull::Front, &[[1, 0]])]
    {
        let (cells, _) = canvas.cells(|pass| {
            pass.cull(cull);
            pass.draw_indexed(&front_then_back, draw(6, 1, 0, 0, 0))
        })?;
        assert_eq!(cells, left, "{cull:?}");
    }
    Ok(())
}

#[test]
fn indices_and_counts_that_cannot_be_drawn_are_refused() -> TestResult {
    let gpu = common::full_gpu();
    let (canvas, indices, draws) = set_up(&gpu)?;
    let out_of_range = |start, end, len| {
        Some(Error::Memory(massdraw_memory::Error::OutOfRange { start, end, len }))
    };
    let too_many = canvas.cells(|pass| pass.draw_indexed(&indices, draw(6, 1, 6, 0, 0)));
    assert_eq!(too_many.err(), out_of_range(6, 12, 9));
    let nothing = indices.slice(..0)?;
    let no_count =
        canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &draws, Some(&nothing)));
    assert_eq!(no_count.err(), out_of_range(0, 1, 0));
    let offset =
        canvas.cells(|pass| pass.draw_indexed_indirect(&indices.slice(3..)?, &draws, None));
    assert_eq!(offset.err(), Some(Error::OffsetIndices));
    Ok(())
}
