//! How often, and how deeply, people stand inside each other.

use super::neighbours::Neighbours;
use super::person::Person;
use glam::Vec2;

/// The part of two people's summed radii by which they may overlap without being counted.
const ALLOWED: f32 = 0.1;
/// Metres from a viewer within which an overlap is plain to see, whatever the tier.
const NEAR: f32 = 10.0;

/// How many of some samples were hits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    hits: u64,
    samples: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, hit: bool) {
        self.hits += u64::from(hit);
        self.samples += 1;
    }

    /// From 0 to 1; `None` with no samples.
    pub(crate) fn share(self) -> Option<f64> {
        (self.samples > 0).then(|| self.hits as f64 / self.samples as f64)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Overlap {
    pub(crate) everyone: Tally,
    pub(crate) walkers: Tally,
    pub(crate) tiers: [Tally; 4],
    pub(crate) near_viewers: Tally,
    /// Metres.
    pub(crate) deepest: f32,
}

impl Overlap {
    pub(crate) fn sample(&mut self, people: &[Person], neighbours: &Neighbours, viewers: &[Vec2]) {
        let largest = people.iter().map(|person| person.radius).fold(0.0, f32::max);
        for person in people {
            let mut overlaps = false;
            neighbours.around(people, person, person.radius + largest, |other, distance| {
                let radii = person.radius + other.radius;
                overlaps |= radii - distance > ALLOWED * radii;
                self.deepest = self.deepest.max(radii - distance);
            });
            self.everyone.add(overlaps);
            self.tiers[person.tier as usize].add(overlaps);
            if viewers.iter().any(|viewer| viewer.distance_squared(person.position) <= NEAR * NEAR)
            {
                self.near_viewers.add(overlaps);
            }
            if person.is_walking {
                self.walkers.add(overlaps);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use throng_layers::Tier;

    fn sampled(people: &[Person]) -> Overlap {
        let (mut neighbours, mut overlap) = (Neighbours::default(), Overlap::default());
        neighbours.rebuild(people);
        overlap.sample(people, &neighbours, &[Vec2::new(-8.0, 0.0)]);
        overlap
    }

    #[test]
    fn only_an_overlap_past_a_tenth_of_the_radii_counts() {
        let overlap = sampled(&[
            Person { is_walking: true, tier: Tier::Low, ..Person::at(0, -0.1, 0.0) },
            Person::at(1, 0.25, 0.0),
            Person::at(2, 5.0, 0.0),
            Person::at(3, 5.37, 0.0),
        ]);
        assert_eq!(overlap.everyone.share(), Some(0.5));
        assert_eq!(overlap.near_viewers.share(), Some(1.0));
        assert_eq!(overlap.walkers.share(), Some(1.0));
        assert_eq!(overlap.tiers.map(Tally::share), [Some(1.0 / 3.0), None, Some(1.0), None]);
        assert!((overlap.deepest - 0.05).abs() < 1e-6);
    }

    #[test]
    fn someone_on_a_bridge_does_not_overlap_someone_under_it() {
        let above = Person { level: 1, height: 40, ..Person::at(1, 0.0, 0.0) };
        assert_eq!(sampled(&[Person::at(0, 0.0, 0.0), above]).everyone.share(), Some(0.0));
    }

    #[test]
    fn a_giant_overlaps_from_several_cells_away() {
        let giant = Person { radius: 6.0, ..Person::at(1, 5.0, 0.0) };
        assert_eq!(sampled(&[Person::at(0, 0.0, 0.0), giant]).everyone.share(), Some(1.0));
    }
}
