//! The primitives against plain CPU twins, on seeded random cases.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod cases;
mod compact;
mod grid;
mod histogram;
mod reduce;
mod scan;
mod scratch;
mod sort;
