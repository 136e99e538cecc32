//! What every SPIR-V pass needs: types, constants and new instructions.
#![cfg_attr(not(feature = "compile"), allow(dead_code, reason = "most passes are for HLSL"))]

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass, Word};

/// A module being changed. It must be valid SPIR-V.
pub struct Editor {
    pub module: Module,
    /// Each id's instruction, as it was when first seen.
    definitions: HashMap<Word, Instruction>,
    /// Goes before the instruction that is being rewritten.
    emitted: Vec<Instruction>,
}

/// The id in an instruction's operand.
pub fn id_at(instruction: &Instruction, index: usize) -> Word {
    instruction.operands.get(index).and_then(Operand::id_ref_any).unwrap_or_default()
}

/// Makes `instruction` yield `value` under its own id, so that its users need no change.
pub fn yield_value(instruction: &mut Instruction, value: Word) {
    let Instruction { result_type, result_id, .. } = *instruction;
    *instruction =
        Instruction::new(Op::CopyObject, result_type, result_id, vec![Operand::IdRef(value)]);
}

impl Editor {
    pub fn new(module: Module) -> Self {
        let defined =
            module.all_inst_iter().filter_map(|found| Some((found.result_id?, found.clone())));
        Self { definitions: defined.collect(), module, emitted: Vec::new() }
    }

    pub fn words(&self) -> Vec<u32> {
        self.module.assemble()
    }

