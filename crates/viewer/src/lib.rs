//! The window, headless loop, flags and camera that massdraw's examples share.
