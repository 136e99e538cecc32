//! Reading and adding models and textures.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use bench_shared::random_for;
use massdraw::glam::{Mat4, Vec3};
use massdraw::{Gpu, Image, Mesh, Model, Scene, TextureOptions, assets};
use serde_json::json;

use super::stage::finish;
use crate::Result;
use crate::catalogue::Round;

/// A ball of about so many triangles, with lumps of several sizes.
fn boulder(triangles: usize) -> Mesh {
    let mut mesh = Mesh::sphere(triangles.isqrt() as u32);
    for point in &mut mesh.positions {
        let lumps = |size: f32| size * (*point / size).map(f32::sin).element_product();
        *point *= 1.0 + [0.2, 0.06, 0.02, 0.005].map(lumps).iter().sum::<f32>();
    }
    mesh
}

/// The count is of triangles.
pub fn load_obj(_: &Gpu, triangles: usize) -> Result<Round> {
    let (mesh, mut text) = (boulder(triangles), String::new());
    for ((at, normal), uv) in mesh.positions.iter().zip(&mesh.normals).zip(&mesh.uvs) {
        writeln!(text, "v {:.6} {:.6} {:.6}", at.x, at.y, at.z)?;
        writeln!(text, "vn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z)?;
        writeln!(text, "vt {:.6} {:.6}", uv.x, uv.y)?;
    }
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| index + 1);
        writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
    }
    load(&[("boulder.obj", text.as_bytes())])
}

/// The count is of triangles.
pub fn load_gltf(_: &Gpu, triangles: usize) -> Result<Round> {
    const FLOAT: u32 = 5126;
    const UNSIGNED: u32 = 5125;
    let (mesh, mut bytes) = (boulder(triangles), Vec::new());
    let mut accessor = |data: &[u8], count: usize, kind: &str, component: u32| {
        let start = bytes.len();
        bytes.extend_from_slice(data);
        json!({
            "bufferView": 0, "byteOffset": start, "count": count, "type": kind,
            "componentType": component,
        })
    };
    let vertices = mesh.positions.len();
    let mut accessors = [
        accessor(bytemuck::cast_slice(&mesh.positions), vertices, "VEC3", FLOAT),
        accessor(bytemuck::cast_slice(&mesh.normals), vertices, "VEC3", FLOAT),
        accessor(bytemuck::cast_slice(&mesh.uvs), vertices, "VEC2", FLOAT),
        accessor(bytemuck::cast_slice(&mesh.indices), mesh.indices.len(), "SCALAR", UNSIGNED),
    ];
    let (least, greatest) = assets::bounds(mesh.positions).unwrap_or_default();
    (accessors[0]["min"], accessors[0]["max"]) =
        (json!(least.to_array()), json!(greatest.to_array()));
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 });
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 3 }] }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "boulder.bin", "byteLength": bytes.len() }],
    });
    load(&[("boulder.gltf", document.to_string().as_bytes()), ("boulder.bin", &bytes)])
}

/// Loads the first of the files.
fn load(files: &[(&'static str, &[u8])]) -> Result<Round> {
    let (folder, first) = (tempfile::tempdir()?, files[0].0);
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    Ok(Box::new(move || {
        black_box(Model::load(folder.path().join(first))?);
        Ok(Instant::now())
    }))
}

/// Adds one mesh of so many triangles, most of whose time goes to its levels of detail.
pub fn generate_lods(gpu: &Gpu, triangles: usize) -> Result<Round> {
    Ok(add_each(gpu, vec![boulder(triangles)], |scene, mesh| scene.add_mesh(mesh).map(drop)))
}

/// So many meshes of 50 to 300 triangles.
pub fn add_meshes(gpu: &Gpu, count: usize) -> Result<Round> {
    let mesh = |index| {
        let mut random = random_for(index);
        let stretch = Mat4::from_scale(Vec3::ONE + Vec3::Y * random.f32());
        boulder(random.usize(50..300)).transformed(stretch)
    };
    Ok(add_each(gpu, (0..count).map(mesh).collect(), |scene, mesh| scene.add_mesh(mesh).map(drop)))
}

/// So many cutouts, with edges of 16 to 128 texels.
pub fn pack_atlas(gpu: &Gpu, count: usize) -> Result<Round> {
    let image = |index| {
        let mut random = random_for(index);
        speckled_oval([random.u32(16..=128), random.u32(16..=128)])
    };
    Ok(add_each(gpu, (0..count).map(image).collect(), |scene, image| {
        scene.add_texture(image, TextureOptions::sprite()).map(drop)
    }))
}

/// The count is of texels.
pub fn add_texture(gpu: &Gpu, texels: usize) -> Result<Round> {
    Ok(add_each(gpu, vec![speckled_oval([texels.isqrt() as u32; 2])], |scene, image| {
        scene.add_texture(image, TextureOptions::default()).map(drop)
    }))
}

fn speckled_oval(size: [u32; 2]) -> Image {
    let mut random = random_for(1);
    Image::from_fn(size, |x, y| {
        let inside = (x as f32 / size[0] as f32 - 0.5).hypot(y as f32 / size[1] as f32 - 0.5) < 0.5;
        [random.u8(..), x as u8, y as u8, if inside { 255 } else { 0 }]
    })
}

/// Each round adds all of `items` to a new scene.
fn add_each<T: 'static>(
    gpu: &Gpu,
    items: Vec<T>,
    add: fn(&mut Scene, &T) -> massdraw::Result<()>,
) -> Round {
    let gpu = gpu.clone();
    Box::new(move || {
        let mut scene = Scene::new(&gpu)?;
        items.iter().try_for_each(|item| add(&mut scene, item))?;
        finish(gpu.commands()?)
    })
}
