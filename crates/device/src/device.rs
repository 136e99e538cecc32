use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ash::{ext, khr, vk};
use parking_lot::Mutex;

use crate::adapter::{self, Adapter, AdapterKind, Candidate, Limits};
use crate::instance::{Instance, lock_loader};
use crate::names::Names;
use crate::{DeviceSetup, Error, GpuOptions, Result, ValidationLog};

/// A wait polls for this long before it sleeps. Waking from sleep takes an H100's host 22
/// microseconds, which is more than a small dispatch takes from submit to result.
const POLLING: Duration = Duration::from_micros(250);

/// A logical device without its queue. Clones share it.
///
/// Vulkan objects hold one of these so that the device outlives them. They must not hold the
/// [`Gpu`](crate::Gpu): its queue holds them while they are in use, which would be a cycle.
#[derive(Clone)]
pub struct Device(Arc<Core>);

struct Core {
    raw: ash::Device,
    push_descriptor: khr::push_descriptor::Device,
    conditional_rendering: ext::conditional_rendering::Device,
    names: Option<Names>,
    physical: vk::PhysicalDevice,
    queue_family: u32,
    timestamp_bits: u32,
    timeline: vk::Semaphore,
    adapter: Adapter,
    setup: DeviceSetup,
    lost: AtomicBool,
    fault: Mutex<Option<(Fault, u32)>>,
    shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    instance: Instance,
}

/// A failure that a test can ask for, with [`Device::inject_fault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// One call fails with [`Error::OutOfMemory`].
    OutOfMemory,
    /// That call and all later ones fail with [`Error::DeviceLost`].
    DeviceLost,
}

impl Device {
    pub(crate) fn open(options: &GpuOptions) -> Result<Self> {
        let instance = Instance::new(options.validation)?;
        let mut chosen = adapter::choose(&instance, options.adapter.as_deref())?;
        options.without.iter().try_for_each(|name| chosen.setup.switch_off(name))?;
        // SAFETY: the adapter offered the family, and no less than the setup.
        let raw =
            unsafe { chosen.setup.open(&instance.raw, chosen.physical, chosen.queue_family) }?;
        Self::new(instance, chosen, raw)
    }

    /// `raw` is ours to destroy if the instance is.
    pub(crate) fn new(instance: Instance, mut chosen: Candidate, raw: ash::Device) -> Result<Self> {
        chosen.adapter.features = chosen.setup.features();
        let loader = lock_loader();
        let mut core = Core {
            push_descriptor: khr::push_descriptor::Device::new(&instance.raw, &raw),
            conditional_rendering: ext::conditional_rendering::Device::new(&instance.raw, &raw),
            names: Names::new(&instance, chosen.physical, &raw),
            raw,
            physical: chosen.physical,
            queue_family: chosen.queue_family,
            timestamp_bits: chosen.timestamp_bits,
            timeline: vk::Semaphore::null(),
            adapter: chosen.adapter,
            setup: chosen.setup,
            lost: AtomicBool::new(false),
            fault: Mutex::default(),
            shared: Mutex::default(),
            instance,
        };
        drop(loader);
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: timeline semaphores are part of the baseline.
        core.timeline = unsafe { core.raw.create_semaphore(&info, None) }?;
        Ok(Self(Arc::new(core)))
    }

    /// The adapter that this device runs on.
    pub fn adapter(&self) -> &Adapter {
        &self.0.adapter
    }

    /// The Vulkan features and extensions that the device was made with.
    pub fn setup(&self) -> &DeviceSetup {
        &self.0.setup
    }

    /// The adapter's limits.
    pub fn limits(&self) -> &Limits {
        &self.0.adapter.limits
    }

    /// The validation layer's messages. Empty when validation is off.
    pub fn validation_log(&self) -> &ValidationLog {
        &self.0.instance.log
    }

    /// The ash device.
    pub fn raw(&self) -> &ash::Device {
        &self.0.raw
    }

    /// The ash instance.
    pub fn raw_instance(&self) -> &ash::Instance {
        &self.0.instance.raw
    }

    /// The ash entry.
    pub fn raw_entry(&self) -> &ash::Entry {
        &self.0.instance.entry
    }

    /// The physical device.
    pub fn raw_physical(&self) -> vk::PhysicalDevice {
        self.0.physical
    }

    /// The functions of `VK_KHR_push_descriptor`.
    pub fn push_descriptor(&self) -> &khr::push_descriptor::Device {
        &self.0.push_descriptor
    }

    /// The functions of `VK_EXT_conditional_rendering`, or an error if the device lacks it.
    pub fn conditional_rendering(&self) -> Result<&ext::conditional_rendering::Device> {
        self.require(&[(
            self.adapter().features.conditional_rendering,
            "VK_EXT_conditional_rendering",
        )])?;
        Ok(&self.0.conditional_rendering)
    }

    /// The instance extensions that are enabled.
    pub fn instance_extensions(&self) -> &[&'static CStr] {
        &self.0.instance.extensions
    }

