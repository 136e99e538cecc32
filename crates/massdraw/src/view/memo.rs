use massdraw_device::Ticket;

use crate::Commands;
use crate::scene::Ready;

/// All that a result on the GPU depends on, or `None` if that can change unseen.
pub(super) type Inputs = Option<(u64, u64, Vec<u8>)>;

/// Remembers what a result on the GPU was made from, so that it is remade only when dirty.
#[derive(Default)]
pub(super) struct Memo(Option<(Inputs, Ticket)>);

impl Memo {
    /// The state of the scene, together with `more`.
    pub fn inputs(scene: &Ready<'_>, more: &[u8]) -> Inputs {
        scene.stamp().map(|stamp| (scene.plan.serial, stamp, more.to_vec()))
    }

    /// Whether the result is there for `inputs`. It counts as gone until [`keep`](Self::keep), so
    /// that a frame that fails halfway leaves none.
    pub fn take_if_equal(&mut self, inputs: &Inputs) -> bool {
        self.0.take().is_some_and(|(known, ticket)| {
            inputs.is_some() && known == *inputs && ticket.is_submitted()
        })
    }

    /// Notes that the result for `inputs` is there once `commands` is submitted.
    pub fn keep(&mut self, inputs: Inputs, commands: &Commands) {
        self.0 = Some((inputs, commands.ticket()));
    }
}
