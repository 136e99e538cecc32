//! HLSL's operators and intrinsics, against CPU twins written from Microsoft's reference.

use std::fmt::Debug;

use bytemuck::Pod;
use glam::{Mat3, Vec3};
use gpgpu::{Buffer, Gpu};

use crate::support::*;

type Case<'a, T, R = T> = (&'a str, fn(T, T, T) -> R);

/// Runs each expression of `a`, `b` and `c` on each input, as scalars and as vectors of two.
fn check<T: Pod + Debug, R: Pod + Debug>(
    [from, to]: [&str; 2],
    cases: &[Case<'_, T, R>],
    inputs: &[[T; 3]],
    agree: impl Fn(R, R) -> bool,
) -> TestResult {
    let gpu = gpu();
    for (size, arguments, part) in [
        ("", ["In[id.x].x", "In[id.x].y", "In[id.x].z"], ""),
        ("2", ["In[id.x].xx", "In[id.x].yy", "In[id.x].zz"], ".y"),
    ] {
        let [a, b, c] = arguments;
        let mut body = format!(
            "{from}{size} a = {a}, b = {b}, c = {c}, t, u; uint at = id.x * {};",
            cases.len()
        );
        body.extend(
            cases.iter().map(|(expression, _)| format!("\nOut[at++] = ({expression}){part};")),
        );
        let mut kernel = kernel(
            &gpu,
            &format!("StructuredBuffer<{from}3> In; RWStructuredBuffer<{to}> Out;"),
            &body,
        )?;
        kernel.set_buffer("In", Buffer::from_slice(&gpu, inputs)?)?;
        let results = output::<R>(&gpu, &mut kernel, inputs.len(), inputs.len() * cases.len())?;
        for (&[a, b, c], results) in inputs.iter().zip(results.chunks(cases.len())) {
            for ((expression, twin), &got) in cases.iter().zip(results) {
                let wanted = twin(a, b, c);
                assert!(
                    agree(got, wanted),
                    "{expression} of {from}{size} {:?} is {got:?}, not {wanted:?}",
                    [a, b, c]
                );
            }
        }
    }
    Ok(())
}

/// Vulkan allows the trigonometric functions an error of 2^-11.
fn close(got: f32, wanted: f32) -> bool {
    (got - wanted).abs() <= 1e-3 * wanted.abs().max(1.0)
}

fn same<T: PartialEq>(got: T, wanted: T) -> bool {
    got == wanted
}

fn triples<T: Copy>(values: &[T]) -> Vec<[T; 3]> {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    pairs.flat_map(|(a, b)| values.iter().map(move |&c| [a, b, c])).collect()
}

fn random_floats(count: usize, range: std::ops::Range<f32>) -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count)
        .map(|_| [(); 3].map(|()| range.start + random.f32() * (range.end - range.start)))
        .collect()
}

fn flag(value: bool) -> f32 {
    u8::from(value).into()
}

