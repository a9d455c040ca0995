//! The times gathered for one trial, replay by replay.

use super::best::{BestTimes, quantiles};
use super::cold::ColdSample;
use super::tape::Tape;
use crate::clock::Clock;
use crate::decision_costs::DecisionCosts;
use crate::panics::unless_it_panics;
use throng_layers::Problem;
use throng_reports::results::{Cache, Replays, TickMs, TickSample};

/// Ticks between readings of the yardstick in a warm replay.
const YARDSTICK_EVERY: usize = 16;
/// How far the runners-up may be from the best times, in the median and in the p99.
const MOST_DOUBT: [f64; 2] = [0.03, 0.06];
/// How far a trial's yardstick may be from the best that the machine has shown. Past that, every
/// replay so far came in a slow spell, and they agree for that reason.
const MOST_SLOWNESS: f64 = 1.06;
/// Stands for the doubt about a tick that has run only once.
const ALL_DOUBT: f64 = 1.0;

/// Replays with the caches in one state.
#[derive(Default)]
struct Series {
    times: BestTimes,
    /// The run that gave each best time.
    samples: Vec<TickSample>,
    yardstick: BestTimes,
    /// What each replay saw by itself.
    seen: Vec<TickMs>,
}

impl Series {
    fn add(&mut self, piece: usize, sample: TickSample) {
        self.samples.resize(self.samples.len().max(piece + 1), sample);
        if self.times.add(piece, sample.total_ns) {
            self.samples[piece] = sample;
        }
    }
}

/// Times one trial: warm first, and then cold if that was asked for.
pub(crate) struct Stopwatch {
    tape: Tape,
    cache: Cache,
    warm: Series,
    cold: Option<(ColdSample, Series)>,
    decisions: DecisionCosts,
    /// Wall seconds spent on the series in hand.
    pub(super) spent_s: f64,
    /// The machine's best yardstick during this trial's batch, in nanoseconds.
    pub(super) fastest_yardstick_ns: f64,
    /// What stopped a replay.
    failure: Option<Problem>,
}

/// What the replays came to.
pub(crate) struct Timed {
    /// Each tick at its best, with the caches as asked.
    pub(crate) ticks: Vec<TickSample>,
    pub(crate) replays: Replays,
    /// The same ticks warm, if those are cold.
    pub(crate) warm_ms: Option<TickMs>,
    pub(crate) decisions: DecisionCosts,
    pub(crate) warning: Option<String>,
}

impl Stopwatch {
    /// `first` is the window as the original run timed it, between its checks.
    pub(crate) fn new(tape: Tape, cache: Cache, first: &[TickSample]) -> Self {
        let mut warm = Series::default();
        first.iter().enumerate().for_each(|(tick, &sample)| warm.add(tick, sample));
        let (cold, failure, fastest_yardstick_ns) = (None, None, f64::INFINITY);
        let decisions = DecisionCosts::default();
        Self { tape, cache, warm, cold, decisions, spent_s: 0.0, fastest_yardstick_ns, failure }
    }

    pub(super) fn cache(&self) -> Cache {
        self.cache
    }

    /// From here on, replays are cold.
    pub(super) fn go_cold(&mut self) {
        self.cold = Some((ColdSample::choose(self.warm.times.best()), Series::default()));
        self.spent_s = 0.0;
    }

