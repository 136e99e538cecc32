//! Links shaderc statically where the system's shared library cannot be used.
//!
//! Debian 12's `libshaderc.so` holds part of an older glslang and leaves the rest undefined. Alone it
//! does not link, and completed from `glslang-dev` it crashes. The static libraries that
//! `libshaderc-dev` brings do work together.

use std::env;
use std::process::Command;

const ARCHIVES: [&str; 9] = [
    "shaderc_combined",
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let uses_system_shaderc = env::var_os("CARGO_FEATURE_COMPILE").is_some()
        && option_env!("SHADERC_LIB_DIR").or(option_env!("VULKAN_SDK")).is_none();
    if uses_system_shaderc && lacks_glslang(&format!("{folder}/libshaderc.so")) {
        println!("cargo::rustc-link-search=native={folder}");
        // Whole, or the linker would take some symbols from the shared library, which it still sees.
        for archive in ARCHIVES {
            println!("cargo::rustc-link-lib=static:+whole-archive,-bundle={archive}");
        }
    }
}

fn lacks_glslang(library: &str) -> bool {
    let report = Command::new("ldd").args(["-r", library]).output();
    report.is_ok_and(|report| String::from_utf8_lossy(&report.stdout).contains("_ZN7glslang"))
}
