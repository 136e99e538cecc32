//! Custom materials.

use bytemuck::{Pod, Zeroable};
use massdraw::glam::{Vec3, Vec4, vec3, vec4};
use massdraw::{
    Blend, Buffer, Camera, Format, Material, MaterialShader, Mesh, Piece, ShaderId, Texture,
    TextureDesc, instance_layout,
};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

fn shaded(studio: &mut Studio, text: &str) -> Material {
    Material {
        shader: studio.scene.add_shader(MaterialShader::from_source("test.glsl", text)),
        ..flat(WHITE)
    }
}

#[test]
fn all_three_functions_work_with_values_bound_by_name() -> TestResult {
    const TEXT: &str = "
        uniform Settings { float shift; vec3 tint; };
        buffer Sizes { float sizes[]; };
        uniform sampler2D Paint;
        void vertex(inout Vertex v, Instance instance) {
            v.position *= sizes[instance.index];
            v.worldOffset.x = shift;
            v.passed = vec4(viewTime(), cameraPosition().z / 200.0, v.parameters[1].z, v.color.r);
        }
        float alpha(float builtIn, Fragment f, Instance instance) { return f.uv.x < 0.25 ? 0.0 : builtIn; }
        void surface(inout Surface s, Fragment f, Instance instance) {
            s.color.rgb = f.passed.xyz * f.passed.w * tint * textureGrad(Paint, f.uv, f.uvDx, f.uvDy).rgb;
        }";
    on_every_path(|studio| {
        let material = Material {
            cutoff: Some(0.5),
            displacement: 1010.0,
            parameters: [Vec4::ZERO, Vec4::splat(0.75)],
            ..shaded(studio, TEXT)
        };
        let (shader, paint) = (
            material.shader,
            Texture::new(&studio.gpu, TextureDesc::flat(Format::Rgba32Float, [1, 1]))?,
        );
        paint.write(&[1.0f32, 1.0, 0.5, 1.0])?;
        studio.scene.time = 0.25;
        studio.scene.set_uniform(shader, "shift", 1000f32)?;
        studio.scene.set_uniform(shader, "tint", vec3(1.0, 0.5, 1.0))?;
        studio.scene.set_resource(shader, "Paint", &paint)?;
        // They start a thousand units out of view.
        let instances = [vec3(-1016.0, 0.0, 0.0), vec3(-984.0, 0.0, 0.0)];
        let batch = studio.quads(material.clone(), &instances)?;
        assert!(message(studio.shoot()).contains("`Sizes`, which has not been set"));
        studio.scene.set_resource(
            shader,
            "Sizes",
            Buffer::from_slice(&studio.gpu, &[8f32, 16.0])?,
        )?;
        let picture = studio.shoot()?;
        assert_eq!(covered(&picture), 6 * 8 + 12 * 16);
        assert_pixel(&picture, [48, 32], pixel([0.25, 0.25, 0.375]));

        studio.scene.remove_batch(batch)?;
        studio.quads(material.blended(Blend::ALPHA), &instances)?;
        assert_alike(&studio.shoot()?, &picture, 1, 0.0);
        Ok(())
    })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Laden {
    position: Vec3,
    data: [u32; 33],
}
instance_layout!(Laden { position: Position, data: Custom(33) });

#[test]
fn custom_data_reaches_the_shader_bit_for_bit() -> TestResult {
    const TEXT: &str = "
        buffer Wanted { uint wanted[]; };
        void surface(inout Surface s, Fragment f, Instance instance) {
            bool same = customBits(instance, 33) == 0;
            for (uint word = 0; word < 33; word++) same = same && customBits(instance, word) == wanted[word];
            s.color.rgb = same ? vec3(0, 1, 0) : vec3(1, 0, 0);
        }";
    on_every_path(|studio| {
        // Past a float's integers, two NaNs, a denormal and minus zero.
        let data = std::array::from_fn(|word| {
            [16_777_217, 0x7fc1_2345, 0xff80_0001, 1, 1 << 31][word % 5] ^ (word as u32 / 5) << 4
        });
        let material = shaded(studio, TEXT);
        studio.scene.set_resource(
            material.shader,
            "Wanted",
            Buffer::from_slice(&studio.gpu, &data)?,
        )?;
        studio.quads(
            material,
            &[
                Laden { position: vec3(5.5, 0.5, 0.0), data: [0; 33] },
                Laden { position: vec3(0.5, 0.5, 0.0), data },
            ],
        )?;
        let picture = studio.shoot()?;
        assert_eq!((picture.texel(32, 31), picture.texel(37, 31)), (GREEN, RED));
        Ok(())
    })
}

const BY_KEYWORD: &str = "
    void surface(inout Surface s, Fragment f, Instance instance) {
    #ifdef UNLIT
        s.color.rgb = vec3(0, 0, 1);
    #else
        s.color.rgb = vec3(1, 0, 0);
    #endif
    }";

fn draw_variants(studio: &mut Studio, shader: ShaderId) -> TestResult {
    let variant = |keywords: &[&str]| Material {
        shader,
        keywords: keywords.iter().map(|&it| it.into()).collect(),
        ..flat(WHITE)
    };
    studio.quads(variant(&[]), &[at(-16.0, 0.0, 0.0, 4.0)])?;
    studio.quads(variant(&["UNLIT"]), &[at(16.0, 0.0, 0.0, 8.0)])?;
    studio.quads(flat(GREEN), &[at(0.0, 0.0, 0.0, 2.0)])?;
    let picture = studio.shoot()?;
    assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [16, 4, 64]);
    Ok(())
}