    pub(super) fn replay(&mut self, clock: &dyn Clock) {
        let began_s = clock.seconds();
        self.failure = unless_it_panics(|| self.run_window(clock)).err();
        self.spent_s += clock.seconds() - began_s;
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    fn run_window(&mut self, clock: &dyn Clock) -> Result<(), Problem> {
        let mut simulation = match self.tape.rewind() {
            Ok(simulation) => simulation,
            Err(problem) => return if self.tape.accepts(None) { Err(problem) } else { Ok(()) },
        };
        let (mut samples, mut yardsticks) = (Vec::with_capacity(self.tape.ticks()), Vec::new());
        for tick in 0..self.tape.ticks() {
            match self.cold.as_ref().map(|(sample, _)| sample.place_of(tick)) {
                None if tick % YARDSTICK_EVERY == 0 => yardsticks.push(clock.yardstick_ns()),
                None => {}
                Some(Some(_)) => {
                    clock.clear_caches();
                    yardsticks.push(clock.yardstick_ns());
                }
                Some(None) => {
                    simulation.tick();
                    continue;
                }
            }
            samples.push((tick, clock.tick(&mut simulation)));
        }
        if self.tape.accepts(Some(&simulation)) {
            self.record(&samples, &yardsticks);
            if self.cold.is_none() {
                self.decisions.measure(&mut simulation);
            }
        }
        Ok(())
    }

    fn record(&mut self, samples: &[(usize, TickSample)], yardsticks: &[f64]) {
        let piece =
            |tick| self.cold.as_ref().and_then(|cold| cold.0.place_of(tick)).unwrap_or(tick);
        let mut samples: Vec<_> = samples.iter().map(|&(tick, it)| (piece(tick), it)).collect();
        samples.sort_by_key(|&(piece, _)| piece);
        let totals: Vec<f64> = samples.iter().map(|(_, sample)| sample.total_ns).collect();
        let seen = tick_ms(&self.whole_window(&totals));
        let series = self.cold.as_mut().map_or(&mut self.warm, |(_, series)| series);
        series.seen.push(seen);
        samples.into_iter().for_each(|(piece, sample)| series.add(piece, sample));
        for (piece, &ns) in yardsticks.iter().enumerate() {
            series.yardstick.add(piece, ns);
        }
    }

    fn series(&self) -> &Series {
        self.cold.as_ref().map_or(&self.warm, |(_, series)| series)
    }

    /// A time for every tick, from one for each piece of the series in hand.
    fn whole_window(&self, pieces_ns: &[f64]) -> Vec<f64> {
        let warm = self.warm.times.best();
        match &self.cold {
            Some((sample, _)) => sample.extend(warm, warm, pieces_ns),
            None => pieces_ns.to_vec(),
        }
    }

    pub(super) fn count(&self) -> u32 {
        self.series().seen.len() as u32
    }

    /// The yardstick, taken as the median tick is; infinite before the first replay.
    pub(super) fn yardstick_ns(&self) -> f64 {
        match self.series().yardstick.best() {
            [] => f64::INFINITY,
            best => quantiles(best, [0.5])[0],
        }
    }

    /// By what share the median and the p99 would be higher without each tick's best time.
    fn doubt(&self) -> [f64; 2] {
        let times = &self.series().times;
        if times.runners_up().iter().any(|ns| ns.is_infinite()) {
            return [ALL_DOUBT; 2];
        }
        let [best, next] = [times.best(), times.runners_up()]
            .map(|pieces| quantiles(&self.whole_window(pieces), [0.5, 0.99]));
        [0, 1].map(|at| (next[at] / best[at].max(f64::MIN_POSITIVE) - 1.0).max(0.0))
    }

    pub(super) fn is_settled(&self) -> bool {
        self.doubt().into_iter().zip(MOST_DOUBT).all(|(doubt, most)| doubt <= most)
            && self.yardstick_ns() <= MOST_SLOWNESS * self.fastest_yardstick_ns
    }

    pub(crate) fn finish(self) -> Result<Timed, Problem> {
        if let Some(problem) = self.failure {
            return Err(problem);
        }
        let mut seen = self.series().seen.clone();
        seen.sort_by(|a, b| a.p99.total_cmp(&b.p99));
        let [p50_doubt, p99_doubt] = self.doubt().map(|share| (share * 1e4).round() / 1e4);
        let replays = Replays {
            count: self.count(),
            settled: self.is_settled(),
            p50_doubt,
            p99_doubt,
            as_seen_ms: seen[seen.len() / 2],
            yardstick_ns: self.yardstick_ns(),
        };
        let (ticks, warm_ms) = match &self.cold {
            Some((sample, cold)) => {
                (cold_ticks(sample, &self.warm, cold), Some(tick_ms(self.warm.times.best())))
            }
            None => (self.warm.samples, None),
        };
        Ok(Timed {
            ticks,
            replays,
            warm_ms,
            decisions: self.decisions,
            warning: self.tape.warning(),
        })
    }
}

/// Every tick cold. Layers slow by different factors, so each is extended alone and then fitted
/// to the whole.
fn cold_ticks(sample: &ColdSample, warm: &Series, cold: &Series) -> Vec<TickSample> {
    let warm_ns = warm.times.best();
    let of = |series: &Series, layer: usize| -> Vec<f64> {
        series.samples.iter().map(|sample| sample.layer_ns[layer]).collect()
    };
    let layers: [Vec<f64>; 9] =
        std::array::from_fn(|layer| sample.extend(warm_ns, &of(warm, layer), &of(cold, layer)));
    let totals = sample.extend(warm_ns, warm_ns, cold.times.best());
    let tick = |(tick, total_ns): (usize, f64)| {
        let sum: f64 = layers.iter().map(|layer| layer[tick]).sum();
        let layer_ns = layers.each_ref().map(|layer| layer[tick] * total_ns / sum.max(1.0));
        TickSample { total_ns, layer_ns, ..warm.samples[tick] }
    };
    totals.into_iter().enumerate().map(tick).collect()
}

fn tick_ms(ticks_ns: &[f64]) -> TickMs {
    let [p50, p99, max] = quantiles(ticks_ns, [0.5, 0.99, 1.0]).map(|ns| ns.round() / 1e6);
    TickMs { p50, p99, max }
}
