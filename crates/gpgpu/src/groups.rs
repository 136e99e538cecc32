//! Thread-group arithmetic, as pure functions.

use glam::{UVec2, UVec3};

use crate::{Error, Result};

/// A number of threads or groups, in one, two or three dimensions.
pub trait Extent {
    /// The number along each axis, with 1 for an axis that is not given.
    fn axes(self) -> Result<[u32; 3]>;
}

macro_rules! counts {
    ($($ty:ty),*) => {$(
        impl Extent for $ty {
            fn axes(self) -> Result<[u32; 3]> {
                u32::try_from(self).map(|count| [count, 1, 1]).map_err(|_| Error::BadExtent(self.to_string()))
            }
        }
    )*};
}

macro_rules! grids {
    ($($ty:ty => |$it:ident| $axes:expr),*) => {$(
        impl Extent for $ty {
            fn axes(self) -> Result<[u32; 3]> {
                let $it = self;
                Ok($axes)
            }
        }
    )*};
}

// A bare literal is an `i32`.
counts!(usize, u64, i32);
grids!(
    u32 => |it| [it, 1, 1],
    [u32; 2] => |it| [it[0], it[1], 1],
    [u32; 3] => |it| it,
    UVec2 => |it| [it.x, it.y, 1],
    UVec3 => |it| it.to_array()
);

/// The fewest groups of `group_size` that hold `threads`.
///
/// ```
/// assert_eq!(gpgpu::groups::covering([100, 64, 1], [8, 8, 1]), [13, 8, 1]);
/// ```
pub fn covering(threads: [u32; 3], group_size: [u32; 3]) -> [u32; 3] {
    [0, 1, 2].map(|axis| threads[axis].div_ceil(group_size[axis].max(1)))
}

/// Cuts `groups` into boxes of at most `limit` along each axis: the first group and size of each.
///
/// ```
/// let parts: Vec<_> = gpgpu::groups::split([5, 1, 1], [3; 3]).collect();
/// assert_eq!(parts, [([0, 0, 0], [3, 1, 1]), ([3, 0, 0], [2, 1, 1])]);
/// ```
pub fn split(groups: [u32; 3], limit: [u32; 3]) -> impl Iterator<Item = ([u32; 3], [u32; 3])> {
    let limit = limit.map(|limit| limit.max(1));
    let starts = move |axis: usize| (0..groups[axis]).step_by(limit[axis] as usize);
    let firsts =
        starts(2).flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    firsts.map(move |first| {
        (first, [0, 1, 2].map(|axis| limit[axis].min(groups[axis] - first[axis])))
    })
}
