//! Removing models, materials and textures, and ids that are stale or of another scene.

use massdraw::assets::Cell;
use massdraw::glam::{Mat4, Vec2, Vec3};
use massdraw::{Billboard, Error, Image, Material, MaterialId, Mesh, ModelId, Scene, Sheet};
use massdraw::{MaterialShader, TextureId, TextureOptions, View};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

/// A model, its material, and that one's texture.
fn add_set(scene: &mut Scene, color: [u8; 4]) -> TestResult<(ModelId, MaterialId, TextureId)> {
    let texture = scene.add_texture(&plain(8, color), TextureOptions::default())?;
    let material = scene.add_material(Material { texture, ..flat(WHITE) })?;
    Ok((scene.add_parts(&[(&Mesh::quad(), material)])?, material, texture))
}

fn assert_refused(scene: &mut Scene, (model, material, texture): (ModelId, MaterialId, TextureId)) {
    let refusals = [
        scene.add_batch(model, &[Vec3::ZERO]).err(),
        scene.bounds(model).err(),
        scene.remove_model(model).err(),
        scene.add_parts(&[(&Mesh::quad(), material)]).err(),
        scene.set_material(material, flat(RED)).err(),
        scene.add_material(Material { cheaper: vec![material], ..flat(RED) }).err(),
        scene.remove_material(material).err(),
        scene.add_material(Material { normal_map: texture, ..flat(RED) }).err(),
        scene.remove_texture(texture).err(),
    ];
    assert!(refusals.iter().all(|it| matches!(it, Some(Error::UnknownId { .. }))), "{refusals:?}");
}

#[test]
fn a_removed_id_is_refused_and_counts_as_none_though_its_number_is_used_again() -> TestResult {
    on_every_path(|studio| {
        let old = add_set(&mut studio.scene, GREEN)?;
        let (model, material, cell) = old;
        let tile = Tile { model, material, cell, ..Tile::at(0.0, 0.0, 0.0, 8.0) };
        let batch = studio.batch(ModelId::NONE, &[tile])?;
        assert_eq!(count(&studio.shoot()?, GREEN), 64);
        studio.scene.remove_model(model)?;
        studio.scene.remove_material(material)?;
        studio.scene.remove_texture(cell)?;
        assert_eq!(covered(&studio.shoot()?), 0);

        let new = add_set(&mut studio.scene, BLUE)?;
        assert_eq!((new.0.number(), new.2.number()), (model.number(), cell.number()));
        assert_refused(&mut studio.scene, old);
        assert_eq!(covered(&studio.shoot()?), 0);
        let red = studio.paint(RED)?;
        let settings = studio.scene.batch_mut(batch)?;
        (settings.model, settings.material) = (ModelId::QUAD, red);
        assert_eq!(count(&studio.shoot()?, RED), 64);

        // A kernel writes bare numbers.
        let material = bytemuck::cast(new.1.number());
        studio.scene.write(batch, 0, &[Tile { material, ..tile }])?;
        assert_eq!(count(&studio.shoot()?, BLUE), 64);
        Ok(())
    })
}

#[test]
fn the_ids_of_another_scene_are_refused() -> TestResult {
    by_default(|studio| {
        let mut other = Scene::new(&studio.gpu)?;
        let (own, foreign) = (add_set(&mut studio.scene, RED)?, add_set(&mut other, RED)?);
        assert_refused(&mut studio.scene, foreign);

        let empty = || MaterialShader::from_source("empty.glsl", "");
        studio.scene.add_shader(empty());
        let shader = other.add_shader(empty());
        let refusal = studio.scene.add_material(Material { shader, ..flat(RED) });
        assert_eq!(message(refusal), "shader number 1 was removed, or belongs to another scene");

        let batch = studio.batch(own.0, &[Vec3::ZERO])?;
        studio.scene.batch_mut(batch)?.material = foreign.1;
        assert!(message(studio.shoot()).contains("material number 1 was removed, or belongs"));
        Ok(())
    })
}

