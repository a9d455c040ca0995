//! One tick of a tree for one agent.

use super::{Compiled, Kind, Node, Status};
use crate::goal::crowd::Situation;
use Status::{Failure, Running, Skipped, Success};

/// What `Achieve` leaves do, given their node numbers.
pub(super) trait Leaves {
    fn tick(&mut self, node: usize, resumed: bool) -> Status;
    fn halt(&mut self, node: usize);
}

pub(super) struct Run<'a, L> {
    tree: &'a Compiled,
    state: &'a mut [u32],
    situation: &'a Situation<'a>,
    leaves: L,
    /// Whether a node gave `Running` only to let reactive nodes above it look again.
    yielded: bool,
}

/// A sequence's memory: its place, above a bit that is set once a child has not been skipped.
const ANY_TICKED: u32 = 1;

impl<'a, L: Leaves> Run<'a, L> {
    pub(super) fn new(
        tree: &'a Compiled,
        state: &'a mut [u32],
        situation: &'a Situation<'a>,
        leaves: L,
    ) -> Self {
        Self { tree, state, situation, leaves, yielded: false }
    }

    /// The root's status, and whether any node yielded.
    pub(super) fn tick_root(&mut self) -> (Status, bool) {
        (self.tick(0), self.yielded)
    }

    fn is_running(&self, index: usize) -> bool {
        self.tree.nodes[index].running.get(self.state) == 1
    }

    fn tick(&mut self, index: usize) -> Status {
        let (tree, view) = (self.tree, &self.situation.view);
        let node = &tree.nodes[index];
        let resumed = node.running.get(self.state) == 1;
        if !resumed {
            if let Some(gate) = node.gates.iter().find(|gate| tree.program.holds(gate.0, view)) {
                return gate.1;
            }
        } else if !tree.program.holds(node.keep, view) {
            self.halt(index);
            return Skipped;
        }
        let status = self.body(index, node, resumed);
        match (status, node.kind) {
            (Skipped, Kind::RunOnce { .. }) if node.memory.get(self.state) != 0 => {}
            // In BehaviorTree.CPP a node whose children were skipped counts as running until its
            // parent resets it, so its pre-conditions are not checked again meanwhile.
            (Running | Skipped, _) => node.running.set(self.state, 1),
            _ if resumed || !node.children.is_empty() => self.stop(node),
            _ => {}
        }
        status
    }

    fn body(&mut self, index: usize, node: &Node, resumed: bool) -> Status {
        match node.kind {
            Kind::Check(test) if self.tree.program.holds(test, &self.situation.view) => Success,
            Kind::Check(_) => Failure,
            Kind::Constant(status) => status,
            Kind::Request { ends: false, .. } => Running,
            Kind::Request { ends: true, .. } => self.leaves.tick(index, resumed),
            Kind::Ordered { go_on } => self.in_order(node, go_on, false),
            Kind::Memory { star } => self.in_order(node, Success, !star),
            Kind::Reactive { go_on } => self.reactive(node, go_on),
            Kind::Parallel { successes, failures, skipped_succeed } => {
                self.parallel(node, successes, failures, skipped_succeed)
            }
            Kind::ParallelAll { failures } => self.parallel_all(node, failures),
            Kind::Map { success, failure } => match self.tick(node.children[0]) {
                Success => success,
                Failure => failure,
                other => other,
            },
            Kind::KeepRunning if self.tick(node.children[0]) == Failure => Failure,
            Kind::KeepRunning => Running,
            Kind::Loop { go_on, times } => self.repeat(node, go_on, times),
            Kind::Timeout { steps } if self.elapsed(node, resumed) >= steps => Failure,
            Kind::Delay { steps } if self.elapsed(node, resumed) < steps => Running,
            Kind::Timeout { .. } | Kind::Delay { .. } => {
                node.children.first().map_or(Success, |&child| self.tick(child))
            }
            Kind::RunOnce { then_skip } => self.once(node, then_skip),
        }
    }

    fn halt(&mut self, index: usize) {
        let node = &self.tree.nodes[index];
        if node.running.get(self.state) == 0 {
            return;
        }
        match node.kind {
            Kind::Request { .. } => self.leaves.halt(index),
            Kind::Memory { star: true } | Kind::Loop { .. } => node.memory.set(self.state, 0),
            _ => {}
        }
        self.stop(node);
    }

    /// Halts the running children, left to right, and forgets all that does not outlast a run.
    fn stop(&mut self, node: &Node) {
        for &child in &node.children {
            self.halt(child);
            self.tree.nodes[child].finished.set(self.state, 0);
        }
        node.running.set(self.state, 0);
        if !matches!(node.kind, Kind::Memory { .. } | Kind::RunOnce { .. } | Kind::Loop { .. }) {
            node.memory.set(self.state, 0);
        }
    }

