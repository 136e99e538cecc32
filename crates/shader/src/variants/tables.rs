//! Moves large constant arrays into a buffer.
//!
//! To index a constant, glslang first copies all of it into a local, at each use and in each thread.
//! With the 4,096 numbers of a marching-cubes table, lavapipe then compiles for minutes.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use crate::editor::{Editor, id_at, yield_value};
use crate::{Result, Shader};

/// Smaller tables are cheaper in registers.
const MIN_WORDS: usize = 64;

impl Shader {
    /// The name of the buffer that [`with_tables_apart`](Self::with_tables_apart) adds.
    pub const TABLES: &str = "massdraw_tables";

    /// This shader without its large constant arrays, and the words that it then needs in the buffer
    /// [`TABLES`](Self::TABLES). `None` if it has no such arrays.
    pub fn with_tables_apart(&self) -> Result<Option<(Self, Vec<u32>)>> {
        let mut all_words = Vec::new();
        let shader = self.edited(|editor| {
            // Earlier versions have no `StorageBuffer` class.
            if editor.version() < (1, 3) {
                return Ok(());
            }
            let (mut starts, mut start_of) = (HashMap::new(), HashMap::new());
            for (variable, constant) in copies_of_constants(editor) {
                let Some(words) = words_of(editor, constant).filter(|it| it.len() >= MIN_WORDS)
                else {
                    continue;
                };
                let start = *start_of.entry(constant).or_insert_with(|| {
                    all_words.extend(&words);
                    (all_words.len() - words.len()) as u32
                });
                starts.insert(variable, start);
            }
            if !starts.is_empty() {
                read_from_buffer(editor, starts);
            }
            Ok(())
        })?;
        Ok((!all_words.is_empty()).then_some((shader, all_words)))
    }
}

/// Each local that is given one value and from then on only read, with that value.
fn copies_of_constants(editor: &Editor) -> Vec<(Word, Word)> {
    let mut copies = Vec::new();
    for function in &editor.module.functions {
        // The block of each variable's store, and the variable behind each pointer.
        let (mut stored, mut root_of) = (HashMap::new(), HashMap::new());
        let (mut found, mut spoiled) = (Vec::new(), Vec::new());
        for (block, instructions) in function.blocks.iter().map(|it| &it.instructions).enumerate() {
            for instruction in instructions {
                let (opcode, first) = (instruction.class.opcode, id_at(instruction, 0));
                root_of.extend(
                    instruction.result_id.filter(|_| opcode == Op::Variable).map(|id| (id, id)),
                );
                for pointer in instruction.operands.iter().filter_map(Operand::id_ref_any) {
                    let Some(&root) = root_of.get(&pointer) else { continue };
                    // The store has surely run if it is earlier in this block, or in the first.
                    let is_set = stored.get(&root).is_some_and(|&at| at == block || at == 0);
                    match opcode {
                        Op::Store if first == root && stored.insert(root, block).is_none() => {
                            found.push((root, id_at(instruction, 1)));
                        }
                        Op::AccessChain if is_set => {
                            root_of.extend(instruction.result_id.map(|id| (id, root)))
                        }
                        Op::Load if is_set => {}
                        _ => spoiled.push(root),
                    }
                }
            }
        }
        copies.extend(found.into_iter().filter(|(variable, _)| !spoiled.contains(variable)));
    }
    copies
}

/// The numbers of a constant, if all have 32 bits.
fn words_of(editor: &Editor, constant: Word) -> Option<Vec<u32>> {
    let Some(composite) = editor.defined_by(constant, Op::ConstantComposite) else {
        return editor
            .constant_bits(constant)
            .filter(|_| editor.width(editor.type_of(constant)) == 32)
            .map(|bits| vec![bits]);
    };
    let parts =
        (0..composite.operands.len()).map(|index| words_of(editor, id_at(composite, index)));
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}

