//! Keys and enum values may be in any letter case. A user's own names keep theirs.

use crate::samples::{DOOR, assert_says, options, read, refusal, scenario};
use throng_datasets::{TextFile, read_behaviour};

#[test]
fn tables_of_one_list_may_be_spelt_differently_and_keep_their_order() {
    let text = "format = 1\nmap.field = {}
        [[group]]\ncount = 1\n[[Group]]\ncount = 2\n[group.speed]\nmean = 2\nsd = 0
        [[group]]\ncount = 3\n[[GROUP]]\nCount = 4\nspeed = { MEAN = 1, Sd = 0 }";
    for overrides in [&[][..], &[("group.2.count", "9"), ("group.radius", "0.3")]] {
        let groups = |text: &str| read(text, &options(None, overrides)).unwrap().groups;
        assert_eq!(groups(text), groups(&text.to_lowercase()));
    }
    assert_eq!(scenario(text).groups[1].speed.mean, 2.0);
}

#[test]
fn a_key_in_two_spellings_is_a_duplicate() {
    let twice = DOOR.replace("radius = 0.2", "radius = 0.2\nRadius = 0.3");
    assert_says(&refusal(&twice), "s.toml:13: `group`: duplicate key `Radius`");
    let slip = DOOR.replace("radius", "Raduis");
    assert_says(&refusal(&slip), "s.toml:12: unknown key `raduis`; did you mean `radius`?");
}

#[test]
fn a_users_names_keep_their_case() {
    let text = "FORMAT = 1
        Key = [{ Name = 'Name', Scope = 'WORLD' }]
        profession = [{ name = 'Guard' }, { name = 'guard' }]
        [Policy.Guard.BT]\nXML = '<root><BehaviorTree><AlwaysSuccess/></BehaviorTree></root>'
        [policy.guard.bt]\nxml = '<root><BehaviorTree><AlwaysFailure/></BehaviorTree></root>'";
    let behaviour = read_behaviour(&TextFile::new("b.toml", text)).unwrap();
    assert_eq!(behaviour.key_names().world, ["Name"]);
    let trees = behaviour.professions.iter().map(|it| it.policy.bt.as_ref().unwrap());
    let leaves: Vec<&str> = trees.map(|tree| &*tree.nodes[1].kind).collect();
    assert_eq!(leaves, ["AlwaysSuccess", "AlwaysFailure"]);
}
