//! The peers: what each can do, the settings to try, and where its program is.

use std::collections::HashMap;
use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use bench_shared::Case;

use crate::Result;

pub struct Peer {
    pub name: &'static str,
    /// The first that fits a case applies.
    entries: &'static [Entry],
}

/// Scenes, the largest count, and settings to try. The last winner comes first.
type Entry = (&'static [&'static str], usize, &'static [&'static str]);

const ANY: usize = usize::MAX;
const DEFAULT: &[&str] = &["default"];
/// Bevy needs about 3 KB of host memory for each entity.
const MOST_ENTITIES: usize = 1 << 22;

const BEVY: &[Entry] = &[
    (
        &["cloud", "cloud-orbit", "cloud-moving", "cloud-cpu"],
        1 << 16,
        &["gpu-culling+lambert", "gpu-culling+lambert+occlusion", "lambert+meshlets", "default"],
    ),
    (
        &["cloud", "cloud-orbit"],
        MOST_ENTITIES,
        &["gpu-culling+lambert+occlusion", "gpu-culling+lambert", "lambert+meshlets", "default"],
    ),
    (
        &["cloud-moving", "cloud-cpu"],
        MOST_ENTITIES,
        &[
            "gpu-culling+lambert+all-cores+keep-memory",
            "gpu-culling+lambert",
            "gpu-culling+lambert+occlusion",
            "lambert+direct",
        ],
    ),
    (
        &["large"],
        MOST_ENTITIES,
        &[
            "lambert+levels+direct",
            "lambert+levels",
            "lambert+levels+occlusion",
            "lambert+meshlets",
            "gpu-culling+lambert+occlusion",
            "default",
        ],
    ),
    (
        &["forest", "city"],
        MOST_ENTITIES,
        &[
            "gpu-culling+lambert+swap-levels",
            "gpu-culling+lambert+swap-levels+occlusion",
            "gpu-culling+lambert+levels",
            "lambert+meshlets+all-cores+keep-memory",
        ],
    ),
    (
        &["crowd"],
        MOST_ENTITIES / 4,
        &[
            "gpu-culling+lambert+swap-levels+all-cores+keep-memory",
            "lambert+swap-levels+all-cores+keep-memory",
        ],
    ),
    (
        &["sprites"],
        MOST_ENTITIES,
        &[
            "tagged+all-cores+keep-memory",
            "sprite-mesh+keep-memory",
            "quads+gpu-culling+keep-memory",
        ],
    ),
    (&["sprites-blended"], MOST_ENTITIES, &["tagged+all-cores+keep-memory", "keep-memory"]),
];

/// Its fast kernel takes at most 65,535 tiles of 1,792.
const LAMPSHADE_MOST: usize = 65_535 * 1792;
const CUB_SCENES: &[&str] = &[
    "copy",
    "reduce",
    "scan",
    "compact",
    "compact-indices",
    "histogram",
    "sort-keys",
    "sort-pairs",
];

const PEERS: &[Peer] = &[
    Peer { name: "bevy", entries: BEVY },
    Peer { name: "wgpu", entries: &[(&["dispatches", "upload", "readback"], ANY, DEFAULT)] },
    Peer {
        name: "lampshade",
        entries: &[
            (&["sort-keys"], LAMPSHADE_MOST, DEFAULT),
            (&["sort-pairs"], LAMPSHADE_MOST, &["default", "interleaved"]),
        ],
    },
    Peer { name: "cub", entries: &[(CUB_SCENES, i32::MAX as usize, DEFAULT)] },
];

/// The peers that can do a case, each with its settings.
pub fn of(case: &Case) -> impl Iterator<Item = (&'static Peer, &'static [&'static str])> {
    let fits = |(scenes, most, _): &&Entry| scenes.contains(&&*case.scene) && case.count <= *most;
    PEERS.iter().filter_map(move |peer| Some((peer, peer.entries.iter().find(fits)?.2)))
}

/// The peers' programs, which are in the folder that `MASSDRAW_PEERS` names, or beside this one.
#[derive(Default)]
pub struct Programs(HashMap<&'static str, Option<PathBuf>>);

impl Programs {
    /// `None` if the peer needs a CUDA compiler, and there is none.
    pub fn find(&mut self, peer: &Peer) -> Result<Option<PathBuf>> {
        if !self.0.contains_key(peer.name) {
            self.0.insert(peer.name, locate(peer.name)?);
        }
        Ok(self.0[peer.name].clone())
    }
}

fn locate(name: &str) -> Result<Option<PathBuf>> {
    let folder = match env::var_os("MASSDRAW_PEERS") {
        Some(folder) => PathBuf::from(folder),
        None => env::current_exe()?.with_file_name(""),
    };
    let program = folder.join(format!("{name}-peer{}", env::consts::EXE_SUFFIX));
    let source = program.with_extension("cu");
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    if modified(&source) > modified(&program) {
        return Ok(compile_cuda(&source, &program)?.then_some(program));
    }
    if !program.is_file() {
        let advice = "`cargo xtask bench --peers` and `cargo xtask bundle --peers` build it";
        return Err(format!("there is no {}; {advice}", program.display()).into());
    }
    Ok(Some(program))
}

/// Compiles for the GPU at hand, and says whether there was a compiler.
fn compile_cuda(source: &Path, program: &Path) -> Result<bool> {
    let mut nvcc = Command::new("nvcc");
    match nvcc.args(["-O3", "-std=c++17", "-arch=native", "-o"]).args([program, source]).status() {
        Ok(status) if status.success() => Ok(true),
        Ok(status) => Err(format!("{nvcc:?} ended with {status}").into()),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            eprintln!("skipping {}: there is no nvcc", source.display());
            Ok(false)
        }
        Err(error) => Err(format!("cannot start nvcc: {error}").into()),
    }
}
