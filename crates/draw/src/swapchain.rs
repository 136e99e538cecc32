use std::sync::Arc;

use ash::{khr, vk};
use massdraw_device::{Commands, FramesInFlight, Gpu, Ticket};
use massdraw_memory::{Texture, TextureDesc};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::surface::Surface;
use crate::{Error, Result};

const FRAMES_IN_FLIGHT: usize = 2;

/// Whether frames wait for the display.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Vsync {
    /// One frame per refresh, with no tearing.
    #[default]
    On,
    /// As many frames as the GPU can draw, where the platform allows it.
    Off,
}

/// The call at which a test has a chain go out of date, with [`Swapchain::inject_out_of_date`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutOfDate {
    /// Acquiring an image, so that the picture is not shown.
    Acquire,
    /// Presenting it.
    Present,
}

/// Shows textures in a window, with two frames in flight.
///
/// Each frame, call [`prepare`](Self::prepare), draw into a texture of the size that it gives,
/// and [`present`](Self::present) that. The window's own images are never exposed, so a lost or
/// resized swapchain cannot invalidate anything that you hold.
pub struct Swapchain {
    gpu: Gpu,
    surface: Arc<Surface>,
    vsync: Vsync,
    /// `None` while the window is empty, or after the chain went out of date.
    chain: Option<Chain>,
    window_size: [u32; 2],
    frames: FramesInFlight,
    presented: u64,
    fault: Option<OutOfDate>,
}

struct Chain {
    handles: Arc<Handles>,
    images: Vec<Texture>,
    size: [u32; 2],
    /// The driver would rather have a new chain, which matters only if the size has changed.
    suboptimal: bool,
}

struct Handles {
    surface: Arc<Surface>,
    functions: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    /// One per frame in flight for acquiring, then one per image for presenting.
    semaphores: Vec<vk::Semaphore>,
}

