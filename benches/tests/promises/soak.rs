//! A day of town life with people coming and going leaves nothing behind: no NaN, no leaked claim,
//! no growth in memory, and no decay in what gets done.

use throng_benches::CountingAllocator;
use throng_datasets::LoadOptions;
use throng_layers::Random;
use throng_sim::{AgentView, Config, Errand, Newcomer, Simulation};

/// Goals completed in each stretch of `seconds`, and the heap bytes held at its end.
fn soak(agents: u32, stretches: usize, seconds: u32) -> Vec<(u64, u64)> {
    let mut options = LoadOptions::default();
    options.agents = Some(agents);
    let scenario = throng_datasets::load("town", &options).unwrap();
    let mut simulation = Simulation::new(&scenario, &Config::default()).unwrap();
    let mut figures = Vec::with_capacity(stretches);
    for _ in 0..stretches {
        let before = simulation.work();
        for _ in 0..seconds {
            replace_someone(&mut simulation);
            (0..30).for_each(|_| simulation.tick());
            let sound = |agent: AgentView| agent.position.is_finite() && agent.velocity.is_finite();
            assert!(simulation.agents().all(sound), "NaN at {} s", simulation.time());
            assert_eq!(simulation.leaked_claims(), 0, "at {} s", simulation.time());
        }
        let goals = simulation.work().since(&before).goals_completed;
        figures.push((goals, CountingAllocator::bytes_held()));
    }
    figures
}

/// Takes out anyone at all, whatever they hold or queue for, and brings in a newcomer elsewhere.
fn replace_someone(simulation: &mut Simulation) {
    let mut random = Random::keyed(1, "churn", &[simulation.ticks()]);
    let mut anyone = || simulation.agents().nth(random.below(simulation.len() as u32) as usize);
    let (leaver, spot) = (anyone().unwrap().id, anyone().unwrap().position);
    let Errand::Profession(profession) = &simulation.scenario().groups[0].errand else {
        panic!("the town's people have a profession");
    };
    let mut newcomer = Newcomer::at(spot);
    newcomer.profession = Some(profession.clone());
    simulation.despawn(leaver).unwrap();
    simulation.spawn(&newcomer).unwrap();
}

#[test]
fn minutes_of_churn_leak_no_claim() {
    assert!(soak(200, 2, 120).iter().all(|&(goals, _)| goals > 0));
}

#[test]
#[ignore = "takes minutes, and must run alone to count memory"]
fn slow_soak_of_a_day_with_churn() {
    let hours = soak(2000, 25, 3600);
    println!("goals and bytes by hour: {hours:?}");
    // The 25th hour is the first's time of day again. Caches have filled by the end of the third.
    let (first, again) = (hours[0].0, hours[24].0);
    assert!(again * 10 >= first * 9, "{first} goals in the first hour, and {again} a day later");
    let (early, late) = (hours[2].1, hours[24].1);
    assert!(early > 0 && late * 100 <= early * 102, "memory went from {early} to {late} bytes");
}
