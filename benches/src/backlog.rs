//! How long requests wait in a budgeted queue, worked out from its length after each tick.

use throng_reports::results::Wait;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backlog {
    /// Requests in the queue after the last tick.
    waiting: u64,
    /// All that it has held, those that were never served included: they waited too.
    requests: u64,
    /// Their waits in ticks, added up.
    waited: u64,
    /// Ticks for which it has not been empty, and the longest such stretch.
    stretch: u32,
    longest: u32,
}

impl Backlog {
    pub(crate) fn tick(&mut self, waiting: u64, served: u64) {
        self.requests += (waiting + served).saturating_sub(self.waiting);
        self.waiting = waiting;
        self.waited += waiting;
        self.stretch = if waiting > 0 { self.stretch + 1 } else { 0 };
        self.longest = self.longest.max(self.stretch);
    }

    /// `None` if the queue was never used.
    pub(crate) fn wait(&self, dt: f64) -> Option<Wait> {
        (self.requests > 0).then(|| Wait {
            mean_s: dt * (self.waited as f64 / self.requests as f64),
            max_s: Some(dt * f64::from(self.longest)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Backlog;

    /// The mean and the longest, from the queue's length and those served in each tick.
    fn wait(ticks: &[[u64; 2]]) -> Option<(f64, Option<f64>)> {
        let mut backlog = Backlog::default();
        ticks.iter().for_each(|&[waiting, served]| backlog.tick(waiting, served));
        backlog.wait(1.0).map(|wait| (wait.mean_s, wait.max_s))
    }

    #[test]
    fn the_mean_is_over_all_who_waited_whether_or_not_they_were_served() {
        assert_eq!(wait(&[[0, 0]]), None);
        assert_eq!(wait(&[[2, 1], [1, 1], [0, 1]]), Some((1.0, Some(2.0))));
        // Still there at the end, and gone without an answer.
        assert_eq!(wait(&[[99, 1], [99, 0]]), Some((1.98, Some(2.0))));
        assert_eq!(wait(&[[10, 0], [10, 0], [0, 1]]), Some((2.0, Some(2.0))));
    }
}
