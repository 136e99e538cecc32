use glam::{Affine3A, Vec4};
use massdraw_assets::{Animation, Clip, Lod, Mesh, Model, TextureRef};

use crate::support::*;

fn clip(model: &mut Model) -> &mut Clip {
    &mut model.animation.as_mut().unwrap().clips[0]
}

#[test]
fn each_fault_of_a_hand_made_model_is_named() {
    let mesh = Mesh { joints: vec![[1, 0, 0, 0]; 4], weights: vec![Vec4::X; 4], ..Mesh::quad() };
    let mut valid = model_of([mesh]);
    valid.lods = vec![Lod { error: 1.0, parts: valid.parts.clone() }; 2];
    let still =
        Clip { duration: 1.0, frames: 2, matrices: vec![Affine3A::IDENTITY; 4], ..Clip::default() };
    valid.animation = Some(Animation { joints: 2, clips: vec![still] });
    valid.validate().unwrap();

    let check = |cause: &str, spoil: fn(&mut Model)| {
        let mut model = valid.clone();
        spoil(&mut model);
        assert_error(model.validate(), &[cause]);
        // Nothing that takes an unchecked model may panic on it.
        model.animated_bounds();
        if let Some(animation) = &model.animation {
            assert_eq!(model.parts[0].mesh.skinned(&animation.pose(0, 0.5)).positions.len(), 4);
        }
    };
    check("part 0 uses material 1, but there are 1", |m| m.parts[0].material = 1);
    check("uses image 0, but there are 0", |m| {
        m.materials[0].normal_texture = Some(TextureRef::default())
    });
    check("LOD 1: part 0 uses joint 2", |m| m.lods[1].parts[0].mesh.joints[3][3] = 2);
    check("uses joint 1, but there are 0", |m| m.animation = None);
    check("4 sets of joints but 0 of weights", |m| m.parts[0].mesh.weights.clear());
    check("weights of vertex 2", |m| m.parts[0].mesh.weights[2] = Vec4::ONE);
    check("LOD 1 has an error of 0.5", |m| m.lods[1].error = 0.5);
    check("8 levels of detail", |m| m.lods.resize(8, Lod::default()));
    check("needs a joint and a clip", |m| m.animation = Some(Animation::default()));
    check("clip 0: the duration is 0", |m| clip(m).duration = 0.0);
    check("1 frames", |m| clip(m).frames = 1);
    check("4 matrices for 3 frames of 2 joints", |m| clip(m).frames = 3);
    check("not finite", |m| clip(m).matrices[3] = Affine3A::NAN);
}
