//! Buffers, and the typed arrays in them.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{Affine3A, Mat4, Vec4};
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::buffer::{Source, View};
use gltf::{Accessor, Document};

use super::uri;
use crate::error::{Error, Result, ensure};
use crate::limits::{self, Budget};

pub(super) struct Accessors {
    buffers: Vec<Vec<u8>>,
    /// Primitives often share one large accessor, and differ only in their indices.
    decoded: HashMap<usize, Rc<[Vec4]>>,
    bytes: Budget,
}

impl Accessors {
    pub(super) fn new(document: &Document, mut blob: Option<Vec<u8>>, path: &Path) -> Result<Self> {
        let mut bytes = Budget::new(limits::MODEL_BYTES, "bytes of buffers and decoded accessors");
        let mut buffers = Vec::new();
        for buffer in document.buffers() {
            let (index, declared) = (buffer.index(), buffer.length());
            let check_length = |data: Vec<u8>| {
                let actual = data.len();
                ensure!(
                    actual >= declared,
                    "buffer {index} should have {declared} bytes, but has {actual}"
                );
                Ok(data)
            };
            let data = match buffer.source() {
                Source::Uri(uri) => uri::read(uri, path, check_length)?,
                // One that only an extension fills is empty, which matters only if it is read.
                Source::Bin => blob.take().map(check_length).transpose()?.unwrap_or_default(),
            };
            bytes.spend(data.len())?;
            buffers.push(data);
        }
        Ok(Self { buffers, decoded: HashMap::new(), bytes })
    }

    pub(super) fn view(&self, view: &View) -> Result<&[u8]> {
        let buffer = &self.buffers[view.buffer().index()];
        let bytes = buffer.get(view.offset()..view.offset().saturating_add(view.length()));
        bytes.ok_or_else(|| {
            let (index, length) = (view.index(), buffer.len());
            Error::Invalid(format!("buffer view {index} reaches past its buffer's {length} bytes"))
        })
    }

    /// Vectors of any component type as floats. Components that the accessor lacks are 1.
    pub(super) fn vectors(
        &mut self,
        accessor: &Accessor,
        allowed: &[Dimensions],
    ) -> Result<Rc<[Vec4]>> {
        check_dimensions(accessor, allowed)?;
        if let Some(vectors) = self.decoded.get(&accessor.index()) {
            return Ok(vectors.clone());
        }
        self.check(accessor, size_of::<Vec4>())?;
        let vectors = match accessor.data_type() {
            DataType::F32 => self.decode::<f32>(accessor, None),
            DataType::I8 => self.decode(accessor, Some(i8::MAX)),
            DataType::U8 => self.decode(accessor, Some(u8::MAX)),
            DataType::I16 => self.decode(accessor, Some(i16::MAX)),
            DataType::U16 => self.decode(accessor, Some(u16::MAX)),
            DataType::U32 => return Err(wrong_type(accessor)),
        };
        self.decoded.insert(accessor.index(), vectors.clone());
        Ok(vectors)
    }

    pub(super) fn matrices(&mut self, accessor: &Accessor) -> Result<Vec<Affine3A>> {
        check_dimensions(accessor, &[Dimensions::Mat4])?;
        if accessor.data_type() != DataType::F32 {
            return Err(wrong_type(accessor));
        }
        self.check(accessor, size_of::<Affine3A>())?;
        let affine = |columns| Affine3A::from_mat4(Mat4::from_cols_array_2d(&columns));
        Ok(self.items(accessor).map(affine).collect())
    }

    pub(super) fn indices(&mut self, accessor: &Accessor) -> Result<Vec<u32>> {
        check_dimensions(accessor, &[Dimensions::Scalar])?;
        self.check(accessor, size_of::<u32>())?;
        match accessor.data_type() {
            DataType::U8 => Ok(self.items::<u8>(accessor).map(u32::from).collect()),
            DataType::U16 => Ok(self.items::<u16>(accessor).map(u32::from).collect()),
            DataType::U32 => Ok(self.items(accessor).collect()),
            _ => Err(wrong_type(accessor)),
        }
    }

