//! Model, image and sprite sheet files read into plain data.
