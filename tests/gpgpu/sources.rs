//! Pragmas, includes and the forms in which files arrive.

use std::path::Path;

use gpgpu::{CompileOptions, ComputeShader, Gpu};
use massdraw_shader::compile::Source;
use massdraw_shader::{Shader, Stage};

use crate::support::*;

fn value_of(gpu: &Gpu, path: &Path, options: &CompileOptions) -> gpgpu::Result<i32> {
    number(gpu, &mut ComputeShader::load_with(gpu, path, options)?.kernel("Main")?)
}

#[test]
fn each_kernel_has_its_own_defines() -> TestResult {
    let gpu = gpu();
    let text = "#pragma kernel One NAME=One VALUE = 10\n#pragma kernel Two NAME=Two VALUE=(5<<2) TWICE
        #pragma message(\"two kernels\")
        // #pragma kernel Old\n/*\n#pragma kernel Older\n*/
        #ifndef TWICE\n#define TWICE 0\n#endif
        RWStructuredBuffer<int> Out; [numthreads(1, 1, 1)] void NAME() { Out[0] = (VALUE << TWICE) + EXTRA; }";
    let shader = ComputeShader::from_source_with(
        &gpu,
        "two.compute",
        text,
        &CompileOptions::default().define("EXTRA", 3),
    )?;
    assert_eq!(shader.kernel_names(), ["One", "Two"]);
    assert_eq!(
        [number(&gpu, &mut shader.kernel("One")?)?, number(&gpu, &mut shader.kernel("Two")?)?],
        [13, 43]
    );
    assert_mentions(&message(shader.kernel("Three")), &["Three", "One, Two"]);
    Ok(())
}

#[test]
fn keywords_choose_a_variant_and_settings_carry_over() -> TestResult {
    let gpu = gpu();
    let head = "#pragma multi_compile LOW HIGH\n#pragma multi_compile_local __ BONUS\nint Bonus;
        #if LOW\n#define LEVEL 1\n#elif defined(HIGH)\n#define LEVEL 2\n#endif
        #ifdef BONUS\n#define SUM LEVEL + Bonus\n#else\n#define SUM LEVEL\n#endif";
    let shader = ComputeShader::from_source(&gpu, "keywords.compute", &writing(head, "SUM"))?;
    let mut kernel = shader.kernel("Main")?;
    assert_eq!(number(&gpu, kernel.set("Bonus", 10)?)?, 1);
    for (keyword, enabled, wanted) in [
        ("HIGH", true, 2),
        ("BONUS", true, 12),
        ("LOW", true, 11),
        ("LOW", false, 12),
        ("BONUS", false, 2),
        ("HIGH", false, 1),
    ] {
        assert_eq!(
            number(&gpu, kernel.set_keyword(keyword, enabled)?)?,
            wanted,
            "{keyword} {enabled}"
        );
    }
    assert_mentions(&message(kernel.set_keyword("MEDIUM", true)), &["MEDIUM", "BONUS, HIGH, LOW"]);
    Ok(())
}

#[test]
fn includes_are_found_as_unity_on_windows_finds_them() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    folder.write("Game/Assets/Fx/Common.cginc", "#pragma once\nstatic const int A = 1;");
    folder.write(
        "Game/Assets/Fx/Includes/X.compute",
        "#include \"..\\common.cginc\"\n#include \"y.hlsl\"",
    );
    folder.write("Game/Assets/Fx/Includes/Y.hlsl", "#define B 2");
    folder.write("Game/Assets/Shared/C.hlsl", "#define C 4");
    folder.write("Game/Packages/com.own/D.hlsl", "#define D 8");
    folder.write("Game/Library/PackageCache/com.other@1.2.0/E.hlsl", "#define E 16");
    folder.write("root é/com.far/F.hlsl", "#define F 32");
    let includes = [
        "common.cginc",
        "/Includes/X.compute",
        "Assets/Shared/C.hlsl",
        "Packages/com.own/D.hlsl",
        "Packages/com.other/E.hlsl",
        "Packages/com.far/F.hlsl",
        "given/g.hlsl",
    ];
    let head: String = includes.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    let path = folder
        .write("Game/Assets/Fx/My 'Effect'.COMPUTE", writing(&head, "A + B + C + D + E + F + G"));
    let headers = [("given/g.hlsl", "#include \"h.hlsl\""), ("given/h.hlsl", "#define G 64")];
    let options = CompileOptions::default().include_root(folder.path("root é")).headers(&headers);
    assert_eq!(value_of(&gpu, &path, &options)?, 127);
    Ok(())
}

#[test]
fn untidy_files_give_what_the_clean_one_gives() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let (main, header) =
        (writing("#include \"value.cginc\"", "VALUE"), "// A value\n#define VALUE \\\n 42\n");
    type Change = fn(&str) -> Vec<u8>;
    let changes: [Change; 11] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace("kernel Main", "kernel Main;").trim_end().into(),
        |text| text.replace("kernel Main", "kernel Main// the kernel /* Other").into(),
        |text| text.replace("#pragma kernel Main", " #\tpragma  Kernel /* the */\tMain ").into(),
        |text| text.replace("void ", "void\u{a0}").replace("= ", "=\u{200b}").into(),
        // Latin-1, and a Shift JIS character whose second byte is that of a backslash.
        |text| [b"/* caf\xe9 */\n", text.as_bytes()].concat(),
        |text| [b"// \x95\x5c\n", text.trim_start_matches("// A value\n").as_bytes()].concat(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        folder.write("value.cginc", change(header));
        assert_eq!(
            value_of(
                &gpu,
                &folder.write("main.compute", change(&main)),
                &CompileOptions::default()
            )?,
            42,
            "change {index}"
        );
    }
    Ok(())
}

#[test]
fn glsl_and_spirv_files_load_like_hlsl() -> TestResult {
    let (gpu, folder) = (gpu(), Folder::new());
    let header = folder.write("value.glsl", "const int value = 6 * FACTOR;");
    let text = "\u{feff}#version 460\r\n#include \"Value.glsl\"\r\nbuffer B { int Out[]; }; buffer Idle { int idle; };
        uniform U { int more; }; void main() { Out[0] = value + more; }";
    let (path, options) =
        (folder.write("main.comp", text), CompileOptions::default().define("FACTOR", 7));
    let source = Source::from_path(&path)?;
    let binary = folder.write("main.SPV", source.compile(Stage::Compute, &options)?.bytes());
    assert_eq!(source.files().paths(), [path.clone(), header]);
    for path in [path, binary] {
        let shader = ComputeShader::load_with(&gpu, path, &options)?;
        assert_eq!(number(&gpu, shader.kernel("main")?.set("more", 1)?)?, 43);
        assert_mentions(&message(shader.kernel("CSMain")), &["CSMain", "main"]);
    }
    Ok(())
}

#[test]
fn glsl_compiles_for_each_stage_and_hlsl_for_compute_only() -> TestResult {
    let options = CompileOptions::default();
    for (stage, body) in
        [(Stage::Vertex, "gl_Position = vec4(gl_VertexIndex);"), (Stage::Fragment, "discard;")]
    {
        let source =
            Source::from_text("stage.glsl", &format!("#version 460\nvoid main() {{ {body} }}"))?;
        assert_eq!(Shader::from_spirv(source.compile(stage, &options)?.bytes())?.stage(), stage);
    }
    assert_mentions(
        &message(Source::from_text("a.hlsl", "")?.compile(Stage::Vertex, &options)),
        &["a.hlsl", "GLSL"],
    );
    Ok(())
}
