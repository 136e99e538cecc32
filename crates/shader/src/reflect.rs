//! Reads a module's entry point and declarations.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use massdraw_memory::{Numeric, Shape};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, Op, SourceLanguage, StorageClass,
};

use crate::shader::{GroupAxis, Reflected};
use crate::{Declaration, DeclarationKind, Member, Scalar, Stage, Type};

/// Far deeper than real types nest; it stops a module whose types form a cycle.
const DEEPEST_TYPE: u32 = 64;
/// Structs that each hold the last twice would otherwise take exponential time to describe.
const MOST_MEMBERS: u32 = 1 << 20;

type Result<T> = std::result::Result<T, String>;
/// An id, and a member of it.
type Target = (u32, Option<u32>);

pub(crate) fn reflect(module: Module, hash: blake3::Hash) -> Result<Reflected> {
    require_whole(&module)?;
    let index = Index::new(&module);
    let (stage, function, entry) = match module.entry_points.first().map(|it| &it.operands[..]) {
        Some(
            [Operand::ExecutionModel(model), Operand::IdRef(id), Operand::LiteralString(name), ..],
        ) => {
            let stage = match model {
                ExecutionModel::GLCompute => Stage::Compute,
                ExecutionModel::Vertex => Stage::Vertex,
                ExecutionModel::Fragment => Stage::Fragment,
                other => return Err(format!("{other:?} shaders are not supported")),
            };
            (stage, *id, name.clone())
        }
        _ => return Err("it has no entry point".to_owned()),
    };
    let reached = reachable_ids(&module, function);

    let (mut declarations, mut push_constants, mut shared_bytes) = (Vec::new(), None, 0u64);
    let (mut constants, mut structs) = (Vec::new(), HashMap::new());
    let mut has_inputs = false;
    for global in &module.types_global_values {
        let Some(id) = global.result_id else { continue };
        if let Some(number) = index.decoration((id, None), Decoration::SpecId) {
            // Values are given as 32 bits, and Vulkan wants them of the constant's own size.
            if index.scalar(global.result_type.unwrap_or(0)).is_ok_and(|it| it.size() == 4) {
                constants.push((index.name((id, None)).to_owned(), number));
            }
        }
        if global.class.opcode == Op::TypeStruct && index.has((id, Some(0)), Decoration::Offset) {
            structs.insert(index.name((id, None)).to_owned(), index.layout(id, (id, None), 0)?);
        }
        let (Op::Variable, [Operand::StorageClass(class), ..]) =
            (global.class.opcode, &global.operands[..])
        else {
            continue;
        };
        let ty = word(index.get(global.result_type.unwrap_or(0))?, 1)?;
        let used = reached.contains(&id);
        match class {
            StorageClass::PushConstant => push_constants = Some(index.layout(ty, (ty, None), 0)?),
            StorageClass::Input => {
                has_inputs |= used && index.has((id, None), Decoration::Location)
            }
            StorageClass::Workgroup if used => {
                shared_bytes = shared_bytes.saturating_add(index.packed_size(ty, 0)?)
            }
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant => {
                match index.declaration(id, ty, *class, used) {
                    Ok(declaration) => declarations.push(declaration),
                    Err(why) if used => return Err(format!("`{}`: {why}", index.name((id, None)))),
                    Err(_) => {}
                }
            }
            _ => {}
        }
    }
    let group_size = index.group_size(&module, function)?;
    let private_bytes = index.largest_private_variable(&module, &reached);
    Ok(Reflected {
        module,
        hash,
        stage,
        entry,
        group_size,
        shared_bytes,
        private_bytes,
        has_inputs,
        declarations,
        push_constants,
        constants,
        structs,
    })
}

/// A file that is cut between two instructions still parses, and would crash the driver.
fn require_whole(module: &Module) -> Result<()> {
    let defined: HashSet<_> = module.all_inst_iter().filter_map(|it| it.result_id).collect();
    let mut used =
        module.all_inst_iter().flat_map(|it| &it.operands).filter_map(Operand::id_ref_any);
    used.find(|id| !defined.contains(id))
        .map_or(Ok(()), |id| Err(format!("id {id} is not defined; is the file cut short?")))
}

