//! A steady tick of the default stack allocates nothing, and neither does one with `orca`.
//!
//! This is a program of its own, because the count covers every thread of the process.

use throng_benches::CountingAllocator;
use throng_datasets::{LoadOptions, load};
use throng_sim::{Config, Simulation};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn a_minute_of_town_allocates_nothing_with_or_without_lod_and_with_orca() {
    for (avoidance, lod) in [("force", "off"), ("force", "distance"), ("orca", "off")] {
        let mut config = Config::default();
        (config.avoidance, config.lod) = (avoidance.into(), lod.into());
        let scenario = load("town", &LoadOptions::default()).unwrap();
        let mut town = Simulation::new(&scenario, &config).unwrap();
        (0..600).for_each(|_| town.tick());
        let (work, allocations) = (town.work(), CountingAllocator::allocations());
        (0..1800).for_each(|_| town.tick());
        assert!(allocations > 0, "nothing is being counted");
        assert_eq!(CountingAllocator::allocations(), allocations, "{avoidance}, lod {lod}");
        let work = town.work().since(&work);
        assert!(work.route_searches > 100 && work.plans > 100, "the crowd was idle: {work:?}");
    }
}
