//! The lane graph, in flat arrays: the plan's streets, and lanes from gate to gate across floors.

use super::mesh::Cell;
use super::{CLEARANCE, LinkKind, Map, nearest_on_segment};
use crate::Problem;
use glam::Vec2;

/// A straight way between two nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lane {
    pub(crate) ends: [u32; 2],
    /// Metres: a street's width, or the narrowest point of the way across a cell.
    pub width: f32,
    /// Metres.
    pub length: f32,
    /// A mask over the plan's tags.
    pub tags: u32,
    cell: u32,
    /// The level that it is on.
    pub level: i8,
    /// Walked only from its first end to its second.
    pub one_way: bool,
    /// Routes avoid it: it crosses a floor that has streets drawn on it.
    pub(crate) last_resort: bool,
    /// It is an off-mesh link, whose length is the metres that one walks in its time.
    pub(crate) is_ride: bool,
}

/// Others in its cell that a street node is joined to, besides those that are joined to it.
const MOST_NEIGHBOURS: usize = 64;
const NO_CELL: u32 = u32::MAX;
/// Metres per second: what a route counts for the time on a link.
const WALKING: f32 = 1.4;

impl Lane {
    /// Whether it crosses a floor, where people walk straight at what they see and not along it.
    pub fn is_open(&self) -> bool {
        self.cell != NO_CELL
    }

    #[inline]
    pub(crate) fn cell(&self) -> Option<u32> {
        self.is_open().then_some(self.cell)
    }
}

/// A lane and a direction along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link(pub(crate) u32);

impl Link {
    #[inline]
    pub(crate) fn new(lane: u32, backward: bool) -> Self {
        Self(lane << 1 | u32::from(backward))
    }

    #[inline]
    pub(crate) fn lane(self) -> u32 {
        self.0 >> 1
    }
}

#[derive(Debug, Default)]
pub(crate) struct LaneGraph {
    pub(crate) lanes: Vec<Lane>,
    /// The plan's nodes, its landings and the ends of its links, then the middles of gates, then the centres of dead-end cells.
    positions: Vec<Vec2>,
    first_gate: u32,
    /// `links[first_link[node]..first_link[node + 1]]` leave `node`.
    first_link: Vec<u32>,
    links: Vec<Link>,
    /// `lanes[first_lane[cell]..first_lane[cell + 1]]` join the cell's gates.
    first_lane: Vec<u32>,
    /// Nodes with different numbers here are not joined, whatever the directions and tags.
    islands: Vec<u32>,
}

impl LaneGraph {
    pub(super) fn new(map: &Map) -> Result<Self, Problem> {
        let (plan, mesh) = (&map.plan, &map.mesh);
        let mut positions = plan.nodes.clone();
        positions.extend(plan.landings.iter().map(|landing| landing.point));
        positions.extend(plan.links.iter().flat_map(|link| link.ends));
        let first_gate = positions.len() as u32;
        positions.extend(mesh.gates.iter().map(|[a, b]| a.midpoint(*b)));
        let mut graph = Self { positions, first_gate, ..Self::default() };
        for street in &plan.streets {
            graph.lanes.push(Lane {
                ends: street.ends,
                width: street.width,
                length: graph.distance(street.ends),
                tags: street.tags,
                cell: NO_CELL,
                level: street.level,
                one_way: street.one_way,
                last_resort: false,
                is_ride: false,
            });
        }
        graph.add_rides(map)?;
        for (index, cell) in mesh.cells.iter().enumerate() {
            graph.first_lane.push(graph.lanes.len() as u32);
            graph.cross_cell(index as u32, cell);
        }
        graph.first_lane.push(graph.lanes.len() as u32);
        graph.join_streets_to_floors(map);
        graph.lanes.shrink_to_fit();
        graph.index_links();
        graph.find_islands();
        Ok(graph)
    }

