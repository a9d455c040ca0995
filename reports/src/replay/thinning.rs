//! What a large run leaves out, so that its page stays small and plays smoothly.
//!
//! Nobody knows at the start how long a run will last or who will enter, so it starts whole, and
//! halves what it keeps each time that it passes a limit.

/// Positions that a page holds: enough for 5,000 agents for 60 s, ten times a second.
const MOST_POSITIONS: u64 = 3_200_000;
/// Looks into an agent's mind, which cost far more than positions.
const MOST_LOOKS: u64 = 600_000;
/// Agents that a canvas can draw in one frame of the screen.
const MOST_AT_ONCE: u32 = 40_000;
const MOST_FRAMES: u32 = 20_000;
/// Seconds. With frames further apart than this people cut corners, so agents are dropped first.
const LONGEST_SMOOTH_GAP: f64 = 0.85;
/// More frames than a slider has pixels: past these, frames are dropped first however far apart.
const PLENTY_OF_FRAMES: u32 = 2_000;

/// Which frames, agents and minds a replay keeps: those whose index or id is a multiple of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thinning {
    pub(super) frame_step: u32,
    pub(super) agent_step: u32,
    /// A multiple of `agent_step`.
    pub(super) mind_step: u32,
    positions: u64,
    looks: u64,
}

impl Default for Thinning {
    fn default() -> Self {
        Self { frame_step: 1, agent_step: 1, mind_step: 1, positions: 0, looks: 0 }
    }
}

impl Thinning {
    /// Whether to record the frame with this index.
    pub fn keeps_frame(&self, index: u32) -> bool {
        index.is_multiple_of(self.frame_step)
    }

    /// Whether to record the agent, or the vehicle, with this id.
    pub fn keeps_agent(&self, id: u32) -> bool {
        id.is_multiple_of(self.agent_step)
    }

    /// Whether to record this agent's route and mind too.
    pub fn keeps_mind(&self, id: u32) -> bool {
        id.is_multiple_of(self.mind_step)
    }

    /// Makes room for a frame of `crowd` agents and vehicles, after frames that are `frame_s` apart.
    pub fn make_room(&mut self, index: u32, frame_s: f64, crowd: u32) {
        while crowd / self.agent_step > MOST_AT_ONCE {
            self.halve_agents();
        }
        while self.positions > MOST_POSITIONS || index / self.frame_step > MOST_FRAMES {
            self.halve_positions(index, frame_s);
        }
        while self.looks > MOST_LOOKS {
            self.halve_minds();
        }
    }

    /// Counts the agents that a frame recorded, and the routes or minds that it looked at.
    pub fn count(&mut self, positions: usize, looks: usize) {
        self.positions += positions as u64;
        self.looks += looks as u64;
    }

    pub(super) fn halve_positions(&mut self, last_frame: u32, frame_s: f64) {
        let stays_smooth = 2.0 * frame_s * f64::from(self.frame_step) <= LONGEST_SMOOTH_GAP;
        if stays_smooth || last_frame / self.frame_step > PLENTY_OF_FRAMES {
            self.frame_step *= 2;
            self.positions /= 2;
        } else {
            self.halve_agents();
        }
    }

    pub(super) fn halve_minds(&mut self) {
        self.mind_step = self.mind_step.saturating_mul(2);
        self.looks /= 2;
    }

    fn halve_agents(&mut self) {
        self.agent_step = self.agent_step.saturating_mul(2);
        self.positions /= 2;
        if self.mind_step < self.agent_step {
            self.halve_minds();
        }
    }

    /// What was left out, in words. `None` if nothing was.
    pub(super) fn describe(&self, frame_s: f64) -> Option<String> {
        let Self { frame_step, agent_step, mind_step, .. } = *self;
        let seconds = |step: u32| (frame_s * f64::from(step) * 1000.0).round() / 1000.0;
        let some = |step| format!("1 agent in {step} (ids that are multiples of {step})");
        let parts = [
            (agent_step > 1).then(|| some(agent_step)),
            (frame_step > 1).then(|| {
                format!("a frame every {} s instead of {} s", seconds(frame_step), seconds(1))
            }),
            (mind_step > agent_step).then(|| format!("routes and minds for {}", some(mind_step))),
        ];
        let kept: Vec<String> = parts.into_iter().flatten().collect();
        (!kept.is_empty()).then(|| format!("Thinned to fit: it keeps {}.", kept.join("; ")))
    }
}

#[cfg(test)]
mod tests {
    use super::{MOST_AT_ONCE, MOST_FRAMES, MOST_POSITIONS, Thinning};

    fn after(crowd: u32, seconds: u32) -> Thinning {
        let mut thinning = Thinning::default();
        for index in 0..=seconds * 10 {
            thinning.make_room(index, 0.1, crowd);
            if thinning.keeps_frame(index) {
                let looks = if index % 10 == 0 { crowd / thinning.mind_step } else { 0 };
                thinning.count((crowd / thinning.agent_step) as usize, looks as usize);
            }
        }
        thinning
    }

    #[test]
    fn five_thousand_agents_for_a_minute_are_kept_whole() {
        assert_eq!(after(5_000, 60).describe(0.1), None);
    }

    #[test]
    fn twice_as_many_lose_frames_before_they_lose_agents() {
        let words = "Thinned to fit: it keeps a frame every 0.2 s instead of 0.1 s.";
        assert_eq!(after(9_000, 60).describe(0.1).as_deref(), Some(words));
    }

    #[test]
    fn any_run_keeps_within_the_limits_and_uses_a_fair_part_of_them() {
        for (crowd, seconds) in [(1_000_000, 60), (100_000, 600), (2_000, 86_400), (5_000, 300)] {
            let thinning = after(crowd, seconds);
            let (agents, frames) =
                (crowd / thinning.agent_step, seconds * 10 / thinning.frame_step);
            assert!(agents <= MOST_AT_ONCE && frames <= MOST_FRAMES, "{thinning:?}");
            let positions = u64::from(agents) * u64::from(frames);
            assert!((MOST_POSITIONS / 3..=MOST_POSITIONS).contains(&positions), "{thinning:?}");
        }
    }
}
