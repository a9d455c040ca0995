//! Timing us and our peers in turn, and saying how they compare.
//!
//! A lap on one seed does the same work each time, so whatever differs between its replays is the
//! machine. Each step keeps its best time: a step that is dear in itself stays dear, and an
//! interruption drops out. A machine can be slow for seconds on end, so the sides and the seeds take
//! turns, which spreads each lap's replays over the whole contest. Intervals come from the seeds.

use crate::replays::{Lap, Replays, Statistic, mean};
use std::io::{self, Write};
use throng_reports::statistics::{Estimate, typical};

/// Two halves of two, so that each half has a best to choose.
pub(crate) const FEWEST_REPLAYS: usize = 4;
/// A time has settled when the earlier and the later replays give it within this factor.
const AGREEMENT: f64 = 1.03;

/// How long a contest may go on.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) seeds: u64,
    /// Of each lap. A contest ends sooner once every side's time has settled.
    pub(crate) most_replays: usize,
}

/// What we claim of a side's time over the first side's.
#[derive(Clone, Copy)]
enum Bound {
    Floor(f64),
    Ceiling(f64),
}

impl Bound {
    /// Whether `ratio` meets it, and the words for that.
    fn judge(self, ratio: f64) -> (bool, String) {
        let (met, kind, times) = match self {
            Self::Floor(times) => (ratio >= times, "floor", times),
            Self::Ceiling(times) => (ratio <= times, "ceiling", times),
        };
        (met, format!("{kind} {times}x {}", if met { "met" } else { "MISSED" }))
    }
}

/// Runs one seed's lap from its start.
type Replay = Box<dyn FnMut() -> Lap>;

/// Us, or a peer.
pub(crate) struct Side {
    name: String,
    bound: Option<Bound>,
    statistic: Statistic,
    most_seeds: u64,
    /// Agents in a tick, if the time of a whole tick is to be shown.
    agents: Option<u32>,
    prepare: Box<dyn FnMut(u64) -> Replay>,
}

impl Side {
    /// `prepare` is called once for each seed, and every side gets the same seeds. What it returns is
    /// called for each replay, and must do the same work each time.
    pub(crate) fn new<R: FnMut() -> Lap + 'static>(
        name: impl Into<String>,
        mut prepare: impl FnMut(u64) -> R + 'static,
    ) -> Self {
        let prepare = Box::new(move |seed| Box::new(prepare(seed)) as Replay);
        Self {
            name: name.into(),
            bound: None,
            statistic: mean,
            most_seeds: u64::MAX,
            agents: None,
            prepare,
        }
    }

    /// This side's time is `statistic` of its steps, in place of their mean.
    pub(crate) fn judged_by(self, statistic: Statistic) -> Self {
        Self { statistic, ..self }
    }

    /// This side takes too long to prepare more than once, so its contest has no intervals.
    pub(crate) fn on_one_seed(self) -> Self {
        Self { most_seeds: 1, ..self }
    }

    /// Its steps are ticks of this many agents: show the time of a whole one too.
    pub(crate) fn with_tick_of(self, agents: u32) -> Self {
        Self { agents: Some(agents), ..self }
    }

    /// We claim to be at least `times` as fast as this peer; `None` claims nothing.
    pub(crate) fn floor(self, times: impl Into<Option<f64>>) -> Self {
        Self { bound: times.into().map(Bound::Floor), ..self }
    }

    /// We claim that this side takes at most `times` as long as the first.
    pub(crate) fn ceiling(self, times: f64) -> Self {
        Self { bound: Some(Bound::Ceiling(times)), ..self }
    }
}

/// One workload, done by every side.
pub(crate) struct Contest {
    /// What the command line selects it by.
    pub(crate) name: String,
    /// The workload, and the unit that times are for.
    pub(crate) summary: String,
    /// Ours first. It is called only if the contest is selected.
    pub(crate) sides: Box<dyn FnOnce() -> Vec<Side>>,
}

impl Contest {
    /// Runs it, prints a line for each side, and says whether every bound was met.
    pub(crate) fn run(self, effort: Effort, out: &mut dyn Write) -> io::Result<bool> {
        writeln!(out, "{}: {}", self.name, self.summary)?;
        let mut sides = (self.sides)();
        let timed = race(&mut sides, effort);
        let width = sides.iter().map(|side| side.name.chars().count()).max().unwrap_or(0);
        let mut met = true;
        for (index, (side, own)) in sides.iter().zip(&timed).enumerate() {
            let [time, seen] = [Replays::best, Replays::seen].map(|time| over_seeds(own, time));
            let ratio = (index > 0).then(|| ratio(own, &timed[0]));
            let judged = ratio.zip(side.bound).map(|(ratio, bound)| bound.judge(ratio.value));
            let (holds, verdict) = judged.unwrap_or((true, String::new()));
            met &= holds;
            let ratio = ratio.map_or(String::new(), describe);
            let line = format!(
                "{:width$} {time:>11.1} ns {:22} {ratio:24} {verdict:20} {}",
                side.name,
                format!("(as seen {seen:.1})"),
                figures(own, side.agents.map(|agents| time * f64::from(agents) / 1e6))
            );
            writeln!(out, "  {}", line.trim_end())?;
        }
        let (seeds, replays) = (timed[0].len(), timed[0][0].count());
        writeln!(out, "  Seeds: {seeds}. Replays of each: {replays}.")?;
        for (side, own) in sides.iter().zip(&timed).filter(|(_, own)| !settled(own)) {
            writeln!(
                out,
                "  NOT SETTLED: the earlier and the later replays of \"{}\" differ by {:.0}%. \
                 Raise --replays, or use a quieter machine.",
                side.name,
                100.0 * (disagreement(own) - 1.0)
            )?;
        }
        writeln!(out)?;
        Ok(met)
    }
}

