//! The times gathered for one trial, replay by replay.

use super::best::quantiles;
use super::cold::ColdSample;
use super::runs::Runs;
use super::series::{Lap, Series};
use super::tape::Tape;
use super::yardstick::Yardstick;
use crate::decision_costs::DecisionCosts;
use crate::panics::unless_it_panics;
use throng_layers::Problem;
use throng_reports::results::{Cache, Replays, TickMs, TickSample};
use throng_sim::Simulation;

/// How far the runners-up may be from the best times, in the median and in the p99. Cold ticks vary
/// more, with what the memory is doing for other programs.
const MOST_WARM_DOUBT: [f64; 2] = [0.03, 0.06];
const MOST_COLD_DOUBT: [f64; 2] = [0.1, 0.1];
/// Stands for the doubt about a tick that has run only once.
const ALL_DOUBT: f64 = 1.0;
/// A replay may wait for quiet moments for this many times as long as it runs.
const PATIENCE: f64 = 2.0;

/// Times one trial: warm first, and then cold if that was asked for.
pub(crate) struct Stopwatch {
    tape: Tape,
    cache: Cache,
    warm: Series,
    cold: Option<(ColdSample, Series)>,
    /// On a coarse clock, the runs in which ticks are timed.
    runs: Option<Runs>,
    decisions: DecisionCosts,
    /// Whether the series in hand has settled, and the quiet reading that this was judged by.
    settled: Option<(bool, f64)>,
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
        for (piece, &sample) in first.iter().enumerate() {
            warm.add(Lap { piece, sample, yardstick_ns: f64::INFINITY });
        }
        let (cold, runs, decisions, settled, failure) = Default::default();
        Self { tape, cache, warm, cold, runs, decisions, settled, failure }
    }

    /// Whether the series in hand is warm, and a cold one is to follow.
    pub(super) fn is_to_go_cold(&self) -> bool {
        self.cache == Cache::Cold && self.cold.is_none()
    }

    pub(super) fn go_cold(&mut self) {
        self.settled = None;
        self.cold = Some((ColdSample::choose(self.warm.times.best()), Series::default()));
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn series(&self) -> &Series {
        self.cold.as_ref().map_or(&self.warm, |(_, series)| series)
    }

    fn series_mut(&mut self) -> &mut Series {
        self.cold.as_mut().map_or(&mut self.warm, |(_, series)| series)
    }

    pub(super) fn replay(&mut self, yardstick: &mut Yardstick<'_>) {
        self.settled = None;
        let resolution_ns = yardstick.clock().resolution_ns();
        if resolution_ns > 0.0 && self.runs.is_none() {
            // The first run's ticks lay between its checks, and so make no run.
            self.runs = Some(Runs::of(&std::mem::take(&mut self.warm).samples, resolution_ns));
        }
        let (began_s, mut waited_ns) = (yardstick.clock().seconds(), 0.0);
        self.failure = unless_it_panics(|| {
            let mut simulation = match self.tape.rewind() {
                Ok(simulation) => simulation,
                Err(problem) => return if self.tape.accepts(None) { Err(problem) } else { Ok(()) },
            };
            let laps = match self.runs {
                Some(runs) => runs.time(yardstick.clock(), &mut simulation, self.tape.ticks()),
                None => self.run_window(&mut simulation, yardstick, &mut waited_ns),
            };
            if self.tape.accepts(Some(&simulation)) {
                self.record(laps);
                if self.cold.is_none() {
                    self.decisions.measure(&mut simulation);
                }
            }
            Ok(())
        })
        .err();
        let (took_s, series) = (yardstick.clock().seconds() - began_s, self.series_mut());
        series.spent_s += took_s;
        series.replay_s =
            series.replay_s.min((took_s - waited_ns / 1e9).max(took_s / (1.0 + 2.0 * PATIENCE)));
    }

    /// Times the ticks of the series in hand. A warm tick waits for a quiet moment until it has had
    /// two. A cold one always does, for its share of the patience, since it is dear to repeat.
    fn run_window(
        &self,
        simulation: &mut Simulation,
        yardstick: &mut Yardstick<'_>,
        waited_ns: &mut f64,
    ) -> Vec<Lap> {
        let (clock, series) = (yardstick.clock(), self.series());
        let allowed_ns =
            if series.seen.is_empty() { 0.0 } else { PATIENCE * 1e9 * series.replay_s };
        let share_ns = allowed_ns / series.samples.len().max(1) as f64;
        let mut patience_ns = if self.cold.is_none() { allowed_ns } else { 0.0 };
        let (mut laps, mut reading_ns) = (Vec::with_capacity(self.tape.ticks()), yardstick.read());
        // Whoever shared the core also filled its caches, so a warm tick is quiet only if the one
        // before it was. This is the reading from before that one.
        let mut earlier_ns: f64 = 0.0;
        for tick in 0..self.tape.ticks() {
            let (piece, waits) = match self.cold.as_ref().map(|(sample, _)| sample.place_of(tick)) {
                None => (tick, (tick..=tick + 1).any(|it| series.wants_quiet(it, yardstick))),
                Some(Some(place)) => {
                    clock.clear_caches();
                    (reading_ns, patience_ns) = (yardstick.read(), patience_ns + share_ns / 2.0);
                    (place, true)
                }
                Some(None) => {
                    simulation.tick();
                    continue;
                }
            };
            let had_ns = patience_ns;
            let before_ns =
                if waits { yardstick.wait(reading_ns, &mut patience_ns) } else { reading_ns };
            if self.cold.is_some() || tick == 0 {
                earlier_ns = 0.0;
            } else if patience_ns < had_ns {
                earlier_ns = earlier_ns.max(reading_ns);
            }
            let sample = clock.tick(simulation);
            (reading_ns, *waited_ns) = (yardstick.read(), *waited_ns + had_ns - patience_ns);
            laps.push(Lap {
                piece,
                sample,
                yardstick_ns: earlier_ns.max(before_ns).max(reading_ns),
            });
            earlier_ns = before_ns;
        }
        laps
    }

    fn record(&mut self, mut laps: Vec<Lap>) {
        laps.sort_by_key(|lap| lap.piece);
        let totals: Vec<f64> = laps.iter().map(|lap| lap.sample.total_ns).collect();
        let (seen, series) = (tick_ms(&self.whole_window(&totals)), self.series_mut());
        series.seen.push(seen);
        laps.into_iter().for_each(|lap| series.add(lap));
    }

    /// A time for every tick, from one for each piece of the series in hand.
    fn whole_window(&self, pieces_ns: &[f64]) -> Vec<f64> {
        let warm = self.warm.times.best();
        match &self.cold {
            Some((sample, _)) => sample.extend(warm, warm, pieces_ns),
            None => pieces_ns.to_vec(),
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

    /// Says whether the series in hand has settled. Replays that all came in a slow spell agree
    /// too, so the ticks that count must also have had a quiet moment.
    pub(super) fn review(&mut self, yardstick: &Yardstick<'_>) -> bool {
        if let Some((settled, _)) = self.settled.filter(|it| it.1 == yardstick.quiet_ns()) {
            return settled;
        }
        let most = if self.cold.is_some() { MOST_COLD_DOUBT } else { MOST_WARM_DOUBT };
        let settled = !self.series().seen.is_empty()
            && self.series().was_timed_in_quiet(self.tape.ticks().div_ceil(100) + 1, yardstick)
            && self.doubt().into_iter().zip(most).all(|(doubt, most)| doubt <= most);
        self.settled = Some((settled, yardstick.quiet_ns()));
        settled
    }

    pub(crate) fn finish(self) -> Result<Timed, Problem> {
        if let Some(problem) = self.failure {
            return Err(problem);
        }
        let mut seen = self.series().seen.clone();
        seen.sort_by(|a, b| a.p99.total_cmp(&b.p99));
        let [p50_doubt, p99_doubt] = self.doubt().map(|share| (share * 1e4).round() / 1e4);
        let replays = Replays {
            count: seen.len() as u32,
            settled: self.settled.is_some_and(|(settled, _)| settled),
            p50_doubt,
            p99_doubt,
            as_seen_ms: seen[seen.len() / 2],
            yardstick_ns: self.series().yardstick_ns(),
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
        let ns = |it: &TickSample| it.layer_ns.get(layer).copied().or(it.traffic_ns);
        series.samples.iter().map(|sample| ns(sample).unwrap_or(0.0)).collect()
    };
    let layers: [Vec<f64>; 10] =
        std::array::from_fn(|layer| sample.extend(warm_ns, &of(warm, layer), &of(cold, layer)));
    let totals = sample.extend(warm_ns, warm_ns, cold.times.best());
    let tick = |(tick, total_ns): (usize, f64)| {
        let sum: f64 = layers.iter().map(|layer| layer[tick]).sum();
        let [layer_ns @ .., traffic_ns] =
            layers.each_ref().map(|layer| layer[tick] * total_ns / sum.max(1.0));
        let traffic_ns = warm.samples[tick].traffic_ns.map(|_| traffic_ns);
        TickSample { total_ns, layer_ns, traffic_ns, ..warm.samples[tick] }
    };
    totals.into_iter().enumerate().map(tick).collect()
}

fn tick_ms(ticks_ns: &[f64]) -> TickMs {
    let [p50, p99, max] = quantiles(ticks_ns, [0.5, 0.99, 1.0]).map(|ns| ns.round() / 1e6);
    TickMs { p50, p99, max }
}
