//! `bt`: a behaviour tree with the semantics of BehaviorTree.CPP 4, on simulated time.
//!
//! [`expand`] inlines subtrees, [`build`] turns elements into [`Node`]s, [`watch`] finds when a tick
//! would change nothing, and [`tick`] runs the rest.

mod build;
mod expand;
#[cfg(test)]
mod oracle;
mod survey;
mod tick;
mod watch;

pub use survey::{ForeignNode, Survey};

use super::compiler::Compiler;
use super::condition::{Jump, Program, View, Watches, count_comparisons};
use super::crowd::{Decision, Logic, Situation};
use super::{GoalStatus, Goals, Mark, Outline, Policy, Tree};
use tick::{Leaves, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success,
    Failure,
    Running,
    Skipped,
}

/// `go_on` is the status on which a composite moves to its next child, or a loop goes round again.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// `Sequence` and `Fallback`.
    Ordered {
        go_on: Status,
    },
    Reactive {
        go_on: Status,
    },
    /// `SequenceWithMemory`; as version 3's `SequenceStar`, it never yields and forgets on a halt.
    Memory {
        star: bool,
    },
    Parallel {
        successes: u32,
        failures: u32,
        skipped_succeed: bool,
    },
    ParallelAll {
        failures: u32,
    },
    /// What the child's success and failure become.
    Map {
        success: Status,
        failure: Status,
    },
    KeepRunning,
    /// `Repeat` and `RetryUntilSuccessful`; `None` is for ever.
    Loop {
        go_on: Status,
        times: Option<u32>,
    },
    Timeout {
        steps: u32,
    },
    /// `Delay`, or with no child `Sleep`.
    Delay {
        steps: u32,
    },
    RunOnce {
        then_skip: bool,
    },
    Check(Jump),
    Constant(Status),
    /// `Achieve`, which ends with its goals, and `Pursue`, which does not.
    Request {
        goals: Goals,
        ends: bool,
    },
}

/// Some bits of an agent's state. With no bits, it reads as zero.
#[derive(Clone, Copy, Debug, Default)]
struct Field {
    word: u16,
    shift: u8,
    mask: u32,
}

impl Field {
    #[inline]
    fn get(self, state: &[u32]) -> u32 {
        state[usize::from(self.word)] >> self.shift & self.mask
    }

    #[inline]
    fn set(self, state: &mut [u32], value: u32) {
        let word = &mut state[usize::from(self.word)];
        *word = *word & !(self.mask << self.shift) | (value & self.mask) << self.shift;
    }
}

#[derive(Clone, Debug)]
struct Node {
    kind: Kind,
    children: Vec<usize>,
    /// Pre-conditions in the order they are checked, with the status that each gives on entry.
    gates: Vec<(Jump, Status)>,
    /// `_while`.
    keep: Jump,
    running: Field,
    /// Its place, count, starting tick or stored status.
    memory: Field,
    /// Under a parallel node: 1 once it has succeeded, 2 once it has failed.
    finished: Field,
    watch: u32,
}

impl Node {
    fn fields(&self) -> [Field; 3] {
        [self.running, self.memory, self.finished]
    }
}

/// Nodes are in document order, the root first, and numbered as in the outline.
pub(super) struct Compiled {
    nodes: Vec<Node>,
    program: Program,
    watches: Watches,
    words: usize,
    outline: Outline,
}

/// A loop of nodes that finish at once would never end, so a decision has this many ticks at most.
const MOST_TICKS: usize = 32;

/// Leaves that end with the news of the last request.
struct Requests(GoalStatus);

impl Leaves for Requests {
    #[inline]
    fn tick(&mut self, _: usize, resumed: bool) -> Status {
        match self.0 {
            GoalStatus::Completed if resumed => Status::Success,
            GoalStatus::Failed if resumed => Status::Failure,
            _ => Status::Running,
        }
    }

    fn halt(&mut self, _: usize) {}
}

impl Compiled {
    fn gather(&self, index: usize, state: &[u32], decision: &mut Decision) {
        let node = &self.nodes[index];
        if node.running.get(state) == 0 {
            return;
        }
        if let Kind::Request { goals, .. } = node.kind {
            goals.iter().for_each(|goal| decision.goals.insert(goal));
            decision.watch = node.watch;
        }
        node.children.iter().for_each(|&child| self.gather(child, state, decision));
    }
}

