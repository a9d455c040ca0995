//! Rates, parties, lines and changes mean in a file what the manual says, and a mistake names its line.

use crate::samples::{options, run};
use throng_datasets::{TextFile, read_scenario};
use throng_sim::{Problem, Scenario, Vec2};

const PARK: &str = r#"format = 1
seconds = 100
behaviour = "mall"
map = { walkable = "POLYGON ((0 0, 70 0, 70 30, 0 30, 0 0))" }
signal = [{ name = "gate", cycle = 20, open = 10 }]
lane = [{ points = [[69, 15], [75, 15]] }, { points = [[75, 15], [85, 15]], signal = "gate" }]
place = [{ kind = "ride", name = "wheel", position = [10, 10], capacity = 12, batch = true, line = [[13, 10], [60, 10]] }]
group = [
  { count = 60, rate = 2, party = [2, 5], profession = "guest", companions = [{ radius = 0.15, profession = "child" }] },
  { name = "player", path = [[5, 25], [60, 25]], profession = "guest" },
]
event = [
  { at = 1, every = 10, until = 25, add_obstacle = { name = "stall", area = "POLYGON ((4 4, 6 4, 6 6, 4 6, 4 4))" } },
  { at = 6, every = 10, until = 20, remove_obstacle = "stall" },
  { at = 22, move_obstacle = { name = "stall", by = [30, 0] }, add_place = { name = "cart", kind = "food", position = [40, 20] } },
  { at = 23, move_place = { name = "cart", to = [50, 20] }, shut_place = "wheel", hold_signal = { name = "Gate", open = false } },
  { at = 24, drop_item = { kind = "litter", position = [3, 3] }, hand_back = "player", close = { near = [30, 20], level = 0 } },
]"#;

fn park(edit: [&str; 2], agents: Option<u32>) -> Result<Scenario, Problem> {
    assert!(PARK.contains(edit[0]), "{}", edit[0]);
    read_scenario(
        &TextFile::new("park.toml", PARK.replacen(edit[0], edit[1], 1)),
        &options(agents, &[]),
    )
}

#[test]
fn each_kind_of_change_happens_at_its_time() {
    let park = park(["", ""], None).unwrap();
    assert_eq!(
        [3.0, 8.0, 13.0, 18.0].map(|seconds| run(&park, seconds).obstacles().len()),
        [1, 0, 1, 0]
    );
    assert!(run(&park, 23.5).agents().any(|it| it.is_moved));
    let end = run(&park, 25.0);
    let [stall, closure] = &end.obstacles()[..] else { panic!("{:?}", end.obstacles()) };
    assert!(stall.covers(Vec2::new(35.0, 5.0)) && closure.covers(Vec2::new(30.0, 20.0)));
    let [wheel, cart] =
        ["wheel", "cart"].map(|name| end.place(end.find_place(name).unwrap()).unwrap());
    assert!(!wheel.is_open && wheel.place.batch && wheel.place.line.len() == 2);
    assert_eq!((cart.place.slots, end.items().len()), (vec![Vec2::new(50.0, 20.0)], 1));
    assert!(end.crossings()[0].signal.open < 0.0 && end.agents().all(|it| !it.is_moved));
    let follows =
        |agent: &throng_sim::AgentView| agent.leader.is_some_and(|leader| leader != agent.id);
    assert!(end.agents().zip(end.minds()).all(|(it, mind)| follows(&it) == (it.radius == 0.15)
        && follows(&it) == (mind.profession == Some(1))));
}

#[test]
fn a_larger_crowd_arrives_over_the_same_time() {
    for (agents, halfway) in [(None, 30), (Some(241), 120)] {
        let present = run(&park(["", ""], agents).unwrap(), 15.0).len() - 1;
        assert!((halfway..halfway + 6).contains(&present), "{present}");
    }
}

#[test]
fn mistakes_are_refused_with_their_line_and_cause() {
    for (edit, line, cause) in [
        (["[60, 10]]", "[60, 40]]"], 7, "(60.00, 40.00) outside"),
        (["[[13, 10], [60, 10]]", "[[13, 10]]"], 7, "points in its line"),
        (["rate = 2", "rate = 0"], 9, "nobody ever comes"),
        (["rate = 2", "rate = -1"], 9, "`rate` is -1"),
        (["rate = 2", "rate = [[9, 1], [3, 1]]"], 9, "must not go back"),
        (["[2, 5]", "[5, 2]"], 9, "`party`"),
        (["[2, 5]", "40"], 9, "`party`"),
        (["party = [2, 5],", ""], 9, "need a `party`"),
        (["[60, 25]]", "[60, 45]]"], 10, "leaves the walkable area"),
        (["path =", "count = 2, path ="], 10, "for one person"),
        (["at = 6, every = 10", "at = 6, every = 20"], 13, "already"),
        (["every = 10, until = 25", "every = 0.0001"], 13, "limit"),
        (["6 6, 4 6, 4 4))", "4 6, 6 6, 4 4))"], 13, "cross"),
        (["remove_obstacle = \"stall\"", "remove_obstacle = \"stal\""], 14, "did you mean `stall`"),
        (["by = [30, 0]", "by = [3000, 0]"], 15, "off the map"),
        (["to = [50, 20]", "to = [50, 90]"], 16, "outside"),
        (["\"Gate\"", "\"gates\""], 16, "did you mean `gate`"),
        (["\"litter\"", "\"liter\""], 17, "did you mean `litter`"),
        (["hand_back = \"player\"", "hand_back = \"hero\""], 17, "unknown group"),
        (["level = 0", "level = 2"], 17, "no lane"),
    ] {
        let problem = park(edit, None).expect_err(edit[1]);
        assert!(
            problem.origin.line == line && problem.message.contains(cause),
            "{edit:?}: {problem}"
        );
    }
}
