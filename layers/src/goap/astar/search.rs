//! The A* loop, in memory that is set aside once.

use super::domain::{Domain, MOST_WORDS};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// States kept for each expansion allowed. A search that needs more gives up.
const NODES_PER_EXPANSION: usize = 8;

/// What walking adds to an operator. The agent's site is part of the state, and starts at 0.
pub(crate) trait Travel {
    /// The site after `operator` and the cost of getting there; `None` if it cannot be done now.
    fn leg(&self, site: u8, operator: u16) -> Option<(u8, u32)>;
}

struct NoTravel;

impl Travel for NoTravel {
    #[inline]
    fn leg(&self, site: u8, _: u16) -> Option<(u8, u32)> {
        Some((site, 0))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    cost: u32,
    parent: u32,
    operator: u16,
    site: u8,
    reached: bool,
    closed: bool,
}

/// Working memory for searches. Running one allocates nothing.
#[derive(Clone, Debug)]
pub struct Search {
    limit: u32,
    expansions: u32,
    gave_up: bool,
    nodes: Vec<Node>,
    /// Each node's words, end to end.
    states: Vec<u64>,
    /// Open addressing. An entry is a search's stamp over a node, so it never needs clearing.
    seen: Vec<u64>,
    stamp: u32,
    /// The estimated total over the node, inverted so that ties go to the newest.
    open: BinaryHeap<Reverse<u64>>,
    steps: Vec<u16>,
}

impl Search {
    /// Memory for searches that give up after `limit` expansions.
    pub fn new(limit: u32) -> Self {
        let nodes = (limit as usize * NODES_PER_EXPANSION).max(512);
        Self {
            limit,
            expansions: 0,
            gave_up: false,
            nodes: Vec::with_capacity(nodes),
            states: Vec::with_capacity(nodes * MOST_WORDS),
            seen: vec![0; (2 * nodes).next_power_of_two()],
            stamp: 0,
            open: BinaryHeap::with_capacity(nodes),
            steps: Vec::with_capacity(limit as usize + 1),
        }
    }

    /// The cost of the cheapest plan from `values`, one for each key of the domain. `None` when
    /// there is no plan, or none within the limit.
    ///
    /// # Panics
    /// If `values` lacks a key that the domain reads.
    pub fn run(&mut self, domain: &Domain, values: &[i32]) -> Option<u32> {
        self.run_with(domain, values, &NoTravel)
    }

    /// The last plan found, as indices into the operators that its domain was made from.
    pub fn steps(&self) -> &[u16] {
        &self.steps
    }

    /// States that the last search expanded.
    pub fn expansions(&self) -> u32 {
        self.expansions
    }

    /// Whether the last search stopped at its limit, so that there may be a plan after all.
    pub fn gave_up(&self) -> bool {
        self.gave_up
    }

    pub(crate) fn run_with(
        &mut self,
        domain: &Domain,
        values: &[i32],
        travel: &impl Travel,
    ) -> Option<u32> {
        self.clear();
        match domain.words {
            1 => self.explore::<1>(domain, values, travel),
            2 => self.explore::<2>(domain, values, travel),
            _ => self.explore::<MOST_WORDS>(domain, values, travel),
        }
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.open.clear();
        self.steps.clear();
        (self.expansions, self.gave_up) = (0, false);
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.seen.fill(0);
            1
        });
    }

    fn explore<const W: usize>(
        &mut self,
        domain: &Domain,
        values: &[i32],
        travel: &impl Travel,
    ) -> Option<u32> {
        self.visit(domain, domain.packed::<W>(values), Node::default())?;
        while let Some(Reverse(entry)) = self.open.pop() {
            let parent = !(entry as u32);
            let node = self.nodes[parent as usize];
            if node.closed {
                continue;
            }
            if node.reached {
                self.trace(parent);
                return Some(node.cost);
            }
            if self.expansions == self.limit {
                self.gave_up = true;
                return None;
            }
            self.expansions += 1;
            self.nodes[parent as usize].closed = true;
            let state = self.state::<W>(parent as usize);
            for step in domain.steps.iter().filter(|step| step.guard.holds(&state, &domain.fields))
            {
                let next = step.applied(state);
                if next != state
                    && let Some((site, walk)) = travel.leg(node.site, step.operator)
                    && let Some(cost) = node.cost.checked_add(step.cost.saturating_add(walk))
                {
                    let operator = step.operator;
                    self.visit(domain, next, Node { cost, parent, operator, site, ..node })?;
                }
            }
        }
        None
    }

    #[inline]
    fn state<const W: usize>(&self, node: usize) -> [u64; W] {
        self.states.as_chunks::<W>().0[node]
    }

    /// Opens `state` unless it is known at no more cost. `None` when memory is full.
    #[inline(always)]
    fn visit<const W: usize>(
        &mut self,
        domain: &Domain,
        state: [u64; W],
        node: Node,
    ) -> Option<()> {
        let hash = state.iter().fold(u64::from(node.site) << 56, |hash, word| {
            (hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let mut bucket = (hash >> (self.seen.len().leading_zeros() + 65 - usize::BITS)) as usize;
        while (self.seen[bucket] >> 32) as u32 == self.stamp {
            let known = self.seen[bucket] as u32 as usize;
            if self.state::<W>(known) == state && self.nodes[known].site == node.site {
                if self.nodes[known].cost <= node.cost {
                    return Some(());
                }
                self.nodes[known].closed = true;
                break;
            }
            bucket = (bucket + 1) & (self.seen.len() - 1);
        }
        let Some((rest, reached)) = domain.estimate(&state) else { return Some(()) };
        if self.nodes.len() >= (self.limit as usize * NODES_PER_EXPANSION).max(512) {
            self.gave_up = true;
            return None;
        }
        let index = self.nodes.len() as u32;
        self.seen[bucket] = u64::from(self.stamp) << 32 | u64::from(index);
        self.nodes.push(Node { reached, ..node });
        self.states.extend_from_slice(&state);
        let total = node.cost.saturating_add(rest);
        self.open.push(Reverse(u64::from(total) << 32 | u64::from(!index)));
        Some(())
    }

    fn trace(&mut self, mut node: u32) {
        while node != 0 {
            self.steps.push(self.nodes[node as usize].operator);
            node = self.nodes[node as usize].parent;
        }
        self.steps.reverse();
    }
}
