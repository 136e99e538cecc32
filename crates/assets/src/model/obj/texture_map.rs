//! The options and file name after `map_Kd`, which `tobj` leaves as one string.

use glam::{Affine2, Mat2, Vec2};

use crate::error::{Result, ensure};
use crate::{TextureRef, Wrap};

pub(super) struct TextureMap<'a> {
    pub(super) file: &'a str,
    /// All but the image.
    pub(super) sampling: TextureRef,
}

impl<'a> TextureMap<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        let mut rest = text;
        loop {
            let (option, after) = split_word(rest);
            rest = match option {
                "-s" => read_numbers(after, &mut scale),
                "-o" => read_numbers(after, &mut offset),
                "-t" | "-mm" | "-bm" | "-boost" | "-texres" => {
                    read_numbers(after, &mut Vec2::default())
                }
                "-clamp" => {
                    let (value, after) = split_word(after);
                    wrap = if value == "on" { Wrap::Clamp } else { Wrap::Repeat };
                    after
                }
                "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    split_word(after).1
                }
                _ => break,
            };
        }
        ensure!(!rest.is_empty(), "the map `{text}` names no file");

        // The options apply to UVs whose origin is the bottom left.
        let translation = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_mat2_translation(Mat2::from_diagonal(scale), translation);
        let sampling = TextureRef { wrap: [wrap; 2], transform, ..TextureRef::default() };
        Ok(Self { file: rest.trim_matches('"'), sampling })
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// Takes up to three numbers, keeps the first two, and returns what follows.
fn read_numbers<'a>(mut text: &'a str, uv: &mut Vec2) -> &'a str {
    for slot in [&mut uv.x, &mut uv.y, &mut 0.0] {
        let (word, rest) = split_word(text);
        let Ok(number) = word.parse() else { break };
        (*slot, text) = (number, rest);
    }
    text
}
