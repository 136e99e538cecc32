//! Empty: this package only gives `examples/` and `tests/` a home.
