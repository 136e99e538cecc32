//! Refuses text on which glslang would run out of stack, memory or time. It has no limits of its
//! own, and cannot be stopped. These catch accidents and runaway generators; shader code is trusted.

mod code;
mod macros;

pub use code::check as check_code;
pub use macros::check as check_macros;

use super::lexer::Place;
use super::{CompileError, Result};

/// Of brackets, and of macros.
const DEEPEST: usize = 256;
/// Tokens in a statement with those around it, each of which may deepen the compiler's recursion.
const LONGEST_STATEMENT: usize = 1 << 14;
/// Holds that recursion several times over. Pages that are not touched cost nothing.
const STACK_BYTES: usize = 64 << 20;

/// Where a limit is passed, and which.
pub type Excess = (Place, String);

/// Runs `work` on a stack that any text within the limits fits, which the caller's may not.
pub fn with_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| CompileError::Compiler(error.to_string()))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
