//! The checks' own neighbour search, so that a fault in avoidance's grid cannot hide itself.

use super::person::{Person, make_room};
use glam::{IVec2, Vec2};

/// Metres. Two people of the usual size touch within less than half of this.
const CELL: f32 = 2.0;

/// A spatial hash with chained buckets.
#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    first: Vec<u32>,
    next: Vec<u32>,
}

const END: u32 = u32::MAX;

impl Neighbours {
    pub(crate) fn rebuild(&mut self, people: &[Person]) {
        self.first.clear();
        self.first.resize(people.len().next_power_of_two(), END);
        self.next.clear();
        make_room(&mut self.next, people);
        for (index, person) in people.iter().enumerate() {
            let bucket = self.bucket(cell_of(person.position));
            self.next.push(std::mem::replace(&mut self.first[bucket], index as u32));
        }
    }

    /// Calls `visit` with each other person at about the same height within `reach`, and the distance.
    pub(crate) fn around(
        &self,
        people: &[Person],
        person: &Person,
        reach: f32,
        mut visit: impl FnMut(&Person, f32),
    ) {
        let (low, high) = (cell_of(person.position - reach), cell_of(person.position + reach));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let cell = IVec2::new(x, y);
                let mut index = self.first[self.bucket(cell)];
                while index != END {
                    let other = &people[index as usize];
                    let squared = other.position.distance_squared(person.position);
                    if squared <= reach * reach
                        && cell_of(other.position) == cell
                        && other.meets(person)
                        && other.id != person.id
                    {
                        visit(other, squared.sqrt());
                    }
                    index = self.next[index as usize];
                }
            }
        }
    }

    fn bucket(&self, cell: IVec2) -> usize {
        (cell.y.wrapping_mul(0x0001_3779).wrapping_add(cell.x) as usize) & (self.first.len() - 1)
    }
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use throng_layers::Random;

    #[test]
    fn it_finds_what_comparing_every_pair_finds() {
        let mut random = Random::keyed(1, "neighbours", &[]);
        for (count, reach) in [(2, 30.0), (300, 0.5), (300, 3.0)] {
            let people: Vec<Person> = (0..count)
                .map(|id| Person {
                    height: 10 * random.below(3) as i16,
                    ..Person::at(id, random.between(-9.0, 9.0), random.between(-9.0, 9.0))
                })
                .collect();
            let mut neighbours = Neighbours::default();
            neighbours.rebuild(&people);
            for person in &people {
                let mut found = Vec::new();
                neighbours.around(&people, person, reach, |other, _| found.push(other.id));
                found.sort_unstable();
                let near = people.iter().filter(|other| {
                    other.id != person.id
                        && other.meets(person)
                        && other.position.distance(person.position) <= reach
                });
                assert_eq!(found, near.map(|other| other.id).collect::<Vec<_>>());
            }
        }
    }
}
