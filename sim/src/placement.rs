//! Where each member of a group starts.

use crate::{Group, Scenario, Start};
use std::collections::HashMap;
use throng_layers::map::{Map, Region};
use throng_layers::{Problem, Random, Vec2};

/// A position and its level.
pub(crate) type Spot = (Vec2, i8);

/// The share of the ground that equal discs cover at best, a little under the hexagonal 0.907.
const TIGHTEST: f64 = 0.88;
/// Misses in a row after which random placing has jammed.
const PATIENCE: usize = 400;
/// Metres left between bodies.
const GAP: f32 = 0.01;

/// Every group's spots. Those who enter at one time do not overlap, unless told to.
pub(crate) fn place(scenario: &Scenario, seed: u64) -> Result<Vec<Vec<Spot>>, Problem> {
    let radii = scenario
        .groups
        .iter()
        .flat_map(|group| (0..=group.companions.len()).map(|rank| group.radius_of(rank)));
    let widest = radii.fold(0.0, f32::max);
    let mut order: Vec<usize> = (0..scenario.groups.len()).collect();
    let given = |group: &Group| matches!(group.start, Start::Positions(_));
    order
        .sort_by_key(|&at| (scenario.groups[at].enters_at.to_bits(), !given(&scenario.groups[at])));
    let any_random = !scenario.groups.iter().all(given);

    let mut spots = vec![Vec::new(); order.len()];
    for together in
        order.chunk_by(|&a, &b| scenario.groups[a].enters_at == scenario.groups[b].enters_at)
    {
        let mut taken = Taken::new(&scenario.map, widest);
        for &index in together {
            let group = &scenario.groups[index];
            let mut random = Random::keyed(seed, "placement", &[index as u32]);
            let mut own = (!group.rate.is_empty()).then(|| Taken::new(&scenario.map, widest));
            let taken = own.as_mut().unwrap_or(&mut taken);
            let placed = place_group(
                &scenario.map,
                (group, &group.party_sizes(seed, index)),
                taken,
                &mut random,
            );
            spots[index] = placed.map_err(|problem| problem.at(&group.origin))?;
            if any_random && given(group) {
                spots[index].iter().for_each(|&spot| taken.add(spot, group.radius));
            }
        }
    }
    Ok(spots)
}

