//! Kernels that a build script compiles. `cargo xtask check-install` tries them under Cargo.

use std::path::PathBuf;

use gpgpu::{CompileOptions, ComputeShader, build};
use massdraw_shader::built::BuiltKernels;
use massdraw_shader::compile::Source;

use crate::child;
use crate::support::*;

const LEVELS: &str = "#pragma multi_compile LOW HIGH\n#pragma multi_compile_local _ BONUS
    #pragma kernel Idle\nint Bonus; RWStructuredBuffer<int> Other;
    [numthreads(1, 1, 1)] void Idle() { Other[0] = 1; }
    int value() {\n#if LOW\nint level = 1;\n#else\nint level = 2;\n#endif
    #if BONUS\nlevel += Bonus;\n#endif\nreturn level; }";

fn built(head: &str, options: &CompileOptions) -> TestResult<Vec<u8>> {
    Ok(BuiltKernels::compile(&Source::from_text("a.compute", &writing(head, "value()"))?, options)?)
}

#[test]
fn built_kernels_answer_to_keywords_as_their_source_does() -> TestResult {
    let gpu = gpu();
    let shader = ComputeShader::from_bytes(&gpu, &built(LEVELS, &CompileOptions::default())?)?;
    assert_eq!(shader.kernel_names(), ["Main", "Idle"]);
    assert_eq!(shader.keywords(), ["LOW", "HIGH", "BONUS"]);
    let mut kernel = shader.kernel("Main")?;
    assert_eq!(number(&gpu, kernel.set("Bonus", 10)?)?, 1);
    for (keyword, enabled, wanted) in
        [("HIGH", true, 2), ("BONUS", true, 12), ("LOW", true, 11), ("BONUS", false, 1)]
    {
        assert_eq!(number(&gpu, kernel.set_keyword(keyword, enabled)?)?, wanted, "{keyword}");
    }
    assert!(!kernel.reload()?);
    assert_mentions(&message(shader.kernel("Mian")), &["Mian", "Idle, Main"]);
    Ok(())
}

#[test]
fn a_keyword_in_the_options_fixes_its_line() -> TestResult {
    let gpu = gpu();
    let bytes = built(LEVELS, &CompileOptions::default().keyword("HIGH"))?;
    let mut kernel = ComputeShader::from_bytes(&gpu, &bytes)?.kernel("Main")?;
    assert_eq!(number(&gpu, kernel.set("Bonus", 10)?.set_keyword("BONUS", true)?)?, 12);
    assert_mentions(&message(kernel.set_keyword("LOW", true)), &["not built", "LOW", "HIGH"]);
    assert_eq!(number(&gpu, &mut kernel)?, 12);
    Ok(())
}

#[test]
fn bytes_that_are_cut_short_or_of_another_version_are_refused() -> TestResult {
    let bytes = built("int value() { return 1; }", &CompileOptions::default())?;
    let mut of_another_version = bytes.clone();
    of_another_version[4] ^= 1;
    for wrong in (0..bytes.len()).map(|len| &bytes[..len]).chain([&of_another_version[..]]) {
        assert_mentions(&message(BuiltKernels::from_bytes(wrong)), &["compile it again"]);
    }
    Ok(())
}

#[test]
fn too_many_variants_and_a_broken_one_are_named() {
    let options = CompileOptions::default();
    let lines: String = (0..70).map(|n| format!("#pragma multi_compile _ K{n}\n")).collect();
    assert_mentions(&message(built(&lines, &options)), &["a.compute", "over 1024 variants"]);
    let broken = LEVELS.replace("+= Bonus", "+= Bnous");
    assert_mentions(&message(built(&broken, &options)), &["a.compute:14:", "LOW, BONUS"]);
}

#[test]
fn a_build_script_tells_cargo_of_includes_and_errors() -> TestResult {
    if child::is_child() {
        let folder = PathBuf::from(std::env::var("OUT_DIR")?);
        let builds = ["good.comp", "bad.compute", "good.comp", "good.comp"];
        for (name, file) in ["good", "bad", "Good", "../up"].into_iter().zip(builds) {
            build::kernels(name, folder.join(file), &CompileOptions::default());
        }
        return Ok(());
    }
    let (gpu, folder) = (gpu(), Folder::new());
    let header = folder.write("value é.glsl", "const int value = 7;");
    let text = "#version 460\n#include \"value é.glsl\"
        buffer B { int Out[]; }; void main() { Out[0] = value; }";
    let (good, bad) = (folder.write("good.comp", text), writing("", "tpyo"));
    let bad = folder.write("bad.compute", bad);
    let said = child::output_of_rerun(|it| {
        it.env("OUT_DIR", folder.path("")).env("VK_DRIVER_FILES", folder.path("none.json"))
    })?;
    assert_mentions(
        &said,
        &[
            &format!("cargo::rerun-if-changed={}\n", good.display()),
            &format!("cargo::rerun-if-changed={}\n", header.display()),
            &format!("cargo::error={}:5:", bad.display()),
            "cargo::error=two shaders are built under the name \"Good\"",
            "cargo::error=\"../up\" cannot name a shader",
        ],
    );
    let bytes = std::fs::read(folder.path("massdraw/good.built"))?;
    assert_eq!(number(&gpu, &mut ComputeShader::from_bytes(&gpu, &bytes)?.kernel("main")?)?, 7);
    Ok(())
}