/// The ids that `entry`, or any function that it calls, refers to.
fn reachable_ids(module: &Module, entry: u32) -> HashSet<u32> {
    let functions: HashMap<_, _> = module.functions.iter().map(|it| (it.def_id(), it)).collect();
    let mut reached = HashSet::from([entry]);
    let mut pending = vec![entry];
    while let Some(id) = pending.pop() {
        let body = functions.get(&Some(id)).into_iter().flat_map(|it| it.all_inst_iter());
        let ids = body.flat_map(|it| &it.operands).filter_map(Operand::id_ref_any);
        pending.extend(ids.filter(|&id| reached.insert(id)));
    }
    reached
}

/// An operand that is an id or a 32-bit literal.
fn word(instruction: &Instruction, operand: usize) -> Result<u32> {
    match instruction.operands.get(operand) {
        Some(Operand::IdRef(word) | Operand::LiteralBit32(word)) => Ok(*word),
        _ => Err(format!("Op{} has an unexpected operand", instruction.class.opname)),
    }
}

/// A module's globals, names and decorations, by id.
#[derive(Default)]
struct Index<'a> {
    globals: HashMap<u32, &'a Instruction>,
    names: HashMap<Target, &'a str>,
    decorations: HashMap<(Target, Decoration), &'a [Operand]>,
    from_hlsl: bool,
    members_seen: Cell<u32>,
}

