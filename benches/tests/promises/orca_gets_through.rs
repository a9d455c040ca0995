//! ORCA's well-known ways of never arriving do not decide its contest with `force`.

use throng_datasets::{LoadOptions, load};
use throng_sim::{Config, Simulation};

/// Those who have not left after `seconds`.
fn left(sample: &str, avoidance: &str, overrides: &[(&str, &str)], seconds: f64) -> usize {
    let (mut options, mut config) = (LoadOptions::default(), Config::default());
    options.overrides.extend(overrides.iter().map(|&(key, value)| (key.into(), value.into())));
    config.avoidance = avoidance.into();
    let path = format!("{}/tests/samples/{sample}.toml", env!("CARGO_MANIFEST_DIR"));
    let mut crowd = Simulation::new(&load(&path, &options).unwrap(), &config).unwrap();
    while crowd.time() < seconds && !crowd.finished() {
        crowd.tick();
    }
    crowd.len()
}

#[test]
fn a_runner_does_not_step_to_and_fro_over_its_target() {
    for avoidance in ["orca", "force", "none"] {
        for overrides in [&[][..], &[("group.speed", "10"), ("dt", "0.1")]] {
            assert_eq!(
                left("overshoot", avoidance, overrides, 10.0),
                0,
                "{avoidance} {overrides:?}"
            );
        }
    }
}

#[test]
fn two_crowds_pass_on_a_narrow_pavement() {
    assert_eq!(left("pavement", "orca", &[], 400.0), 0);
}
