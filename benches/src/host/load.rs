//! Noticing that other programs were using the machine while it measured.

use super::cpu_time::ProcessTime;
use throng_layers::Instant;

/// The kernel counts time in hundredths of a second, so a shorter stretch cannot be judged.
const SHORTEST_S: f64 = 0.2;
/// The share of the time for which this process may be kept off every core.
const MOST_DESCHEDULED: f64 = 0.1;
/// The share of all cores that other programs may use, since they share caches and heat with us.
const MOST_USED_BY_OTHERS: f64 = 0.3;

/// The start of a stretch of work that never sleeps.
#[derive(Debug)]
pub(crate) struct Load {
    wall: Instant,
    ours: ProcessTime,
    everyone_s: Option<f64>,
}

impl Load {
    pub(crate) fn begin() -> Self {
        Self { everyone_s: busy_seconds(), wall: Instant::now(), ours: ProcessTime::now() }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let everyone_s = self.everyone_s.zip(busy_seconds()).map(|(then, now)| now - then);
        let (wall_s, ours_s) =
            (self.wall.elapsed().as_secs_f64(), self.ours.elapsed().as_secs_f64());
        let text = "The machine was busy with other work, so times are high and uneven; \
                    close other programs and measure again.";
        was_busy(wall_s, ours_s, everyone_s, super::cores()).then(|| text.to_owned())
    }
}

fn was_busy(wall_s: f64, ours_s: f64, everyone_s: Option<f64>, cores: u32) -> bool {
    let others = everyone_s.map_or(0.0, |all| (all - ours_s) / wall_s / f64::from(cores));
    wall_s >= SHORTEST_S
        && (1.0 - ours_s / wall_s > MOST_DESCHEDULED || others > MOST_USED_BY_OTHERS)
}

/// Processor time used by every program since boot, where Linux tells it.
fn busy_seconds() -> Option<f64> {
    const IDLE: [usize; 2] = [3, 4];
    let text = std::fs::read_to_string("/proc/stat").ok()?;
    let counts = text.lines().next()?.split_whitespace().skip(1).take(8).enumerate();
    let busy = counts.filter(|(column, _)| !IDLE.contains(column));
    busy.map(|(_, count)| Some(count.parse::<f64>().ok()? / 100.0)).sum()
}

#[cfg(test)]
mod tests {
    use super::was_busy;

    #[test]
    fn being_descheduled_or_crowded_is_busy_and_our_own_threads_are_not() {
        assert!(was_busy(1.0, 0.6, None, 8));
        assert!(was_busy(1.0, 1.0, Some(2.0), 2));
        assert!(!was_busy(1.0, 0.99, Some(1.1), 2));
        assert!(!was_busy(1.0, 2.0, Some(2.0), 2));
    }
}
