//! Parses SPIR-V with rspirv, whose own loader refuses `OpExecutionModeId`. SPIR-V 1.6 states
//! every kernel's group size with that.

use rspirv::binary::{Consumer, ParseAction, ParseState};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

pub(crate) fn module(bytes: &[u8]) -> Result<Module, ParseState> {
    let mut consumer = SetAside { loader: Loader::new(), modes: Vec::new() };
    rspirv::binary::parse_bytes(bytes, &mut consumer)?;
    let mut module = consumer.loader.module();
    module.execution_modes.extend(consumer.modes);
    Ok(module)
}

struct SetAside {
    loader: Loader,
    modes: Vec<Instruction>,
}

impl Consumer for SetAside {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if instruction.class.opcode != Op::ExecutionModeId {
            return self.loader.consume_instruction(instruction);
        }
        self.modes.push(instruction);
        ParseAction::Continue
    }
}
