//! Random trees start, tick and halt their leaves exactly as they do in BehaviorTree.CPP.

use super::tick::{Leaves, Run};
use super::{Compiled, Status};
use crate::Random;
use crate::goal::compiler::Compiler;
use crate::goal::condition::View;
use crate::goal::crowd::{Logic, Situation};
use crate::goal::{GoalStatus, Tree, TreeNode};
use crate::keys::KeyNames;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, Stdio};

const TICKS: usize = 40;
const COMPOSITES: [&str; 7] = [
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "SequenceWithMemory",
    "Parallel",
    "ParallelAll",
];
const DECORATORS: [&str; 7] = [
    "Inverter",
    "ForceSuccess",
    "ForceFailure",
    "Repeat",
    "RetryUntilSuccessful",
    "KeepRunningUntilFailure",
    "RunOnce",
];

#[derive(Default, Serialize)]
struct Case {
    xml: String,
    leaves: BTreeMap<usize, String>,
    keys: Vec<[i32; 2]>,
    #[serde(skip)]
    nodes: Vec<TreeNode>,
}

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len() as u32) as usize]
}

fn condition(random: &mut Random) -> String {
    pick(random, &["a > 1", "b == 0", "a < b", "a >= 1 && b != 2", "!(a <= 2) || b > 2"]).to_owned()
}

fn ports(kind: &str, children: i32, random: &mut Random) -> Vec<(&'static str, String)> {
    let mut threshold = || {
        let count = 1 + random.below(children as u32) as i32;
        (if random.below(3) == 0 { -count } else { count }).to_string()
    };
    match kind {
        "Parallel" => vec![("success_count", threshold()), ("failure_count", threshold())],
        "ParallelAll" => vec![("max_failures", threshold())],
        "Repeat" => vec![("num_cycles", pick(random, &["-1", "0", "1", "2", "3"]).into())],
        "RetryUntilSuccessful" => {
            vec![("num_attempts", pick(random, &["-1", "1", "2", "3"]).into())]
        }
        "RunOnce" => vec![("then_skip", pick(random, &["true", "false"]).into())],
        "ScriptCondition" => vec![("code", condition(random))],
        _ => Vec::new(),
    }
}

impl Case {
    fn random(seed: u32) -> Self {
        let random = &mut Random::keyed(1, "oracle", &[seed]);
        let mut case = Self::default();
        case.nodes.push(TreeNode::new(0, "BehaviorTree", &[("ID", "t")]));
        case.grow(1, random);
        case.xml = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="t">{}</BehaviorTree></root>"#,
            case.xml
        );
        case.keys = (0..TICKS).map(|_| [0; 2].map(|_| random.below(4) as i32)).collect();
        case
    }

    fn grow(&mut self, depth: u16, random: &mut Random) {
        let (kind, children) = match random.below(6) + u32::from(depth) {
            _ if depth == 1 => (pick(random, &COMPOSITES), 2 + random.below(3)),
            ..=4 => (pick(random, &COMPOSITES), 1 + random.below(3)),
            5 | 6 => (pick(random, &DECORATORS), 1),
            _ => (pick(random, &["Achieve", "Achieve", "Achieve", "ScriptCondition"]), 0),
        };
        let mut attributes = ports(kind, children as i32, random);
        if random.below(8) == 0 {
            let gate = pick(random, &["_skipIf", "_successIf", "_failureIf", "_while"]);
            attributes.push((gate, condition(random)));
        }
        let number = self.nodes.len() - 1;
        let tag = if kind == "Achieve" { format!("Leaf{number}") } else { kind.to_owned() };
        self.xml += &format!("<{tag}");
        for (name, value) in &attributes {
            self.xml +=
                &format!(" {name}=\"{}\"", value.replace('&', "&amp;").replace('<', "&lt;"));
        }
        self.xml += ">";
        if kind == "Achieve" {
            attributes.push(("goal", "g".to_owned()));
            self.leaves
                .insert(number, (0..7).map(|_| pick(random, &["S", "S", "F", "R", "R"])).collect());
        }
        let attributes: Vec<_> = attributes.iter().map(|(name, value)| (*name, &**value)).collect();
        self.nodes.push(TreeNode::new(depth, kind, &attributes));
        (0..children).for_each(|_| self.grow(depth + 1, random));
        self.xml += &format!("</{tag}>");
    }

    fn trace(&self) -> Vec<String> {
        let keys = KeyNames { agent: vec!["a".into(), "b".into()], world: Vec::new() };
        let goals = ["g".to_owned()];
        let mut compiler = Compiler::new(Some((&keys, &goals)), 1.0);
        let tree = Tree { main: "t".into(), nodes: self.nodes.clone(), ..Tree::default() };
        let tree = Compiled::compile(&tree, &mut compiler).unwrap();
        assert_eq!(compiler.problems, []);
        let mut state = vec![0; tree.words];
        let mut script = Script { case: self, turns: BTreeMap::new(), trace: Vec::new() };
        for keys in &self.keys {
            let situation =
                Situation { view: View::new(keys, &[]), status: GoalStatus::Running, now: 0 };
            let (status, _) = Run::new(&tree, &mut state, &situation, &mut script).tick_root();
            script.trace.push(format!("{status:?}"));
        }
        script.trace
    }
}

struct Script<'a> {
    case: &'a Case,
    turns: BTreeMap<usize, usize>,
    trace: Vec<String>,
}

impl Leaves for &mut Script<'_> {
    fn tick(&mut self, node: usize, resumed: bool) -> Status {
        self.trace.push(format!("{} {node}", if resumed { "tick" } else { "start" }));
        let turn = self.turns.entry(node).or_default();
        *turn += 1;
        match self.case.leaves[&node].bytes().cycle().nth(*turn - 1) {
            Some(b'S') => Status::Success,
            Some(b'F') => Status::Failure,
            _ => Status::Running,
        }
    }

    fn halt(&mut self, node: usize) {
        self.trace.push(format!("halt {node}"));
    }
}

#[test]
#[ignore = "needs THRONG_TEST_PYTHON with behaviortreepy 0.1.4"]
fn five_hundred_random_trees_give_the_traces_of_behaviortree_cpp() {
    let cases: Vec<Case> = (0..500).map(Case::random).collect();
    let mut python =
        Command::new(std::env::var_os("THRONG_TEST_PYTHON").expect("THRONG_TEST_PYTHON"))
            .args(["-c", include_str!("oracle.py")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
    serde_json::to_writer(std::io::BufWriter::new(python.stdin.take().unwrap()), &cases).unwrap();
    let theirs: Vec<Vec<String>> =
        serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap();

    assert_eq!(theirs.len(), cases.len());
    let differing: Vec<_> =
        cases.iter().zip(&theirs).filter(|(case, theirs)| case.trace() != **theirs).collect();
    if let Some((case, theirs)) = differing.iter().min_by_key(|(case, _)| case.nodes.len()) {
        let (count, xml, keys) = (differing.len(), &case.xml, &case.keys);
        assert_eq!(case.trace(), **theirs, "{count} trees differ, such as {xml} with {keys:?}");
    }
    let kinds: BTreeSet<_> =
        cases.iter().flat_map(|case| &case.nodes[1..]).map(|n| &n.kind).collect();
    assert_eq!(kinds.len(), COMPOSITES.len() + DECORATORS.len() + 2);
    assert!(theirs.iter().flatten().filter(|event| event.starts_with("halt")).count() > 1000);
}
