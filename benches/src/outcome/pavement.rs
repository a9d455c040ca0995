//! How crowded the pavement is, as a walker sees it.

use super::ground::Ground;
use super::neighbours::Neighbours;
use super::person::Person;
use glam::Vec2;
use std::f32::consts::PI;

/// Metres around a walker: the range within which people avoid each other.
const REACH: f32 = 3.0;
/// Points that estimate how much of that disc is pavement.
const PROBES: usize = 48;
/// One person in this many is looked at in each sample, in turn.
const STRIDE: usize = 101;

#[derive(Debug)]
pub(crate) struct Pavement {
    probes: [Vec2; PROBES],
    turn: usize,
    walkers: u64,
    summed_density: f64,
}

impl Default for Pavement {
    fn default() -> Self {
        // Vogel's sunflower spiral covers a disc evenly.
        let probes = std::array::from_fn(|index| {
            let angle = index as f32 * PI * (3.0 - 5.0_f32.sqrt());
            let radius = REACH * ((index as f32 + 0.5) / PROBES as f32).sqrt();
            Vec2::new(libm::cosf(angle), libm::sinf(angle)) * radius
        });
        Self { probes, turn: 0, walkers: 0, summed_density: 0.0 }
    }
}

impl Pavement {
    pub(crate) fn sample(&mut self, people: &[Person], near: &Neighbours, ground: &mut Ground) {
        let chosen = people.iter().skip(self.turn).step_by(STRIDE);
        self.turn = (self.turn + 1) % STRIDE;
        for walker in chosen.filter(|person| person.is_walking) {
            let mut others = 0;
            near.around(people, walker, REACH, |_, _| others += 1);
            let probes = self.probes.iter().map(|&offset| walker.position + offset);
            let paved = probes.filter(|&probe| ground.contains(probe, walker.level)).count();
            let area = PI * REACH * REACH * paved.max(1) as f32 / PROBES as f32;
            self.summed_density += f64::from(others) / f64::from(area);
            self.walkers += 1;
        }
    }

    /// Other people per square metre of pavement, averaged over walkers.
    pub(crate) fn density(&self) -> Option<f64> {
        (self.walkers > 0).then(|| self.summed_density / self.walkers as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::super::ground::tests::rectangle;
    use super::*;
    use throng_layers::Random;

    #[test]
    fn a_narrow_pavement_gives_its_true_density() {
        let mut ground = Ground::new([(0, &rectangle([0.0; 2], [2000.0, 2.5])[..])]);
        let mut random = Random::keyed(1, "pavement", &[]);
        let people: Vec<Person> = (0..2000)
            .map(|id| Person {
                is_walking: true,
                ..Person::at(id, random.between(0.0, 2000.0), random.between(0.0, 2.5))
            })
            .collect();
        let (mut neighbours, mut pavement) = (Neighbours::default(), Pavement::default());
        neighbours.rebuild(&people);
        assert_eq!(pavement.density(), None);
        for _ in 0..STRIDE {
            pavement.sample(&people, &neighbours, &mut ground);
        }
        let density = pavement.density().unwrap();
        assert!((density - 0.4).abs() < 0.025, "{density}");
    }
}
