//! Small texts that would take the compiler for ever, or overflow its stack.

use gpgpu::{CompileOptions, DiskCache};
use massdraw_shader::compile::Source;
use massdraw_shader::{Shader, Stage};

use crate::support::*;

/// The same code as HLSL and as GLSL. `head` starts on line 2, and `body` has an `int x`.
fn compiled(head: &str, body: &str) -> [Result<(), String>; 2] {
    let hlsl =
        ("a.compute", "#pragma kernel main", "RWStructuredBuffer<int> O; [numthreads(1,1,1)]");
    [hlsl, ("a.comp", "#version 460", "buffer B { int O[]; };")].map(|(name, first, output)| {
        let text =
            format!("{first}\n{head}\n{output} void main() {{ int x = O[0]; {body} O[0] = x; }}");
        let options = CompileOptions::default().cache(DiskCache::off());
        let source = Source::from_text(name, &text);
        source
            .and_then(|it| it.compile(Stage::Compute, &options))
            .map(drop)
            .map_err(|it| it.to_string())
    })
}

/// `first`, and then a line for each level, in which `@` is its number and `$` that of the last.
fn levels(first: &str, next: &str, count: usize) -> String {
    let line = |n: usize| next.replace('@', &n.to_string()).replace('$', &(n - 1).to_string());
    [first.to_owned()].into_iter().chain((1..=count).map(line)).collect::<Vec<_>>().join("\n")
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn explosions_are_refused_with_their_line() {
    let doubling = levels("#define M0 1", "#define M@ M$ + M$", 40);
    let cases = [
        (doubling.clone(), "x = M40;".to_owned(), ":43: at `M40`, macros expand to over"),
        (format!("{doubling}\n#if M40\n#endif"), String::new(), ":43: macros expand to over"),
        ("#define D(a) a + a".into(), format!("x = {};", nested("D(", "1", ")", 40)), ":3: at `D`"),
        (levels("#define M0", "#define M@ M$", 300), "M300".into(), "macros nest over 256"),
        (
            levels("int f0(int a) { return a; }", "int f@(int a) { return f$(f$(a)); }", 40),
            "x = f40(x);".into(),
            "with what it uses, `f",
        ),
        (
            levels("struct S0 { int a; };", "struct S@ { S$ a; S$ b; };", 40),
            "S40 s;".into(),
            "with what it uses, `S",
        ),
    ];
    for (head, body, cause) in cases {
        for result in compiled(&head, &body) {
            assert_mentions(&message(result), &["a.comp", cause]);
        }
    }
}

#[test]
fn a_macro_that_explodes_in_an_include_is_refused() {
    let options = CompileOptions::default()
        .headers(&[("macros.h", &levels("#define M0(a) a a", "#define M@(a) M$(M$(a))", 6))])
        .define("START", "M6(1)");
    let source = Source::from_text("a.compute", &writing("#include \"macros.h\"", "START"));
    let error = message(source.and_then(|it| it.compile_kernel("Main", &options)));
    assert_mentions(&error, &["a.compute:5: at `START`"]);
}

#[test]
fn nesting_compiles_up_to_its_limit_and_is_refused_past_it() {
    // Each with a depth that is just within the limit, and what is said at twice that.
    type Form = fn(usize) -> String;
    let forms: [(Form, usize, &str); 7] = [
        (|n| format!("x = {};", nested("(", "x", ")", n)), 250, "brackets nest"),
        (|n| nested("{", "x++;", "}", n), 250, "brackets nest"),
        (|n| format!("x = {}1;", "- ".repeat(n)), 16_000, "a statement has"),
        (|n| format!("x = {}1;", "1 + ".repeat(n)), 8_000, "a statement has"),
        (|n| format!("{}1;", "1, ".repeat(n)), 8_000, "a statement has"),
        (|n| format!("x = {}1;", "false ? 0 : ".repeat(n)), 4_000, "a statement has"),
        (|n| format!("\n#if {}\n#endif\n", nested("(", "1", ")", n)), 8_000, "a condition has"),
    ];
    for (form, depth, cause) in forms {
        let [hlsl, glsl] = compiled("", &form(depth));
        assert_eq!(hlsl, Ok(()), "{}", form(2));
        // The GLSL parser has a stack of its own, of 10,000 entries.
        assert!(glsl.is_ok() || message(glsl) == "a.comp:3: memory exhausted");
        for result in compiled("", &form(2 * depth)) {
            assert_mentions(&message(result), &["a.comp", cause]);
        }
    }
    for result in compiled("", &"if (x == 1) { x++; } else ".repeat(100_000)) {
        assert_mentions(&message(result), &[":3: a statement has"]);
    }
}

#[test]
fn a_long_table_is_no_long_statement() {
    let body = format!("int table[20001] = {{ {}0 }}; x = table[x];", "1, ".repeat(20_000));
    assert_eq!(compiled("", &body), [Ok(()), Ok(())]);
}

#[test]
fn a_loop_of_a_billion_steps_is_not_unrolled() {
    for (head, bound) in [("", "1000000000"), ("static const int A = 0x40000000, B = A;", "B")] {
        let [hlsl, _] =
            compiled(head, &format!("[unroll] for (int i = 0; i < {bound}; i++) x *= x;"));
        assert_eq!(hlsl, Ok(()));
    }
}

#[test]
fn huge_arrays_never_reach_the_driver() {
    let gpu = gpu();
    for (globals, local, cause) in [
        ("", "int s[1000000000];", "a thread's own variable is 4000000000"),
        ("static int s[200000];", "", "a thread's own variable is 800000"),
        ("groupshared int s[1000000000];", "", "4000000000"),
        ("int s[1000000];", "", "can't modify a uniform"),
    ] {
        let globals = format!("RWStructuredBuffer<int> O; {globals}");
        let result = kernel(&gpu, &globals, &format!("{local} s[O[0]] = 1; O[1] = s[O[2]];"));
        assert_mentions(&message(result), &[cause]);
    }
}

#[test]
fn spirv_whose_structs_double_at_each_level_is_refused() {
    let op = |code: u32, operands: &[u32]| {
        [&[(operands.len() as u32 + 1) << 16 | code], operands].concat()
    };
    // An entry point `m`, the offset of struct 50's first member, void, its function type, and int.
    let mut words = vec![0x0723_0203, 0x1_0000, 0, 100, 0];
    words.extend([op(15, &[5, 1, 109]), op(72, &[50, 0, 35, 0])].concat());
    words.extend([op(19, &[2]), op(33, &[3, 2]), op(21, &[10, 32, 0])].concat());
    words.extend((11..=50).flat_map(|id| op(30, &[id, id - 1, id - 1])));
    words.extend([op(54, &[2, 1, 0, 3]), op(248, &[4]), op(253, &[]), op(56, &[])].concat());
    assert_mentions(&message(Shader::from_spirv(bytemuck::cast_slice(&words))), &["members"]);
}
