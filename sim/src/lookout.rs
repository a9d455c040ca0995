//! Leaving distant agents unreviewed until a viewer may have come near them.
//!
//! That assumes that viewers keep under a speed. When one does not, everyone is reviewed on each of
//! its turns until the viewers have been calm for a while. So no agent gets its tier any later for this.

use throng_layers::lod::Viewpoint;
use throng_layers::{Archive, Problem, Tick, Vec2};

/// Metres per second that a viewer may keep up, and metres by which it may get ahead of that.
const VIEWER_SPEED: f32 = 8.0;
const HEAD_START: f32 = 20.0;
/// Seconds for which viewers must keep to that before it is relied on again.
const CALM: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Lookout {
    last_seen: Vec<Vec2>,
    /// Metres by which the viewers are ahead of their speed.
    ahead: f32,
    /// The tick from which reviews may be put off.
    calm_from: u32,
}

impl Lookout {
    /// Returns whether reviews that were put off must now be brought forward.
    pub(crate) fn watch(&mut self, tick: &Tick, viewpoints: &[Viewpoint]) -> bool {
        // A viewer that is new has come from the nearest old one.
        let nearest = |now: &Viewpoint| {
            self.last_seen.iter().map(|it| it.distance(now.position)).fold(f32::INFINITY, f32::min)
        };
        let moved =
            if tick.index == 0 { 0.0 } else { viewpoints.iter().map(nearest).fold(0.0, f32::max) };
        self.ahead = (self.ahead + moved - VIEWER_SPEED * tick.dt).max(0.0);
        self.last_seen.clear();
        self.last_seen.extend(viewpoints.iter().map(|viewpoint| viewpoint.position));
        if self.ahead <= HEAD_START {
            return false;
        }
        self.ahead = 0.0;
        std::mem::replace(&mut self.calm_from, tick.index + tick.steps(CALM)) < tick.index
    }

    /// Ticks in which an agent of this free `speed` cannot come within `edge` metres of a viewer.
    #[inline]
    pub(crate) fn safe_ticks(&self, tick: &Tick, position: Vec2, speed: f32, edge: f32) -> u32 {
        let nearest = self
            .last_seen
            .iter()
            .map(|it| it.distance_squared(position))
            .fold(f32::INFINITY, f32::min);
        let seconds = (nearest.sqrt() - edge - HEAD_START) / (VIEWER_SPEED + 2.0 * speed);
        if tick.index < self.calm_from { 0 } else { (seconds / tick.dt) as u32 }
    }

    pub(crate) fn save(&self, archive: &mut Archive) {
        archive.put_points("lookout.viewers", self.last_seen.iter().copied());
        archive.put("lookout.ahead", [self.ahead]);
        archive.put("lookout.calm_from", [self.calm_from]);
    }

    pub(crate) fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        if archive.has("lookout.viewers") {
            self.last_seen = archive
                .points("lookout.viewers", archive.list::<f32>("lookout.viewers")?.len() / 2)?;
            self.ahead = archive.checked("lookout.ahead", 1, f32::is_finite)?[0];
            self.calm_from = archive.get("lookout.calm_from", 1)?[0];
        }
        Ok(())
    }
}
