//! For each leaf, the condition under which a tick leaves it running and changes nothing.
//!
//! That is so while every `_while` above it holds, and each earlier child of a reactive node above it
//! is decided by conditions alone, in a way that lets the tick move on.

use super::build::Conditions;
use super::{Kind, Node, Status};
use crate::goal::condition::{Jump, Watches};

/// Where to go for each status that an idle node may give without starting anything.
#[derive(Clone, Copy)]
struct Exits {
    success: Jump,
    failure: Jump,
    skipped: Jump,
}

impl Exits {
    const NONE: Self = Self { success: Jump::FALSE, failure: Jump::FALSE, skipped: Jump::FALSE };

    fn on(self, status: Status) -> Jump {
        match status {
            Status::Success => self.success,
            Status::Failure => self.failure,
            Status::Skipped => self.skipped,
            Status::Running => Jump::FALSE,
        }
    }

    fn with(self, status: Status, to: Jump) -> Self {
        match status {
            Status::Success => Self { success: to, ..self },
            _ => Self { failure: to, ..self },
        }
    }
}

struct Analysis<'a> {
    nodes: &'a [Node],
    conditions: &'a [Conditions],
    watches: Watches,
    numbers: Vec<u32>,
}

pub(super) fn assign(nodes: &mut [Node], conditions: &[Conditions]) -> Watches {
    let numbers = vec![0; nodes.len()];
    let mut analysis = Analysis { nodes, conditions, watches: Watches::default(), numbers };
    analysis.descend(0, Jump::TRUE);
    let Analysis { watches, numbers, .. } = analysis;
    nodes.iter_mut().zip(numbers).for_each(|(node, number)| node.watch = number);
    watches.finish()
}

impl Analysis<'_> {
    /// `reached` holds when a tick comes to this running node with no effect on the way.
    fn descend(&mut self, index: usize, reached: Jump) {
        let node = &self.nodes[index];
        let mut reached = self.watches.branch(&self.conditions[index].keep, reached, Jump::FALSE);
        match node.kind {
            Kind::Request { .. } => self.numbers[index] = self.watches.add(reached),
            Kind::Parallel { .. } | Kind::ParallelAll { .. } | Kind::Timeout { .. } => {}
            Kind::Reactive { go_on } => {
                for &child in &node.children {
                    self.descend(child, reached);
                    let exits = Exits { skipped: reached, ..Exits::NONE }.with(go_on, reached);
                    reached = self.idle(child, exits);
                }
            }
            _ => node.children.iter().for_each(|&child| self.descend(child, reached)),
        }
    }

    /// Code that takes the exit for the status that the idle node would give, or else is false.
    fn idle(&mut self, index: usize, exits: Exits) -> Jump {
        let (node, conditions) = (&self.nodes[index], &self.conditions[index]);
        let body = match node.kind {
            Kind::Check(_) => self.watches.branch(&conditions.code, exits.success, exits.failure),
            Kind::Constant(status) => exits.on(status),
            Kind::Map { success, failure } => {
                let (success, failure) = (exits.on(success), exits.on(failure));
                self.idle(node.children[0], Exits { success, failure, ..exits })
            }
            Kind::Ordered { go_on } | Kind::Reactive { go_on } => {
                // Skipped children are passed over, but if all are, so is this node.
                let passes = exits.on(go_on) == exits.skipped;
                node.children.iter().rfold(exits.on(go_on), |next, &child| {
                    let skipped = if passes { next } else { Jump::FALSE };
                    self.idle(child, Exits { skipped, ..exits }.with(go_on, next))
                })
            }
            _ => Jump::FALSE,
        };
        let gates = conditions.gates.iter();
        gates.rfold(body, |open, (gate, status)| self.watches.branch(gate, exits.on(*status), open))
    }
}
