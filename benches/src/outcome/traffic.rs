//! What vehicles did, from where they were seen to be.

use super::Person;
use glam::{IVec2, Vec2};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use throng_layers::Tier;
use throng_layers::map::{Crossing, Light};
use throng_reports::results::Traffic;
use throng_sim::{Simulation, VehicleView};

/// Metres. Whatever touches a vehicle has its middle within a cell of that vehicle's.
const CELL: f32 = 10.0;
/// Seconds between looks. At 50 km/h a car moves less than its length in one.
const LOOK_EVERY: f64 = 0.22;
/// Metres by which two must overlap to have touched.
const TOUCH: f32 = 0.05;
/// Metres per second below which a vehicle hits nobody, though someone may wake up inside it.
const MOVING: f32 = 0.1;
/// Seconds without moving a metre after which a vehicle is stuck. That is two cycles of any light.
const STUCK_AFTER: f64 = 120.0;
/// Metres from the middle of a lane's end within which a vehicle passes its stop line.
const HALF_A_LANE: f32 = 1.4;

struct StopLine {
    point: Vec2,
    heading: Vec2,
    level: i8,
    light: Light,
}

#[derive(Clone, Copy)]
struct Track {
    front: Vec2,
    /// Where it was when it last got somewhere, and when.
    mark: (Vec2, f64),
}

#[derive(Default)]
pub(crate) struct TrafficWatch {
    stop_lines: HashMap<IVec2, Vec<StopLine>>,
    /// By id, as of `time`.
    tracks: BTreeMap<u32, Track>,
    time: f64,
    most: usize,
    /// Metres per second, summed, and the samples in that.
    speeds: [f64; 2],
    collisions: BTreeSet<[u32; 2]>,
    hit: BTreeSet<u32>,
    stuck: BTreeSet<u32>,
    red_light_entries: u64,
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

fn around(point: Vec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |at| cell_of(point) + IVec2::new(at % 3, at / 3) - 1)
}

/// Whether two rectangles overlap: no side of either parts them.
fn collide(a: &VehicleView, b: &VehicleView) -> bool {
    let reach = |it: &VehicleView, axis: Vec2| {
        (it.length * it.heading.dot(axis).abs() + it.width * it.heading.perp_dot(axis).abs()) / 2.0
    };
    let axes = [a.heading, a.heading.perp(), b.heading, b.heading.perp()];
    a.level == b.level
        && axes.into_iter().all(|axis| {
            (a.position - b.position).dot(axis).abs() < reach(a, axis) + reach(b, axis) - TOUCH
        })
}

fn hits(vehicle: &VehicleView, person: &Person) -> bool {
    let offset = person.position - vehicle.position;
    let outside = Vec2::new(offset.dot(vehicle.heading), vehicle.heading.perp_dot(offset)).abs()
        - Vec2::new(vehicle.length, vehicle.width) / 2.0;
    vehicle.speed > MOVING
        && vehicle.level == person.level
        && outside.max(Vec2::ZERO).length() < person.radius - TOUCH
}

impl TrafficWatch {
    /// `None` if the scenario has no vehicles.
    pub(crate) fn new(simulation: &Simulation) -> Option<Self> {
        let mut watch = (simulation.scenario().traffic.count > 0).then(Self::default)?;
        for (point, heading, level, light) in simulation.map().stop_lines() {
            watch.stop_lines.entry(cell_of(point)).or_default().push(StopLine {
                point,
                heading,
                level,
                light: light.clone(),
            });
        }
        Some(watch)
    }

    /// Call after every tick.
    pub(crate) fn watch(&mut self, simulation: &Simulation) {
        if self.tracks.is_empty() || simulation.time() - self.time >= LOOK_EVERY {
            let vehicles: Vec<_> = simulation.vehicles().collect();
            let people: Vec<_> =
                Person::everyone(simulation).filter(|it| it.tier == Tier::High).collect();
            self.sample(&vehicles, &people, &simulation.crossings(), simulation.time());
        }
    }

