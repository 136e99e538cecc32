//! The choices that can make Bevy faster without changing the scene.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Setting {
    /// `NoCpuCulling` on the camera and on every mesh.
    GpuCulling,
    /// A depth prepass.
    Prepass,
    /// A depth prepass and `OcclusionCulling`.
    Occlusion,
    /// `NoIndirectDrawing`.
    Direct,
    /// A material that only does diffuse light, in place of `StandardMaterial`.
    Lambert,
    /// An entity for each level of detail, with a `VisibilityRange`.
    Levels,
    /// One entity for all levels of detail, whose mesh a system swaps.
    SwapLevels,
    /// `MeshletMesh3d` in place of `Mesh3d`.
    Meshlets,
    /// Gives the compute pool the cores that Bevy keeps for loading and background work.
    AllCores,
    /// The benchmark has glibc keep freed memory, so that large lists cost no page faults.
    KeepMemory,
    /// `SpriteMesh` in place of `Sprite`.
    SpriteMesh,
    /// 2D quads with one material, which picks the cell by `MeshTag`, in place of `Sprite`.
    Tagged,
    /// Unlit 3D quads in place of `Sprite`, which lets the GPU cull and batch them.
    Quads,
}

/// Written as names joined by `+`, or as `default` if there are none.
#[derive(Clone)]
pub struct Settings(pub Vec<Setting>);

impl Settings {
    pub fn has(&self, setting: Setting) -> bool {
        self.0.contains(&setting)
    }
}

impl FromStr for Settings {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = Self(Setting::value_variants().to_vec());
        let parse = |name| {
            Setting::from_str(name, false).map_err(|_| format!("no setting {name} among {all}"))
        };
        text.split('+')
            .filter(|&name| name != "default")
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.0.iter().filter_map(Setting::to_possible_value).collect();
        let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
        f.write_str(&if names.is_empty() { "default".to_owned() } else { names.join("+") })
    }
}
