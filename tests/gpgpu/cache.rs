use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gpgpu::{CompileOptions, ComputeShader, DiskCache};

use crate::support::*;

fn entries(folder: &Path) -> TestResult<BTreeMap<PathBuf, Vec<u8>>> {
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry?.path();
        Ok((path.clone(), std::fs::read(path)?))
    };
    folder.read_dir()?.map(read).collect()
}

#[test]
fn entries_are_reused_and_damaged_ones_rebuilt() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let (shaders, pipelines) = (folder.path("shaders"), folder.path("pipelines"));
    DiskCache::in_folder(&pipelines).use_for_pipelines(&gpu);
    let options = CompileOptions::default().cache(DiskCache::in_folder(&shaders));
    let path = folder.write("main.compute", writing("#include \"value.h\"", "VALUE"));
    let value =
        || number(&gpu, &mut ComputeShader::load_with(&gpu, &path, &options)?.kernel("Main")?);
    folder.write("value.h", "#define VALUE 1");
    assert_eq!(value()?, 1);
    let (shader, pipeline) = (entries(&shaders)?, entries(&pipelines)?);
    assert_eq!((shader.len(), pipeline.len()), (1, 1));

    // A miss would write the entry again.
    for file in shader.keys() {
        File::options().write(true).open(file)?.set_modified(SystemTime::UNIX_EPOCH)?;
        assert_eq!((value()?, file.metadata()?.modified()?), (1, SystemTime::UNIX_EPOCH));
    }
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() - 4), |bytes| bytes[40] ^= 1];
    for damage in damages {
        for (file, good) in shader.iter().chain(&pipeline) {
            let mut damaged = good.clone();
            damage(&mut damaged);
            std::fs::write(file, &damaged)?;
            assert_eq!(value()?, 1);
            assert_ne!(std::fs::read(file)?, damaged);
        }
    }
    folder.write("value.h", "#define VALUE 2");
    assert_eq!(value()?, 2);
    Ok(())
}

#[test]
fn a_cache_that_cannot_be_written_is_no_obstacle() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let cache = DiskCache::in_folder(folder.write("a file", ""));
    cache.clone().use_for_pipelines(&gpu);
    let shader = ComputeShader::from_source_with(
        &gpu,
        "a.compute",
        &writing("", "5"),
        &CompileOptions::default().cache(cache),
    )?;
    assert_eq!(number(&gpu, &mut shader.kernel("Main")?)?, 5);
    Ok(())
}
