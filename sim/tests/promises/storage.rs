//! No result depends on where an agent is stored, and a choice from another crate, which knows
//! nothing of the awake set or the wake queue, still works.

use crate::scenes::{config, point, rectangle, roamers, run};
use throng_layers::avoidance::{AVOIDANCES, AvoidBatch, Avoidance};
use throng_layers::lod::{Lod, LodBatch};
use throng_layers::map::Map;
use throng_layers::navigation::{NavigateBatch, Navigator, Travellers};
use throng_layers::{Archive, Arrival, Motion, MoveStatus, MoveTarget, Problem, Tick, Work};
use throng_sim::{Event, Newcomer, Registry, Scenario, Simulation, Tier, Vec2, Viewer};

/// `force`, seen through the public trait alone. It is then given each agent at its slot.
struct BySlot(Box<dyn Avoidance>);

impl Avoidance for BySlot {
    fn reset(&mut self, slot: usize) {
        self.0.reset(slot);
    }

    fn avoid(&mut self, tick: &Tick, batch: AvoidBatch<'_>) -> u64 {
        self.0.avoid(tick, batch)
    }
}

/// Reads positions for itself: the west is awake, and the east is not.
struct WestAwake;

impl Lod for WestAwake {
    fn assign(&mut self, _: &Tick, batch: LodBatch<'_>) {
        for &slot in batch.due {
            let tier = if batch.positions[slot as usize].x < 20.0 { Tier::High } else { Tier::Off };
            batch
                .changes
                .extend((tier != batch.roster.tier(slot as usize)).then_some((slot, tier)));
        }
    }
}

/// Goes straight for the destination. It keeps the tick on which each agent last moved.
struct Beeline(Vec<u32>);

impl Navigator for Beeline {
    fn reset(&mut self, tick: &Tick, slot: usize) {
        self.0.resize(self.0.len().max(slot + 1), 0);
        self.0[slot] = tick.index;
    }

    fn rouse(&mut self, tick: &Tick, slot: usize) {
        self.0[slot] = tick.index;
    }

    fn navigate(&mut self, tick: &Tick, batch: NavigateBatch<'_>) -> Work {
        let Travellers { positions, bodies, destinations, .. } = batch.travellers;
        for slot in batch.near.iter().chain(batch.far).map(|&slot| slot as usize) {
            let (from, to, speed) = (positions[slot], destinations[slot].point, bodies[slot].speed);
            let seconds =
                (tick.index - std::mem::replace(&mut self.0[slot], tick.index)) as f32 * tick.dt;
            let is_far = batch.far.contains(&(slot as u32));
            let point = if is_far { from.move_towards(to, speed * seconds) } else { to };
            batch.targets[slot] = MoveTarget { point, speed, arrival: Arrival::Stand };
            batch.status[slot] =
                if from.distance(to) < 0.3 { MoveStatus::Arrived } else { MoveStatus::UnderWay };
        }
        Work::default()
    }

    fn restrain(&self, _: &Tick, _: &[u32], _: &[Vec2], _: &mut [Motion]) {}

    fn set_closed(&mut self, _: &[bool]) {}

    fn trace(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut dyn FnMut(Vec2)) {
        visit(travellers.destinations[slot].point);
    }

    fn save(&self, _: &mut Archive) {}

    fn load(&mut self, _: &Archive) -> Result<(), Problem> {
        Ok(())
    }
}

fn start(scenario: &Scenario, [navigation, avoidance, lod]: [&str; 3]) -> Simulation {
    let mut registry = Registry::default();
    registry
        .avoidances
        .add("by-slot", "", |map, simd| Box::new(BySlot(AVOIDANCES[0].2(map, simd))));
    registry.lods.add("west", "", || Box::new(WestAwake));
    registry
        .navigators
        .add("beeline", "", |_: &std::sync::Arc<Map>| Ok(Box::new(Beeline(Vec::new()))));
    let config = config(|it| {
        (it.navigation, it.avoidance, it.lod) = (navigation.into(), avoidance.into(), lod.into());
    });
    Simulation::with_registry(scenario, &config, &registry).unwrap()
}

#[test]
fn a_crowd_in_spatial_order_does_what_one_in_slot_order_does() {
    // Enough that the awake set is sorted; and a viewer who keeps waking and leaving people.
    let (large, mut watched) = (roamers(12, 7000), roamers(4, 900));
    watched.viewers.push(Viewer::along(rectangle(0.0, 0.0, 90.0, 90.0), 6.0));
    watched.lod.distances = [15.0, 30.0, 50.0];
    for (scenario, lod, seconds) in [(large, "off", 2.0), (watched, "distance", 20.0)] {
        let [sorted, by_slot] = ["force", "by-slot"].map(|avoidance| {
            let mut simulation = start(&scenario, ["lanes", avoidance, lod]);
            run(&mut simulation, seconds, |_| {});
            simulation.state_hash()
        });
        assert_eq!(sorted, by_slot, "lod {lod}");
    }
}

#[test]
fn newcomers_do_the_same_whichever_slots_they_are_given() {
    let mut scenario = roamers(3, 0);
    scenario.viewers.push(Viewer::at(point(0.0, 0.0)));
    scenario.lod.distances = [10.0, 20.0, 40.0];
    let hash = |backwards: bool| {
        let mut simulation = start(&scenario, ["lanes", "force", "distance"]);
        let spot = |index: usize| point(1.0 + index as f32 * 0.7, (index % 3) as f32 - 1.0);
        let mut gone: Vec<_> =
            (0..80).map(|index| simulation.spawn(&Newcomer::at(spot(index))).unwrap()).collect();
        if backwards {
            gone.reverse();
        }
        gone.into_iter().for_each(|agent| simulation.despawn(agent).unwrap());
        for index in 0..80 {
            let agent = simulation.spawn(&Newcomer::at(spot(index))).unwrap();
            simulation.set_destination(agent, spot(79 - index), 0).unwrap();
        }
        let mut trips = 0;
        run(&mut simulation, 40.0, |now| {
            trips += now.events().iter().filter(|it| matches!(it, Event::TripEnded { .. })).count();
        });
        assert!(trips > 30, "{trips} trips");
        simulation.state_hash()
    };
    assert_eq!(hash(false), hash(true));
}

#[test]
fn another_crates_navigator_and_rule_take_someone_into_sleep_and_back() {
    let scenario = crate::scenes::floor(vec![rectangle(0.0, 0.0, 50.0, 10.0)]);
    let mut simulation = start(&scenario, ["beeline", "by-slot", "west"]);
    let agent = simulation.spawn(&Newcomer::at(point(2.0, 5.0))).unwrap();
    for (x, ends_awake) in [(44.0, false), (2.0, true)] {
        simulation.set_destination(agent, point(x, 5.0), 0).unwrap();
        run(&mut simulation, 25.0, |_| {});
        assert_eq!(simulation.agent(agent).unwrap().status, MoveStatus::UnderWay);
        run(&mut simulation, 10.0, |_| {});
        let view = simulation.agent(agent).unwrap();
        assert_eq!((view.status, view.awake), (MoveStatus::Arrived, ends_awake), "{view:?}");
    }
}