impl Logic for Compiled {
    const NAME: &'static str = "bt";
    type Source = Tree;

    fn source(policy: &Policy) -> Option<&Tree> {
        policy.bt.as_ref()
    }

    fn compile(tree: &Tree, compiler: &mut Compiler<'_>) -> Option<Self> {
        let expanded = compiler.keep(expand::expand(tree), &tree.origin)?;
        for node in expanded.nodes.iter().filter(|node| build::is_foreign(node.source)) {
            compiler.keep::<()>(Err(build::unknown_node(&node.source.kind)), &node.source.origin);
        }
        Some(build::build(&expanded, compiler))
    }

    fn size(tree: &Tree) -> usize {
        let nodes = tree.nodes.iter().filter(|node| node.depth > 0);
        let conditions = nodes.clone().flat_map(|node| &node.attributes).filter(|(name, _)| {
            name == "code" || build::GATES.iter().any(|(gate, _)| gate == name)
        });
        nodes.count() + conditions.map(|(_, text)| count_comparisons(text)).sum::<usize>()
    }

    fn words(&self) -> usize {
        self.words
    }

    fn watches(&self) -> &Watches {
        &self.watches
    }

    #[inline(never)]
    fn decide(&self, state: &mut [u32], situation: &Situation<'_>) -> Decision {
        let mut news = situation.status;
        let mut decision = Decision::default();
        for _ in 0..MOST_TICKS {
            let was_running = self.nodes[0].running.get(state) == 1;
            let mut run = Run::new(self, state, situation, Requests(news));
            let (status, yielded) = run.tick_root();
            decision = Decision::default();
            self.gather(0, state, &mut decision);
            // When its work has just ended, the agent gets its next goal now: the next decision
            // may be seconds away.
            let ended = was_running && matches!(status, Status::Success | Status::Failure)
                || news != GoalStatus::Running && decision.goals == Goals::NONE;
            if !(ended || yielded && status == Status::Running) {
                break;
            }
            news = GoalStatus::Running;
        }
        decision
    }

    fn rests_under(&self, state: &[u32], watch: u32) -> bool {
        let mut decision = Decision::default();
        self.gather(0, state, &mut decision);
        decision.watch == watch
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn marks(&self, state: &[u32], view: &View<'_>) -> Vec<Mark> {
        let holds = |at| self.program.holds(at, view);
        let mark = |node: &Node| {
            let active = node.running.get(state) == 1;
            let open =
                if active { holds(node.keep) } else { !node.gates.iter().any(|g| holds(g.0)) };
            let met = match node.kind {
                Kind::Check(condition) => Some(open && holds(condition)),
                _ => (!node.gates.is_empty()).then_some(open),
            };
            Mark { active, met, score: None }
        };
        self.nodes.iter().map(mark).collect()
    }

    fn explain(&self, state: &[u32], _: &View<'_>) -> Vec<String> {
        let path = self.nodes.iter().zip(&self.outline.nodes);
        let lines: Vec<String> = path
            .filter(|(node, _)| node.running.get(state) == 1)
            .map(|(_, shown)| shown.to_string())
            .collect();
        if lines.is_empty() { vec!["no node of the tree is running".to_owned()] } else { lines }
    }

    /// For each node that holds anything: its number, whether it runs, its memory, how it finished.
    fn save(&self, state: &[u32], saved: &mut Vec<u32>) {
        for (index, node) in self.nodes.iter().enumerate() {
            let values = node.fields().map(|field| field.get(state));
            if values != [0; 3] {
                saved.push(index as u32);
                saved.extend(values);
            }
        }
    }

    fn load(&self, saved: &[u32], state: &mut [u32]) -> Option<()> {
        let (entries, []) = saved.as_chunks::<4>() else { return None };
        for [index, values @ ..] in entries {
            for (field, &value) in self.nodes.get(*index as usize)?.fields().iter().zip(values) {
                (value <= field.mask).then(|| field.set(state, value))?;
            }
        }
        Some(())
    }
}
