//! What building costs: an obstacle is put down every second among the 10,000 agents of `town`, and the
//! slowest tick is held against the median, under each navigation.
//!
//! Each tick is timed with the call that adds the obstacle, and taken at its best of several replays.

use std::time::Instant;
use throng_datasets::LoadOptions;
use throng_layers::Random;
use throng_sim::{Config, Problem, Registry, Simulation, Vec2};

const WARM_UP_TICKS: usize = 1800;
const TIMED_TICKS: usize = 1800;
const REPLAYS: usize = 3;
/// Metres: a stall, on ground that is drawn at random.
const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

fn main() -> Result<(), Problem> {
    let mut options = LoadOptions::default();
    options.agents = Some(10_000);
    let (scenario, registry) = (throng_datasets::load("town", &options)?, Registry::default());
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    println!("navigation  obstacles  median ms  slowest ms  ratio  detours");
    for choice in
        registry.navigators.iter().filter(|it| wanted.is_empty() || wanted.contains(&it.name))
    {
        let mut config = Config::default();
        config.navigation.clone_from(&choice.name);
        let mut simulation = Simulation::new(&scenario, &config)?;
        (0..WARM_UP_TICKS).for_each(|_| simulation.tick());
        let start = simulation.checkpoint();
        for builds in [false, true] {
            let mut best = vec![f64::INFINITY; TIMED_TICKS];
            for _ in 0..REPLAYS {
                simulation = start.resume(&registry)?;
                replay(&mut simulation, builds, &mut best)?;
            }
            best.sort_by(f64::total_cmp);
            let (median, slowest) = (best[TIMED_TICKS / 2], best[TIMED_TICKS - 1]);
            let (name, obstacles, detours) =
                (&choice.name, simulation.obstacles().len(), simulation.work().detours);
            println!(
                "{name:10} {obstacles:10} {median:10.3} {slowest:11.3} {:6.2} {detours:8}",
                slowest / median
            );
        }
    }
    Ok(())
}

fn replay(simulation: &mut Simulation, builds: bool, best_ms: &mut [f64]) -> Result<(), Problem> {
    let mut random = Random::keyed(1, "stalls", &[]);
    // A resumed simulation sizes its lists on its first tick.
    simulation.tick();
    for (tick, best) in best_ms.iter_mut().enumerate() {
        let (at, level) = simulation.map().random_point(&mut random);
        let (name, began) = (tick.to_string(), Instant::now());
        if builds && tick % 30 == 0 {
            simulation.add_obstacle(
                &name,
                &CORNERS.map(|corner| at + Vec2::from(corner)),
                level,
            )?;
        }
        simulation.tick();
        *best = best.min(1e3 * began.elapsed().as_secs_f64());
    }
    Ok(())
}