fn place_group(
    map: &Map,
    (group, sizes): (&Group, &[u8]),
    taken: &mut Taken<'_>,
    random: &mut Random,
) -> Result<Vec<Spot>, Problem> {
    let (radius, level, count) = (group.radius, group.level, group.start.count());
    let region = match &group.start {
        Start::Positions(positions) => {
            let spots = positions.iter().zip(in_turn(&group.position_levels, level));
            return spots.map(|(&at, level)| walkable(map, "position", at, level)).collect();
        }
        Start::Area { rings, .. } => Some(region(map, "start area", rings, level)?),
        Start::Anywhere { .. } => None,
    };
    let size = region.as_ref().map_or(map.walkable_area(), Region::size);
    let too_many = || {
        Problem::new(format!(
            "{count} agents of radius {radius} m cannot fit in {size:.0} m² of walkable ground; \
             use fewer agents or a larger area"
        ))
    };
    if group.rate.is_empty()
        && count as f64 * f64::from(std::f32::consts::PI * radius * radius) > TIGHTEST * size
    {
        return Err(too_many());
    }
    let has_room = |&(point, level): &Spot| {
        region.as_ref().is_none_or(|region| region.contains(point))
            && map.has_room(point, level, radius)
    };
    let draw = |random: &mut Random| match region.as_ref().map(Region::bounds) {
        Some([low, high]) => (low + (high - low) * Vec2::new(random.unit(), random.unit()), level),
        None => map.random_point(random),
    };
    let [low, high] = region.as_ref().map_or_else(|| map.bounds(), Region::bounds);
    let sparseness =
        region.as_ref().map_or(1.0, |_| f64::from((high - low).element_product()) / size);
    let patience = (PATIENCE as f64 * sparseness.min(1e3)) as usize;

    let (mut spots, before) = (Vec::with_capacity(count), taken.bodies.len());
    if !sizes.is_empty() || !group.rate.is_empty() {
        for size in sizes.iter().map(|&size| usize::from(size)).chain(std::iter::repeat(1)) {
            if spots.len() == count {
                return Ok(spots);
            }
            let mut heads = (0..patience).map(|_| draw(random)).filter(has_room);
            heads
                .find(|&head| taken.seat_party(group, (head, size), &mut spots))
                .ok_or_else(too_many)?;
            // Those who come at a rate have the ground to themselves, one party after another.
            if !group.rate.is_empty() {
                taken.forget_since(before);
            }
        }
    }
    while spots.len() < count {
        let mut tries = (0..patience).map(|_| draw(random));
        let Some(spot) = tries.find(|spot| taken.is_free(*spot, radius) && has_room(spot)) else {
            break;
        };
        taken.add(spot, radius);
        spots.push(spot);
    }
    if spots.len() < count {
        // Random placing jams at about 55% cover. A lattice goes on to nearly 90%.
        taken.forget_since(before);
        let free = |spot: &Spot| taken.is_free(*spot, radius) && has_room(spot);
        spots = lattice([low, high], radius).map(|point| (point, level)).filter(free).collect();
        for index in 0..count.min(spots.len()) {
            let other = index + random.below((spots.len() - index) as u32) as usize;
            spots.swap(index, other);
        }
        spots.truncate(count);
        spots.iter().for_each(|&spot| taken.add(spot, radius));
    }
    // Neighbours in space become neighbours in memory.
    spots.sort_by_cached_key(|&(point, _)| z_order(point - low));
    if spots.len() == count { Ok(spots) } else { Err(too_many()) }
}

/// Points that spread evenly from `centre` out to so many metres.
pub(crate) fn spiral(centre: Vec2, metres: f32) -> impl Iterator<Item = Vec2> {
    const POINTS: u32 = 64;
    /// A turn by the golden angle.
    const TURN: Vec2 = Vec2::new(-0.737_368_9, 0.675_490_3);
    let headings = std::iter::successors(Some(Vec2::X), |heading| Some(heading.rotate(TURN)));
    (0..POINTS)
        .zip(headings)
        .map(move |(at, it)| centre + it * (metres * (at as f32 / POINTS as f32).sqrt()))
}

/// `levels` over and over, or `usual` if there are none.
pub(crate) fn in_turn(levels: &[i8], usual: i8) -> impl Iterator<Item = i8> {
    levels.iter().copied().cycle().chain(std::iter::repeat(usual))
}

/// Words for a level, on a map that has several.
fn on_level(map: &Map, level: i8) -> String {
    let is_plain = level == 0 && map.areas().iter().all(|area| area.level == 0);
    if is_plain { String::new() } else { format!(" of level {level}") }
}

pub(crate) fn walkable(map: &Map, what: &str, point: Vec2, level: i8) -> Result<Spot, Problem> {
    if map.contains(point, level) {
        return Ok((point, level));
    }
    let [x, y] = [0, 1].map(|axis| map.plan().origin[axis] + f64::from(point[axis]));
    Err(Problem::new(format!(
        "the {what} ({x:.2}, {y:.2}) is outside the walkable area{}",
        on_level(map, level)
    )))
}

pub(crate) fn region(
    map: &Map,
    what: &str,
    rings: &[Vec<Vec2>],
    level: i8,
) -> Result<Region, Problem> {
    Region::new(map, rings, level).ok_or_else(|| {
        Problem::new(format!(
            "the {what} does not overlap the walkable area{}",
            on_level(map, level)
        ))
    })
}

