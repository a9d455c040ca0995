//! The best score wins, through the curve that was asked for, and inertia stops dithering.

use super::Agent;

#[test]
fn each_curve_gives_its_response() {
    let cases = [
        ("from = 0, to = 100", [0.0, 0.25, 1.0]),
        ("from = 100, to = 0", [1.0, 0.75, 0.0]),
        ("from = 0, to = 100, curve = 'power'", [0.0, 0.0625, 1.0]),
        ("from = 0, to = 100, curve = 'logistic'", [0.0, 0.0701, 1.0]),
        ("from = 0, to = 10000, exponent = 0.5", [0.0, 0.05, 0.1414]),
        ("points = [[0, 0.2], [50, 1], [100, 0]]", [0.2, 0.6, 0.0]),
    ];
    for (curve, expected) in cases {
        let mut agent = Agent::new(
            "utility",
            &format!("option = [{{ goal = 'a', consider = [{{ key = 'hunger', {curve} }}] }}]"),
        );
        for (hunger, expected) in [-5, 25, 200].into_iter().zip(expected) {
            agent.step(&format!("hunger={hunger}"));
            let score = agent.selector.marks(0, 0, agent.facts())[1].score.unwrap();
            assert!((score - expected).abs() < 1e-4, "{curve} at {hunger} gave {score}");
        }
    }
}

fn rivals(head: &str, inertia: f32) -> Agent {
    let option = |goal, key| {
        format!(
            "{{ goal = '{goal}', inertia = {inertia}, consider = [{{ key = '{key}', from = 0, to = 100 }}] }}"
        )
    };
    Agent::new(
        "utility",
        &format!("{head}\noption = [{}, {}]", option("eat", "hunger"), option("rest", "fatigue")),
    )
}

#[test]
fn inertia_keeps_a_goal_against_a_slightly_better_one() {
    rivals("", 0.0).play("-> ; hunger=50 fatigue=49 -> eat; fatigue=51 -> rest; fatigue=49 -> eat");
    let mut agent = rivals("", 0.2);
    agent.play("hunger=50 fatigue=49 -> eat; fatigue=69 -> eat; fatigue=71 -> rest");
    assert_eq!(agent.explain(), ["rest 0.91 (chosen)", "eat 0.50"]);
    agent.play("hunger=0 fatigue=0 -> ");
}

#[test]
fn a_failed_option_sits_out_its_cooldown() {
    rivals("", 0.0).play("hunger=90 fatigue=10 -> eat; failed -> eat");
    rivals("cooldown = 2", 0.0)
        .play("hunger=90 fatigue=10 -> eat; failed -> rest; +18 -> rest; -> eat");
}