#[test]
fn what_is_in_use_stays_until_its_users_are_gone() -> TestResult {
    by_default(|studio| {
        let (model, material, texture) = add_set(&mut studio.scene, RED)?;
        let (batch, stand_in) = (studio.batch(model, &[Vec3::ZERO])?, studio.paint(BLUE)?);
        let scene = &mut studio.scene;
        let costly = scene.add_material(Material { cheaper: vec![stand_in], ..flat(GREEN) })?;
        scene.batch_mut(batch)?.material = costly;
        assert_eq!(message(scene.remove_model(model)), "model number 2 is still used by a batch");
        for material in [costly, material, stand_in] {
            assert!(matches!(scene.remove_material(material), Err(Error::InUse { .. })));
        }
        assert!(matches!(scene.remove_texture(texture), Err(Error::InUse { .. })));
        assert!(scene.remove_model(ModelId::QUAD).is_err());
        assert!(scene.remove_material(MaterialId::NONE).is_err());

        scene.batch_mut(batch)?.material = MaterialId::NONE;
        scene.remove_material(costly)?;
        scene.remove_material(stand_in)?;
        scene.set_material(material, flat(RED))?;
        scene.remove_texture(texture)?;
        scene.remove_batch(batch)?;
        scene.remove_model(model)?;
        Ok(scene.remove_material(material)?)
    })
}

#[test]
fn what_a_model_brought_goes_with_its_last_user() -> TestResult {
    by_default(|studio| {
        let model = studio.scene.add_model(&textured(Mesh::quad(), plain(8, GREEN)))?;
        let material = studio.scene.materials_of(model)?[0];
        let texture = studio.scene.material(material)?.texture;
        let batch = studio.batch(ModelId::QUAD, &[at(0.0, 0.0, 0.0, 8.0)])?;
        studio.scene.batch_mut(batch)?.material = material;
        studio.scene.remove_model(model)?;
        assert_eq!(count(&studio.shoot()?, GREEN), 64);
        studio.scene.remove_batch(batch)?;
        assert_refused(&mut studio.scene, (model, material, texture));
        Ok(())
    })
}

#[test]
fn equal_images_share_their_texels_until_both_are_removed() -> TestResult {
    by_default(|studio| {
        let [first, second] =
            [(); 2].map(|()| studio.scene.add_texture(&plain(8, RED), Default::default()));
        studio.quads(Material { texture: second?, ..flat(WHITE) }, &[at(0.0, 0.0, 0.0, 8.0)])?;
        studio.scene.remove_texture(first?)?;
        add_set(&mut studio.scene, BLUE)?;
        assert_eq!(count(&studio.shoot()?, RED), 64);
        Ok(())
    })
}

#[test]
fn the_cells_of_a_sheet_count_up_whatever_was_removed() -> TestResult {
    by_default(|studio| {
        let add = |_| studio.scene.add_texture(&plain(1, WHITE), Default::default());
        let earlier: Vec<_> = (0..6).map(add).collect::<Result<_, _>>()?;
        [0, 2, 3, 4].into_iter().try_for_each(|it| studio.scene.remove_texture(earlier[it]))?;
        let cells = (0..3).map(|x| Cell { name: String::new(), origin: [x, 0], size: [1, 1] });
        let image = Image::from_fn([3, 1], |x, _| [RED, GREEN, BLUE][x as usize]);
        let sheet = Sheet { image, cells: cells.collect() };
        let first = studio.scene.add_sheet(&sheet, TextureOptions::sprite())?[0];
        let third = bytemuck::cast(bytemuck::cast::<_, u32>(first) + 2);
        studio.quads(flat(WHITE), &[Billboard::new(third, Vec3::ZERO, Vec2::splat(8.0))])?;
        assert_eq!(count(&studio.shoot()?, BLUE), 64);
        Ok(())
    })
}

#[test]
fn a_recorded_frame_keeps_what_is_removed_and_replaced_before_it_is_submitted() -> TestResult {
    by_default(|studio| {
        let add = |studio: &mut Studio, mesh: Mesh, color| -> TestResult<_> {
            let model = studio.scene.add_model(&textured(mesh, plain(8, color)))?;
            Ok((model, studio.batch(model, &[at(0.0, 0.0, 0.0, 8.0)])?))
        };
        let (model, batch) = add(studio, Mesh::quad(), RED)?;
        let (mut early, mut commands) =
            (View::new(&studio.gpu, [EDGE; 2])?, studio.gpu.commands()?);
        early.render(&mut commands, &studio.scene, &studio.camera)?;
        studio.scene.remove_batch(batch)?;
        studio.scene.remove_model(model)?;
        add(studio, Mesh::quad().transformed(Mat4::from_scale(Vec3::splat(2.0))), BLUE)?;
        assert_eq!(count(&studio.shoot()?, BLUE), 256);
        commands.submit()?;
        assert_eq!(count(&early.read()?, RED), 64);
        Ok(())
    })
}
