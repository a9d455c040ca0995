//! Timing us and our peers in turn, and saying how they compare.
//!
//! Times on a shared machine drift by tens of percent, so a ratio is only ever taken between two
//! laps of one round, and its interval comes from the rounds.

use std::io::{self, Write};
use throng_reports::statistics::{Estimate, typical};

/// One timed run of one side.
pub(crate) struct Lap {
    /// For each unit of the contest's work.
    pub(crate) nanoseconds: f64,
    /// What the run achieved, as label and value. It is shown beside the time, as a mean of rounds.
    pub(crate) figures: Vec<(&'static str, f64)>,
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

/// Us, or a peer.
pub(crate) struct Side {
    name: String,
    bound: Option<Bound>,
    lap: Box<dyn FnMut(u64) -> Lap>,
}

impl Side {
    /// `lap` takes the round's seed, which is the same for every side.
    pub(crate) fn new(name: impl Into<String>, lap: impl FnMut(u64) -> Lap + 'static) -> Self {
        Self { name: name.into(), bound: None, lap: Box::new(lap) }
    }

    /// We claim to be at least `times` as fast as this peer.
    pub(crate) fn floor(self, times: f64) -> Self {
        Self { bound: Some(Bound::Floor(times)), ..self }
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
    pub(crate) fn run(self, rounds: u64, out: &mut dyn Write) -> io::Result<bool> {
        writeln!(out, "{}: {}", self.name, self.summary)?;
        let mut sides = (self.sides)();
        let mut laps: Vec<Vec<Lap>> = sides.iter().map(|_| Vec::new()).collect();
        for round in 0..rounds {
            // A different side goes first in each round.
            for turn in 0..sides.len() {
                let side = (turn + round as usize) % sides.len();
                laps[side].push((sides[side].lap)(round + 1));
            }
        }
        let width = sides.iter().map(|side| side.name.chars().count()).max().unwrap_or(0);
        let mut met = true;
        for (index, (side, own)) in sides.iter().zip(&laps).enumerate() {
            let time = typical(&own.iter().map(|lap| lap.nanoseconds).collect::<Vec<_>>()).value;
            let ratio = (index > 0).then(|| ratio(own, &laps[0]));
            let judged = ratio.zip(side.bound).map(|(ratio, bound)| bound.judge(ratio.value));
            let (holds, verdict) = judged.unwrap_or((true, String::new()));
            met &= holds;
            let ratio = ratio.map_or(String::new(), describe);
            let line = format!(
                "{:width$} {time:>11.1} ns  {ratio:26} {verdict:20} {}",
                side.name,
                figures(own)
            );
            writeln!(out, "  {}", line.trim_end())?;
        }
        writeln!(out)?;
        Ok(met)
    }
}

/// How many times as long `theirs` took as `ours`, round by round.
fn ratio(theirs: &[Lap], ours: &[Lap]) -> Estimate {
    let ratios =
        theirs.iter().zip(ours).map(|(theirs, ours)| theirs.nanoseconds / ours.nanoseconds);
    typical(&ratios.collect::<Vec<_>>())
}

fn describe(ratio: Estimate) -> String {
    let decimals = (2.0 - ratio.value.log10().floor()).clamp(0.0, 3.0) as usize;
    let interval = ratio
        .interval
        .map_or(String::new(), |[low, high]| format!(" ({low:.decimals$} to {high:.decimals$})"));
    format!("{:.decimals$}x{interval}", ratio.value)
}

fn figures(laps: &[Lap]) -> String {
    let mean =
        |index: usize| laps.iter().map(|lap| lap.figures[index].1).sum::<f64>() / laps.len() as f64;
    let shown = laps[0].figures.iter().enumerate().map(|(index, (label, _))| {
        let value = mean(index);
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

    /// The machine slows by half from round to round, and the peer always takes four times as long.
    fn contest(floor: f64) -> (bool, String) {
        let side = |name, cost: f64| {
            Side::new(name, move |round| Lap {
                nanoseconds: cost * 1.5_f64.powi(round as i32),
                figures: vec![("progress", 1.25)],
            })
        };
        let sides = Box::new(move || vec![side("throng", 10.0), side("peer", 40.0).floor(floor)]);
        let mut out = Vec::new();
        let met =
            Contest { name: "a".into(), summary: "b".into(), sides }.run(5, &mut out).unwrap();
        (met, String::from_utf8(out).unwrap())
    }

    #[test]
    fn drift_between_rounds_does_not_widen_a_ratio() {
        let (met, text) = contest(3.0);
        assert!(
            met && text.contains("4.00x (4.00 to 4.00)") && text.contains("progress 1.25"),
            "{text}"
        );
    }

    #[test]
    fn a_ratio_under_its_floor_is_a_miss() {
        let (met, text) = contest(5.0);
        assert!(!met && text.contains("floor 5x MISSED"), "{text}");
    }
}