impl<'a> Index<'a> {
    fn new(module: &'a Module) -> Self {
        let hlsl = Operand::SourceLanguage(SourceLanguage::HLSL);
        let from_hlsl = module.debug_string_source.iter().any(|it| it.operands.contains(&hlsl));
        let mut index = Self { from_hlsl, ..Self::default() };
        index
            .globals
            .extend(module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it))));
        for note in module.debug_names.iter().chain(&module.annotations) {
            let (target, rest) = match &note.operands[..] {
                [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..] => {
                    ((*id, Some(*member)), rest)
                }
                [Operand::IdRef(id), rest @ ..] => ((*id, None), rest),
                _ => continue,
            };
            match rest {
                [Operand::LiteralString(name)] => {
                    index.names.insert(target, name);
                }
                [Operand::Decoration(kind), values @ ..] => {
                    index.decorations.insert((target, *kind), values);
                }
                _ => {}
            }
        }
        index
    }

    fn get(&self, id: u32) -> Result<&'a Instruction> {
        self.globals.get(&id).copied().ok_or_else(|| format!("id {id} is not defined"))
    }

    fn nested_type(&self, id: u32, depth: u32) -> Result<&'a Instruction> {
        self.members_seen.update(|seen| seen.saturating_add(1));
        if depth > DEEPEST_TYPE || self.members_seen.get() > MOST_MEMBERS {
            return Err(format!(
                "its types nest over {DEEPEST_TYPE} deep, or have over {MOST_MEMBERS} members"
            ));
        }
        self.get(id)
    }

    fn name(&self, target: Target) -> &'a str {
        self.names.get(&target).copied().unwrap_or_default()
    }

    fn has(&self, target: Target, kind: Decoration) -> bool {
        self.decorations.contains_key(&(target, kind))
    }

    fn decoration(&self, target: Target, kind: Decoration) -> Option<u32> {
        match self.decorations.get(&(target, kind))? {
            [Operand::LiteralBit32(value)] => Some(*value),
            _ => None,
        }
    }

    fn constant(&self, id: u32) -> Result<u32> {
        word(self.get(id)?, 0)
    }

    /// In bytes. A variable that holds no numbers, such as a texture, counts as empty.
    fn largest_private_variable(&self, module: &Module, reached: &HashSet<u32>) -> u64 {
        let is_private = |it: &&Instruction| {
            it.class.opcode == Op::Variable
                && it.result_id.is_some_and(|id| reached.contains(&id))
                && matches!(
                    it.operands[0],
                    Operand::StorageClass(StorageClass::Private | StorageClass::Function)
                )
        };
        let types: HashSet<_> =
            module.all_inst_iter().filter(is_private).filter_map(|it| it.result_type).collect();
        let size = |pointer| self.packed_size(word(self.get(pointer)?, 1)?, 0);
        types.into_iter().filter_map(|pointer| size(pointer).ok()).max().unwrap_or(0)
    }

    fn group_size(&self, module: &Module, function: u32) -> Result<[GroupAxis; 3]> {
        let fixed = |threads| GroupAxis { threads, constant: None };
        let of_ids = |holder, first: usize| {
            let axis = |axis: usize| {
                let id = word(holder, first + axis)?;
                let constant = self.decoration((id, None), Decoration::SpecId);
                self.constant(id).map(|threads| GroupAxis { threads, constant })
            };
            Ok([axis(0)?, axis(1)?, axis(2)?])
        };
        // The built-in constant takes precedence over the execution mode.
        let built_in = [Operand::BuiltIn(BuiltIn::WorkgroupSize)];
        if let Some((((id, _), _), _)) =
            self.decorations.iter().find(|(_, values)| **values == built_in)
        {
            return of_ids(self.get(*id)?, 0);
        }
        for mode in module.execution_modes.iter().filter(|mode| word(mode, 0) == Ok(function)) {
            match mode.operands.get(1) {
                Some(Operand::ExecutionMode(ExecutionMode::LocalSizeId)) => return of_ids(mode, 2),
                Some(Operand::ExecutionMode(ExecutionMode::LocalSize)) => {
                    return Ok([word(mode, 2)?, word(mode, 3)?, word(mode, 4)?].map(fixed));
                }
                _ => {}
            }
        }
        Ok([1; 3].map(fixed))
    }

    fn declaration(
        &self,
        variable: u32,
        ty: u32,
        class: StorageClass,
        used: bool,
    ) -> Result<Declaration> {
        let mut names = vec![self.name((variable, None))];
        let definition = self.get(ty)?;
        let kind = match definition.class.opcode {
            Op::TypeStruct => {
                let layout = self.layout(ty, (ty, None), 0)?;
                names.push(self.name((ty, None)));
                if class == StorageClass::StorageBuffer
                    || self.has((ty, None), Decoration::BufferBlock)
                {
                    names.extend((layout.members().len() == 1).then(|| self.name((ty, Some(0)))));
                    DeclarationKind::Buffer(layout)
                } else {
                    DeclarationKind::Uniforms(layout)
                }
            }
            Op::TypeImage => self.texture(definition, false)?,
            Op::TypeSampledImage => self.texture(self.get(word(definition, 0)?)?, true)?,
            Op::TypeSampler => DeclarationKind::Sampler,
            _ => {
                return Err(
                    "arrays of resources are not supported; declare each by itself".to_owned()
                );
            }
        };
        let read_only = |target| self.has(target, Decoration::NonWritable);
        let writable = !read_only((variable, None))
            && match &kind {
                DeclarationKind::Buffer(block) => {
                    !(0..block.members().len() as u32).all(|it| read_only((ty, Some(it))))
                }
                other => matches!(other, DeclarationKind::StorageTexture { .. }),
            };
        names.retain(|name| !name.is_empty());
        if self.from_hlsl {
            // Buffers of one element type share a block, which is named after the first of them.
            names.truncate(1);
        }
        if names.is_empty() {
            return Err("a resource has no name; compile without stripping names".to_owned());
        }
        Ok(Declaration {
            names: names.into_iter().map(str::to_owned).collect(),
            kind,
            used,
            writable,
            variable,
        })
    }

    fn texture(&self, image: &Instruction, with_sampler: bool) -> Result<DeclarationKind> {
        let (arrayed, multisampled) = (word(image, 3)? == 1, word(image, 4)? == 1);
        let shape = match (&image.operands[1], arrayed, multisampled) {
            (Operand::Dim(Dim::Dim2D), false, false) => Shape::Flat,
            (Operand::Dim(Dim::Dim2D), true, false) => Shape::Array,
            (Operand::Dim(Dim::Dim3D), false, false) => Shape::Volume,
            _ => return Err("only 2D, 2D array and 3D textures are supported".to_owned()),
        };
        let numeric = match self.scalar(word(image, 0)?)? {
            Scalar::Float(_) => Numeric::Float,
            Scalar::Uint(_) => Numeric::Uint,
            Scalar::Int(_) => Numeric::Int,
        };
        let storage = word(image, 5)? == 2;
        Ok(if storage {
            DeclarationKind::StorageTexture { shape, numeric }
        } else {
            DeclarationKind::Texture { shape, numeric, with_sampler }
        })
    }

    fn scalar(&self, id: u32) -> Result<Scalar> {
        let ty = self.get(id)?;
        match ty.class.opcode {
            Op::TypeBool => Ok(Scalar::Uint(4)),
            Op::TypeFloat => Ok(Scalar::Float(word(ty, 0)? / 8)),
            Op::TypeInt if word(ty, 1)? == 1 => Ok(Scalar::Int(word(ty, 0)? / 8)),
            Op::TypeInt => Ok(Scalar::Uint(word(ty, 0)? / 8)),
            _ => Err(format!("Op{} is not supported in a buffer", ty.class.opname)),
        }
    }

    /// `holder` is the struct member that holds the type, which says how a matrix is laid out.
    fn layout(&self, id: u32, holder: Target, depth: u32) -> Result<Type> {
        let ty = self.nested_type(id, depth)?;
        let column = |vector: &Instruction| {
            Ok::<_, String>((self.scalar(word(vector, 0)?)?, word(vector, 1)?.clamp(1, 4)))
        };
        Ok(match ty.class.opcode {
            Op::TypePointer => Type::Address,
            Op::TypeVector => {
                let (scalar, rows) = column(ty)?;
                Type::Numbers { scalar, rows: (rows, scalar.size()), columns: (1, 0) }
            }
            Op::TypeMatrix => {
                let (scalar, rows) = column(self.get(word(ty, 0)?)?)?;
                let mut strides =
                    [scalar.size(), self.decoration(holder, Decoration::MatrixStride).unwrap_or(0)];
                if self.has(holder, Decoration::RowMajor) {
                    strides.reverse();
                }
                let mut axes = [(rows, strides[0]), (word(ty, 1)?.clamp(1, 4), strides[1])];
                if self.from_hlsl {
                    // Compilers make each HLSL row a SPIR-V column.
                    axes.reverse();
                }
                Type::Numbers { scalar, rows: axes[0], columns: axes[1] }
            }
            Op::TypeArray | Op::TypeRuntimeArray => Type::Array {
                element: Box::new(self.layout(word(ty, 0)?, holder, depth + 1)?),
                len: word(ty, 1).ok().map(|len| self.constant(len)).transpose()?,
                stride: self.decoration((id, None), Decoration::ArrayStride).unwrap_or(0),
            },
            Op::TypeStruct => {
                let member = |number: usize| {
                    let target = (id, Some(number as u32));
                    Ok(Member {
                        name: self.name(target).to_owned(),
                        offset: self.decoration(target, Decoration::Offset).unwrap_or(0),
                        ty: self.layout(word(ty, number)?, target, depth + 1)?,
                    })
                };
                Type::Struct((0..ty.operands.len()).map(member).collect::<Result<_>>()?)
            }
            _ => {
                let scalar = self.scalar(id)?;
                Type::Numbers { scalar, rows: (1, scalar.size()), columns: (1, 0) }
            }
        })
    }

    /// The size of a type that has no stated layout, with no padding.
    fn packed_size(&self, id: u32, depth: u32) -> Result<u64> {
        let ty = self.nested_type(id, depth)?;
        let part = |operand| self.packed_size(word(ty, operand)?, depth + 1);
        Ok(match ty.class.opcode {
            Op::TypeVector | Op::TypeMatrix => part(0)?.saturating_mul(word(ty, 1)?.into()),
            // A length computed from specialization constants is not known yet.
            Op::TypeArray => {
                part(0)?.saturating_mul(self.constant(word(ty, 1)?).unwrap_or(1).into())
            }
            Op::TypeStruct => (0..ty.operands.len())
                .try_fold(0u64, |sum, it| part(it).map(|size| sum.saturating_add(size)))?,
            Op::TypePointer => 8,
            _ => self.scalar(id)?.size().into(),
        })
    }
}
