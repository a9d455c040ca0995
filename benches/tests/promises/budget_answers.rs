//! `budget` finds the crowd that a known cost allows, says what limits it, and projects the same
//! answer from a fast host as from a slow one.

use crate::planted::{Planted, ROOM, harness};
use std::cell::Cell;
use std::time::Duration;
use throng_benches::{BudgetQuestion, Clock, DeviceProfile, Harness, WallClock};
use throng_layers::Simd;
use throng_reports::results::{Basis, BudgetAnswer, Cache, TickSample};
use throng_sim::Simulation;

fn answer(harness: &Harness, question: &BudgetQuestion) -> BudgetAnswer {
    harness.budget(question, &mut |_, _| ()).unwrap()
}

#[test]
fn ten_microseconds_an_agent_allow_two_hundred_in_two_milliseconds() {
    let answer = answer(&harness(|_, _| 1e4), &BudgetQuestion::new(ROOM, 2.0));
    assert!((190..=200).contains(&answer.agents), "{answer:?}");
    assert!(answer.agents_low <= answer.agents && (199..=200).contains(&answer.agents_high));
    assert_eq!(
        (&*answer.limiting_layer, answer.basis, answer.capped),
        ("avoid", Basis::Measured, false)
    );
    assert_eq!(answer.awake_share, 1.0);
}

#[test]
fn a_budget_is_for_cold_caches_with_the_warm_crowd_beside_it() {
    let planted = harness(|_, machine| if machine.cold { 2e4 } else { 1e4 });
    let mut question = BudgetQuestion::new(ROOM, 2.0);
    let cold = answer(&planted, &question);
    assert!((99..=100).contains(&cold.agents), "{cold:?}");
    assert!((199..=200).contains(&cold.agents_warm.unwrap()), "{cold:?}");
    question.cache = Cache::Warm;
    let warm = answer(&planted, &question);
    assert!((199..=200).contains(&warm.agents) && warm.agents_warm.is_none(), "{warm:?}");
}

#[test]
fn a_lucky_search_seed_does_not_decide_the_answer() {
    let lucky = harness(|simulation, _| if simulation.config().seed == 1 { 5e3 } else { 1e4 });
    let agents = answer(&lucky, &BudgetQuestion::new(ROOM, 2.0)).agents;
    assert!((185..=200).contains(&agents), "{agents}");
}

#[test]
fn a_full_room_caps_the_answer_and_says_so() {
    let mut question = BudgetQuestion::new(ROOM, 2.0);
    question.parameters.insert("group.radius".into(), "1".into());
    let answer = answer(&harness(|_, _| 1.0), &question);
    assert!(answer.capped && (20..200).contains(&answer.agents), "{answer:?}");
    assert!(answer.warnings.iter().any(|warning| warning.contains("limited by room")));
}

#[test]
fn a_crowd_that_walks_through_itself_is_warned_of() {
    let mut question = BudgetQuestion::new(ROOM, 2.0);
    question.config.avoidance = "none".into();
    question.parameters.insert("seconds".into(), "8".into());
    let warnings = answer(&harness(|_, _| 1e4), &question).warnings;
    assert!(warnings.iter().any(|warning| warning.contains("overlap")), "{warnings:?}");
}

#[test]
fn hosts_of_unlike_speed_project_the_same_crowd() {
    let mut question = BudgetQuestion::new(ROOM, 2.0);
    question.device = DeviceProfile::find("Snapdragon 855").unwrap().pop();
    let [fast, slow] = [1.0, 3.0].map(|slowness| {
        let agent_ns = move |simulation: &Simulation, _| {
            assert_eq!((simulation.config().simd, simulation.config().threads), (Simd::Narrow, 1));
            5e3 * slowness
        };
        let clock = Planted::new(agent_ns, 8.0 * slowness);
        answer(&Harness::default().with_clock(clock), &question)
    });
    assert!(fast.agents.abs_diff(slow.agents) * 20 <= fast.agents, "{fast:?} {slow:?}");
    assert_eq!(fast.basis, Basis::Projected);
    assert!(fast.agents_low * 3 < fast.agents * 2 && fast.agents_high > fast.agents);
}

/// A phone whose core drops to half speed after a minute.
struct Throttling(Cell<f64>);

impl Clock for Throttling {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        WallClock::default().tick(simulation)
    }

    fn yardstick_ns(&self) -> f64 {
        1.0
    }

    fn clear_caches(&self) {}

    fn seconds(&self) -> f64 {
        self.0.get() / 1e3
    }

    fn workload_ms(&self) -> f64 {
        let ms = if self.0.get() < 60e3 { 10.0 } else { 20.0 };
        self.0.set(self.0.get() + ms);
        ms
    }
}

#[test]
fn a_soak_shows_throttling_and_its_profile_reads_back() {
    let out = tempfile::tempdir().unwrap();
    let phone = Harness::default().with_clock(Throttling(Cell::new(0.0)));
    let soak = || {
        phone.calibrate(Some("폰 \"7\""), Duration::from_secs(300), Some(out.path()), &mut |_| ())
    };
    let profile = soak().unwrap().profile;
    assert!((profile.score / profile.sustained_score.unwrap() - 2.0).abs() < 0.02);
    let path = out.path().join(DeviceProfile::FILE_NAME);
    assert_eq!(DeviceProfile::find(path.to_str().unwrap()).unwrap(), [profile]);
    assert!(soak().unwrap_err().message.contains("earlier results"));
}
