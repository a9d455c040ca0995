//! The Rust side of `bindings/check speed`, which times the same frames from C# and in a browser.
//!
//! `frames AGENTS auto|narrow read|skip` prints the milliseconds of a frame of `town`: a tick, and
//! with `read` a copy of every position and velocity. Each block of frames counts at its best.

use std::hint::black_box;
use std::time::Instant;
use throng_sim::{Config, Problem, Simd, Simulation};

const REPLAYS: usize = 5;
const WARM_UP: usize = 600;
const BLOCKS: usize = 10;
const BLOCK: usize = 60;

fn main() -> Result<(), Problem> {
    let words: Vec<String> = std::env::args().collect();
    let [_, agents, simd, read] = &words[..] else {
        return Err(Problem::new("usage: frames AGENTS auto|narrow read|skip"));
    };
    let (mut options, mut config) = (throng_datasets::LoadOptions::default(), Config::default());
    options.agents = Some(agents.parse().map_err(|_| Problem::new("AGENTS is a number"))?);
    config.simd = if simd == "narrow" { Simd::Narrow } else { Simd::Auto };
    let scenario = throng_datasets::load("town", &options)?;
    let (mut best_s, mut copies) = ([f64::INFINITY; BLOCKS], (Vec::new(), Vec::new()));
    for _ in 0..REPLAYS {
        let mut crowd = Simulation::new(&scenario, &config)?;
        (0..WARM_UP).for_each(|_| crowd.tick());
        for best_s in &mut best_s {
            let began = Instant::now();
            for _ in 0..BLOCK {
                crowd.tick();
                if read == "read" {
                    copies.0.clear();
                    copies.1.clear();
                    copies.extend(
                        crowd.agents().map(|it| (it.position.extend(it.height), it.velocity)),
                    );
                    black_box(&copies);
                }
            }
            *best_s = best_s.min(began.elapsed().as_secs_f64());
        }
    }
    println!("{:.4}", 1e3 * best_s.iter().sum::<f64>() / (BLOCKS * BLOCK) as f64);
    Ok(())
}
