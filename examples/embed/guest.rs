//! All that a renderer adds to have massdraw draw into its frame.

use std::sync::Arc;

use ash::vk;
use massdraw::{Backdrop, Camera, DepthDirection, ForeignDevice, Format, Gpu, Handover, Image};
use massdraw::{Scene, Texture, TextureDesc, View};

use super::host::{self, Host, Result};

pub struct Guest {
    pub scene: Scene,
    pub view: View,
    gpu: Gpu,
    color: Texture,
    depth: Texture,
    host: Arc<Host>,
}

impl Guest {
    /// # Safety
    ///
    /// The host was made on `instance`. Only one thread uses its queue.
    pub unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        host: &Arc<Host>,
    ) -> Result<Self> {
        let foreign = ForeignDevice {
            entry: entry.clone(),
            instance: instance.clone(),
            instance_extensions: Vec::new(),
            physical: host.physical,
            device: host.device.clone(),
            setup: host.setup.clone(),
            queue: host.queue,
            queue_family: host.queue_family,
            owner: host.clone(),
        };
        // SAFETY: the handles are the host's, which `owner` keeps alive.
        let gpu = unsafe { Gpu::adopt(foreign) }?;
        let adopt = |image: &host::Image| -> Result<_> {
            let format =
                Format::from_raw(image.format).ok_or("massdraw lacks the image's format")?;
            let desc = TextureDesc::flat(format, host.size);
            // SAFETY: the image is as described, and each use takes it over first.
            Ok(unsafe { Texture::from_raw(&gpu, image.raw, desc, image.usage, host.clone()) })
        };
        let (color, depth) = (adopt(&host.color)?, adopt(&host.depth)?);
        let (scene, view) = (Scene::new(&gpu)?, View::new(&gpu, host.size)?);
        Ok(Self { scene, view, gpu, color, depth, host: host.clone() })
    }

    /// Records the scene into the host's command buffer.
    ///
    /// # Safety
    ///
    /// That is recording, outside a pass, with the images in their layouts.
    pub unsafe fn draw(&mut self, camera: &Camera) -> Result<Handover> {
        let Self { scene, view, gpu, color, depth, host } = self;
        let direction =
            if host.reversed { DepthDirection::Reversed } else { DepthDirection::Forward };
        let mut commands = gpu.commands()?;
        // SAFETY: the caller vouches for the buffer and the layouts.
        unsafe {
            color.take_over(&mut commands, host.color.layout)?;
            depth.take_over(&mut commands, host.depth.layout)?;
            view.render_onto(&mut commands, scene, camera, Backdrop { color, depth, direction })?;
            color.hand_back(&mut commands, host.color.layout)?;
            depth.hand_back(&mut commands, host.depth.layout)?;
            Ok(commands.record_into(host.commands)?)
        }
    }

    /// Submits the host's command buffer, and reads its picture where a game would present it.
    ///
    /// # Safety
    ///
    /// The buffer has ended, and leaves the colour in its layout.
    pub unsafe fn submit_and_read(&self, handover: Handover) -> Result<Image> {
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.host.commands)];
        let mut commands = self.gpu.commands()?;
        // SAFETY: the submit holds the buffer and the signal, and the caller vouches for the layout.
        unsafe {
            handover.submit(|queue, signal| {
                let signals = [signal];
                let info = vk::SubmitInfo2::default()
                    .command_buffer_infos(&buffers)
                    .signal_semaphore_infos(&signals);
                self.host.device.queue_submit2(queue, &[info], vk::Fence::null())
            })?;
            self.color.take_over(&mut commands, self.host.color.layout)?;
        }
        commands.submit()?;
        Ok(Image::from_rgba8(self.host.size, self.color.read()?)?)
    }
}
