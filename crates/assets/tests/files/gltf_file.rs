//! Writes small glTF files.

use base64::prelude::*;
use massdraw_assets::{Error, Mesh, Model};
use serde_json::{Value, json};

use crate::support::Folder;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// Half of the unit square, facing +z.
pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub struct GltfFile {
    pub json: Value,
    pub buffer: Vec<u8>,
    pub folder: Folder,
}

impl GltfFile {
    /// One node, mesh and primitive, whose positions are accessor 0.
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new(), folder: Folder::new() };
        file.accessor("VEC3", F32, positions);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view<T: bytemuck::Pod>(&mut self, items: &[T]) -> usize {
        let view =
            json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(items)});
        self.buffer.extend(bytemuck::cast_slice(items));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Integer vectors are normalized.
    pub fn accessor<T: bytemuck::Pod>(
        &mut self,
        shape: &str,
        component: u32,
        items: &[T],
    ) -> usize {
        let accessor = json!({
            "bufferView": self.view(items),
            "type": shape,
            "componentType": component,
            "count": items.len(),
            "normalized": component != F32 && shape != "SCALAR",
        });
        self.push("accessors", accessor)
    }

    pub fn attribute<T: bytemuck::Pod>(
        &mut self,
        name: &str,
        shape: &str,
        component: u32,
        items: &[T],
    ) {
        self.primitive()["attributes"][name] = self.accessor(shape, component, items).into();
    }

    /// Replaces items of accessor 0.
    pub fn make_sparse(&mut self, indices: &[u8], values: &[[f32; 3]]) {
        self.json["accessors"][0]["sparse"] = json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(indices), "componentType": U8},
            "values": {"bufferView": self.view(values)},
        });
    }

    /// Gives the primitive UVs, and a material that shows this image.
    pub fn texture(&mut self, image: Value) {
        self.attribute("TEXCOORD_0", "VEC2", F32, &[[0.0_f32; 2]; 3]);
        self.primitive()["material"] = 0.into();
        self.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        self.json["textures"] = json!([{"source": 0}]);
        self.json["images"] = json!([image]);
    }

    pub fn text(&self, buffer_uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": buffer_uri}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let length = 28 + text.len() + self.buffer.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> Result<Model, Error> {
        Model::load(self.folder.write("model.gltf", self.text(Some(&data_uri(&self.buffer)))))
    }

    /// The mesh of the only part.
    pub fn mesh(&self) -> Mesh {
        let [part] = self.load().unwrap().parts.try_into().unwrap();
        part.mesh.validate().unwrap();
        part.mesh
    }

    fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}
