//! Density, speed and flow from positions alone, as they are measured on filmed people.

use glam::Vec2;
use std::ops::RangeInclusive;

/// Seconds before and after a frame over which a speed is taken, which evens out the sway of a gait.
const SPEED_WINDOW: f64 = 0.2;

/// Where everyone was in each frame.
#[derive(Clone, Debug)]
pub struct Tracks {
    frames_per_second: f64,
    /// By person.
    tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default)]
struct Track {
    first: usize,
    points: Vec<Vec2>,
}

impl Track {
    fn at(&self, frame: usize) -> Option<Vec2> {
        self.points.get(frame.checked_sub(self.first)?).copied()
    }
}

/// The crowd in a measuring area, averaged over frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// Heads per square metre.
    pub density: f64,
    /// Metres per second: the mean of those in the area, over the frames in which it held someone.
    pub speed: f64,
}

impl Tracks {
    /// No tracks yet.
    pub fn new(frames_per_second: f64) -> Self {
        Self { frames_per_second, tracks: Vec::new() }
    }

    /// Adds a position, in metres. People are numbered from 0, and each one's frames come in order;
    /// over frames that were skipped they stay where they were.
    pub fn record(&mut self, person: usize, frame: usize, position: Vec2) {
        if self.tracks.len() <= person {
            self.tracks.resize(person + 1, Track::default());
        }
        let track = &mut self.tracks[person];
        match track.points.last() {
            Some(&last) => track.points.resize(frame.saturating_sub(track.first), last),
            None => track.first = frame,
        }
        track.points.push(position);
    }

    /// The traffic between two corners of a rectangle.
    pub fn traffic(&self, [low, high]: [Vec2; 2], frames: RangeInclusive<usize>) -> Traffic {
        let reach = ((SPEED_WINDOW * self.frames_per_second).round() as usize).max(1);
        let inside = |point: Vec2| point.cmpgt(low).all() && point.cmplt(high).all();
        let (mut heads, mut all_frames, mut speeds, mut busy_frames) = (0.0, 0.0, 0.0, 0.0);
        for frame in frames {
            let (mut sum, mut timed) = (0.0, 0.0);
            for track in self.tracks.iter().filter(|track| track.at(frame).is_some_and(inside)) {
                heads += 1.0;
                let from = frame.saturating_sub(reach).max(track.first);
                let to = (frame + reach).min(track.first + track.points.len() - 1);
                if let (Some(a), Some(b), true) = (track.at(from), track.at(to), to > from) {
                    sum += f64::from(a.distance(b)) * self.frames_per_second / (to - from) as f64;
                    timed += 1.0;
                }
            }
            all_frames += 1.0;
            if timed > 0.0 {
                (speeds, busy_frames) = (speeds + sum / timed, busy_frames + 1.0);
            }
        }
        let area = f64::from((high - low).element_product());
        Traffic { density: heads / all_frames / area, speed: speeds / f64::max(busy_frames, 1.0) }
    }

    /// People per second past the line at `x`, between the first and the last tenth of everyone
    /// recorded, whose start and end are not steady. Zero if they never get that far.
    pub(super) fn flow(&self, x: f32) -> f64 {
        let crossing =
            |track: &Track| Some(track.first + track.points.iter().position(|p| p.x > x)?);
        let mut frames: Vec<usize> = self.tracks.iter().filter_map(crossing).collect();
        frames.sort_unstable();
        let (first, last) = (self.tracks.len() / 10, self.tracks.len() * 9 / 10);
        match (frames.get(first), frames.get(last)) {
            (Some(from), Some(to)) if to > from => {
                (last - first) as f64 * self.frames_per_second / (to - from) as f64
            }
            _ => 0.0,
        }
    }

    /// The mean size of everyone's acceleration, in m/s², over tenths of a second. Shaking shows here.
    pub(super) fn acceleration(&self) -> f64 {
        let stride = ((0.1 * self.frames_per_second).round() as usize).max(1);
        let windows = self.paths().flat_map(|path| path.windows(2 * stride + 1).step_by(stride));
        let bends = windows.map(|path| {
            f64::from((path[0] - path[stride] + (path[2 * stride] - path[stride])).length())
        });
        let (sum, count) = bends.fold((0.0, 0.0), |(sum, count), bend| (sum + bend, count + 1.0));
        sum / f64::max(count, 1.0) * (self.frames_per_second / stride as f64).powi(2)
    }

    /// Each person's positions.
    pub(super) fn paths(&self) -> impl Iterator<Item = &[Vec2]> {
        self.tracks.iter().map(|track| &track.points[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// People half a metre apart in single file along y = 1, at 1.25 m/s.
    fn file(frames: usize) -> Tracks {
        let mut tracks = Tracks::new(25.0);
        for (person, frame) in (0..100).flat_map(|person| (0..frames).map(move |f| (person, f))) {
            let x = frame as f32 * 0.05 - person as f32 * 0.5 + 0.01;
            tracks.record(person, frame, Vec2::new(x, 1.0));
        }
        tracks
    }

    #[test]
    fn a_steady_file_has_its_density_speed_and_flow() {
        let tracks = file(1200);
        let traffic = tracks.traffic([Vec2::ZERO, Vec2::new(4.0, 2.0)], 200..=800);
        assert!((traffic.density - 1.0).abs() < 1e-6 && (traffic.speed - 1.25).abs() < 1e-4);
        assert!((tracks.flow(2.0) - 2.5).abs() < 1e-6);
        assert!(tracks.acceleration() < 1e-3);
    }

    #[test]
    fn walking_round_a_circle_has_its_acceleration() {
        let mut tracks = Tracks::new(30.0);
        (0..300)
            .for_each(|frame| tracks.record(0, frame, Vec2::from_angle(frame as f32 / 30.0) * 2.0));
        assert!((tracks.acceleration() - 2.0).abs() < 0.01);
    }

    #[test]
    fn a_door_that_most_never_pass_has_no_flow() {
        assert_eq!(file(500).flow(2.0), 0.0);
    }
}
