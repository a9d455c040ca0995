//! `throng graph` draws any behaviour or tree file, and replaces only its own diagrams.

use crate::throng::Desk;

const TREE: &str =
    "<root><BehaviorTree ID='../guard'><Sequence><OpenDoor/></Sequence></BehaviorTree></root>";

#[test]
fn a_scenario_gives_each_selector_and_the_action_graph_in_both_formats() {
    let desk = Desk::new();
    assert_eq!(desk.done("graph town --out d").out.lines().count(), 10);
    for part in ["bt", "fsm", "utility", "goap", "actions"] {
        assert!(desk.read(&format!("d/resident-{part}.svg")).contains("wander"), "{part}");
        assert!(desk.read(&format!("d/resident-{part}.dot")).contains(" -> "), "{part}");
    }
    desk.done("graph town --only FSM --out d");
    desk.done("graph skirmish --profession scout --only actions --out scout.svg");
    desk.refuses("graph town --only fms", &["did you mean `fsm`?"]);
    desk.refuses("graph town --out one.svg", &["5 diagrams"]);
    desk.refuses("graph door.toml", &["no behaviour"]);
}

#[test]
fn another_programs_tree_is_drawn_inside_the_folder_and_over_no_other_file() {
    let desk = Desk::new();
    desk.write("guard.xml", TREE);
    desk.done("graph guard.xml --out d");
    assert!(desk.read("d/___guard-bt.svg").contains("OpenDoor"));
    desk.write("mine.svg", "<svg/>");
    desk.refuses("graph guard.xml --out mine.svg", &["mine.svg", "not replaced"]);
    assert_eq!(desk.read("mine.svg"), "<svg/>");
}

#[test]
fn every_tree_of_a_project_is_drawn() {
    let desk = Desk::new();
    let tree = |id| format!("<BehaviorTree ID='{id}'><Pursue goal='{id}'/></BehaviorTree>");
    desk.write("two.btproj", format!("<root>{}{}</root>", tree("guard"), tree("trader")));
    let drawn = desk.done("graph two.btproj --out all").out;
    assert!(drawn.contains("guard-bt.svg") && drawn.contains("trader-bt.svg"), "{drawn}");
    desk.done("graph two.btproj --tree trader --out one.dot");
    assert!(desk.read("one.dot").contains("Pursue trader"));
}
