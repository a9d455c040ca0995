//! One controller for each junction. People have a phase of their own, so no vehicle turns across them.

use super::Network;
use crate::Random;
use crate::map::{Crossing, Groups, Map, Signal};
use std::collections::{BTreeMap, BTreeSet};

/// Seconds: for people to start over, and to finish; then for each phase, green, yellow and all red.
const WALK: f32 = 12.0;
const CLEARING: f32 = 5.0;
const GREEN: [f32; 2] = [21.0, 15.0];
const YELLOW: f32 = 3.0;
const ALL_RED: f32 = 1.0;
/// Metres of road between two junctions with lights under which they share a controller. Out of step,
/// each would pass only as many as that road holds.
const LINKED: f32 = 50.0;
/// Metres from a turn's middle line within which it passes over a crossing.
const OVER: f32 = 1.2;

/// The light at the end of a stretch of road.
#[derive(Clone, Debug)]
pub struct Light {
    /// It is open while the light is green.
    phase: Signal,
    /// The crossings that vehicles pass from here. None is open while the light is green or yellow.
    crossings: Vec<u32>,
}

impl Light {
    /// Seconds of green that are left, given the crossings as they are. It is yellow from 0 down to -3.
    #[inline]
    pub fn green_for(&self, crossings: &[Crossing], time: f64) -> f32 {
        self.crossings.iter().map(|&it| crossings[it as usize].signal).fold(
            self.phase.open_for(time),
            |green, signal| {
                let open_for = signal.open_for(time);
                match signal.open {
                    ..=0.0 => green,
                    _ if open_for > 0.01 - CLEARING => f32::MIN,
                    _ => green.min(signal.cycle - signal.open + open_for - YELLOW - ALL_RED),
                }
            },
        )
    }

    /// Whether it is red.
    pub fn is_red(&self, crossings: &[Crossing], time: f64) -> bool {
        self.green_for(crossings, time) < -YELLOW
    }
}

pub(super) fn put_up(map: &mut Map, network: &mut Network) {
    // Members are the stretches that lead into junctions, and then the plan's signals.
    let stretches = network.stretches.len() as u32;
    let mut junctions = Groups::new(network.stretches.len() + map.plan.signals.len());
    let (mut crossed, mut has_lights) =
        (vec![BTreeSet::new(); stretches as usize], BTreeSet::new());
    let lit: BTreeSet<u32> = map.plan.roads.lights.iter().copied().collect();
    for (at, turn) in (0..).zip(&network.turns) {
        let from = network.lanes[turn.from as usize].stretch;
        for conflict in network.conflicts_of(at) {
            junctions.join([
                from,
                network.lanes[network.turns[conflict.turn as usize].from as usize].stretch,
            ]);
        }
        for (crossing, _) in network
            .lines
            .of(turn.line)
            .iter()
            .flat_map(|it| map.crossings.near(it.point, it.level, OVER))
        {
            junctions.join([from, stretches + map.crossings()[crossing].timing]);
            crossed[from as usize].insert(crossing as u32);
        }
        has_lights.extend(
            (!crossed[from as usize].is_empty() || turn.nodes.iter().any(|it| lit.contains(it)))
                .then_some(from),
        );
    }
    let lit_junctions = |junctions: &mut Groups| -> BTreeSet<u32> {
        has_lights.iter().map(|&it| junctions.of(it)).collect()
    };
    let apart = lit_junctions(&mut junctions);
    let mut pairs: Vec<[u32; 2]> = (network.turns.iter())
        .map(|turn| [turn.from, turn.to].map(|lane| network.lanes[lane as usize].stretch))
        .filter(|&[_, to]| network.stretches[to as usize].length < LINKED)
        .collect();
    pairs.retain(|pair| pair.iter().all(|&it| apart.contains(&junctions.of(it))));
    pairs.into_iter().for_each(|pair| _ = junctions.join(pair));
    let has_lights = lit_junctions(&mut junctions);
    let mut approaches = BTreeMap::<u32, Vec<u32>>::new();
    for stretch in (0..stretches).filter(|&it| !network.stretches[it as usize].turns.is_empty()) {
        let junction = junctions.of(stretch);
        has_lights
            .contains(&junction)
            .then(|| approaches.entry(junction).or_default().push(stretch));
    }

    for (junction, approaches) in approaches {
        let heading = |stretch: u32| {
            let line = network.lanes[network.stretches[stretch as usize].lanes.start as usize].line;
            (network.lines.at(line, line.length).point
                - network.lines.at(line, line.length - 3.0).point)
                .normalize_or_zero()
        };
        let main = approaches
            .iter()
            .copied()
            .max_by_key(|&it| network.stretches[it as usize].priority)
            .map(heading)
            .unwrap_or_default();
        let phases: Vec<bool> =
            approaches.iter().map(|&it| heading(it).dot(main).abs() < 0.7).collect();
        let count = 1 + usize::from(phases.contains(&true));
        let crossings: BTreeSet<u32> =
            approaches.iter().flat_map(|&it| &crossed[it as usize]).copied().collect();
        let walking = match crossings.first().filter(|_| !map.plan.roads.times_signals) {
            Some(&first) => map.crossings()[first as usize].signal,
            None => {
                let open = if crossings.is_empty() { 0.0 } else { WALK };
                let cycle = open + CLEARING + count as f32 * (GREEN[count - 1] + YELLOW + ALL_RED);
                let offset = Random::keyed(0, "junction", &[junction]).between(0.0, cycle);
                Signal { cycle, open, offset, __non_exhaustive: () }
            }
        };
        if map.plan.roads.times_signals {
            crossings.iter().for_each(|&it| {
                map.plan.signals[map.crossings.all()[it as usize].timing as usize] = walking
            });
        }
        let share = (walking.cycle - walking.open - CLEARING) / count as f32;
        for (stretch, is_second) in approaches.into_iter().zip(phases) {
            let offset =
                walking.offset + walking.open + CLEARING + if is_second { share } else { 0.0 };
            network.stretches[stretch as usize].light = Some(network.lights.len() as u32);
            let phase = Signal { open: share - YELLOW - ALL_RED, offset, ..walking };
            network.lights.push(Light {
                phase,
                crossings: crossed[stretch as usize].iter().copied().collect(),
            });
        }
    }
    map.crossings.retime(&map.plan.signals);
}
