//! The state hash depends on the seed and the choices, never on threads, SIMD or the processor.

use throng_datasets::{LoadOptions, load};
use throng_sim::{Config, Simd, Simulation};

pub(crate) fn simulation(name: &str, agents: u32, change: impl FnOnce(&mut Config)) -> Simulation {
    let (mut config, mut options) = (Config::default(), LoadOptions::default());
    change(&mut config);
    (options.agents, options.seed) = (Some(agents), config.seed);
    Simulation::new(&load(name, &options).unwrap(), &config).unwrap()
}

pub(crate) fn hash_after(simulation: &mut Simulation, ticks: u32) -> u64 {
    (0..ticks).for_each(|_| simulation.tick());
    simulation.state_hash()
}

#[test]
fn one_two_and_five_threads_give_one_hash_and_another_seed_gives_another() {
    // Enough agents that every layer is split, even those that only the near tiers get.
    for lod in ["off", "distance"] {
        let hash = |threads, seed| {
            let mut town = simulation("town", 6000, |c| {
                (c.threads, c.seed, c.lod) = (threads, seed, lod.into())
            });
            hash_after(&mut town, 90)
        };
        let one = hash(1, 1);
        assert_eq!([hash(2, 1), hash(5, 1)], [one; 2], "lod {lod}");
        assert_ne!(hash(1, 2), one);
    }
}

#[test]
fn every_simd_level_gives_one_hash() {
    let hash = |simd| hash_after(&mut simulation("town", 500, |c| c.simd = simd), 300);
    assert_eq!([hash(Simd::Narrow), hash(Simd::Off)], [hash(Simd::Auto); 2]);
}

/// `.ci/full` checks these on aarch64 too. Any deliberate change to a model changes them: paste in
/// what the failure prints.
#[test]
fn golden_hashes_hold() {
    const GOLDEN: &str = include_str!("../samples/golden-hashes.txt");
    let line = |line: &str| {
        let words: Vec<String> = line.split_whitespace().map(String::from).collect();
        let mut crowd = simulation(&words[0], 200, |c| {
            [c.selector, c.planner, c.navigation, c.avoidance, c.lod] =
                [1, 2, 3, 4, 5].map(|at| words[at].clone());
        });
        format!("{} {:016x}\n", words[..6].join(" "), hash_after(&mut crowd, 450))
    };
    let found: String = GOLDEN.lines().map(line).collect();
    assert!(found.lines().eq(GOLDEN.lines()), "the hashes are now:\n{found}");
}
