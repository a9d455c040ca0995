//! For each option, conditions under which scoring would choose it again.
//!
//! While none of its responses is under some level, the current option's score has a floor. It
//! stays chosen while each rival is held to that floor by its weight, its `when`, or one response.
//! A smooth curve gets a ladder of levels, each with a watch, and an agent rests on the highest that
//! it reaches. The bounds use the arithmetic of the scores, in which more never gives less, so
//! rounding cannot make a watch wrong.

use super::Candidate;
use crate::goal::condition::{Condition, Jump, Watches};
use std::collections::BTreeMap;

/// Levels between responses of 0 and 1. More of them tell closer scores apart, but are left sooner.
const LEVELS: f32 = 16.0;
/// Entries of curves that may be read for one policy. Past this it gets no more watches.
const MOST_READ: usize = 1 << 24;

/// A watch, and the least response with which it can hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rung {
    pub(super) level: f32,
    pub(super) watch: u32,
}

struct Analysis<'a> {
    candidates: &'a [Candidate],
    /// Each one's `when`.
    gates: &'a [Condition],
    watches: Watches,
    read: usize,
}

/// Gives each candidate its ladder. The number is that of the watch for having no option.
pub(super) fn assign(candidates: &mut [Candidate], gates: &[Condition]) -> (Watches, u32) {
    let mut analysis = Analysis { candidates, gates, watches: Watches::default(), read: 0 };
    let ladders: Vec<_> = (0..candidates.len()).map(|index| analysis.ladder(index)).collect();
    let nothing_scores = analysis.rivals_held(None, 0.0);
    let mut watches = analysis.watches;
    let idle = watches.add(nothing_scores);
    candidates.iter_mut().zip(ladders).for_each(|(candidate, ladder)| candidate.ladder = ladder);
    (watches.finish(), idle)
}

/// The least response above zero in each band that the curves reach, rising.
fn levels(candidate: &Candidate) -> Vec<f32> {
    let mut bands = BTreeMap::from([(LEVELS as u32, 1.0_f32)]);
    let responses = candidate.responses.iter().flat_map(|(_, curve)| curve.table());
    for &response in responses.flatten().filter(|&&response| response > 0.0) {
        let least = bands.entry((response * LEVELS) as u32).or_insert(response);
        *least = least.min(response);
    }
    bands.into_values().collect()
}

impl Analysis<'_> {
    fn ladder(&mut self, index: usize) -> Vec<Rung> {
        let candidate = &self.candidates[index];
        let (mut ladder, mut last_floor) = (Vec::new(), 0.0);
        for level in levels(candidate) {
            let floor = candidate.weigh(candidate.responses.iter().map(|_| level), true);
            if floor <= last_floor {
                continue;
            }
            last_floor = floor;
            let reached = candidate.responses.iter().map(|(key, curve)| {
                curve.condition(*key, |response| response >= level).unwrap_or(Condition::NEVER)
            });
            let own = Condition::All(reached.chain([self.gates[index].clone()]).collect());
            let held = self.rivals_held(Some(index), floor);
            let start = self.watches.branch(&own, held, Jump::FALSE);
            ladder.push(Rung { level, watch: self.watches.add(start) });
        }
        ladder
    }

    /// Code that holds only if no option but `current` scores above `floor`.
    fn rivals_held(&mut self, current: Option<usize>, floor: f32) -> Jump {
        let mut held = Jump::TRUE;
        for (index, rival) in self.candidates.iter().enumerate() {
            if Some(index) == current || rival.weight <= floor {
                continue;
            }
            let tables = rival.responses.iter().flat_map(|(_, curve)| curve.table());
            self.read += rival.responses.len() * tables.map(<[f32]>::len).sum::<usize>();
            if self.read > MOST_READ || held == Jump::FALSE {
                return Jump::FALSE;
            }
            let threat = std::iter::once(self.gates[index].clone()).chain(needs(rival, floor));
            held = self.watches.branch(&Condition::All(threat.collect()), Jump::FALSE, held);
        }
        held
    }
}

/// What each key must be for `rival` to score above `floor`, even with its other curves at their peaks.
fn needs(rival: &Candidate, floor: f32) -> Vec<Condition> {
    let peak = |table: &[f32]| table.iter().copied().fold(0.0, f32::max);
    let peaks = rival.responses.iter().map(|(_, curve)| curve.table().map(peak));
    let Some(peaks) = peaks.collect::<Option<Vec<f32>>>() else { return Vec::new() };
    let need = |(index, (key, curve)): (usize, &(_, super::Response))| {
        curve.condition(*key, |response| {
            let best = (0..peaks.len()).map(|at| if at == index { response } else { peaks[at] });
            rival.weigh(best, false) > floor
        })
    };
    rival.responses.iter().enumerate().filter_map(need).collect()
}
