//! `advise` picks the truest stack that fits and whose crowd works, and says what would fit if none does.

use crate::planted::harness;
use throng_benches::{AdviceQuestion, Axis, BudgetQuestion};
use throng_reports::advice::Advice;

/// Sixty people, each crossing a field on a line of their own, with a viewer at one side.
fn field() -> String {
    let groups = (0..60).map(|row| {
        let y = 2 + 2 * row;
        format!("[[group]]\npositions = [[1, {y}]]\ntarget = [29, {y}]\n")
    });
    let map = "[map]\nwalkable = \"POLYGON ((0 0, 30 0, 30 124, 0 124, 0 0))\"\n";
    let viewer = "[[viewer]]\nposition = [15, 0]\n";
    format!(
        "format = 1\nseconds = 30\n[lod]\nfar_pace = 1\n{map}{viewer}{}",
        groups.collect::<String>()
    )
}

/// People far from the viewer, whom a `far_pace` of a half would keep twice as long.
const DAWDLERS: &str = r#"format = 1
seconds = 100
lod = { far_pace = 0.5 }
map = { walkable = "POLYGON ((0 0, 30 0, 30 40, 0 40, 0 0))" }
group = [{ count = 60, start = "POLYGON ((1 1, 7 1, 7 39, 1 39, 1 1))", exit = "POLYGON ((29 0, 30 0, 30 40, 29 40, 29 0))" }]
viewer = [{ position = [500, 0] }]
"#;

/// A tick costs 0.01 ms for each agent, and 0.09 more for each who is awake.
fn advise(scenario: &str, ms: f64, change: impl FnOnce(&mut AdviceQuestion)) -> Advice {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    std::fs::write(&path, scenario).unwrap();
    let mut question = AdviceQuestion::new(BudgetQuestion::new(path.to_str().unwrap(), ms));
    (question.out, question.budget.replays) = (Some(folder.path().join("out")), Some(1));
    change(&mut question);
    let planted = harness(|simulation, _| {
        let awake = simulation.agents().filter(|agent| agent.awake).count();
        1e4 + 9e4 * awake as f64 / simulation.len().max(1) as f64
    });
    let advice = planted.advise(&question, &mut |_| ()).unwrap();
    assert!(std::fs::read_to_string(&advice.plot).unwrap().contains("Cost against quality"));
    assert!(planted.advise(&question, &mut |_| ()).unwrap_err().message.contains("earlier advice"));
    advice
}

#[test]
fn with_time_to_spare_nothing_is_given_up() {
    let advice = advise(&field(), 10.0, |_| ());
    let pick = advice.pick.unwrap();
    assert_eq!((&*pick.name, &*pick.combination.lod, pick.detail), ("full stack", "off", 1.0));
    assert!(advice.compromises.is_empty() && advice.front.iter().all(|it| it.p99_ms < pick.p99_ms));
}

#[test]
fn a_tight_budget_is_spent_on_as_many_awake_as_it_allows() {
    let advice = advise(&field(), 3.0, |_| ());
    let pick = advice.pick.unwrap();
    // 3 ms pay for 26 awake.
    assert!(pick.p99_ms <= 3.0 && (0.33..=26.7 / 60.0).contains(&pick.awake_share), "{pick:?}");
    assert!(
        advice.flags.iter().any(|flag| flag.starts_with("lod.distances=[")),
        "{:?}",
        advice.flags
    );
    assert!(advice.settings.starts_with("[lod]\n"));
    assert_eq!(advice.compromises[0].p99_ms[0], 6.0);
}

#[test]
fn a_stack_that_fits_by_changing_what_the_crowd_does_is_not_picked() {
    let advice = advise(DAWDLERS, 3.0, |_| ());
    assert!(!advice.fits && advice.flags.is_empty());
    let remedies = advice.remedies.join("\n");
    assert!(remedies.contains("A budget of 6.") && remedies.contains("drift"), "{remedies}");
    let lenient = advise(DAWDLERS, 3.0, |question| question.most_drift = 1.5);
    assert!(lenient.fits, "{:?}", lenient.remedies);
}

#[test]
fn what_is_named_or_set_stays_as_it_is() {
    let advice = advise(&field(), 3.0, |question| {
        question.pinned = vec![Axis::Lod, Axis::Avoidance];
        question.budget.parameters.insert("force.look_interval".into(), "0.1".into());
    });
    assert!(!advice.fits && advice.tried.len() == 1, "{:?}", advice.tried);
    assert!(
        advice.swaps.iter().all(|swap| swap.name.starts_with("navigation"))
            && advice.swaps.len() == 2
    );
}