impl Swapchain {
    /// Takes anything that has a raw window handle, such as an `Arc<winit::window::Window>`.
    pub fn new<W>(gpu: &Gpu, window: W, vsync: Vsync) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let (surface, frames) = (Surface::new(gpu, window)?, FramesInFlight::new(FRAMES_IN_FLIGHT));
        Ok(Self {
            gpu: gpu.clone(),
            surface,
            vsync,
            chain: None,
            window_size: [0; 2],
            frames,
            presented: 0,
            fault: None,
        })
    }

    /// Changes whether frames wait for the display, from the next [`prepare`](Self::prepare) on.
    pub fn set_vsync(&mut self, vsync: Vsync) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync {
            self.retire();
        }
    }

    /// Makes the next such call report an outdated chain, which some drivers never do by themselves.
    pub fn inject_out_of_date(&mut self, call: OutOfDate) {
        self.fault = Some(call);
    }

    /// Follows the window, whose inner size in pixels is `window_size`.
    ///
    /// Returns the size to draw at, or `None` if the window is empty and the frame should be skipped.
    pub fn prepare(&mut self, window_size: [u32; 2]) -> Result<Option<[u32; 2]>> {
        let mut stale = std::mem::replace(&mut self.window_size, window_size) != window_size;
        if let Some(chain) = self.chain.as_ref().filter(|chain| chain.suboptimal) {
            stale |= extent(&self.surface.capabilities()?, window_size) != chain.size;
        }
        if stale {
            self.retire();
        }
        if self.chain.is_none() && !window_size.contains(&0) {
            self.chain = Chain::new(self)?;
        }
        Ok(self.chain.as_ref().map(|chain| chain.size))
    }

    /// Submits `commands`, and then shows `picture`, scaled to the window.
    ///
    /// If the window changed since [`prepare`](Self::prepare), the commands still run but the
    /// picture may not be shown.
    pub fn present(&mut self, commands: Commands, picture: &Texture) -> Result<Ticket> {
        self.gpu.require_same(commands.gpu())?;
        let ticket = self.submit_and_show(commands, picture).inspect_err(|_| self.retire())?;
        self.frames.push(ticket.clone())?;
        Ok(ticket)
    }

    fn submit_and_show(&mut self, mut commands: Commands, picture: &Texture) -> Result<Ticket> {
        let Some(chain) = &mut self.chain else { return Ok(commands.submit()?) };
        let Handles { functions, raw, semaphores, .. } = &*chain.handles;
        let acquired = semaphores[self.presented as usize % FRAMES_IN_FLIGHT];
        let acquisition = match self.fault.take_if(|call| *call == OutOfDate::Acquire) {
            Some(_) => Err(vk::Result::ERROR_OUT_OF_DATE_KHR),
            // SAFETY: we hold no other image, and the frame that last waited on the semaphore is over.
            None => unsafe {
                functions.acquire_next_image(*raw, u64::MAX, acquired, vk::Fence::null())
            },
        };
        let index = match acquisition {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.retire();
                return Ok(commands.submit()?);
            }
            other => self.gpu.check(other)?.0,
        };
        self.presented += 1;

        let (image, drawn) =
            (&chain.images[index as usize], semaphores[FRAMES_IN_FLIGHT + index as usize]);
        // SAFETY: the image is ours until it is presented, and is used only between these layouts.
        // `acquired` has a signal pending, and `drawn` was waited for when the image was last shown.
        let ticket = unsafe {
            image.take_over(&mut commands, vk::ImageLayout::UNDEFINED)?;
            picture.blit_to(&mut commands, image)?;
            image.hand_back(&mut commands, vk::ImageLayout::PRESENT_SRC_KHR)?;
            commands.submit_between(acquired, drawn)?
        };
        let (wait, chains, indices) = ([drawn], [*raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&wait)
            .swapchains(&chains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and the submit above leaves it ready and signals `drawn`.
        let shown = self.gpu.with_queue(|queue| unsafe { functions.queue_present(queue, &info) });
        let fault = self.fault.take_if(|call| *call == OutOfDate::Present);
        match fault.map_or(shown, |_| Err(vk::Result::ERROR_OUT_OF_DATE_KHR)) {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.retire(),
            other => chain.suboptimal = self.gpu.check(other)?,
        }
        Ok(ticket)
    }

    /// Destroys the chain. A window can have only one, so the queue must let go of it first.
    fn retire(&mut self) {
        if let Some(chain) = self.chain.take() {
            self.gpu.wait_idle();
            drop(chain);
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.retire();
    }
}

/// The size that a chain must have now.
fn extent(limits: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> [u32; 2] {
    let vk::SurfaceCapabilitiesKHR {
        current_extent: now,
        min_image_extent: min,
        max_image_extent: max,
        ..
    } = *limits;
    // This value means that the window takes the chain's size, as on Wayland.
    if now.width == u32::MAX {
        [width.max(min.width).min(max.width), height.max(min.height).min(max.height)]
    } else {
        [now.width, now.height]
    }
}

impl Chain {
    fn new(Swapchain { gpu, surface, vsync, window_size, .. }: &Swapchain) -> Result<Option<Self>> {
        let limits = surface.capabilities()?;
        let size = extent(&limits, *window_size);
        if size.contains(&0) {
            return Ok(None);
        }
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        if !limits.supported_usage_flags.contains(usage) {
            return Err(Error::Window("its images cannot be copied into".to_owned()));
        }
        let most_images =
            if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is `OPAQUE` wherever that is offered.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let format = surface.format()?;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.raw())
            .image_extent(vk::Extent2D { width: size[0], height: size[1] })
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(surface.present_mode(*vsync)?)
            .clipped(true);
        let functions = khr::swapchain::Device::new(gpu.raw_instance(), gpu.raw());
        // SAFETY: every field is one that the surface offers, and it has no other chain.
        let raw = gpu.create(|_| unsafe { functions.create_swapchain(&info, None) })?;
        let mut handles =
            Handles { surface: surface.clone(), functions, raw, semaphores: Vec::new() };
        // SAFETY: the chain is live.
        let images = gpu.check(unsafe { handles.functions.get_swapchain_images(raw) })?;
        for _ in 0..FRAMES_IN_FLIGHT + images.len() {
            // SAFETY: the default info describes a binary semaphore.
            handles.semaphores.push(
                gpu.create(|raw| unsafe { raw.create_semaphore(&Default::default(), None) })?,
            );
        }
        let (handles, desc) = (Arc::new(handles), TextureDesc::flat(format, size));
        // SAFETY: the images live as long as the handles, and `submit_and_show` sets their layout.
        let wrap = |image| unsafe { Texture::from_raw(gpu, image, desc, usage, handles.clone()) };
        Ok(Some(Self {
            images: images.into_iter().map(wrap).collect(),
            handles,
            size,
            suboptimal: false,
        }))
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        // SAFETY: `Swapchain::retire` waited for the queue, presents included.
        unsafe {
            self.functions.destroy_swapchain(self.raw, None);
            for semaphore in &self.semaphores {
                self.surface.device.raw().destroy_semaphore(*semaphore, None);
            }
        }
    }
}