    /// A lane for each link, straight after the streets'.
    fn add_rides(&mut self, map: &Map) -> Result<(), Problem> {
        let first = self.first_gate - 2 * map.plan.links.len() as u32;
        for (index, link) in (0..).zip(&map.plan.links) {
            let node = |end: usize| {
                let (point, level) = (link.ends[end], link.levels[end]);
                let streets = map.streets.near(point, 1.0).map(|at| &map.plan.streets[at]);
                let mut nodes = streets.filter(|it| it.level == level).flat_map(|it| it.ends);
                let on_floor = map
                    .mesh
                    .cell_at(point, level, CLEARANCE + 0.3)
                    .map(|_| first + 2 * index + end as u32);
                on_floor.or_else(|| nodes.find(|&node| self.position(node).distance(point) <= 1.0)).ok_or_else(|| {
                    Problem::new(format!("link {index} has an end on level {level} that is on no floor, and at the end of no street"))
                })
            };
            let (ends, waits) =
                ([node(0)?, node(1)?], if link.kind == LinkKind::Lift { 2.0 } else { 1.0 });
            self.lanes.push(Lane {
                ends,
                width: f32::INFINITY,
                length: (WALKING * link.seconds * waits).max(self.distance(ends)),
                tags: link.tags,
                cell: NO_CELL,
                level: link.levels[0],
                one_way: link.one_way,
                last_resort: false,
                is_ride: true,
            });
        }
        Ok(())
    }

