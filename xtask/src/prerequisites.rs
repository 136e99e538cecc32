//! Finds which system packages are missing, and installs them where apt can.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{process, system};

pub struct Prerequisite {
    name: &'static str,
    debian_packages: &'static [&'static str],
    is_present: fn() -> bool,
}

pub const LOADER: Prerequisite = Prerequisite {
    name: "the Vulkan loader",
    debian_packages: &["libvulkan1"],
    is_present: || system::library("libvulkan.so.1").is_some(),
};

pub const DRIVER: Prerequisite = Prerequisite {
    name: "a Vulkan driver, such as Mesa's lavapipe",
    debian_packages: &["mesa-vulkan-drivers"],
    is_present: system::has_vulkan_driver,
};

/// The shaderc crate looks for the unversioned library, and without it starts a long C++ build.
pub const SHADERC: Prerequisite = Prerequisite {
    name: "libshaderc with its development files",
    debian_packages: &["libshaderc-dev"],
    is_present: || {
        ["SHADERC_LIB_DIR", "VULKAN_SDK"].into_iter().any(system::is_set)
            || ["libshaderc.so", "libshaderc_shared.so"].into_iter().any(has_library)
    },
};

pub const VALIDATION: Prerequisite = Prerequisite {
    name: "the Khronos validation layer",
    debian_packages: &["vulkan-validationlayers"],
    is_present: || system::validation_layer_manifest().is_some(),
};

pub const X_LIBRARIES: Prerequisite = Prerequisite {
    name: "the X libraries that winit loads",
    debian_packages: &["libx11-xcb1", "libxcursor1", "libxi6", "libxkbcommon-x11-0"],
    is_present: || {
        ["libX11-xcb.so.1", "libXcursor.so.1", "libXi.so.6", "libxkbcommon-x11.so.0"]
            .into_iter()
            .all(has_library)
    },
};

const XVFB: Prerequisite = Prerequisite {
    name: "Xvfb and xauth",
    debian_packages: &["xvfb", "xauth"],
    is_present: || system::program("Xvfb").and(system::program("xauth")).is_some(),
};

pub const XZ: Prerequisite = Prerequisite {
    name: "xz",
    debian_packages: &["xz-utils"],
    is_present: || system::program("xz").is_some(),
};

pub const GIT: Prerequisite = Prerequisite {
    name: "git",
    debian_packages: &["git"],
    is_present: || system::program("git").is_some(),
};

pub const FOR_TESTS: &[Prerequisite] = &[LOADER, DRIVER, SHADERC, VALIDATION, XVFB, X_LIBRARIES];

/// Says which of `needed` are missing, and installs them or fails.
pub fn install(needed: &[Prerequisite]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        if !system::is_set("VULKAN_SDK") {
            eprintln!(
                "Install the Vulkan SDK: it has the loader, libshaderc and the validation layer."
            );
        }
        return Ok(());
    }

    let missing = || needed.iter().filter(|prerequisite| !(prerequisite.is_present)());
    let mut packages = Vec::new();
    for Prerequisite { name, debian_packages, .. } in missing() {
        eprintln!("Missing: {name} (on Debian and Ubuntu: {})", debian_packages.join(" "));
        packages.extend(*debian_packages);
    }
    if packages.is_empty() {
        return Ok(());
    }
    ensure!(
        system::program("apt-get").is_some(),
        "install your distribution's packages for what is listed above, then run this again"
    );
    apt_install(&packages)
        .with_context(|| format!("as root, run: apt-get install {}", packages.join(" ")))?;

    let unfound: Vec<_> = missing().map(|prerequisite| prerequisite.name).collect();
    ensure!(unfound.is_empty(), "installed, but still not found: {}", unfound.join("; "));
    Ok(())
}

fn apt_install(packages: &[&str]) -> Result<()> {
    let is_root = process::output(Command::new("id").arg("-u"))?.trim() == "0";
    let apt_get = || {
        // Both take variables before the program; sudo would drop one from our own environment.
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
        command
    };
    // One broken third-party source fails the update, yet leaves the lists that matter usable.
    if let Err(error) = process::run(apt_get().arg("update")) {
        eprintln!("Warning: {error:#}");
    }
    process::run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

fn has_library(name: &str) -> bool {
    system::library(name).is_some()
}