/// The types of a composite's parts. None for a scalar.
fn parts_of(editor: &Editor, ty: Word) -> Vec<Word> {
    let definition = editor.definition(ty);
    let count = match definition.class.opcode {
        Op::TypeStruct => {
            return definition.operands.iter().filter_map(Operand::id_ref_any).collect();
        }
        Op::TypeArray => editor.constant_bits(id_at(definition, 1)).unwrap_or_default(),
        Op::TypeVector | Op::TypeMatrix => definition.operands[1].unwrap_literal_bit32(),
        _ => 0,
    };
    vec![id_at(definition, 0); count as usize]
}

fn words_in(editor: &Editor, ty: Word) -> u32 {
    parts_of(editor, ty).into_iter().map(|part| words_in(editor, part)).sum::<u32>().max(1)
}

fn read_from_buffer(editor: &mut Editor, starts: HashMap<Word, u32>) {
    let uint = editor.uint();
    let array = editor.declare_new(Op::TypeRuntimeArray, None, vec![Operand::IdRef(uint)]);
    editor.decorate(array, &[Decoration::ArrayStride.into(), Operand::LiteralBit32(4)]);
    let buffer =
        editor.add_block(Shader::TABLES, StorageClass::StorageBuffer, &[("words", array, 0)]);
    editor.decorate(
        editor.pointee(buffer),
        &[Operand::LiteralBit32(0), Decoration::NonWritable.into()],
    );

    // For each pointer into a table, the value that holds its index in the buffer.
    let mut starts: Vec<_> = starts.into_iter().collect();
    starts.sort_unstable();
    let mut places: HashMap<_, _> =
        starts.into_iter().map(|(id, start)| (id, editor.splat(uint, start))).collect();
    editor.rewrite(|editor, instruction| {
        if instruction.result_id.is_some_and(|id| places.contains_key(&id)) {
            instruction.operands.truncate(1);
        }
        let Some(&place) = places.get(&id_at(instruction, 0)) else { return };
        match (instruction.class.opcode, instruction.result_type, instruction.result_id) {
            (Op::AccessChain, _, Some(id)) => {
                places.extend([(id, follow(editor, instruction, place))])
            }
            (Op::Load, Some(ty), _) => {
                yield_value(instruction, load(editor, buffer, ty, place, &mut 0))
            }
            _ => *instruction = Instruction::new(Op::Nop, None, None, Vec::new()),
        }
    });
}

/// The index in the buffer at which an access chain from `place` ends.
fn follow(editor: &mut Editor, chain: &Instruction, mut place: Word) -> Word {
    let (uint, mut ty) = (editor.uint(), editor.pointee(id_at(chain, 0)));
    for index in chain.operands[1..].iter().filter_map(Operand::id_ref_any) {
        let parts = parts_of(editor, ty);
        let step = match editor.constant_bits(index).filter(|&index| (index as usize) < parts.len())
        {
            Some(index) => {
                ty = parts[index as usize];
                editor.splat(
                    uint,
                    parts[..index as usize].iter().map(|&part| words_in(editor, part)).sum(),
                )
            }
            None => {
                ty = parts[0];
                let stride = editor.splat(uint, words_in(editor, ty));
                editor.emit(Op::IMul, uint, &[index, stride])
            }
        };
        place = editor.emit(Op::IAdd, uint, &[place, step]);
    }
    place
}

/// Reads a value that starts `next` words after `place`, and moves `next` past it.
fn load(editor: &mut Editor, buffer: Word, ty: Word, place: Word, next: &mut u32) -> Word {
    let parts: Vec<_> = parts_of(editor, ty)
        .into_iter()
        .map(|part| load(editor, buffer, part, place, next))
        .collect();
    if !parts.is_empty() {
        return editor.emit(Op::CompositeConstruct, ty, &parts);
    }
    let uint = editor.uint();
    let [member, offset] = [0, *next].map(|number| editor.splat(uint, number));
    *next += 1;
    let (index, pointer) = (
        editor.emit(Op::IAdd, uint, &[place, offset]),
        editor.pointer(StorageClass::StorageBuffer, uint),
    );
    let pointer = editor.emit(Op::AccessChain, pointer, &[buffer, member, index]);
    let word = editor.emit(Op::Load, uint, &[pointer]);
    if ty == uint { word } else { editor.emit(Op::Bitcast, ty, &[word]) }
}
