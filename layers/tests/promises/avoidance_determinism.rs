//! Avoidance gives the same bits on every instruction set and thread count, and after a reload.

use crate::crowd::{Crowd, field};
use throng_layers::{Archive, Simd, Team, Vec2, Workers};

/// Loose and dense parts, agents against the walls, a pile-up, and several sizes.
fn mixed(choice: &str, simd: Simd, loose: usize) -> Crowd {
    let mut crowd = Crowd::new(choice, &field(50.0), simd);
    crowd.scatter(loose, Vec2::ZERO, 49.9);
    crowd.scatter(150, Vec2::splat(45.0), 4.9);
    crowd.scatter(300, Vec2::splat(-20.0), 0.5);
    for body in crowd.bodies.iter_mut().step_by(7) {
        (body.radius, body.standing_radius) = (0.3, 0.15);
    }
    crowd
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let [auto, narrow, off] = [Simd::Auto, Simd::Narrow, Simd::Off].map(|simd| {
        let mut crowd = mixed("force", simd, 500);
        crowd.run(60);
        crowd.bits()
    });
    assert!(auto == narrow && auto == off);
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    for (choice, ticks) in [("force", 20), ("orca", 3), ("none", 3)] {
        let mut alone = mixed(choice, Simd::Auto, 9000);
        let tests = alone.run(ticks);
        for threads in [2, 5] {
            let mut crowd = mixed(choice, Simd::Auto, 9000);
            crowd.tick.workers = Workers::Pool;
            let team = Team::new(threads).unwrap().unwrap();
            assert_eq!(team.run(threads, || crowd.run(ticks)), tests);
            assert!(crowd.bits() == alone.bits(), "{choice} on {threads} threads");
        }
    }
}

#[test]
fn a_reloaded_crowd_goes_on_as_if_never_saved() {
    let mut straight = mixed("force", Simd::Auto, 200);
    straight.run(18);
    straight.awake.retain(|slot| slot % 3 != 0);
    let mut archive = Archive::default();
    straight.avoidance.save(&mut archive);

    let mut resumed = mixed("force", Simd::Auto, 200);
    resumed.avoidance.load(&archive).unwrap();
    (resumed.tick, resumed.awake) = (straight.tick, straight.awake.clone());
    (resumed.positions, resumed.velocities) =
        (straight.positions.clone(), straight.velocities.clone());
    assert_eq!(straight.run(20), resumed.run(20));
    assert!(straight.bits() == resumed.bits());
}

#[test]
fn saved_contacts_with_absent_agents_are_refused() {
    let mut crowd = mixed("force", Simd::Auto, 0);
    crowd.run(1);
    let mut archive = Archive::default();
    crowd.avoidance.save(&mut archive);
    let count = archive.list::<u32>("force.contacts").unwrap().len();
    archive.put("force.contacts", vec![1_000_000_u32; count]);
    assert!(crowd.avoidance.load(&archive).unwrap_err().message.contains("force.contacts"));
}