#[test]
fn piecewise_functions_of_floats() -> TestResult {
    let cases: &[Case<'_, f32>] = &[
        // Division is not exact on a GPU, so the factor keeps quotients away from whole numbers.
        ("a % (b * 1.37)", |a, b, _| a % (b * 1.37)),
        ("fmod(a, b * 1.37)", |a, b, _| a % (b * 1.37)),
        ("t = a, t %= 2, t", |a, _, _| a % 2.0),
        ("abs(a)", |a, _, _| a.abs()),
        ("ceil(a)", |a, _, _| a.ceil()),
        ("floor(a)", |a, _, _| a.floor()),
        ("trunc(a)", |a, _, _| a.trunc()),
        ("round(a)", |a, _, _| a.round_ties_even()),
        ("frac(a)", |a, _, _| a - a.floor()),
        ("modf(a, t)", |a, _, _| a.fract()),
        ("modf(a, t), t", |a, _, _| a.trunc()),
        ("frexp(a, t)", |a, _, _| a.abs() / (a.abs().log2().floor() + 1.0).exp2()),
        ("frexp(a, t), t", |a, _, _| a.abs().log2().floor() + 1.0),
        ("ldexp(a, b)", |a, b, _| a * b.exp2()),
        ("sign(a) * 3 / 2", |a, _, _| a.signum()),
        ("saturate(a)", |a, _, _| a.clamp(0.0, 1.0)),
        ("clamp(a, b, c)", |a, b, c| a.max(b).min(c)),
        ("min(a, b)", |a, b, _| a.min(b)),
        ("max(a, 1)", |a, _, _| a.max(1.0)),
        ("step(a, b)", |a, b, _| flag(b >= a)),
        ("lerp(a, b, c)", |a, b, c| a + c * (b - a)),
        ("smoothstep(a, b + 0.125, c)", |a, b, c| {
            let t = ((c - a) / (b + 0.125 - a)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
        ("mad(a, b, c)", |a, b, c| a * b + c),
        ("rcp(a)", |a, _, _| a.recip()),
        ("pow(a, 2)", |a, _, _| a * a),
        ("pow(a, 5)", |a, _, _| a.powi(5)),
        ("pow(a, -3)", |a, _, _| a.powi(-3)),
        ("a < b ? c : 1", |a, b, c| if a < b { c } else { 1.0 }),
        ("(a == b) + (a >= c && !(b != c))", |a, b, c| flag(a == b) + flag(a >= c && b == c)),
    ];
    check(["float"; 2], cases, &triples(&[-7.75, -2.0, -0.5, 0.25, 1.0, 2.5, 4.0]), close)
}

#[test]
fn smooth_functions_of_floats() -> TestResult {
    let cases: &[Case<'_, f32>] = &[
        ("sin(a)", |a, _, _| a.sin()),
        ("cos(a)", |a, _, _| a.cos()),
        ("tan(a / 2)", |a, _, _| (a / 2.0).tan()),
        ("sincos(a, t, u), t - 2 * u", |a, _, _| a.sin() - 2.0 * a.cos()),
        ("asin(a / 2)", |a, _, _| (a / 2.0).asin()),
        ("acos(a / 2)", |a, _, _| (a / 2.0).acos()),
        ("atan(a)", |a, _, _| a.atan()),
        ("atan2(a, b)", |a, b, _| a.atan2(b)),
        ("sinh(a)", |a, _, _| a.sinh()),
        ("cosh(a)", |a, _, _| a.cosh()),
        ("tanh(a)", |a, _, _| a.tanh()),
        ("exp(a)", |a, _, _| a.exp()),
        ("exp2(a)", |a, _, _| a.exp2()),
        ("log(abs(a))", |a, _, _| a.abs().ln()),
        ("log2(abs(a))", |a, _, _| a.abs().log2()),
        ("log10(abs(a))", |a, _, _| a.abs().log10()),
        ("pow(abs(a), b)", |a, b, _| a.abs().powf(b)),
        ("sqrt(abs(a))", |a, _, _| a.abs().sqrt()),
        ("rsqrt(abs(a))", |a, _, _| a.abs().sqrt().recip()),
        ("degrees(a)", |a, _, _| a.to_degrees()),
        ("radians(a)", |a, _, _| a.to_radians()),
    ];
    check(["float"; 2], cases, &random_floats(200, -1.9..1.9), close)
}

const SPECIAL: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    -3e9,
    -1.5,
    -0.5,
    0.0,
    0.75,
    2.1e9,
    2_147_483_648.0,
    4e9,
    5e9,
];

#[test]
fn nan_and_infinity() -> TestResult {
    let cases: &[Case<'_, f32>] = &[
        ("min(a, b)", |a, b, _| a.min(b)),
        ("max(a, b)", |a, b, _| a.max(b)),
        ("clamp(a, b, c)", |a, b, c| a.max(b).min(c)),
        ("saturate(a)", |a, _, _| if a.is_nan() { 0.0 } else { a.clamp(0.0, 1.0) }),
        ("step(a, b)", |a, b, _| flag(b >= a)),
        ("a != b", |a, b, _| flag(a != b)),
        ("a <= b", |a, b, _| flag(a <= b)),
        ("isnan(a)", |a, _, _| flag(a.is_nan())),
        ("isinf(a)", |a, _, _| flag(a.is_infinite())),
        ("isfinite(a)", |a, _, _| flag(a.is_finite())),
    ];
    check(["float"; 2], cases, &triples(&SPECIAL), |got, wanted| {
        got == wanted || got.is_nan() && wanted.is_nan()
    })
}

#[test]
fn floats_saturate_when_they_become_integers() -> TestResult {
    let inputs = SPECIAL.map(|value| [value; 3]);
    check(["float", "int"], &[("a", |a, _, _| a as i32)], &inputs, same)?;
    check(["float", "uint"], &[("a", |a, _, _| a as u32)], &inputs, same)
}

#[test]
fn halves_round_towards_zero() -> TestResult {
    fn value(half: u32) -> f32 {
        let (exponent, mantissa) = ((half >> 10) as i32, (half & 1023) as f32);
        if exponent == 0 {
            mantissa * 2f32.powi(-24)
        } else {
            (1024.0 + mantissa) * 2f32.powi(exponent - 25)
        }
    }
    fn nearest_below(number: f32) -> u32 {
        let finite = || (0..0x7c00).rfind(|&half| value(half) <= number.abs()).unwrap_or(0);
        u32::from(number < 0.0) << 15 | if number.is_infinite() { 0x7c00 } else { finite() }
    }
    let mut inputs = random_floats(50, -9.0..9.0);
    inputs.extend(
        [0.0, 1.0009, 3.3e-5, -7e-8, 65_519.9, 1e9, f32::NEG_INFINITY].map(|value| [value; 3]),
    );
    check(["float", "uint"], &[("f32tof16(a)", |a, _, _| nearest_below(a))], &inputs, same)?;
    let halves = [0x3c00, 0x0400, 0x7bff, 0x1234_3555].map(|half| [half; 3]);
    check(["uint", "float"], &[("f16tof32(a)", |a: u32, _, _| value(a & 0xffff))], &halves, same)
}

#[test]
fn signed_integers() -> TestResult {
    let cases: &[Case<'_, i32>] = &[
        ("a / b", |a, b, _| a / b),
        ("a % b", |a, b, _| a % b),
        ("a % 4", |a, _, _| a % 4),
        ("a << b", |a, b, _| a.wrapping_shl(b as u32)),
        ("a >> b", |a, b, _| a.wrapping_shr(b as u32)),
        ("(a & b | ~c) ^ -a", |a, b, c| (a & b | !c) ^ -a),
        ("abs(a)", |a, _, _| a.abs()),
        ("sign(a)", |a, _, _| a.signum()),
        ("min(a, b) - max(b, c)", |a, b, c| a.min(b) - b.max(c)),
        ("clamp(a, b, c)", |a, b, c| a.max(b).min(c)),
        ("mad(a, b, c)", |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        ("firstbithigh(a)", |a, _, _| 31 - if a < 0 { !a } else { a }.leading_zeros() as i32),
        ("t = a, t *= 0.5, t", |a, _, _| (a as f32 * 0.5) as i32),
        ("t = a, t += 0.5, t", |a, _, _| (a as f32 + 0.5) as i32),
        ("t = a, t -= b + c, t", |a, b, c| a - (b + c)),
    ];
    check(["int"; 2], cases, &triples(&[-1_000_003, -7, -3, -1, 2, 3, 33, 70_000]), same)
}

#[test]
fn unsigned_integers() -> TestResult {
    let cases: &[Case<'_, u32>] = &[
        ("a / b", |a, b, _| a.checked_div(b).unwrap_or(u32::MAX)),
        ("a % b", |a, b, _| a.checked_rem(b).unwrap_or(u32::MAX)),
        ("a << b", |a, b, _| a.wrapping_shl(b)),
        ("a >> b", |a, b, _| a.wrapping_shr(b)),
        ("a * b - c", |a, b, c| a.wrapping_mul(b).wrapping_sub(c)),
        ("abs(a)", |a, _, _| a),
        ("sign(a)", |a, _, _| a.min(1)),
        ("clamp(a, b, c)", |a, b, c| a.max(b).min(c)),
        ("countbits(a)", |a, _, _| a.count_ones()),
        ("reversebits(a)", |a, _, _| a.reverse_bits()),
        ("firstbitlow(a)", |a, _, _| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        ("firstbithigh(a)", |a, _, _| a.checked_ilog2().unwrap_or(u32::MAX)),
        ("asuint(asint(a) >> 1)", |a, _, _| (a as i32 >> 1) as u32),
        ("a < 0xFFFFFFFF", |a, _, _| u32::from(a < u32::MAX)),
    ];
    check(
        ["uint"; 2],
        cases,
        &triples(&[0, 1, 7, 32, 45, 0x8000_0000, 0xdead_beef, u32::MAX]),
        same,
    )
}

#[test]
fn vectors_and_matrices() -> TestResult {
    /// HLSL's `float3x3(a, b, c)` has these as its rows.
    fn rows(a: Vec3, b: Vec3, c: Vec3) -> Mat3 {
        Mat3::from_cols(a, b, c).transpose()
    }
    let cases: &[Case<'_, Vec3>] = &[
        ("float3(dot(a, b), length(a), distance(a, b))", |a, b, _| {
            Vec3::new(a.dot(b), a.length(), a.distance(b))
        }),
        ("cross(a, b)", |a, b, _| a.cross(b)),
        ("normalize(a)", |a, _, _| a.normalize()),
        ("reflect(a, b)", |a, b, _| a.reflect(b)),
        ("refract(normalize(a), normalize(b), 0.7)", |a, b, _| {
            a.normalize().refract(b.normalize(), 0.7)
        }),
        ("faceforward(a, b, c)", |a, b, c| -a * b.dot(c).signum()),
        ("float3(any(a > 0), all(a > 0), 0)", |a, _, _| {
            Vec3::new(flag(a.max_element() > 0.0), flag(a.min_element() > 0.0), 0.0)
        }),
        ("lit(a.x, a.y, 3.5).xyz", |a, _, _| {
            Vec3::new(1.0, a.x.max(0.0), if a.x.min(a.y) < 0.0 { 0.0 } else { a.y.powf(3.5) })
        }),
        ("dst(a.xyzz, b.xyzx).yzw", |a, b, _| Vec3::new(a.y * b.y, a.z, b.x)),
        ("D3DCOLORtoUBYTE4(float4(0, 0.5, 1, 0)).xyz", |_, _, _| Vec3::new(255.0, 127.0, 0.0)),
        ("lerp(0, 2, a) + step(0.5, b) + pow(2, c)", |a, b, c| {
            2.0 * a + b.map(|it| flag(it >= 0.5)) + c.map(f32::exp2)
        }),
        ("mul(m, a)", |a, b, c| rows(a, b, c) * a),
        ("mul(a, m)", |a, b, c| rows(a, b, c).transpose() * a),
        ("mul(m, n)[1]", |a, b, c| (rows(a, b, c) * rows(c, a, b)).row(1)),
        ("mul(mul(m, n), mul(2.0, a))", |a, b, c| rows(a, b, c) * rows(c, a, b) * a * 2.0),
        ("(m * n)[1]", |a, b, _| b * a),
        ("mul(m * n, m)[0]", |a, b, c| (rows(a * c, b * a, c * b) * rows(a, b, c)).row(0)),
        ("(m + 1 - n * 2)[2]", |_, b, c| c + 1.0 - b * 2.0),
        ("transpose(m)[1]", |a, b, c| rows(a, b, c).col(1)),
        ("determinant(m)", |a, b, c| Vec3::splat(rows(a, b, c).determinant())),
        ("m._m02_m12_m22", |a, b, c| rows(a, b, c).col(2)),
        ("transpose(m)._11_23_31", |a, _, c| Vec3::new(a.x, c.y, a.z)),
        ("mul((float3x3)2, a)", |a, _, _| Vec3::splat(2.0 * a.element_sum())),
        ("float3(mul((float2x3)m, a), 0)", |a, b, _| Vec3::new(a.dot(a), b.dot(a), 0.0)),
    ];
    let (gpu, inputs) = (gpu(), random_floats(90, -1.0..1.0));
    let mut body = "float3 a = In[id.x * 3], b = In[id.x * 3 + 1], c = In[id.x * 3 + 2]; uint at = id.x * COUNT;
        float3x3 m = float3x3(a, b, c), n = float3x3(c, a, b);".to_owned();
    body.extend(cases.iter().map(|(expression, _)| format!("\nOut[at++] = {expression};")));
    let globals = format!(
        "#define COUNT {}\nStructuredBuffer<float3> In; RWStructuredBuffer<float3> Out;",
        cases.len()
    );
    let mut kernel = kernel(&gpu, &globals, &body)?;
    kernel.set_buffer("In", Buffer::from_slice(&gpu, &inputs)?)?;
    let results = output::<Vec3>(&gpu, &mut kernel, 30, 30 * cases.len())?;
    for (input, results) in inputs.chunks(3).zip(results.chunks(cases.len())) {
        for ((expression, twin), got) in cases.iter().zip(results) {
            let wanted = twin(input[0].into(), input[1].into(), input[2].into());
            assert!(
                got.abs_diff_eq(wanted, 1e-3),
                "{expression} of {input:?} is {got}, not {wanted}"
            );
        }
    }
    Ok(())
}

/// What each of 64 threads gets for `expression`, and the threads of its wave in lane order.
fn waves(gpu: &Gpu, expression: &str) -> TestResult<Vec<(u32, u32, Vec<u32>)>> {
    let text = format!(
        "RWStructuredBuffer<uint3> Out;
        [numthreads(64, 1, 1)] void Main(uint x : SV_GroupIndex) {{
            Out[x] = uint3({expression}, WaveReadLaneFirst(x), WaveGetLaneIndex());
        }}"
    );
    let rows = output::<[u32; 3]>(gpu, &mut hlsl(gpu, &text)?, 64, 64)?;
    let with_wave = |x: u32| {
        let mut wave: Vec<_> =
            (0..64).filter(|&other| rows[other as usize][1] == rows[x as usize][1]).collect();
        wave.sort_by_key(|&other| rows[other as usize][2]);
        (x, rows[x as usize][0], wave)
    };
    Ok((0..64).map(with_wave).collect())
}

#[test]
fn wave_intrinsics_at_any_wave_size() -> TestResult {
    type Twin = fn(&[u32], &[u32]) -> u32;
    let cases: [(&str, Twin); 11] = [
        ("WavePrefixSum(x + 1)", |_, before| before.iter().map(|x| x + 1).sum()),
        ("WavePrefixProduct(2 * x + 3)", |_, before| {
            before.iter().fold(1, |product, x| product.wrapping_mul(2 * x + 3))
        }),
        ("WavePrefixCountBits(x % 3 == 0)", |_, before| {
            before.iter().filter(|&x| x % 3 == 0).count() as u32
        }),
        ("WaveActiveCountBits(x % 3 == 0)", |wave, _| {
            wave.iter().filter(|&x| x % 3 == 0).count() as u32
        }),
        ("WaveActiveSum(x)", |wave, _| wave.iter().sum()),
        ("WaveActiveMax(x) - WaveActiveMin(x)", |wave, _| {
            wave.iter().max().unwrap_or(&0) - wave.iter().min().unwrap_or(&0)
        }),
        ("WaveActiveBitXor(x * x)", |wave, _| wave.iter().fold(0, |bits, x| bits ^ (x * x))),
        ("WaveActiveAnyTrue(x == 9) + 2 * WaveActiveAllTrue(x > 9)", |wave, _| {
            u32::from(wave.contains(&9)) + 2 * u32::from(wave.iter().all(|&x| x > 9))
        }),
        ("WaveActiveBallot(x == 1).x", |wave, _| {
            wave.iter().position(|&x| x == 1).map_or(0, |lane| 1 << lane)
        }),
        ("WaveReadLaneAt(x, 0)", |wave, _| wave[0]),
        ("WaveIsFirstLane()", |_, before| u32::from(before.is_empty())),
    ];
    let gpu = gpu();
    for (expression, twin) in cases {
        for (x, got, wave) in waves(&gpu, expression)? {
            let before: Vec<_> = wave.iter().copied().take_while(|&other| other != x).collect();
            assert_eq!(got, twin(&wave, &before), "{expression} in thread {x}");
        }
    }
    Ok(())
}
