//! What cannot be compiled says where, why, and what to change.

use gpgpu::{CompileOptions, ComputeShader};
use massdraw_shader::compile::Source;

use crate::support::*;

#[test]
fn a_typo_is_reported_with_its_file_and_line() {
    let (gpu, folder) = (gpu(), Folder::new());
    let load =
        |path| message(ComputeShader::load(&gpu, path).and_then(|shader| shader.kernel("Main")));
    folder.write("good.cginc", "/* two\nlines */\n#define SUM(a, b) \\\n (a + b)\n");
    folder.write("bad.cginc", "#include \"good.cginc\"\r\nint f() {\r\n    return tpyo;\r\n}\r\n");
    assert_mentions(
        &load(folder.write("a.compute", writing("#include \"bad.cginc\"", "f()"))),
        &["bad.cginc:3:", "tpyo"],
    );

    let head = "#include \"good.cginc\"\n#if 0\nskipped\n#endif\nstatic int x = SUM(1,\n2);";
    assert_mentions(
        &load(folder.write("b.compute", writing(head, "tpyo"))),
        &["b.compute:10:", "tpyo"],
    );
    assert_mentions(&load(folder.write("c.compute", writing("", "1 +"))), &["c.compute:5:"]);
    assert_mentions(&message(hlsl(&gpu, &writing("int größe;", "1"))), &["test.compute:2:"]);
    assert_mentions(&message(glsl(&gpu, "\nvoid main() { tpyo; }")), &["test.comp:3:", "tpyo"]);
}

#[test]
fn unsupported_forms_say_what_to_change() {
    let gpu = gpu();
    let cases = [
        ("const float g = 9.8;", "Out[0] = g;", 1, "add `static`"),
        ("static float2 a[] = { 1, 2, 3, 4 };", "Out[0] = a[0].y;", 1, "braces"),
        ("static float2 a[2] = { 1, 2, 3, 4 };", "Out[0] = a[0].y;", 1, "braces"),
        ("float2 v; static float2 a[] = { v.x, 2, 3, 4 };", "Out[0] = a[0].y;", 1, "braces"),
        ("Buffer<float> In;", "Out[0] = In[0];", 1, "StructuredBuffer"),
        ("Texture2D In[2];", "Out[0] = In[1][id.xy].x;", 1, "each by itself"),
        (
            "TextureCube In; SamplerState samplerIn;",
            "Out[0] = In.SampleLevel(samplerIn, 1, 0).x;",
            1,
            "Texture2DArray",
        ),
        ("", "Out[0] = msad4(id.x, id.xy, id.xyzz).x;", 2, "write your own"),
        ("RWTexture2D<float4> T;", "T[id.xy].x = 1;", 2, "write it back whole"),
        ("float3x3 M;", "Out[0] = abs(M)[0].x;", 2, "rows"),
        ("float X; void bump(inout float x) { x++; }", "bump(X); Out[0] = X;", 2, "local variable"),
        ("#include \"Packages/com.lost/Noise.hlsl\"", "", 1, "include root"),
        (
            "float3x3 M; float f() { float x = 1;\nif (x > 0) { x++;\nx = abs(M)[0].x;\n}\nreturn x; }",
            "Out[0] = f();",
            3,
            "rows",
        ),
        (
            "RWByteAddressBuffer B;",
            "B.Store(0, 1);\nB.InterlockedMin(0, -1);\nOut[0] = 1;",
            3,
            "`uint`",
        ),
        ("", "switch (id.x) { case id.y: Out[0] = 1; }", 2, "`case` label"),
        ("", "Out[0] = tpyo++ % 3;", 2, "'tpyo' : unknown"),
        ("", "Out[0] = max(1, id.x > 0 ? 1 : tpyo);", 2, "'tpyo' : unknown"),
        ("", "{ case 1: break; }", 2, "inside a `switch`"),
        ("static const float2 a[} = { { 1, 2 } };", "", 1, "`[` is closed by `}`"),
        ("", "if (id.x > 0) {", 2, "never closed"),
        ("#pragma kernel Other A-B", "", 1, "cannot define"),
        ("#pragma kernel", "", 1, "name of a function"),
    ];
    for (globals, body, line, change) in cases {
        let text = format!(
            "{globals}\nRWStructuredBuffer<float> Out; [numthreads(1, 1, 1)] void Main(uint3 id : SV_DispatchThreadID) {{ {body} }}"
        );
        assert_mentions(&message(hlsl(&gpu, &text)), &[&format!("test.compute:{line}:"), change]);
    }
    assert_mentions(
        &message(hlsl(&gpu, "[numthreads(1, 1, 1)] void Mian() {}")),
        &["Main", "names no function"],
    );
    let unnamed = "[numthreads(1, 1, 1)] void Main(uint3 : SV_DispatchThreadID) {}";
    assert_mentions(&message(hlsl(&gpu, unnamed)), &["test.compute:1:", "a type and a name"]);
    assert_mentions(&message(hlsl(&gpu, "void Main() {}")), &["test.compute:1:", "numthreads"]);
}

