use ash::{khr, vk};

use crate::instance::Instance;
use crate::{DeviceSetup, Error, Features, Result};

/// The kinds of adapter, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// A graphics card.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A virtual GPU, or one of unknown kind.
    Other,
    /// A software driver, such as lavapipe.
    Cpu,
}

/// A GPU, or a software driver that stands in for one.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Adapter {
    /// The name that the driver gives it.
    pub name: String,
    /// What kind of hardware it is.
    pub kind: AdapterKind,
    /// The size of its largest device-local heap, in bytes.
    pub memory: u64,
    /// Its optional features.
    pub features: Features,
    /// Its limits.
    pub limits: Limits,
}

/// An adapter's limits.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The limits of Vulkan 1.0.
    pub core: vk::PhysicalDeviceLimits,
    /// The size of the largest buffer or texture, in bytes.
    pub max_allocation: u64,
    /// The most bindings that one pipeline can have.
    pub max_push_descriptors: u32,
    /// The usual number of threads in a subgroup.
    pub subgroup_size: u32,
    /// The fewest and the most threads that a subgroup may have in a SPIR-V 1.6 shader.
    pub subgroup_sizes: [u32; 2],
    /// The subgroup operations that kernels can use.
    pub subgroup_operations: vk::SubgroupFeatureFlags,
}

/// An adapter, with what it takes to open it.
pub(crate) struct Candidate {
    pub adapter: Adapter,
    pub physical: vk::PhysicalDevice,
    pub queue_family: u32,
    /// How many bits of the queue's timestamps count.
    pub timestamp_bits: u32,
    pub setup: DeviceSetup,
    /// The parts of the baseline that are missing.
    pub lacks: Vec<&'static str>,
}

/// Lists the adapters, best first.
pub(crate) fn candidates(instance: &Instance) -> Result<Vec<Candidate>> {
    // SAFETY: the instance is live.
    let physicals = match unsafe { instance.raw.enumerate_physical_devices() } {
        // How the loader reports drivers that found none of their hardware.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other?,
    };
    let mut all: Vec<_> = physicals
        .into_iter()
        .map(|physical| describe(instance, physical, None))
        .collect::<Result<_>>()?;
    all.sort_by_key(|it| (!it.lacks.is_empty(), it.adapter.kind, !it.adapter.memory));
    Ok(all)
}

/// Picks the best adapter whose name holds `wanted`, in any letter case.
pub(crate) fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Candidate> {
    let mut all = candidates(instance)?;
    if all.is_empty() {
        return Err(Error::NoDriver);
    }
    let wanted = wanted.unwrap_or_default();
    let matches = |it: &Candidate| it.adapter.name.to_lowercase().contains(&wanted.to_lowercase());
    let Some(index) = all.iter().position(matches) else {
        let found = all.into_iter().map(|it| it.adapter.name).collect();
        return Err(Error::UnknownAdapter { wanted: wanted.to_owned(), found });
    };
    all.swap_remove(index).usable()
}

impl Candidate {
    /// Fails unless it meets the baseline.
    pub fn usable(self) -> Result<Self> {
        if self.lacks.is_empty() {
            Ok(self)
        } else {
            Err(Error::Unsupported { adapter: self.adapter.name, lacks: self.lacks })
        }
    }
}

pub(crate) fn name(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

/// Uses the queue family `wanted`, or else the first that will do.
pub(crate) fn describe(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    wanted: Option<u32>,
) -> Result<Candidate> {
    // SAFETY: `physical` came from this instance.
    let (properties, memory, families) = unsafe {
        (
            instance.raw.get_physical_device_properties(physical),
            instance.raw.get_physical_device_memory_properties(physical),
            instance.raw.get_physical_device_queue_family_properties(physical),
        )
    };
    let presents = instance.extensions.contains(&khr::surface::NAME);
    // SAFETY: as above, and the instance is for Vulkan 1.3.
    let (setup, mut lacks) = unsafe { DeviceSetup::query(&instance.raw, physical, presents) }?;
    let universal = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let family = families.iter().zip(0..).position(|(family, index)| {
        family.queue_flags.contains(universal) && wanted.is_none_or(|it| it == index)
    });
    lacks.extend(family.is_none().then_some("a queue for both graphics and compute"));

    let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
    let mut v13 = vk::PhysicalDeviceVulkan13Properties::default();
    let mut push = vk::PhysicalDevicePushDescriptorPropertiesKHR::default();
    if lacks.is_empty() {
        let mut chain = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut v11)
            .push_next(&mut v13)
            .push_next(&mut push);
        // SAFETY: an adapter that meets the baseline supports every structure in the chain.
        unsafe { instance.raw.get_physical_device_properties2(physical, &mut chain) };
    }

    let heaps = memory.memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let adapter = Adapter {
        name: name(&properties),
        kind: match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => AdapterKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => AdapterKind::Integrated,
            vk::PhysicalDeviceType::CPU => AdapterKind::Cpu,
            _ => AdapterKind::Other,
        },
        memory: local.map(|heap| heap.size).max().unwrap_or(0),
        features: setup.features(),
        limits: Limits {
            core: properties.limits,
            max_allocation: v11.max_memory_allocation_size.min(v13.max_buffer_size),
            max_push_descriptors: push.max_push_descriptors,
            subgroup_size: v11.subgroup_size,
            subgroup_sizes: [v13.min_subgroup_size, v13.max_subgroup_size],
            subgroup_operations: v11.subgroup_supported_operations,
        },
    };
    Ok(Candidate {
        adapter,
        physical,
        queue_family: family.unwrap_or(0) as u32,
        timestamp_bits: family.map_or(0, |index| families[index].timestamp_valid_bits),
        setup,
        lacks,
    })
}