    pub(crate) fn nodes(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub(crate) fn position(&self, node: u32) -> Vec2 {
        self.positions[node as usize]
    }

    #[inline]
    pub(crate) fn prefetch_end(&self, link: Link) {
        self.lane(link)
            .ends
            .into_iter()
            .for_each(|node| crate::prefetch(&self.positions, node as usize));
    }

    /// The index into the mesh's gates that `node` would have, if it is not one of the plan's.
    #[inline]
    pub(crate) fn gate(&self, node: u32) -> Option<usize> {
        node.checked_sub(self.first_gate).map(|gate| gate as usize)
    }

    #[inline]
    pub(crate) fn lane(&self, link: Link) -> &Lane {
        &self.lanes[link.lane() as usize]
    }

    /// The nodes that `link` runs from and to.
    #[inline]
    pub(crate) fn ends(&self, link: Link) -> [u32; 2] {
        let (ends, backward) = (self.lane(link).ends, (link.0 & 1) as usize);
        [ends[backward], ends[1 - backward]]
    }

    #[inline]
    pub(crate) fn leaving(&self, node: u32) -> &[Link] {
        let node = node as usize;
        &self.links[self.first_link[node] as usize..self.first_link[node + 1] as usize]
    }

    /// The lanes between a cell's gates: at least one.
    pub(crate) fn across(&self, cell: u32) -> std::ops::Range<u32> {
        self.first_lane[cell as usize]..self.first_lane[cell as usize + 1]
    }

    /// The nodes by which a lane's street or cell is entered and left, some more than once.
    pub(crate) fn ports(&self, lane: u32) -> impl Iterator<Item = u32> {
        let cell = self.lanes[lane as usize].cell();
        let gates = cell
            .map_or(lane..lane + 1, |cell| self.across(cell))
            .flat_map(|lane| self.lanes[lane as usize].ends);
        // Every other port of a cell is joined to each of its gates.
        let leaving = gates.clone().take(1).flat_map(|gate| self.leaving(gate));
        let within = leaving.filter(move |&&link| cell.is_some() && self.lane(link).cell() == cell);
        gates.chain(within.map(|&link| self.ends(link)[1]))
    }

    pub(crate) fn island(&self, lane: u32) -> u32 {
        self.islands[self.lanes[lane as usize].ends[0] as usize]
    }

    /// The point of a lane's centre line nearest to `point`.
    #[inline]
    pub(crate) fn nearest_on(&self, lane: u32, point: Vec2) -> Vec2 {
        let [from, to] = self.lanes[lane as usize].ends;
        nearest_on_segment(self.position(from), self.position(to), point)
    }

    fn distance(&self, [a, b]: [u32; 2]) -> f32 {
        self.position(a).distance(self.position(b))
    }

    fn open_lane(&mut self, ends: [u32; 2], width: f32, index: u32, cell: &Cell) {
        self.lanes.push(Lane {
            ends,
            width,
            length: self.distance(ends),
            tags: cell.tags,
            cell: index,
            level: cell.level,
            one_way: false,
            last_resort: cell.prefer_streets,
            is_ride: false,
        });
    }

    fn cross_cell(&mut self, index: u32, cell: &Cell) {
        let nodes = cell.gates.map(|gate| gate.map(|gate| self.first_gate + gate));
        if nodes.iter().flatten().count() < 2 {
            self.positions.push(cell.centre());
            let centre = self.nodes() as u32 - 1;
            let gate = nodes.into_iter().flatten().next().unwrap_or(centre);
            return self.open_lane([gate, centre], f32::INFINITY, index, cell);
        }
        for side in 0..3 {
            let (next, far) = ((side + 1) % 3, (side + 2) % 3);
            let (Some(from), Some(to)) = (nodes[side], nodes[next]) else { continue };
            // Everyone on this lane passes between the corner that its gates share and the far edge.
            let [a, corner, b] = [side, next, far].map(|corner| cell.corners[corner]);
            let gap = match nodes[far] {
                None => nearest_on_segment(a, b, corner).distance(corner),
                Some(_) => corner.distance(a).min(corner.distance(b)),
            };
            self.open_lane([from, to], gap + 2.0 * CLEARANCE, index, cell);
        }
    }

    /// Links each landing, end of a link, and street node on a floor or at its edge, to the gates of the
    /// cell there and to the others in that cell.
    fn join_streets_to_floors(&mut self, map: &Map) {
        if map.mesh.cells.is_empty() {
            return;
        }
        let mut mouths: Vec<_> = map
            .plan
            .streets
            .iter()
            .flat_map(|s| s.ends.map(|node| (node, s.level, s.width)))
            .collect();
        mouths.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
        mouths.dedup_by_key(|&mut (node, level, _)| (node, level));
        let landings = map.plan.landings.iter().map(|landing| landing.levels.to_vec());
        let ends = map.plan.links.iter().flat_map(|link| link.levels).map(|level| vec![level]);
        for (node, levels) in (map.plan.nodes.len() as u32..).zip(landings.chain(ends)) {
            mouths.extend(levels.into_iter().map(|level| (node, level, f32::INFINITY)));
        }
        let mut joined = Vec::new();
        for (node, level, width) in mouths {
            let at = self.position(node);
            let reach = CLEARANCE + if width.is_finite() { (width / 4.0).max(0.3) } else { 0.3 };
            let Some(index) = map.mesh.cell_at(at, level, reach) else { continue };
            let cell = &map.mesh.cells[index as usize];
            if !map.in_sight(at, cell.inside(at), level) {
                continue;
            }
            let mut ports: Vec<u32> =
                self.across(index).flat_map(|lane| self.lanes[lane as usize].ends).collect();
            ports.sort_unstable();
            ports.dedup();
            for port in ports {
                self.open_lane([node, port], width, index, cell);
            }
            joined.push((index, node, width));
        }
        joined.sort_by_key(|it| it.0);
        for together in joined.chunk_by(|a, b| a.0 == b.0) {
            for (at, &(cell, node, width)) in together.iter().enumerate() {
                for &(_, other, other_width) in together[at + 1..].iter().take(MOST_NEIGHBOURS) {
                    self.open_lane(
                        [node, other],
                        width.min(other_width),
                        cell,
                        &map.mesh.cells[cell as usize],
                    );
                }
            }
        }
    }

    fn index_links(&mut self) {
        let mut links: Vec<Link> = (0..self.lanes.len() as u32)
            .flat_map(|lane| [Link::new(lane, false), Link::new(lane, true)])
            .filter(|&link| link.0 & 1 == 0 || !self.lane(link).one_way)
            .collect();
        links.sort_by_key(|&link| self.ends(link)[0]);
        self.first_link = vec![0; self.nodes() + 1];
        for &link in &links {
            let from = self.ends(link)[0] as usize;
            self.first_link[from + 1] += 1;
        }
        for node in 0..self.nodes() {
            self.first_link[node + 1] += self.first_link[node];
        }
        self.links = links;
    }

    fn find_islands(&mut self) {
        let mut islands = super::Groups::new(self.nodes());
        for lane in &self.lanes {
            islands.join(lane.ends);
        }
        self.islands = (0..self.nodes() as u32).map(|node| islands.of(node)).collect();
    }
}
