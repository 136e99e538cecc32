use ash::vk;
use massdraw_device::Recording;
use massdraw_memory::{Buffer, Shape, Texture, TextureUse};

use crate::Result;

/// A decision that the GPU makes from the first number in a buffer.
#[derive(Clone, Copy)]
pub enum Condition<'a> {
    /// It holds if the number is zero.
    Zero(&'a Buffer<u32>),
    /// It holds if the number is not zero.
    NotZero(&'a Buffer<u32>),
}

/// A texture that a pass draws into.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub(crate) texture: &'a Texture,
    clear: Option<[f32; 4]>,
    condition: Option<Condition<'a>>,
}

impl<'a> Target<'a> {
    /// Starts from `value`: a linear colour, or a depth in the first component.
    pub fn clear(texture: &'a Texture, value: [f32; 4]) -> Self {
        Self { texture, clear: Some(value), condition: None }
    }

    /// Starts from `value` if `condition` holds, and else draws over what the texture holds. It
    /// needs [`conditional_rendering`](massdraw_device::Features::conditional_rendering).
    pub fn clear_if(texture: &'a Texture, value: [f32; 4], condition: Condition<'a>) -> Self {
        Self { texture, clear: Some(value), condition: Some(condition) }
    }

    /// Draws over what the texture holds.
    pub fn keep(texture: &'a Texture) -> Self {
        Self { texture, clear: None, condition: None }
    }

    pub(crate) fn attachment(
        &self,
        recording: &mut Recording,
    ) -> Result<vk::RenderingAttachmentInfo<'static>> {
        self.texture.keep_in(recording)?;
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(self.texture.raw_view(TextureUse::Drawing, Shape::Flat)?)
            .image_layout(vk::ImageLayout::GENERAL)
            .load_op(
                self.clear
                    .filter(|_| self.condition.is_none())
                    .map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR),
            )
            .clear_value(self.texture.format().clear_value(self.clear.unwrap_or_default())))
    }

    /// Records the conditional clear, if there is one.
    ///
    /// # Safety
    ///
    /// A pass that has this target and covers `area` has begun.
    pub(crate) unsafe fn clear_in_pass(
        &self,
        recording: &mut Recording,
        area: vk::Rect2D,
    ) -> Result<()> {
        let Some((value, condition)) = self.clear.zip(self.condition) else { return Ok(()) };
        let (number, flags) = match condition {
            Condition::Zero(number) => {
                (number.slice(..1)?, vk::ConditionalRenderingFlagsEXT::INVERTED)
            }
            Condition::NotZero(number) => {
                (number.slice(..1)?, vk::ConditionalRenderingFlagsEXT::empty())
            }
        };
        let (range, format) = (number.range(), self.texture.format());
        range.require_word_aligned()?;
        range.keep_in(recording)?;
        let info = vk::ConditionalRenderingBeginInfoEXT::default()
            .buffer(range.raw())
            .offset(range.offset())
            .flags(flags);
        let clear = vk::ClearAttachment {
            aspect_mask: format.aspect(),
            color_attachment: 0,
            clear_value: format.clear_value(value),
        };
        let (device, raw) = (recording.device(), recording.raw());
        let conditional = device.conditional_rendering()?.fp();
        // SAFETY: the extension is enabled, the number is aligned and kept, and the caller vouches
        // for the pass.
        unsafe {
            (conditional.cmd_begin_conditional_rendering_ext)(raw, &info);
            device.raw().cmd_clear_attachments(
                raw,
                &[clear],
                &[vk::ClearRect { rect: area, base_array_layer: 0, layer_count: 1 }],
            );
            (conditional.cmd_end_conditional_rendering_ext)(raw);
        }
        Ok(())
    }
}
