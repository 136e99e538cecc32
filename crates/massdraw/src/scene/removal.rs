//! Removing models, materials and textures, none of which may go while something uses it.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::atlas::Texels;
use super::geometry::Holdings;
use crate::error::require;
use crate::ids::RowId;
use crate::table::Readers;
use crate::{BatchId, Error, MaterialId, ModelId, Result, Scene, TextureId};

/// A row of one of the scene's tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Asset {
    Model(usize),
    Material(usize),
    Texture(usize),
}

/// What keeps assets in the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum User {
    Asset(Asset),
    Settings(BatchId),
    Pieces(BatchId),
    Lightmap(BatchId),
}

enum Retired {
    Geometry(Holdings),
    Texels(Texels),
}

#[derive(Default)]
pub(super) struct Usage {
    held: FxHashMap<User, Vec<Asset>>,
    users: FxHashMap<Asset, usize>,
    /// What the scene added by itself, which goes with its last user.
    imported: FxHashSet<Asset>,
    /// The batch whose settings were lent last, and may have changed since they were counted.
    lent: Option<BatchId>,
    /// Memory that can be used again once the commands that may draw from it are no longer open.
    retired: VecDeque<(Readers, Retired)>,
}

/// Removal. The id is refused from then on, and counts as none in an instance that still holds it.
/// The memory goes to what is added later.
impl Scene {
    /// Removes a model, which no batch may have as [its own](crate::BatchSettings::model). The
    /// materials and textures that it brought go too, as soon as nothing else uses them.
    pub fn remove_model(&mut self, model: ModelId) -> Result<()> {
        require(model != ModelId::QUAD, "every scene keeps its quad")?;
        self.remove_asset(model, Asset::Model(self.geometry.models.row(model)?), "a batch")
    }

    /// Removes a material, which no batch, model or other material may use.
    pub fn remove_material(&mut self, material: MaterialId) -> Result<()> {
        let asset = Asset::Material(self.materials.row(material)?);
        self.remove_asset(material, asset, "a batch, a model or a material")
    }

    /// Removes a texture, which no material may use.
    pub fn remove_texture(&mut self, texture: TextureId) -> Result<()> {
        let asset = Asset::Texture(self.atlases.textures.row(texture)?);
        self.remove_asset(texture, asset, "a material, a model or a batch")
    }

    fn remove_asset<I: RowId>(&mut self, id: I, asset: Asset, by: &'static str) -> Result<()> {
        require(id.row() != 0, "`NONE` cannot be removed")?;
        // It may go by itself when the settings that used it are counted again.
        let imported = self.usage.imported.remove(&asset);
        self.settle();
        if self.usage.users.contains_key(&asset) {
            self.usage.imported.extend(imported.then_some(asset));
            return Err(Error::InUse { what: I::WHAT, number: id.row() as u32, by });
        }
        self.discard(asset);
        Ok(())
    }

    /// Notes that `user` now uses `assets`, and no others.
    pub(super) fn hold(&mut self, user: User, assets: Vec<Asset>) {
        assets.iter().for_each(|&asset| *self.usage.users.entry(asset).or_default() += 1);
        self.settle();
        let before = if assets.is_empty() {
            self.usage.held.remove(&user)
        } else {
            self.usage.held.insert(user, assets)
        };
        for asset in before.into_iter().flatten() {
            let users = self.usage.users.get_mut(&asset).expect("counted when it was held");
            *users -= 1;
            if *users == 0 {
                self.usage.users.remove(&asset);
                if self.usage.imported.contains(&asset) {
                    self.discard(asset);
                }
            }
        }
    }

    /// Notes that `user` also uses `assets`, which the scene added by itself.
    pub(super) fn adopt(&mut self, user: User, mut assets: Vec<Asset>) {
        self.usage.imported.extend(&assets);
        assets.extend(self.usage.held.get(&user).into_iter().flatten());
        self.hold(user, assets);
    }

    /// Runs `add`, which lists the assets that it adds on the side, and names the user that adopts
    /// them. If it fails, they are removed.
    pub(super) fn importing<T>(
        &mut self,
        add: impl FnOnce(&mut Self, &mut Vec<Asset>) -> Result<(T, User)>,
    ) -> Result<T> {
        let mut imports = Vec::new();
        match add(self, &mut imports) {
            Ok((made, user)) => {
                self.adopt(user, imports);
                Ok(made)
            }
            Err(error) => {
                imports.into_iter().rev().for_each(|asset| self.discard(asset));
                Err(error)
            }
        }
    }

    /// Notes that a batch's settings may change from now until the scene's next call.
    pub(super) fn lend_settings(&mut self, batch: BatchId) {
        self.settle();
        self.usage.lent = Some(batch);
    }

    /// Frees the memory that no commands can still draw from.
    pub(super) fn reclaim(&mut self) {
        while let Some((_, retired)) = self.usage.retired.pop_front_if(|it| !it.0.any_open()) {
            match retired {
                Retired::Geometry(holdings) => self.geometry.free(holdings),
                Retired::Texels(texels) => self.atlases.free(texels),
            }
        }
    }

    fn settle(&mut self) {
        let Some(batch) = self.usage.lent.take() else { return };
        let Some(entry) = self.batches.get(&batch) else { return };
        // An unknown id is an error when the scene is drawn.
        let model = self.geometry.models.row(entry.settings.model).map(Asset::Model);
        let material = self.materials.row(entry.settings.material).map(Asset::Material);
        self.hold(User::Settings(batch), model.into_iter().chain(material).collect());
    }

    fn discard(&mut self, asset: Asset) {
        let retired = match asset {
            Asset::Model(row) => Some(Retired::Geometry(self.geometry.models.remove(row).holdings)),
            Asset::Texture(row) => self.atlases.textures.remove(row).texels.map(Retired::Texels),
            Asset::Material(row) => {
                self.materials.remove(row);
                None
            }
        };
        let readers = &self.prepared.get_mut().users;
        self.usage.retired.extend(retired.map(|retired| (readers.clone(), retired)));
        self.usage.imported.remove(&asset);
        self.hold(User::Asset(asset), Vec::new());
        self.replan();
        self.reclaim();
    }
}
