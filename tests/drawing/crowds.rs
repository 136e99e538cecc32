//! Skinned instances, against skinning on the CPU.

use gpgpu::ComputeShader;
use massdraw::assets::{Animation, Clip, Part};
use massdraw::glam::{Affine3A, Quat, Vec3, vec3, vec4};
use massdraw::{Animated, Camera, Color, Mesh, Model, Playback, Pose};

use crate::common::{self, TestResult};
use crate::picture::*;
use crate::studio::*;

/// A ball whose top follows a joint. Clip 0 bends it, and clip 1 carries it far off and back.
fn bendy() -> Model {
    let mut mesh = Mesh::sphere(8);
    mesh.joints = vec![[0, 1, 0, 0]; mesh.positions.len()];
    mesh.weights = mesh.positions.iter().map(|it| vec4(0.5 - it.y, 0.5 + it.y, 0.0, 0.0)).collect();
    let clip = |duration, frames: [[Affine3A; 2]; 3]| Clip {
        name: String::new(),
        duration,
        frames: 3,
        matrices: frames.concat(),
    };
    let (rest, bent, away) = (
        Affine3A::IDENTITY,
        Affine3A::from_rotation_z(1.2) * Affine3A::from_translation(Vec3::Y),
        Affine3A::from_translation(Vec3::X * 100.0),
    );
    let clips = vec![
        clip(2.0, [[rest; 2], [rest, bent], [rest; 2]]),
        clip(4.0, [[rest; 2], [away; 2], [rest; 2]]),
    ];
    Model {
        parts: vec![Part { mesh, material: 0 }],
        materials: vec![Default::default()],
        animation: Some(Animation { joints: 2, clips }),
        ..Model::default()
    }
}

fn member(position: Vec3, clip: u32, time: f32, speed: f32) -> Animated {
    Animated {
        pose: Pose::new(position, Quat::from_rotation_y(0.3), 1.0),
        playback: Playback { clip, time, speed },
        color: Color::WHITE,
    }
}

/// Checks a crowd against one still model per member, posed on the CPU.
fn assert_matches_cpu(studio: &mut Studio, model: &Model, crowd: &[Animated]) -> TestResult {
    let picture = studio.shoot()?;
    let (time, animation) = (studio.scene.time, model.animation.as_ref().expect("it is animated"));
    studio.clear()?;
    for Animated { pose, playback, .. } in crowd {
        let joints = animation.pose(playback.clip as usize, playback.time + playback.speed * time);
        let parts = model
            .parts
            .iter()
            .map(|part| Part { mesh: part.mesh.skinned(&joints), material: part.material });
        let posed = studio.scene.add_model(&Model {
            parts: parts.collect(),
            animation: None,
            lods: Vec::new(),
            ..model.clone()
        })?;
        studio.batch(posed, &[*pose])?;
    }
    assert!(covered(&picture) > 500);
    assert_alike(&picture, &studio.shoot()?, 3, 0.002);
    Ok(())
}

#[test]
fn each_instance_has_its_own_clip_time_and_speed() -> TestResult {
    on_every_path(|studio| {
        studio.view.resize([200, 100])?;
        (studio.view.settings.lod_error, studio.camera) =
            (0.0, Camera::perspective(Vec3::Z * 4.0, Vec3::ZERO));
        let mut crowd = [
            member(Vec3::X * -3.0, 0, 0.7, 0.0),
            member(Vec3::X * -1.0, 0, 0.1, 3.0),
            member(Vec3::X * 1.0, 0, 0.0, -1.0),
            member(Vec3::X * 3.0, 99, 1.0, 1.0),
            // Only its clip brings it into view.
            member(
                vec3(0.0, -1.5, 0.0) - Quat::from_rotation_y(0.3) * Vec3::X * 100.0,
                1,
                2.0,
                0.0,
            ),
        ];
        let model = studio.scene.add_model(&bendy())?;
        let batch = studio.batch(model, &crowd)?;
        studio.scene.time = 10.4;
        let statistics = studio.measure()?;
        assert_eq!((statistics.visible, statistics.skinned, statistics.playing), (5, 4, 2));

        let text = "#pragma kernel Hurry\n#define INSTANCE_WORDS 12\n#include \"massdraw/instances.hlsl\"\n\
                    [numthreads(1, 1, 1)] void Hurry() { Playback it = loadPlayback(1); it.speed += 0.5; storePlayback(1, it); }";
        let mut kernel = ComputeShader::from_source_with(
            &studio.gpu,
            "hurry.compute",
            text,
            &studio.storage.kernel_options(),
        )?
        .kernel("Hurry")?;
        let mut commands = studio.gpu.commands()?;
        kernel
            .set_buffer("Instances", studio.scene.instances(batch)?)?
            .dispatch_threads(&mut commands, 1u32)?;
        commands.submit()?;
        crowd[1].playback.speed += 0.5;
        assert_matches_cpu(studio, &bendy(), &crowd)
    })
}

#[test]
fn a_real_skinned_model_matches_the_cpu() -> TestResult {
    let Some(path) = common::model("Fox/Fox.glb") else { return Ok(()) };
    let fox = Model::load(path)?;
    on_every_path(|studio| {
        studio.view.resize([300, 100])?;
        (studio.view.settings.lod_error, studio.camera) =
            (0.0, Camera::perspective(vec3(190.0, 60.0, 0.0), Vec3::Y * 40.0));
        let crowd =
            [0, 1, 2].map(|clip| member(Vec3::Z * (clip as f32 * 150.0 - 150.0), clip, 0.37, 1.0));
        let model = studio.scene.add_model(&fox)?;
        studio.batch(model, &crowd)?;
        assert_matches_cpu(studio, &fox, &crowd)
    })
}