#[test]
fn a_group_size_is_three_constants() -> TestResult {
    let gpu = gpu();
    let sized = |size: &str| {
        let head = "int Set; static const int BITS = 2; static const uint2 TILE = uint2(3, 7);";
        hlsl(&gpu, &format!("{head} [numthreads{size}] void Main() {{}}"))
    };
    assert_eq!(sized("(1 << BITS, TILE.x, TILE.y % 5)")?.group_size(), [4, 3, 2]);
    for (size, cause) in [
        ("(THREADS, 1, 1)", "THREADS"),
        ("(Set, 1, 1)", "numthreads"),
        ("(1, 1, 1, 1)", "three numbers"),
        ("", "three numbers"),
    ] {
        assert_mentions(&message(sized(size)), &["test.compute:1:", cause]);
    }
    Ok(())
}

#[test]
fn runaway_includes_and_wrong_files_are_refused() {
    let (gpu, folder) = (gpu(), Folder::new());
    let load =
        |path| message(ComputeShader::load(&gpu, path).and_then(|shader| shader.kernel("Main")));
    folder.write("self.cginc", "#include \"self.cginc\"\n".repeat(2));
    assert_mentions(
        &load(folder.write("a.compute", writing("#include \"self.cginc\"", "1"))),
        &["self.cginc:1:", "include itself"],
    );
    for level in 0..40 {
        folder.write(&format!("{level}.h"), format!("#include \"{}.h\"\n", level + 1).repeat(2));
    }
    folder.write("40.h", "");
    assert_mentions(
        &load(folder.write("b.compute", writing("#include \"0.h\"", "1"))),
        &["4096 includes"],
    );

    assert_mentions(
        &load(folder.write("big.compute", vec![b' '; (16 << 20) + 1])),
        &["big.compute", "16 MiB"],
    );
    assert_mentions(&load(folder.write("wide.compute", b"#\0p\0")), &["wide.compute", "UTF-8"]);
    assert_mentions(&load(folder.write("a.txt", "")), &["a.txt", ".compute"]);
    assert_mentions(&load(folder.write("cut.spv", b"\x03\x02\x23\x07")), &["SPIR-V"]);
    assert_mentions(&load(folder.path("lost.compute")), &["cannot read", "lost.compute"]);
}

#[test]
fn spirv_that_is_cut_short_is_refused() -> TestResult {
    let gpu = gpu();
    let text =
        "#version 460\nbuffer B { int x; }; int one() { return 1; } void main() { x = one(); }";
    let whole =
        Source::from_text("a.comp", text)?.compile_kernel("main", &CompileOptions::default())?;
    ComputeShader::from_spirv(&gpu, whole.bytes())?;
    for len in 0..whole.bytes().len() {
        assert_mentions(
            &message(ComputeShader::from_spirv(&gpu, &whole.bytes()[..len])),
            &["SPIR-V"],
        );
    }
    Ok(())
}

#[test]
fn a_define_cannot_reach_past_its_line() {
    let gpu = gpu();
    for (name, value) in
        [("A", "1\n#define B"), ("A", "1 \\"), ("A", "/*"), ("A B", "1"), ("", "1"), ("A", "\0")]
    {
        let options = CompileOptions::default().define(name, value);
        let shader =
            ComputeShader::from_source_with(&gpu, "a.compute", &writing("", "1"), &options);
        assert_mentions(
            &message(shader.and_then(|shader| shader.kernel("Main"))),
            &["cannot define"],
        );
    }
}

/// An editor saves half-typed code, and reloading compiles it.
#[test]
fn unfinished_code_gives_errors_that_name_the_file() -> TestResult {
    let gpu = gpu();
    let words: Vec<_> = "RWStructuredBuffer < int > B ; cbuffer C { int u ; } static const float2 k [ ] = { { 1 , 2 } } ;
        [ numthreads ( 1 , 1 , 1 ) ] void Main ( ) { float4x4 m = ( float4x4 ) 1 ; uint n , s ; B . GetDimensions ( n , s ) ;
        for ( int i = 0 ; i < 2 ; i ++ ) { B [ u ++ ] *= n % 3 ; } B [ i ] += m . _m00_m11 . x ; }"
        .split_whitespace()
        .collect();
    hlsl(&gpu, &words.join(" "))?;
    for index in 0..words.len() {
        for text in
            [words[..index].join(" "), [&words[..index], &words[index + 1..]].concat().join(" ")]
        {
            if let Err(gpgpu::Error::Compile(error)) = hlsl(&gpu, &text) {
                assert_mentions(&error.to_string(), &["test.compute"]);
            }
        }
    }
    Ok(())
}
