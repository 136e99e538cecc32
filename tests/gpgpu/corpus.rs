//! Builds every kernel of the Unity projects in the folder that `MASSDRAW_CORPUS` names.

use std::path::{Path, PathBuf};

use gpgpu::ComputeShader;

use crate::support::*;

fn compute_files(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            compute_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "compute") {
            found.push(path);
        }
    }
    Ok(())
}

#[test]
fn nine_in_ten_real_files_build() -> TestResult {
    let Some(folder) = std::env::var_os("MASSDRAW_CORPUS") else {
        eprintln!("skipped: set MASSDRAW_CORPUS to a folder of Unity projects");
        return Ok(());
    };
    let (gpu, mut files, mut built, mut total) = (gpu(), Vec::new(), 0, 0);
    compute_files(folder.as_ref(), &mut files)?;
    for file in files {
        let shader = ComputeShader::load(&gpu, &file)?;
        let names = shader.kernel_names();
        match names.iter().try_for_each(|name| shader.kernel(name).map(drop)) {
            _ if names.is_empty() => continue,
            Ok(()) => built += 1,
            Err(error) => eprintln!("{error}"),
        }
        total += 1;
    }
    eprintln!("{built} of {total} files with kernels build");
    assert!(total > 0 && built * 10 >= total * 9);
    Ok(())
}
