use ash::vk;

/// The result of a device call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a device could not be opened or used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan loader library is not installed.
    #[error(
        "no Vulkan loader ({0}); install your GPU's driver, or `libvulkan1` on Debian and Ubuntu"
    )]
    NoLoader(String),
    /// The loader found no driver.
    #[error(
        "no Vulkan driver; install your GPU's, or lavapipe to run on the CPU \
         (`mesa-vulkan-drivers` on Debian and Ubuntu)"
    )]
    NoDriver,
    /// Validation was asked for, and its layer is not installed.
    #[error(
        "the Vulkan validation layer is missing; install the Vulkan SDK, or \
         `vulkan-validationlayers` on Debian and Ubuntu"
    )]
    NoValidationLayer,
    /// No adapter has the name that was asked for.
    #[error("no adapter is named like {wanted:?}; there are: {}", found.join(", "))]
    UnknownAdapter {
        /// The name that was asked for.
        wanted: String,
        /// The names of this machine's adapters.
        found: Vec<String>,
    },
    /// A feature to switch off has a name that is not known.
    #[error("no optional feature is named {0:?}; there are: {all}", all = crate::Features::OPTIONAL.join(", "))]
    UnknownFeature(String),
    /// The adapter lacks something that the call needs.
    #[error("{adapter} lacks {}; a newer driver may add it", lacks.join(", "))]
    Unsupported {
        /// The adapter's name.
        adapter: String,
        /// What it lacks, by Vulkan's names.
        lacks: Vec<&'static str>,
    },
    /// Host or device memory ran out.
    #[error("out of GPU or host memory")]
    OutOfMemory,
    /// The device is gone, and every later call on it fails too.
    #[error("the GPU device was lost; open a new one")]
    DeviceLost,
    /// A result was asked of commands that were dropped or have yet to be submitted.
    #[error("the commands that produce this result were not submitted")]
    NotSubmitted,
    /// An object of one device was used with another.
    #[error("this object belongs to another `Gpu`")]
    WrongDevice,
    /// A call needed a submit while a [`Handover`](crate::Handover) waited for its own.
    #[error(
        "commands were recorded into another command buffer; submit or drop that handover first"
    )]
    HandedOver,
    /// Commands of a device that massdraw opened were to go into another command buffer.
    #[error("only a `Gpu` from `Gpu::adopt` can record into other command buffers")]
    NotAdopted,
    /// Any other failure that Vulkan reports.
    #[error("Vulkan failed with {0:?}: {0}")]
    Vulkan(vk::Result),
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                Self::OutOfMemory
            }
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Self::NoDriver,
            other => Self::Vulkan(other),
        }
    }
}