    /// Far people pass through vehicles by design, as they do through each other, so only those of the
    /// first tier can be hit.
    fn sample(
        &mut self,
        vehicles: &[VehicleView],
        people: &[Person],
        crossings: &[Crossing],
        time: f64,
    ) {
        let mut cells: HashMap<IVec2, Vec<&VehicleView>> = HashMap::new();
        vehicles.iter().for_each(|it| cells.entry(cell_of(it.position)).or_default().push(it));
        let near = |point: Vec2| around(point).filter_map(|cell| cells.get(&cell)).flatten();
        let in_view = people.iter().filter(|it| !it.is_riding());
        self.hit.extend(
            in_view
                .filter(|person| near(person.position).any(|it| hits(it, person)))
                .map(|it| it.id),
        );
        let before = std::mem::take(&mut self.tracks);
        for vehicle in vehicles {
            let others = near(vehicle.position)
                .filter(|other| other.id > vehicle.id && collide(vehicle, other));
            self.collisions.extend(others.map(|other| [vehicle.id, other.id]));
            let front = vehicle.position + vehicle.heading * (vehicle.length / 2.0);
            let last =
                before.get(&vehicle.id).copied().unwrap_or(Track { front, mark: (front, time) });
            let runs_red = |line: &&StopLine| {
                let [from, to] = [last.front, front].map(|it| (it - line.point).dot(line.heading));
                let passed = last.front.lerp(front, from / (from - to));
                from <= 0.0
                    && to > 0.0
                    && passed.distance(line.point) < HALF_A_LANE
                    && line.level == vehicle.level
                    && [self.time, time].into_iter().all(|it| line.light.is_red(crossings, it))
            };
            self.red_light_entries += around(last.front.midpoint(front))
                .filter_map(|cell| self.stop_lines.get(&cell))
                .flatten()
                .filter(runs_red)
                .count() as u64;
            let mark = if last.mark.0.distance(front) >= 1.0 { (front, time) } else { last.mark };
            self.stuck.extend((time - mark.1 >= STUCK_AFTER).then_some(vehicle.id));
            self.tracks.insert(vehicle.id, Track { front, mark });
            self.speeds = [self.speeds[0] + f64::from(vehicle.speed), self.speeds[1] + 1.0];
        }
        (self.time, self.most) = (time, self.most.max(vehicles.len()));
    }

    /// All but what the simulation counts itself.
    pub(crate) fn report(&self) -> Traffic {
        Traffic {
            vehicles: self.most as u64,
            mean_speed_m_s: self.speeds[0] / self.speeds[1].max(1.0),
            collisions: self.collisions.len() as u64,
            people_hit: self.hit.len() as u64,
            red_light_entries: self.red_light_entries,
            stuck: self.stuck.len() as u64,
            ..Traffic::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use throng_datasets::{LoadOptions, load};

    fn city() -> Simulation {
        let mut options = LoadOptions::default();
        options.agents = Some(1500);
        Simulation::new(&load("city", &options).unwrap(), &Default::default()).unwrap()
    }

    fn car(id: u32, position: Vec2, heading: Vec2) -> VehicleView {
        let mut car = city().vehicles().next().unwrap();
        (car.id, car.position, car.heading, car.length, car.width, car.speed) =
            (id, position, heading, 4.0, 2.0, 5.0);
        car
    }

    #[test]
    fn bodies_that_overlap_are_counted_once_and_near_misses_are_not() {
        let cars = [
            car(0, Vec2::ZERO, Vec2::X),
            car(1, Vec2::X * 2.8, Vec2::Y),
            car(2, Vec2::new(-1.0, 2.05), -Vec2::X),
        ];
        let (people, mut watch) =
            ([Person::at(0, -2.1, -0.9), Person::at(1, 0.0, -1.25)], TrafficWatch::default());
        [0.0, 60.0, 121.0].into_iter().for_each(|time| watch.sample(&cars, &people, &[], time));
        let Traffic { collisions, people_hit, stuck, .. } = watch.report();
        assert_eq!([collisions, people_hit, stuck], [1, 1, 3]);
    }

    #[test]
    fn passing_a_stop_line_counts_on_red_alone() {
        let city = city();
        let ((point, heading, _, light), crossings) =
            (city.map().stop_lines().next().unwrap(), city.map().crossings());
        let [before, after] = [-3.0, 1.0].map(|metres| car(0, point + heading * metres, heading));
        let entries = |is_red: bool| {
            let time = (0..60)
                .map(f64::from)
                .find(|&it| [it, it + 0.5].iter().all(|&it| light.is_red(crossings, it) == is_red))
                .unwrap();
            let mut watch = TrafficWatch::new(&city).unwrap();
            watch.sample(&[before], &[], crossings, time);
            watch.sample(&[after], &[], crossings, time + 0.5);
            watch.red_light_entries
        };
        assert_eq!([true, false].map(entries), [1, 0]);
    }
}