    /// `one` is the integer that stands for 1 in a normalized accessor.
    fn decode<T: Item + Copy + Into<f32>>(
        &self,
        accessor: &Accessor,
        one: Option<T>,
    ) -> Rc<[Vec4]> {
        let one = one.filter(|_| accessor.normalized());
        let float =
            |value: T| one.map_or(value.into(), |one| (value.into() / one.into()).max(-1.0));
        let widen = |components: &[T]| {
            Vec4::from_array(std::array::from_fn(|i| {
                components.get(i).map_or(1.0, |&value| float(value))
            }))
        };
        match accessor.dimensions() {
            Dimensions::Scalar => self.items(accessor).map(|item: T| widen(&[item])).collect(),
            Dimensions::Vec2 => self.items(accessor).map(|item: [T; 2]| widen(&item)).collect(),
            Dimensions::Vec3 => self.items(accessor).map(|item: [T; 3]| widen(&item)).collect(),
            _ => self.items(accessor).map(|item: [T; 4]| widen(&item)).collect(),
        }
    }

    /// The items of a checked accessor. One without data is all zeros.
    fn items<'a, T: Item + 'a>(
        &'a self,
        accessor: &Accessor,
    ) -> impl Iterator<Item = T> + use<'a, T> {
        let mut stored =
            Iter::new(accessor.clone(), |buffer| Some(&self.buffers[buffer.index()][..]));
        // Counted here, since the library's own size hint is not dependable for sparse accessors.
        (0..accessor.count())
            .map(move |_| stored.as_mut().and_then(Iter::next).unwrap_or_else(T::zero))
    }

    /// Checks all that the library's iterator assumes, and spends the memory for the result.
    fn check(&mut self, accessor: &Accessor, decoded_size: usize) -> Result<()> {
        let (index, count, size) = (accessor.index(), accessor.count(), accessor.size());
        let check_span = |view: &View, offset: usize, count: usize, size: usize| {
            ensure!(count > 0, "accessor {index} has a count of 0");
            let (length, stride) = (self.view(view)?.len(), view.stride().unwrap_or(size));
            ensure!(
                stride >= size,
                "accessor {index} has items of {size} bytes at a stride of {stride}"
            );
            let end = stride.saturating_mul(count - 1).saturating_add(offset).saturating_add(size);
            ensure!(
                end <= length,
                "accessor {index} needs {end} bytes, but its buffer view has {length}"
            );
            Ok(())
        };
        if let Some(view) = accessor.view() {
            check_span(&view, accessor.offset(), count, size)?;
        }
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let index_size = indices.index_type().size();
            check_span(&indices.view(), indices.offset(), sparse.count(), index_size)?;
            check_span(&values.view(), values.offset(), sparse.count(), size)?;

            // The library silently drops every value from the first whose index is out of order.
            let stride = indices.view().stride().unwrap_or(index_size);
            let stored =
                self.view(&indices.view())?[indices.offset()..].chunks(stride).take(sparse.count());
            let little_endian = |bytes: &[u8]| {
                bytes[..index_size].iter().rfold(0, |n, &byte| n << 8 | usize::from(byte))
            };
            let rises = stored.map(little_endian).chain([count]).is_sorted_by(|a, b| a < b);
            ensure!(
                rises,
                "the sparse indices of accessor {index} must rise, and stay below {count}"
            );
        }
        self.bytes.spend(count.saturating_mul(decoded_size))
    }
}

fn check_dimensions(accessor: &Accessor, allowed: &[Dimensions]) -> Result<()> {
    if allowed.contains(&accessor.dimensions()) { Ok(()) } else { Err(wrong_type(accessor)) }
}

fn wrong_type(accessor: &Accessor) -> Error {
    let (index, dimensions, data_type) =
        (accessor.index(), accessor.dimensions(), accessor.data_type());
    Error::Invalid(format!(
        "accessor {index} holds {dimensions:?} of {data_type:?}, which does not fit its use"
    ))
}
