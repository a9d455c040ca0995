//! Finding the stretches of a scenario that may be its busiest.
//!
//! The scenario is run once, and each tick is weighed by what it did and not by the clock, so the
//! same stretches are put forward on any day. Timing them decides between them.

use crate::inputs::{Inputs, cues};
use crate::meter::{Metered, exact};
use crate::trial::Point;
use crate::window::{WARM_UP_S, Window};
use crate::{Harness, choices};
use throng_layers::{Problem, Work};
use throng_reports::results::Stretch;
use throng_reports::statistics::quantile;
use throng_sim::Simulation;

/// Simulated seconds in a stretch, unless asked otherwise.
const STRETCH_S: f64 = 10.0;
/// Simulated seconds at the start in which everyone plans and routes at once, as a level loads.
const LOADING_S: f64 = 3.0;
/// A scenario is followed for at most this long after the last thing that it makes happen.
const LONGEST_QUIET_S: f64 = 600.0;
/// Of stretches this close to the busiest, the earliest is taken, as it is the quickest to reach.
const AS_BUSY: f64 = 0.97;
/// A crowd that is this much larger before it has settled than after is looked at then too.
const DWINDLING: f64 = 1.05;
const MOST_STRETCHES: usize = 4;
/// Roughly the nanoseconds for an agent's turn in each layer. They only rank ticks.
const TURN_NS: [f64; 9] = [20.0, 20.0, 15.0, 10.0, 60.0, 120.0, 2.0, 20.0, 2.0];

/// What each tick of a run did.
#[derive(Default)]
struct Survey {
    loads: Vec<f64>,
    present: Vec<usize>,
}

pub(crate) fn load(simulation: &Simulation, work: &Work) -> f64 {
    let turns = simulation.layer_agents().into_iter().zip(TURN_NS);
    let counted = [
        (work.neighbour_tests, 5.0),
        (work.plan_expansions, 20.0),
        (work.route_expansions, 30.0),
        (work.spawns, 500.0),
    ];
    let counted = counted.into_iter().map(|(count, ns)| count as f64 * ns);
    turns.map(|(agents, ns)| agents as f64 * ns).chain(counted).sum()
}

impl Survey {
    /// The load at `share` of the way up, among the `length` ticks from `start`.
    fn level(&self, start: usize, length: usize, share: f64) -> f64 {
        let mut loads = self.loads[start..self.loads.len().min(start + length)].to_vec();
        loads.sort_by(f64::total_cmp);
        quantile(&loads, share)
    }

    /// Where the stretch with the highest such level starts, from `first` on, of those that hold no cue.
    /// A larger crowd takes longer to come in, so a stretch with only the start of an arrival costs
    /// the same whatever the crowd. What follows a cue has a stretch of its own.
    fn peak(&self, first: usize, length: usize, share: f64, cues: &[usize]) -> Option<usize> {
        let last = self.loads.len().saturating_sub(length);
        let starts = (first.min(last)..=last)
            .step_by(length.div_ceil(10))
            .filter(|&start| !cues.iter().any(|&cue| start < cue && cue < start + length));
        let levels: Vec<_> =
            starts.map(|start| (start, self.level(start, length, share))).collect();
        let highest = levels.iter().map(|&(_, level)| level).fold(0.0, f64::max);
        levels.iter().find(|&&(_, level)| level >= AS_BUSY * highest).map(|&(start, _)| start)
    }

    fn dwindles_before(&self, tick: usize) -> bool {
        let (before, after) = self.present.split_at(tick.min(self.present.len()));
        let [before, after] =
            [before, after].map(|part| part.iter().max().map_or(0.0, |&n| n as f64));
        before > DWINDLING * after
    }
}

pub(crate) fn window_of(stretch: &Stretch) -> Window {
    Window::new(Some(stretch.from_s), Some(stretch.to_s - stretch.from_s))
}

