//! Prints what is read from model files and sprite sheets:
//! `cargo run -p massdraw-assets --example describe -- FILE...`

use std::process::ExitCode;
use std::time::Instant;

use massdraw_assets::{Error, Model, Sheet};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        let is_sheet = path.to_lowercase().ends_with(".xml");
        if let Err(error) = if is_sheet { describe_sheet(&path) } else { describe_model(&path) } {
            eprintln!("{error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn describe_model(path: &str) -> Result<(), Error> {
    let mut model = Model::load(path)?;
    if let Some((least, greatest)) = model.bounds() {
        println!("from {least} to {greatest}");
    }
    for part in &model.parts {
        let (mesh, material) = (&part.mesh, &model.materials[part.material]);
        let (triangles, vertices) = (mesh.indices.len() / 3, mesh.positions.len());
        let image = material.texture.map(|texture| model.images[texture.image].size());
        println!(
            "  `{}`: {triangles} triangles, {vertices} vertices, colour {}, {:?}, texture {image:?}",
            material.name, material.base_color, material.alpha
        );
    }
    for clip in model.animation.iter().flat_map(|animation| &animation.clips) {
        println!("  clip `{}`: {} s, {} frames", clip.name, clip.duration, clip.frames);
    }
    for feature in &model.ignored {
        println!("  ignored: {feature}");
    }

    let start = Instant::now();
    let report = model.optimise();
    println!("  optimised in {:.1?}: {report}", start.elapsed());
    let start = Instant::now();
    model.generate_lods();
    println!("  {} levels of detail in {:.1?}", model.lods.len(), start.elapsed());
    for lod in &model.lods {
        let triangles: usize = lod.parts.iter().map(|part| part.mesh.indices.len() / 3).sum();
        println!("    {triangles} triangles, error {}", lod.error);
    }
    Ok(())
}

fn describe_sheet(path: &str) -> Result<(), Error> {
    let sheet = Sheet::load(path)?;
    println!("{:?} texels", sheet.image.size());
    for cell in &sheet.cells {
        println!("  `{}`: {:?} at {:?}", cell.name, cell.size, cell.origin);
    }
    Ok(())
}