#[test]
fn keywords_select_variants_on_demand() -> TestResult {
    on_every_path(|studio| {
        let shader = shaded(studio, BY_KEYWORD).shader;
        draw_variants(studio, shader)
    })
}

#[test]
fn variants_can_be_compiled_ahead_of_time() -> TestResult {
    let bytes = MaterialShader::from_source("test.glsl", BY_KEYWORD)
        .precompile(&[])?
        .precompile(&["UNLIT"])?
        .to_bytes();
    assert!(
        message(MaterialShader::from_bytes(&bytes[..bytes.len() - 1])).contains("compile it again")
    );
    by_default(|studio| {
        let shader = studio.scene.add_shader(MaterialShader::from_bytes(&bytes)?);
        let missing = Material { shader, keywords: vec!["HOT".into()], ..Material::default() };
        assert!(message(studio.scene.add_material(missing)).contains("not precompiled"));
        draw_variants(studio, shader)
    })
}

#[test]
fn a_shader_built_only_with_keywords_takes_values_before_its_first_material() -> TestResult {
    const TEXT: &str = "uniform U { float shift; };
        void vertex(inout Vertex v, Instance instance) { v.worldOffset.x = shift; }";
    let bytes = MaterialShader::from_source("test.glsl", TEXT).precompile(&["DRY"])?.to_bytes();
    by_default(|studio| {
        let shader = studio.scene.add_shader(MaterialShader::from_bytes(&bytes)?);
        studio.scene.set_uniform(shader, "shift", 1.0f32)?;
        assert!(message(studio.scene.set_uniform(shader, "sihft", 1.0f32)).contains("shift"));
        Ok(())
    })
}

#[test]
fn a_vertex_function_sees_the_meshs_own_space_in_every_kind_of_batch() -> TestResult {
    const TEXT: &str = "
        void vertex(inout Vertex v, Instance instance) {
            v.position.x += v.position.y * v.position.y;
            v.color.rgb *= v.position * 0.5 + 0.5;
        }";
    on_every_path(|studio| {
        studio.camera = Camera::perspective(vec3(2.0, 3.0, 7.0), Vec3::ZERO);
        studio.view.settings.lod_error = 0.0;
        let (mesh, transforms) = (Mesh::sphere(6), jumble(11, 12, 4.0, 4.0));
        let material = Material { displacement: 0.25, unlit: false, ..shaded(studio, TEXT) };
        let batch = studio.shapes(&mesh, material.clone(), &transforms)?;
        let wanted = studio.shoot()?;
        assert!(covered(&wanted) > 300);
        studio.view.settings.instancing = false;
        assert_alike(&studio.shoot()?, &wanted, 2, 0.005);
        assert_eq!(studio.measure()?.draw_calls, 1);

        studio.view.settings.instancing = true;
        studio.scene.remove_batch(batch)?;
        let material = studio.scene.add_material(material)?;
        let pieces: Vec<_> = transforms
            .iter()
            .map(|it| Piece { mesh: &mesh, material, transform: matrix_of(it) })
            .collect();
        studio.scene.add_static_batch(&pieces)?;
        assert_alike(&studio.shoot()?, &wanted, 2, 0.002);
        Ok(())
    })
}

#[test]
fn mistakes_are_named() -> TestResult {
    by_default(|studio| {
        let mut refusal = |text: &str, keyword: &str| {
            let material = Material { keywords: vec![keyword.into()], ..shaded(studio, text) };
            message(studio.scene.add_material(material))
        };
        assert!(
            refusal("\n\nvoid vertex(inout Vertex v, Instance i) { v.typo = 1; }", "A")
                .contains("test.glsl:3")
        );
        assert!(
            refusal("void vertex(inout Vertex v) {}", "A")
                .contains("void vertex(inout Vertex v, Instance instance)")
        );
        assert!(refusal("", "A\nvoid main() {}").contains("cannot define"));

        let shader = shaded(studio, "uniform Wind { float time; };").shader;
        assert!(
            message(studio.scene.set_uniform(shader, "tine", 1f32))
                .ends_with("`tine`; it has: time")
        );
        assert!(
            message(studio.scene.set_uniform(shader, "time", vec4(0.0, 0.0, 0.0, 0.0)))
                .contains("one f32")
        );
        Ok(())
    })
}
