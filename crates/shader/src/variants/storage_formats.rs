//! Makes each storage image declare the format that is bound to it, as Vulkan requires.
//!
//! Declaring none is no way out, since some drivers cannot read such an image.

use std::collections::HashSet;

use massdraw_device::Device;
use massdraw_memory::Format;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, ImageFormat, Op, StorageClass, Word};

use crate::editor::{Editor, id_at};
use crate::{DeclarationKind, Error, Result, Shader};

/// The place of the format among the operands of `OpTypeImage`.
const FORMAT: usize = 6;

impl Shader {
    /// This shader for storage textures of the [given formats](crate::Bindings::storage_formats).
    pub fn with_storage_formats(
        &self,
        device: &Device,
        formats: &[Option<Format>],
    ) -> Result<Self> {
        let used = self.declarations().iter().filter(|it| it.used);
        let textures = used.filter(|it| matches!(it.kind, DeclarationKind::StorageTexture { .. }));
        self.edited(|editor| {
            for (texture, &format) in textures.zip(formats) {
                let Some(format) = format else { continue };
                let name = texture.name().to_owned();
                retype(editor, device, texture.variable, spirv_format(format))
                    .map_err(|why| Error::WrongFormat { name, format, why })?;
            }
            Ok(())
        })
    }
}

fn retype(
    editor: &mut Editor,
    device: &Device,
    variable: Word,
    format: ImageFormat,
) -> Result<(), &'static str> {
    let mut operands = editor.definition(editor.pointee(variable)).operands.clone();
    if [format, ImageFormat::Unknown].map(Operand::from).contains(&operands[FORMAT]) {
        return Ok(());
    }
    operands[FORMAT] = format.into();
    let image = editor.declare(Op::TypeImage, None, operands);
    let pointer = editor.pointer(StorageClass::UniformConstant, image);
    // The variable must follow its new type.
    let globals = &mut editor.module.types_global_values;
    let moved: Vec<_> = globals.extract_if(.., |it| it.result_id == Some(variable)).collect();
    globals.extend(moved.into_iter().map(|it| Instruction { result_type: Some(pointer), ..it }));

    let (mut aliases, mut uses) = (HashSet::from([variable]), HashSet::new());
    editor.rewrite(|_, instruction| {
        if instruction
            .operands
            .iter()
            .filter_map(Operand::id_ref_any)
            .any(|id| aliases.contains(&id))
        {
            uses.insert(instruction.class.opcode);
        }
        if instruction.class.opcode == Op::Load && id_at(instruction, 0) == variable {
            instruction.result_type = Some(image);
            aliases.extend(instruction.result_id);
        }
    });
    if [Op::FunctionCall, Op::CopyObject, Op::Store, Op::Phi, Op::Select]
        .iter()
        .any(|op| uses.contains(op))
    {
        return Err("the shader passes it around under another format; declare this one");
    }
    if uses.contains(&Op::ImageTexelPointer)
        && !matches!(format, ImageFormat::R32i | ImageFormat::R32ui)
    {
        return Err("atomics need one channel of 32 bits");
    }
    let mut needs = Operand::from(format).required_capabilities();
    if format == ImageFormat::Unknown {
        needs.push(Capability::StorageImageWriteWithoutFormat);
        if uses.contains(&Op::ImageRead) {
            if !device.adapter().features.read_without_format {
                return Err(
                    "kernels on this device can write that format, but not read it; use Rgba8",
                );
            }
            needs.push(Capability::StorageImageReadWithoutFormat);
        }
    }
    let needs =
        needs.into_iter().map(|it| Instruction::new(Op::Capability, None, None, vec![it.into()]));
    editor.module.capabilities.extend(needs);
    Ok(())
}

fn spirv_format(format: Format) -> ImageFormat {
    match format {
        Format::R8 => ImageFormat::R8,
        Format::Rg8 => ImageFormat::Rg8,
        Format::Rgba8 => ImageFormat::Rgba8,
        Format::Rgb10A2 => ImageFormat::Rgb10A2,
        Format::Rg11B10Float => ImageFormat::R11fG11fB10f,
        Format::R16Float => ImageFormat::R16f,
        Format::Rg16Float => ImageFormat::Rg16f,
        Format::Rgba16Float => ImageFormat::Rgba16f,
        Format::R32Float => ImageFormat::R32f,
        Format::Rg32Float => ImageFormat::Rg32f,
        Format::Rgba32Float => ImageFormat::Rgba32f,
        Format::R32Uint => ImageFormat::R32ui,
        Format::Rg32Uint => ImageFormat::Rg32ui,
        Format::Rgba32Uint => ImageFormat::Rgba32ui,
        Format::R32Int => ImageFormat::R32i,
        Format::Rg32Int => ImageFormat::Rg32i,
        Format::Rgba32Int => ImageFormat::Rgba32i,
        _ => ImageFormat::Unknown,
    }
}