    /// Shows `visit` each instruction of each function. It may change it, emit others before it,
    /// or remove it by making it an `OpNop`.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Self, &mut Instruction)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            for mut instruction in std::mem::take(&mut block.instructions) {
                visit(self, &mut instruction);
                block.instructions.append(&mut self.emitted);
                block
                    .instructions
                    .extend((instruction.class.opcode != Op::Nop).then_some(instruction));
            }
        }
        self.module.functions = functions;
    }

    pub fn definition(&self, id: Word) -> &Instruction {
        &self.definitions[&id]
    }

    /// The instruction that defines `id`, if it is an `op`.
    pub fn defined_by(&self, id: Word, op: Op) -> Option<&Instruction> {
        self.definitions.get(&id).filter(|found| found.class.opcode == op)
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.definition(value).result_type.unwrap_or_default()
    }

    /// The type that a variable or other pointer points to.
    pub fn pointee(&self, pointer: Word) -> Word {
        id_at(self.definition(self.type_of(pointer)), 1)
    }

    /// The component type and count of a vector, or a scalar type and 1.
    pub fn components(&self, ty: Word) -> (Word, u32) {
        match self.defined_by(ty, Op::TypeVector) {
            Some(vector) => (id_at(vector, 0), vector.operands[1].unwrap_literal_bit32()),
            None => (ty, 1),
        }
    }

    /// The bits in each component of a numeric scalar or vector type.
    pub fn width(&self, ty: Word) -> u32 {
        self.definition(self.components(ty).0).operands[0].unwrap_literal_bit32()
    }

    /// The bits of a 32-bit constant, or of a constant vector whose components are all the same.
    pub fn constant_bits(&self, value: Word) -> Option<u32> {
        let found = self.definitions.get(&value)?;
        match (found.class.opcode, found.operands.as_slice()) {
            (Op::Constant, &[Operand::LiteralBit32(bits)]) => Some(bits),
            (Op::ConstantComposite, [first, rest @ ..])
                if rest.iter().all(|other| other == first) =>
            {
                self.constant_bits(first.id_ref_any()?)
            }
            _ => None,
        }
    }

    /// The ids that carry `decoration` with this operand.
    pub fn decorated(&self, decoration: Decoration, operand: &Operand) -> Vec<Word> {
        let wanted = [Operand::Decoration(decoration), operand.clone()];
        let found = self.module.annotations.iter().filter(|found| found.operands[1..] == wanted);
        found.map(|found| id_at(found, 0)).collect()
    }

    /// Adds a decoration, of a member if `operands` start with its number.
    pub fn decorate(&mut self, target: Word, operands: &[Operand]) {
        let is_member = matches!(operands.first(), Some(Operand::LiteralBit32(_)));
        let op = if is_member { Op::MemberDecorate } else { Op::Decorate };
        let operands = [&[Operand::IdRef(target)], operands].concat();
        self.module.annotations.push(Instruction::new(op, None, None, operands));
    }

    /// A new type, constant or global variable.
    pub fn declare_new(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.define(op, ty, operands);
        self.module.types_global_values.push(instruction);
        id
    }

    /// A type or constant, which is added unless the module has it.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let mut globals = self.module.types_global_values.iter();
        let same = |found: &&Instruction| {
            (found.class.opcode, found.result_type, &found.operands) == (op, ty, &operands)
        };
        let existing = globals.find(same).and_then(|found| found.result_id);
        existing.unwrap_or_else(|| self.declare_new(op, ty, operands))
    }

    /// Declares a block whose members have these names, types and offsets, and returns its variable.
    /// The interface gives it a binding.
    pub fn add_block(
        &mut self,
        name: &str,
        class: StorageClass,
        members: &[(&str, Word, u32)],
    ) -> Word {
        let types = members.iter().map(|&(_, ty, _)| Operand::IdRef(ty)).collect();
        let block = self.declare_new(Op::TypeStruct, None, types);
        self.decorate(block, &[Decoration::Block.into()]);
        for (member, &(name, _, offset)) in (0..).map(Operand::LiteralBit32).zip(members) {
            self.decorate(
                block,
                &[member.clone(), Decoration::Offset.into(), Operand::LiteralBit32(offset)],
            );
            let operands = vec![Operand::IdRef(block), member, name.into()];
            self.module.debug_names.push(Instruction::new(Op::MemberName, None, None, operands));
        }
        let pointer = self.pointer(class, block);
        let variable = self.declare_new(Op::Variable, Some(pointer), vec![class.into()]);
        let operands = vec![Operand::IdRef(variable), name.into()];
        self.module.debug_names.push(Instruction::new(Op::Name, None, None, operands));
        // From SPIR-V 1.4 on, an entry point lists every global that it uses.
        if self.version() >= (1, 4) {
            self.module
                .entry_points
                .iter_mut()
                .for_each(|entry| entry.operands.push(Operand::IdRef(variable)));
        }
        variable
    }

    pub fn version(&self) -> (u8, u8) {
        self.module.header.as_ref().map_or((1, 0), |header| header.version())
    }

    pub fn uint(&mut self) -> Word {
        self.declare(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)])
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare(Op::TypePointer, None, vec![class.into(), Operand::IdRef(pointee)])
    }

    /// A vector type, or for one component the scalar type itself.
    pub fn vector(&mut self, component: Word, count: u32) -> Word {
        if count == 1 {
            return component;
        }
        self.declare(
            Op::TypeVector,
            None,
            vec![Operand::IdRef(component), Operand::LiteralBit32(count)],
        )
    }

    /// A constant of a 32-bit scalar or vector type, with these bits in each component.
    pub fn splat(&mut self, ty: Word, bits: u32) -> Word {
        let (component, count) = self.components(ty);
        let scalar = self.declare(Op::Constant, Some(component), vec![Operand::LiteralBit32(bits)]);
        if count == 1 {
            return scalar;
        }
        self.declare(Op::ConstantComposite, Some(ty), vec![Operand::IdRef(scalar); count as usize])
    }

    pub fn zero(&mut self, ty: Word) -> Word {
        self.declare(Op::ConstantNull, Some(ty), Vec::new())
    }

    /// Emits an instruction whose operands are all ids.
    pub fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.emit_with(op, ty, operands.iter().copied().map(Operand::IdRef).collect())
    }

    pub fn emit_with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.define(op, Some(ty), operands);
        self.emitted.push(instruction);
        id
    }

    /// Emits a copy of `instruction` under a new id.
    pub fn repeat(&mut self, instruction: &Instruction) -> Word {
        let ty = instruction.result_type.unwrap_or_default();
        self.emit_with(instruction.class.opcode, ty, instruction.operands.clone())
    }

    pub fn extract(&mut self, ty: Word, composite: Word, index: u32) -> Word {
        self.emit_with(
            Op::CompositeExtract,
            ty,
            vec![Operand::IdRef(composite), Operand::LiteralBit32(index)],
        )
    }

    /// Emits a comparison of each component.
    pub fn compare(&mut self, op: Op, operands: &[Word]) -> Word {
        let boolean = self.declare(Op::TypeBool, None, Vec::new());
        let ty = self.vector(boolean, self.components(self.type_of(operands[0])).1);
        self.emit(op, ty, operands)
    }

    /// Whether `instruction` calls this function of `GLSL.std.450`. Its arguments start at operand 2.
    pub fn is_std(&self, instruction: &Instruction, function: GlslStd450Op) -> bool {
        instruction.class.opcode == Op::ExtInst
            && instruction.operands[1] == Operand::LiteralExtInstInteger(function as u32)
            && id_at(instruction, 0) == self.std_set()
    }

    /// Emits a function of `GLSL.std.450`, which glslang always imports.
    pub fn emit_std(&mut self, function: GlslStd450Op, ty: Word, arguments: &[Word]) -> Word {
        let mut operands =
            vec![Operand::IdRef(self.std_set()), Operand::LiteralExtInstInteger(function as u32)];
        operands.extend(arguments.iter().copied().map(Operand::IdRef));
        self.emit_with(Op::ExtInst, ty, operands)
    }

    fn std_set(&self) -> Word {
        let name = Operand::from("GLSL.std.450");
        let found = self.module.ext_inst_imports.iter().find(|found| found.operands[0] == name);
        found.and_then(|found| found.result_id).unwrap_or_default()
    }

    fn define(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> (Word, Instruction) {
        let header = self.module.header.as_mut().expect("a loaded module has a header");
        let id = header.bound;
        header.bound += 1;
        let instruction = Instruction::new(op, ty, Some(id), operands);
        self.definitions.insert(id, instruction.clone());
        (id, instruction)
    }
}
