//! Each save here changes the file's length, so no test waits for a clock.

use std::sync::mpsc;

use gpgpu::ComputeShader;

use crate::support::*;

#[test]
fn a_saved_file_or_include_reloads_and_a_broken_one_keeps_the_last_good_kernel() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let path = folder.write("main.compute", writing("int Base;", "Base + 1"));
    let shader = ComputeShader::load(&gpu, &path)?;
    let (mut kernel, mut twin) = (shader.kernel("Main")?, shader.kernel("Main")?);
    assert_eq!(number(&gpu, kernel.set("Base", 100)?)?, 101);
    assert!(!kernel.reload()?);

    folder.write("main.compute", writing("int Base;\n#include \"more.cginc\"", "Base + MORE"));
    assert_mentions(&message(kernel.reload()), &["main.compute:3:", "more.cginc"]);
    assert!(!kernel.reload()?);
    assert_eq!(number(&gpu, &mut kernel)?, 101);

    for (more, wanted) in [("2", Some(102)), ("2 +", None), ("2 + 30", Some(132))] {
        folder.write("more.cginc", format!("static const int MORE = {more};"));
        let before = number(&gpu, &mut kernel)?;
        assert_eq!(kernel.reload().ok(), wanted.map(|_| true));
        assert_eq!(number(&gpu, &mut kernel)?, wanted.unwrap_or(before));
    }
    assert!(twin.reload()?);
    assert_eq!(number(&gpu, &mut twin)?, 32);

    std::fs::remove_file(&path)?;
    assert_mentions(&message(kernel.reload()), &["cannot read"]);
    folder.write("main.compute", writing("", "7"));
    assert!(kernel.reload()?);
    assert_eq!(number(&gpu, &mut kernel)?, 7);
    Ok(())
}

#[test]
fn a_watching_kernel_reloads_when_it_is_dispatched() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let mut kernel = ComputeShader::load(&gpu, folder.write("main.compute", writing("", "1")))?
        .kernel("Main")?;
    let (sender, errors) = mpsc::channel();
    for (value, wanted, error_count) in [("22", 22, 0), ("tpyo", 22, 1)] {
        folder.write("main.compute", writing("", value));
        let sender = sender.clone();
        kernel.reload_on_save(move |error| drop(sender.send(error)));
        assert_eq!((number(&gpu, &mut kernel)?, errors.try_iter().count()), (wanted, error_count));
    }
    Ok(())
}