    /// The family of the one queue.
    pub fn queue_family(&self) -> u32 {
        self.0.queue_family
    }

    /// Fails with [`Error::Unsupported`], naming each of `needs` whose flag is false.
    pub fn require(&self, needs: &[(bool, &'static str)]) -> Result<()> {
        let lacks: Vec<_> = needs.iter().filter(|(has, _)| !has).map(|(_, name)| *name).collect();
        if lacks.is_empty() {
            return Ok(());
        }
        Err(Error::Unsupported { adapter: self.adapter().name.clone(), lacks })
    }

    /// Fails unless `other` is this same device.
    pub fn require_same(&self, other: &Self) -> Result<()> {
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { Err(Error::WrongDevice) }
    }

    /// Converts a Vulkan result, and remembers if it says that the device is lost.
    pub fn check<T>(&self, result: ash::prelude::VkResult<T>) -> Result<T> {
        if matches!(result, Err(vk::Result::ERROR_DEVICE_LOST)) {
            self.0.lost.store(true, Ordering::Relaxed);
        }
        Ok(result?)
    }

    /// Makes a Vulkan object: a [`fault_point`](Self::fault_point), then `create`, [checked](Self::check).
    pub fn create<T>(
        &self,
        create: impl FnOnce(&ash::Device) -> ash::prelude::VkResult<T>,
    ) -> Result<T> {
        self.fault_point()?;
        self.check(create(self.raw()))
    }

    /// The device's one value of type `T`, made on first use and dropped just before the device.
    ///
    /// A layer keeps its allocator or cache here. `T` must not hold a [`Device`], and `make` must
    /// not call this function.
    pub fn shared<T: Any + Send + Sync, E>(
        &self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut all = self.0.shared.lock();
        if let Some(found) = all.iter().find_map(|value| value.clone().downcast().ok()) {
            return Ok(found);
        }
        let made = Arc::new(make()?);
        all.push(made.clone());
        Ok(made)
    }

    /// Makes an allocation or submit fail, after `successes` more of them have succeeded.
    pub fn inject_fault(&self, fault: Fault, successes: u32) {
        *self.0.fault.lock() = Some((fault, successes));
    }

    /// Call before each allocation or submit: fails if the device is lost or a fault is due.
    pub fn fault_point(&self) -> Result<()> {
        self.require_alive()?;
        let mut planned = self.0.fault.lock();
        match planned.take() {
            None => Ok(()),
            Some((Fault::OutOfMemory, 0)) => Err(Error::OutOfMemory),
            Some((Fault::DeviceLost, 0)) => self.check(Err(vk::Result::ERROR_DEVICE_LOST)),
            Some((fault, successes)) => {
                *planned = Some((fault, successes - 1));
                Ok(())
            }
        }
    }

    /// Fails with [`Error::DeviceLost`] if an earlier call found the device gone.
    pub fn require_alive(&self) -> Result<()> {
        if self.0.lost.load(Ordering::Relaxed) { Err(Error::DeviceLost) } else { Ok(()) }
    }

    /// Counts the device as lost, after a failure that leaves its memory in an unknown state.
    pub(crate) fn give_up(&self) -> Error {
        self.0.lost.store(true, Ordering::Relaxed);
        Error::DeviceLost
    }

    pub(crate) fn is_adopted(&self) -> bool {
        !self.0.instance.is_ours()
    }

    pub(crate) fn names(&self) -> Option<&Names> {
        self.0.names.as_ref()
    }

    pub(crate) fn timestamp_bits(&self) -> u32 {
        self.0.timestamp_bits
    }

    pub(crate) fn timeline(&self) -> vk::Semaphore {
        self.0.timeline
    }

    /// The number of the newest submit that has finished.
    pub(crate) fn finished(&self) -> Result<u64> {
        self.require_alive()?;
        // SAFETY: the semaphore is a live timeline semaphore.
        self.check(unsafe { self.raw().get_semaphore_counter_value(self.0.timeline) })
    }

    /// Blocks until the submit with this number has finished.
    pub(crate) fn wait_for(&self, submit: u64) -> Result<()> {
        // A software driver needs the core.
        let polling =
            if self.adapter().kind == AdapterKind::Cpu { Duration::ZERO } else { POLLING };
        let start = Instant::now();
        while self.finished()? < submit && start.elapsed() < polling {
            std::hint::spin_loop();
        }
        if self.finished()? >= submit {
            return Ok(());
        }
        let (semaphores, values) = ([self.0.timeline], [submit]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a live timeline semaphore.
        self.check(unsafe { self.raw().wait_semaphores(&info, u64::MAX) })
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.shared.get_mut().clear();
        let _loader = lock_loader();
        // SAFETY: every child object holds a `Device`, so none is left, and the queue was idle
        // when it let go of its own.
        unsafe {
            self.raw.destroy_semaphore(self.timeline, None);
            if self.instance.is_ours() {
                self.raw.destroy_device(None);
            }
        }
    }
}
