//! A game's main loop: a camera flies down a street while visitors come, walk its length and go.
//!
//! `cargo run --release -p throng-sim --example game_loop`

use throng_sim::{Config, Event, Map, MapPlan, Newcomer, Problem, Scenario, Simulation, Snapshot};
use throng_sim::{Registry, Street, Vec2, Viewer};

const FRAME: f32 = 1.0 / 60.0;

fn main() -> Result<(), Problem> {
    let gates = [Vec2::ZERO, Vec2::new(150.0, 0.0)];
    let street = Street { ends: [0, 1], width: 6.0, ..Street::default() };
    let map =
        Map::new(MapPlan { nodes: gates.to_vec(), streets: vec![street], ..MapPlan::default() })?;
    let mut config = Config::default();
    config.lod = "distance".into();
    let mut crowd = Simulation::new(&Scenario::new("high street", map), &config)?;

    let mut visitors = 0;
    for frame in 0..10_800_usize {
        if frame % 20 == 0 {
            let gate = frame / 20 % 2;
            let visitor = crowd.spawn(&Newcomer::at(gates[gate]))?;
            crowd.set_destination(visitor, gates[1 - gate], 0)?;
        }
        crowd.set_viewers(&[Viewer::at(Vec2::new(frame as f32 * FRAME, 10.0))])?;
        crowd.advance(FRAME);

        for event in crowd.events().to_vec() {
            if let Event::TripEnded { agent, .. } = event {
                crowd.despawn(agent)?;
                visitors += 1;
            }
        }
        if frame % 1800 == 0 {
            // Drawing a little ahead of the last step keeps motion smooth between steps.
            let ahead = crowd.step_fraction() * crowd.scenario().dt;
            let drawn: Vec<Vec2> =
                crowd.agents().map(|agent| agent.position + agent.velocity * ahead).collect();
            println!(
                "{:4.0} s: drew {} people; tiers {:?}",
                crowd.time(),
                drawn.len(),
                crowd.tiers()
            );
        }
    }

    let save_game = crowd.snapshot().to_bytes();
    let loaded = Snapshot::from_bytes(&save_game)?.resume(&Registry::default())?;
    println!(
        "{visitors} walked the street; {} more came back from {} bytes",
        loaded.len(),
        save_game.len()
    );
    Ok(())
}
