//! A trial's times are those of its work: real spikes survive, and the machine's interruptions and
//! slow spells do not. A replay does just what the first run did.

use crate::planted::{Machine, harness, measure};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use throng_benches::{Axis, Harness, Sweep, Window};
use throng_datasets::LoadOptions;
use throng_layers::lod::{Lod, LodBatch};
use throng_layers::{Random, Tick, Tier};
use throng_reports::results::{Cache, Measurement, Method, Trial};
use throng_sim::{Config, Registry, Simulation};

/// Ten agents for 300 ticks, so a tick's milliseconds are an agent's nanoseconds over 100,000.
fn sweep() -> Sweep {
    let mut sweep = Sweep::new("replayed");
    sweep.seeds = 1;
    sweep.set_axis(Axis::Agents, [10]);
    sweep.set_window(Window::new(Some(2.0), Some(10.0)));
    sweep
}

fn trial(harness: &Harness, sweep: &Sweep) -> Trial {
    let (swept, _) = measure(harness, sweep, tempfile::tempdir().unwrap().path()).unwrap();
    swept.results.trials[0].clone()
}

fn timed(agent_ns: impl Fn(&Simulation, Machine) -> f64 + 'static) -> Measurement {
    trial(&harness(agent_ns), &sweep()).measurement().unwrap().clone()
}

fn chance(machine: Machine) -> f64 {
    Random::keyed(1, "luck", &[machine.ticks]).between(0.0, 1.0).into()
}

#[test]
fn a_spike_in_one_tick_of_fifty_shows_in_the_p99_and_interruptions_do_not() {
    let run = timed(|simulation, machine| {
        let own = if simulation.ticks() % 50 == 7 { 3e5 } else { 1e5 };
        own + if chance(machine) < 0.1 { 4e6 } else { 0.0 }
    });
    let replays = run.replays.unwrap();
    assert_eq!([run.tick_ms.p50, run.tick_ms.p99, run.tick_ms.max], [1.0, 3.0, 3.0]);
    assert!(replays.settled && replays.as_seen_ms.p99 >= 41.0, "{replays:?}");
}

#[test]
fn a_slow_spell_over_the_first_replays_is_outlasted() {
    let run = timed(|_, machine| if machine.ticks < 4 * 300 { 1.45e5 } else { 1e5 });
    assert_eq!(run.tick_ms.p99, 1.0);
}

#[test]
fn times_that_never_agree_are_said_not_to_have_settled() {
    let run = timed(|_, machine| 1e5 * (1.0 + 9.0 * chance(machine)));
    let replays = run.replays.unwrap();
    assert!(!replays.settled && replays.p50_doubt > 0.1 && replays.count >= 15, "{replays:?}");
}

#[test]
fn a_cold_trial_gives_the_warm_time_beside_it_and_keeps_its_spikes() {
    let mut sweep = sweep();
    sweep.set_axis(Axis::Cache, ["COLD"]);
    let planted = harness(|simulation, machine| {
        let own = if simulation.ticks() % 50 == 7 { 3e5 } else { 1e5 };
        own + if machine.cold { 1e5 } else { 0.0 }
    });
    let trial = trial(&planted, &sweep);
    let run = trial.measurement().unwrap();
    let warm = run.warm_tick_ms.unwrap();
    assert_eq!([run.tick_ms.p50, run.tick_ms.p99, warm.p50, warm.p99], [2.0, 4.0, 1.0, 3.0]);
    assert!((run.layers.avoid / run.ns_per_agent_tick - 0.75).abs() < 1e-9);
    assert_eq!(
        (trial.combination.cache, trial.provenance.method),
        (Cache::Cold, Method::BestOfReplays)
    );
}

#[test]
fn only_the_points_that_devices_are_projected_from_are_cold_by_default() {
    let plan = Harness::default().plan(&Sweep::find("quick").unwrap()).unwrap();
    assert!(plan.combinations().all(|it| (it.cache == Cache::Cold) == (it.simd == "narrow")));
    assert!(plan.combinations().any(|it| it.cache == Cache::Cold));
}

#[test]
fn a_checkpoint_repeats_the_cache_hits_that_a_snapshot_loses() {
    let mut options = LoadOptions::default();
    options.agents = Some(300);
    options.overrides.push(("behaviour.planning.cache".into(), "true".into()));
    let scenario = throng_datasets::load("town", &options).unwrap();
    for navigation in ["lanes", "navmesh", "flowfield"] {
        let mut config = Config::default();
        config.navigation = navigation.into();
        let mut original = Simulation::new(&scenario, &config).unwrap();
        (0..900).for_each(|_| original.tick());
        let (checkpoint, registry) = (original.checkpoint(), Registry::default());
        let resumed = [checkpoint.resume(&registry), checkpoint.snapshot().resume(&registry)];
        let [replay, plain] = resumed.map(Result::unwrap);
        let [original, replay, plain] = [original, replay, plain].map(|mut simulation| {
            (0..300).for_each(|_| simulation.tick());
            (simulation.state_hash(), simulation.work())
        });
        assert_eq!(replay, original, "{navigation}");
        if navigation == "lanes" {
            assert!(plain.1.route_cache_hits < original.1.route_cache_hits);
        }
    }
}

/// Puts everyone to sleep on its `after`th call, and so has state that no snapshot holds.
struct Drowsy {
    after: u32,
}

impl Lod for Drowsy {
    fn assign(&mut self, _: &Tick, batch: LodBatch<'_>) {
        self.after = self.after.saturating_sub(1);
        let tier = if self.after == 0 { Tier::Off } else { Tier::High };
        let changed = batch.due.iter().filter(|&&slot| batch.roster.tier(slot as usize) != tier);
        batch.changes.extend(changed.map(|&slot| (slot, tier)));
    }
}

#[test]
fn a_layer_that_saves_too_little_is_replayed_from_time_zero_and_one_that_varies_is_warned_of() {
    static MADE: AtomicU32 = AtomicU32::new(0);
    let mut registry = Registry::default();
    registry.lods.add("unsaved", "", || Box::new(Drowsy { after: 150 }));
    registry
        .lods
        .add("varying", "", || Box::new(Drowsy { after: 100 + 20 * MADE.fetch_add(1, Relaxed) }));
    let (harness, mut sweep) = (Harness::new(registry), sweep());
    sweep.replays = Some(2);
    let warned = ["unsaved", "varying"].map(|lod| {
        sweep.set_axis(Axis::Lod, [lod]);
        let trial = trial(&harness, &sweep);
        assert_eq!(trial.measurement().unwrap().replays.unwrap().count, 2);
        trial.warnings.iter().any(|warning| warning.contains("different work"))
    });
    assert_eq!(warned, [false, true]);
}