/// Touching discs in a hexagonal pattern, or none if the box is too large to try them all.
fn lattice([low, high]: [Vec2; 2], radius: f32) -> impl Iterator<Item = Vec2> {
    const MOST_POINTS: f32 = 2e7;
    let pitch = Vec2::new(1.0, 0.866_03) * (2.0 * radius + 1.5 * GAP);
    let span = ((high - low) / pitch).ceil();
    let span =
        if span.element_product() <= MOST_POINTS { span.as_uvec2() } else { Default::default() };
    (0..span.y).flat_map(move |row| {
        let shift = (row % 2) as f32 / 2.0;
        (0..span.x).map(move |column| {
            low + radius + GAP + pitch * Vec2::new(column as f32 + shift, row as f32)
        })
    })
}

/// The index of a point's square metre along a Z-shaped curve.
fn z_order(point: Vec2) -> u64 {
    let spread =
        |value: u32| (0..20).fold(0, |bits, bit| bits | u64::from(value >> bit & 1) << (2 * bit));
    spread(point.x as u32) | spread(point.y as u32) << 1
}

/// The bodies placed so far, chained by grid square.
struct Taken<'a> {
    map: &'a Map,
    square: f32,
    reach: f32,
    newest: HashMap<[i32; 2], u32>,
    /// Spot, radius, and the body before it in its square.
    bodies: Vec<(Spot, f32, Option<u32>)>,
}

impl<'a> Taken<'a> {
    fn new(map: &'a Map, widest: f32) -> Self {
        let reach = 2.0 * widest + GAP;
        Self { map, square: 4.0 * reach, reach, newest: HashMap::new(), bodies: Vec::new() }
    }

    fn square_of(&self, point: Vec2) -> [i32; 2] {
        (point / self.square).floor().as_ivec2().to_array()
    }

    fn add(&mut self, spot: Spot, radius: f32) {
        let before = self.newest.insert(self.square_of(spot.0), self.bodies.len() as u32);
        self.bodies.push((spot, radius, before));
    }

    /// Adds a party's spots round `head`, or none if they do not all fit.
    fn seat_party(
        &mut self,
        group: &Group,
        ((head, level), size): (Spot, usize),
        spots: &mut Vec<Spot>,
    ) -> bool {
        let (first, before) = (spots.len(), self.bodies.len());
        for radius in (0..size).map(|rank| group.radius_of(rank)) {
            let fits = |&at: &Vec2| {
                self.is_free((at, level), radius)
                    && self.map.in_sight(head, at, level)
                    && self.map.has_room(at, level, radius)
            };
            let Some(point) = spiral(head, 10.0 * radius.max(group.radius))
                .take(if spots.len() == first { 1 } else { usize::MAX })
                .find(fits)
            else {
                spots.truncate(first);
                self.forget_since(before);
                return false;
            };
            self.add((point, level), radius);
            spots.push((point, level));
        }
        true
    }

    fn forget_since(&mut self, count: usize) {
        for ((point, _), _, before) in self.bodies.split_off(count).into_iter().rev() {
            match before {
                Some(before) => self.newest.insert(self.square_of(point), before),
                None => self.newest.remove(&self.square_of(point)),
            };
        }
    }

    fn is_free(&self, (point, level): Spot, radius: f32) -> bool {
        let [low, high] =
            [point - self.reach, point + self.reach].map(|corner| self.square_of(corner));
        let squares = (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y]));
        let chain = |square| {
            std::iter::successors(self.newest.get(&square).copied(), |&at| {
                self.bodies[at as usize].2
            })
        };
        squares.flat_map(chain).all(|at| {
            let ((other, other_level), other_radius, _) = self.bodies[at as usize];
            let rise = || {
                self.map.meeting_height(point, level) - self.map.meeting_height(other, other_level)
            };
            other.distance(point) >= radius + other_radius + GAP
                || (other_level != level && rise().abs() > 1.7)
        })
    }
}