    fn in_order(&mut self, node: &Node, go_on: Status, yields: bool) -> Status {
        let memory = node.memory.get(self.state);
        // Children passed in an earlier run count as ticked.
        let earlier = memory > ANY_TICKED && node.running.get(self.state) == 0;
        let mut ticked = memory & ANY_TICKED | u32::from(earlier);
        for (place, &child) in node.children.iter().enumerate().skip(memory as usize >> 1) {
            let fresh = !self.is_running(child);
            let status = self.tick(child);
            if status == go_on {
                ticked = ANY_TICKED;
                if yields && fresh && place + 1 < node.children.len() {
                    node.memory.set(self.state, (place as u32 + 1) << 1 | ticked);
                    self.yielded = true;
                    return Running;
                }
            } else if status != Skipped {
                node.memory.set(self.state, (place as u32) << 1 | ticked);
                return status;
            }
        }
        self.stop(node);
        node.memory.set(self.state, 0);
        if ticked == ANY_TICKED { go_on } else { Skipped }
    }

    fn reactive(&mut self, node: &Node, go_on: Status) -> Status {
        let mut outcome = Skipped;
        for (place, &child) in node.children.iter().enumerate() {
            match self.tick(child) {
                Running => {
                    node.children[place + 1..].iter().for_each(|&later| self.halt(later));
                    return Running;
                }
                Skipped => self.halt(child),
                status if status == go_on => outcome = go_on,
                status => return status,
            }
        }
        outcome
    }

    /// Ticks a child of a parallel node unless it has finished, and counts its status.
    fn tick_beside(&mut self, child: usize, tally: &mut Tally) {
        let finished = self.tree.nodes[child].finished;
        if finished.get(self.state) != 0 {
            return;
        }
        let status = self.tick(child);
        finished.set(self.state, stored(status));
        tally.successes += u32::from(status == Success);
        tally.failures += u32::from(status == Failure);
        tally.skipped += u32::from(status == Skipped);
    }

    fn tally(&self, node: &Node) -> Tally {
        let count = |status| {
            let finished = node.children.iter().map(|&child| self.tree.nodes[child].finished);
            finished.filter(|field| field.get(self.state) == stored(status)).count() as u32
        };
        Tally { successes: count(Success), failures: count(Failure), skipped: 0 }
    }

    fn parallel(&mut self, node: &Node, successes: u32, failures: u32, lenient: bool) -> Status {
        let children = node.children.len() as u32;
        let mut tally = self.tally(node);
        for &child in &node.children {
            self.tick_beside(child, &mut tally);
            if tally.successes + if lenient { tally.skipped } else { 0 } >= successes {
                return Success;
            }
            if children - tally.failures < successes || tally.failures == failures {
                return Failure;
            }
        }
        if tally.skipped == children { Skipped } else { Running }
    }

    fn parallel_all(&mut self, node: &Node, failures: u32) -> Status {
        let children = node.children.len() as u32;
        let mut tally = self.tally(node);
        node.children.iter().for_each(|&child| self.tick_beside(child, &mut tally));
        if tally.skipped == children {
            Skipped
        } else if tally.skipped + tally.successes + tally.failures < children {
            Running
        } else if tally.failures >= failures {
            Failure
        } else {
            Success
        }
    }

    fn repeat(&mut self, node: &Node, go_on: Status, times: Option<u32>) -> Status {
        let child = node.children[0];
        let mut done = node.memory.get(self.state);
        let more = |done| times.is_none_or(|times| done < times);
        let mut outcome = go_on;
        while outcome == go_on && more(done) {
            let fresh = !self.is_running(child);
            outcome = self.tick(child);
            done += u32::from(outcome == go_on);
            if outcome == go_on && fresh && more(done) {
                self.yielded = true;
                outcome = Running;
            }
        }
        // A skipped child leaves the count as it was.
        if outcome == Skipped {
            self.halt(child);
        }
        node.memory.set(self.state, if matches!(outcome, Running | Skipped) { done } else { 0 });
        outcome
    }

    /// Steps since the node started.
    fn elapsed(&mut self, node: &Node, resumed: bool) -> u32 {
        if !resumed {
            node.memory.set(self.state, self.situation.now);
        }
        self.situation.now.wrapping_sub(node.memory.get(self.state))
    }

    fn once(&mut self, node: &Node, then_skip: bool) -> Status {
        match node.memory.get(self.state) {
            0 => {
                let status = self.tick(node.children[0]);
                node.memory.set(self.state, stored(status));
                status
            }
            _ if then_skip => Skipped,
            held if held == stored(Success) => Success,
            _ => Failure,
        }
    }
}

struct Tally {
    successes: u32,
    failures: u32,
    skipped: u32,
}

/// A final status in two bits; 0 for any other.
fn stored(status: Status) -> u32 {
    match status {
        Success => 1,
        Failure => 2,
        Running | Skipped => 0,
    }
}
