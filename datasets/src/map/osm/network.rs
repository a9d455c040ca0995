//! The walkers' network while it is being put together and tidied.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub(super) ends: [u32; 2],
    /// Metres.
    pub(super) width: f32,
    pub(super) level: i8,
    pub(super) tags: u32,
    pub(super) signalled: bool,
    /// Kept only where nothing else connects its ends.
    pub(super) spare: bool,
}

impl Edge {
    pub(super) fn beyond(&self, node: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == node)]
    }
}

#[derive(Debug, Default)]
pub(super) struct Network {
    pub(super) nodes: Vec<Vec2>,
    pub(super) edges: Vec<Edge>,
    /// A node of the extract, and one at which its ways now end: itself, or a corner beside it.
    pub(super) stand_ins: Vec<(u32, u32)>,
}

impl Network {
    pub(super) fn add_node(&mut self, position: Vec2) -> u32 {
        self.nodes.push(position);
        self.nodes.len() as u32 - 1
    }

    pub(super) fn at(&self, node: u32) -> Vec2 {
        self.nodes[node as usize]
    }

    pub(super) fn span(&self, edge: &Edge) -> Vec2 {
        self.at(edge.ends[1]) - self.at(edge.ends[0])
    }

    pub(super) fn meetings(&self) -> Meetings {
        Meetings::new(self.nodes.len(), self.edges.iter().map(|edge| edge.ends))
    }

    /// Moves each edge's ends to other nodes, and drops the edges that this empties or doubles.
    pub(super) fn redirect(&mut self, mut to: impl FnMut(u32) -> u32) {
        self.edges.iter_mut().for_each(|edge| edge.ends = edge.ends.map(&mut to));
        self.stand_ins.iter_mut().for_each(|(_, node)| *node = to(*node));
        self.edges.retain(|edge| edge.ends[0] != edge.ends[1]);
        let key = |&Edge { ends: [a, b], level, .. }: &Edge| (a.min(b), a.max(b), level);
        self.edges.sort_by_key(|edge| (key(edge), edge.spare, !edge.signalled));
        self.edges.dedup_by_key(|edge| key(edge));
    }
}

/// Which edges meet at each node.
pub(super) struct Meetings {
    starts: Vec<u32>,
    edges: Vec<u32>,
}

impl Meetings {
    pub(super) fn new(nodes: usize, ends: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut pairs: Vec<(u32, u32)> =
            ends.zip(0..).flat_map(|(ends, edge)| ends.map(|node| (node, edge))).collect();
        pairs.sort_unstable();
        let mut starts = vec![0; nodes + 1];
        pairs.iter().for_each(|&(node, _)| starts[node as usize + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        Self { starts, edges: pairs.into_iter().map(|(_, edge)| edge).collect() }
    }

    /// No edges meet at a node that was added later.
    pub(super) fn at(&self, node: u32) -> &[u32] {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => &self.edges[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The other edge at a node where exactly two meet.
    pub(super) fn onward(&self, node: u32, edge: u32) -> Option<u32> {
        let &[a, b] = self.at(node) else { return None };
        Some(if a == edge { b } else { a })
    }
}