impl Harness {
    /// A few stretches, the likeliest to be the busiest first; or the one that was asked for.
    pub(crate) fn stretches(&self, point: &Point, seed: u64) -> Result<Vec<Stretch>, Problem> {
        let inputs = point.load(seed)?;
        let seconds = point.window.seconds.unwrap_or(STRETCH_S);
        if let Some(from_s) = point.window.warm_up_s {
            return Ok(vec![Stretch { from_s, to_s: from_s + seconds, reason: "as asked".into() }]);
        }
        let survey = self.survey(point, &inputs, seed, seconds)?;
        let dt = exact(inputs.scenario.dt);
        let ticks = |seconds: f64| (seconds / dt).round() as usize;
        let (length, settled) = (ticks(seconds).max(1), ticks(WARM_UP_S));
        let first = match inputs.lives_on() {
            true if survey.dwindles_before(settled) => ticks(LOADING_S),
            true => settled,
            false => 0,
        };
        let cued = cues(&inputs.scenario)
            .map(|cue| (ticks(cue.time_s), format!("the busiest, from when {}", cue.name)));
        let cue_ticks: Vec<usize> = cues(&inputs.scenario).map(|cue| ticks(cue.time_s)).collect();
        let peaks = [0.99, 0.5]
            .into_iter()
            .filter_map(|share| survey.peak(first, length, share, &cue_ticks))
            .map(|start| (start, "the busiest".into()));

        let mut found: Vec<(usize, String)> =
            cued.filter(|cue| cue.0 < survey.loads.len()).collect();
        let busiest_first = |found: &mut Vec<(usize, String)>| {
            found.sort_by_cached_key(|it| {
                std::cmp::Reverse(survey.level(it.0, length, 0.99) as u64)
            });
        };
        busiest_first(&mut found);
        found.truncate(MOST_STRETCHES);
        let mut apart: Vec<(usize, String)> = Vec::new();
        for (start, reason) in found.into_iter().chain(peaks) {
            if apart.iter().all(|(other, _)| start.abs_diff(*other) > length / 2) {
                apart.push((start, reason));
            }
        }
        busiest_first(&mut apart);
        let at = |tick: usize| (tick as f64 * dt * 1e4).round() / 1e4;
        let stretch = |(start, reason): (usize, String)| Stretch {
            from_s: at(start),
            to_s: at(survey.loads.len().min(start + length)),
            reason,
        };
        Ok(apart.into_iter().take(MOST_STRETCHES).map(stretch).collect())
    }

    fn survey(
        &self,
        point: &Point,
        inputs: &Inputs,
        seed: u64,
        stretch_s: f64,
    ) -> Result<Survey, Problem> {
        let settled_s = if inputs.lives_on() { WARM_UP_S } else { 0.0 };
        let last_s = cues(&inputs.scenario).map(|cue| cue.time_s).fold(settled_s, f64::max);
        let own_s = f64::from(inputs.scenario.seconds).min(last_s + LONGEST_QUIET_S);
        let needed_s = if last_s > 0.0 { last_s + stretch_s } else { 0.0 };
        let [_, ticks] = Window::new(None, Some(own_s.max(needed_s))).ticks(inputs.scenario.dt);
        let config = choices::config(&point.combination, seed)?;
        let mut simulation = Metered::start(inputs, &config, self.registry())?.simulation;
        let mut survey = Survey::default();
        while survey.loads.is_empty() || simulation.ticks() < ticks && !simulation.finished() {
            let before = simulation.work();
            simulation.tick();
            survey.loads.push(load(&simulation, &simulation.work().since(&before)));
            survey.present.push(simulation.len());
        }
        Ok(survey)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_does_not_end_just_after_a_cue() {
        let loads = (0..200).map(|tick| if tick == 120 { 9.0 } else { 1.0 }).collect();
        let survey = Survey { loads, present: Vec::new() };
        assert_eq!(survey.peak(60, 10, 0.99, &[]), Some(111));
        assert_eq!(survey.peak(60, 10, 0.99, &[120]), Some(120));
        assert_eq!(survey.peak(115, 10, 0.99, &[120]), Some(120));
        assert_eq!(survey.peak(190, 10, 0.99, &[195]), None);
    }
}
