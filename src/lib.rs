//! Empty: this package only gives `examples/` and `tests/` a home.

/// Compiles the Rust blocks of pages as tests.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../", $path))]
            struct $name;
        )*

        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    Readme: "README.md",
    Embedding: "docs/embedding.md",
    Kernels: "docs/kernels.md",
    Lighting: "docs/lighting.md",
    Primitives: "docs/primitives.md",
}

#[test]
fn every_rust_block_of_the_docs_is_compiled() -> std::io::Result<()> {
    for file in std::fs::read_dir("docs")? {
        let page = format!("docs/{}", file?.file_name().display());
        // `cargo xtask check-install` builds that page's blocks, which need a build script.
        if page.ends_with(".md") && page != "docs/install.md" {
            let text = std::fs::read_to_string(&page)?;
            assert!(!text.contains("```rust") || PAGES.contains(&&*page), "list {page} above");
            assert!(!text.contains("```rust,ignore"), "{page} has a block that is ignored");
        }
    }
    Ok(())
}