/// Each side's replays, seed by seed. A best falls with the number of tries, so all get as many.
fn race(sides: &mut [Side], effort: Effort) -> Vec<Vec<Replays>> {
    let seeds = 1..=sides.iter().map(|side| side.most_seeds).fold(effort.seeds, u64::min);
    let mut laps: Vec<Vec<Replay>> =
        sides.iter_mut().map(|side| seeds.clone().map(&mut side.prepare).collect()).collect();
    let empty = |side: &Side| seeds.clone().map(|_| Replays::new(side.statistic)).collect();
    let mut timed: Vec<Vec<Replays>> = sides.iter().map(empty).collect();
    for replay in 1..=effort.most_replays {
        for seed in 0..laps[0].len() {
            // A different side goes first each time.
            for side in (0..sides.len()).map(|turn| (turn + seed + replay) % sides.len()) {
                timed[side][seed].add(laps[side][seed]());
            }
        }
        if replay >= FEWEST_REPLAYS && timed.iter().all(|own| settled(own)) {
            break;
        }
    }
    timed
}

fn over_seeds(seeds: &[Replays], time: impl Fn(&Replays) -> f64) -> f64 {
    typical(&seeds.iter().map(time).collect::<Vec<_>>()).value
}

/// The factor between the times that the two halves of the replays give: 1 or more.
fn disagreement(seeds: &[Replays]) -> f64 {
    let [earlier, later] = [0, 1].map(|half| over_seeds(seeds, |seed| seed.halves()[half]));
    (earlier / later).max(later / earlier)
}

fn settled(seeds: &[Replays]) -> bool {
    disagreement(seeds) <= AGREEMENT
}

/// How many times as long `theirs` took as `ours`, seed by seed.
fn ratio(theirs: &[Replays], ours: &[Replays]) -> Estimate {
    let ratios = theirs.iter().zip(ours).map(|(theirs, ours)| theirs.best() / ours.best());
    typical(&ratios.collect::<Vec<_>>())
}

fn describe(ratio: Estimate) -> String {
    let decimals = (2.0 - ratio.value.log10().floor()).clamp(0.0, 3.0) as usize;
    let interval = ratio
        .interval
        .map_or(String::new(), |[low, high]| format!(" ({low:.decimals$} to {high:.decimals$})"));
    format!("{:.decimals$}x{interval}", ratio.value)
}

fn figures(seeds: &[Replays], tick_ms: Option<f64>) -> String {
    let means = seeds[0].figures().iter().enumerate().map(|(index, &(label, _))| {
        (label, mean(&seeds.iter().map(|seed| seed.figures()[index].1).collect::<Vec<_>>()))
    });
    let shown =
        tick_ms.map(|ms| ("tick (ms)", ms)).into_iter().chain(means).map(|(label, value)| {
            let decimals = if value.fract() == 0.0 {
                0
            } else {
                (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize
            };
            format!("{label} {value:.decimals$}")
        });
    shown.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A side of ten steps, each of which takes `time(replay, step)`.
    fn side(name: &str, time: fn(i32, i32) -> f64) -> Side {
        Side::new(name, move |_| {
            let mut replay = 0;
            move || {
                replay += 1;
                let steps = (0..10).map(|step| time(replay, step)).collect();
                Lap { steps, figures: vec![("progress", 1.25)] }
            }
        })
    }

    fn against(peer: Side) -> (bool, String) {
        let sides = Box::new(move || vec![side("throng", |_, _| 10.0), peer]);
        let (mut out, effort) = (Vec::new(), Effort { seeds: 3, most_replays: 12 });
        let met = Contest { name: "a".into(), summary: "b".into(), sides }.run(effort, &mut out);
        (met.unwrap(), String::from_utf8(out).unwrap())
    }

    #[test]
    fn an_interruption_in_every_replay_shows_only_in_the_time_as_seen() {
        let interrupted = |replay, step| if replay == step { 440.0 } else { 40.0 };
        let (met, text) = against(side("peer", interrupted).floor(3.0));
        assert!(met && text.contains("40.0 ns (as seen 80.0)"), "{text}");
        assert!(text.contains("4.00x (4.00 to 4.00)") && text.contains("progress 1.25"), "{text}");
        assert!(text.contains("Replays of each: 4.") && !text.contains("NOT SETTLED"), "{text}");
    }

    #[test]
    fn a_step_that_is_dear_in_every_replay_stays_dear() {
        let spiked = side("peer", |_, step| if step == 7 { 90.0 } else { 10.0 });
        let (met, text) = against(spiked.judged_by(|steps| steps[9]).ceiling(3.0));
        assert!(!met && text.contains("9.00x") && text.contains("ceiling 3x MISSED"), "{text}");
    }

    #[test]
    fn a_slow_spell_is_waited_out() {
        let (_, text) = against(side("peer", |replay, _| if replay <= 3 { 58.0 } else { 40.0 }));
        assert!(text.contains("4.00x") && text.contains("Replays of each: 8."), "{text}");
    }

    #[test]
    fn a_time_that_never_settles_says_so() {
        let (_, text) = against(side("peer", |replay, _| 40.0 * 1.1_f64.powi(replay)));
        assert!(text.contains("Replays of each: 12."), "{text}");
        assert!(text.contains("replays of \"peer\" differ by 77%"), "{text}");
    }

    #[test]
    fn a_ratio_under_its_floor_is_a_miss() {
        let (met, text) = against(side("peer", |_, _| 40.0).floor(5.0));
        assert!(!met && text.contains("floor 5x MISSED"), "{text}");
    }
}
