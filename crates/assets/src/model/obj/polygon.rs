//! Splits polygons into triangles of the same winding.

use glam::{DVec2, DVec3, Vec3};

use crate::error::{Error, Result};
use crate::limits;

pub(super) fn triangulate(
    corners: &[u32],
    positions: &[Vec3],
    triangles: &mut Vec<u32>,
) -> Result<()> {
    let Some(outline) = concave_outline(corners, positions) else {
        triangles.extend(corners[1..].windows(2).flat_map(|edge| [corners[0], edge[0], edge[1]]));
        return Ok(());
    };
    limits::check(corners.len(), limits::CONCAVE_CORNERS, "corners in a concave polygon")?;
    let coordinates: Vec<f64> = outline.iter().flat_map(DVec2::to_array).collect();
    let ears = earcutr::earcut(&coordinates, &[], 2).map_err(Error::invalid)?;
    for &[a, b, c] in ears.as_chunks().0 {
        let keeps_winding = turn(outline[a], outline[b], outline[c]) >= 0.0;
        triangles.extend(if keeps_winding { [a, b, c] } else { [a, c, b] }.map(|i| corners[i]));
    }
    Ok(())
}

/// The polygon in its own plane, counter-clockwise, unless a fan will cover it.
fn concave_outline(corners: &[u32], positions: &[Vec3]) -> Option<Vec<DVec2>> {
    if corners.len() == 3 {
        return None;
    }
    let position = |corner: u32| positions[corner as usize].as_dvec3();
    let points: Vec<DVec3> =
        corners.iter().map(|&corner| position(corner) - position(corners[0])).collect();
    // The sum of the fan's signed areas, which is right even where the first corners are reflex.
    let normal =
        points.windows(2).map(|edge| edge[0].cross(edge[1])).sum::<DVec3>().try_normalize()?;
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    let outline: Vec<DVec2> =
        points.iter().map(|point| DVec2::new(point.dot(right), point.dot(up))).collect();
    let folds_over = outline[1..].windows(2).any(|edge| turn(outline[0], edge[0], edge[1]) < 0.0);
    folds_over.then_some(outline)
}

/// Twice the triangle's area, positive if it is counter-clockwise.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}
