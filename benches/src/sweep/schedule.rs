//! Which trials a shard runs, and in what order.

use super::Plan;
use crate::trial::Point;
use throng_layers::Random;
use throng_reports::results::{Combination, Role, Shard};

impl Plan {
    /// The points of one shard. They are dealt out by crowd size, so that shards take about as long
    /// as each other. A point's repeats and its control stay together, and so on one machine.
    pub(super) fn points_of(&self, shard: Option<Shard>) -> Vec<&Point> {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let (controls, mut dealt): (Vec<&Point>, Vec<&Point>) =
            self.points.iter().partition(|point| point.combination.role == Role::Control);
        if count > 1 {
            dealt.sort_by_key(|point| point.combination.agents);
        }
        let mut ours: Vec<&Point> =
            dealt.into_iter().skip(index as usize - 1).step_by(count as usize).collect();
        for control in controls {
            let original = Combination { role: Role::Grid, ..control.combination.clone() };
            if ours.iter().any(|point| point.combination == original) {
                ours.push(control);
            }
        }
        ours
    }

    /// One repeat of every point, in an order of its own. A machine that warms up or gets busy
    /// then slows every combination alike, and not the ones that happen to be listed last.
    pub(super) fn round(&self, shard: Option<Shard>, repeat: u32) -> Vec<&Point> {
        let mut points = self.points_of(shard);
        let mut random = Random::keyed(self.sweep.first_seed, "sweep order", &[repeat]);
        for last in (1..points.len()).rev() {
            points.swap(last, random.below(last as u32 + 1) as usize);
        }
        points
    }

    pub(super) fn seed(&self, repeat: u32) -> u64 {
        self.sweep.first_seed.wrapping_add(repeat.into())
    }
}
