//! Goal selectors do what their files say. The tests here drive one agent by hand.

mod agreement;
mod bad_policies;
mod machines;
mod planned_goals;
mod random_policies;
mod scores;
mod tree_dialects;
mod tree_files;
mod tree_nodes;

use throng_datasets::{TextFile, read_policies};
use throng_layers::goal::{
    GoalStatus, Goals, Policy, SELECTORS, SelectBatch, Selector, SelectorSetup,
};
use throng_layers::keys::{Facts, KeyNames};
use throng_layers::{Archive, Problem, Tick};

const AGENT_KEYS: [&str; 4] = ["hunger", "fatigue", "money", "허기"];
const WORLD_KEYS: [&str; 2] = ["alarm", "day"];
const GOALS: [&str; 8] = ["flee", "eat", "rest", "work", "wander", "a", "b", "c"];
/// Ten ticks to a second.
const DT: f32 = 0.1;

fn keys() -> KeyNames {
    KeyNames {
        agent: AGENT_KEYS.map(String::from).into(),
        world: WORLD_KEYS.map(String::from).into(),
    }
}

/// The policy `p` of a behaviour file.
fn policy(toml: &str) -> Result<Policy, Problem> {
    Ok(read_policies(&TextFile::new("b.toml", toml))?.remove("p").unwrap_or_default())
}

/// A policy whose main tree is `nodes`, on line 2.
fn tree_toml(nodes: &str) -> String {
    format!(
        "[policy.p.bt]\nxml = '''<root BTCPP_format=\"4\"><BehaviorTree ID=\"main\">{nodes}</BehaviorTree></root>'''"
    )
}

fn compile(selector: &str, policy: &Policy) -> Result<Box<dyn Selector>, Problem> {
    let (.., factory) = SELECTORS.iter().find(|(name, ..)| *name == selector).unwrap();
    let goals = GOALS.map(String::from);
    factory(&SelectorSetup {
        keys: &keys(),
        goals: &goals,
        professions: &[("p", policy)],
        dt: DT,
        __non_exhaustive: (),
    })
}

struct Agent {
    selector: Box<dyn Selector>,
    own: [i32; 4],
    world: [i32; 2],
    status: GoalStatus,
    goals: Goals,
    tick: u32,
    /// Whether its decisions are never skipped.
    in_full: bool,
}

impl Agent {
    fn of(selector: &str, policy: &Policy) -> Self {
        let mut selector = compile(selector, policy).unwrap();
        selector.reset(0, 0);
        Self {
            selector,
            own: [0; 4],
            world: [0; 2],
            status: GoalStatus::Running,
            goals: Goals::NONE,
            tick: 0,
            in_full: false,
        }
    }

    fn new(selector: &str, table: &str) -> Self {
        Self::of(selector, &policy(&format!("[policy.p.{selector}]\n{table}")).unwrap())
    }

    fn tree(nodes: &str) -> Self {
        Self::of("bt", &policy(&tree_toml(nodes)).unwrap())
    }

    fn facts(&self) -> Facts<'_> {
        Facts { agents: &self.own, stride: self.own.len(), world: &self.world }
    }

    /// Applies events, decides once, and names the goals. The events are `done`, `failed`,
    /// `key=value`, and `+N` for N ticks in which the agent is not due.
    fn step(&mut self, events: &str) -> String {
        for event in events.split_whitespace() {
            match (event, event.split_once('=')) {
                ("done", _) => self.status = GoalStatus::Completed,
                ("failed", _) => self.status = GoalStatus::Failed,
                (_, Some((key, value))) => {
                    let index = AGENT_KEYS.iter().chain(&WORLD_KEYS).position(|name| *name == key);
                    *self.own.iter_mut().chain(&mut self.world).nth(index.unwrap()).unwrap() =
                        value.parse().unwrap();
                }
                _ => self.tick += event.parse::<u32>().unwrap(),
            }
        }
        let batch = SelectBatch {
            due: &[0],
            professions: &[0],
            facts: Facts { agents: &self.own, stride: self.own.len(), world: &self.world },
            status: std::slice::from_mut(&mut self.status),
            goals: std::slice::from_mut(&mut self.goals),
            __non_exhaustive: (),
        };
        let select = if self.in_full { Selector::select_in_full } else { Selector::select };
        select(&mut *self.selector, &Tick { index: self.tick, dt: DT, ..Tick::default() }, batch);
        assert_eq!(self.status, GoalStatus::Running, "news is read once");
        self.tick += 1;
        self.goals.iter().map(|goal| GOALS[usize::from(goal)]).collect::<Vec<_>>().join("+")
    }

    /// Plays `events -> goals` steps, separated by `;`.
    #[track_caller]
    fn play(&mut self, script: &str) {
        for (index, line) in script.split(';').enumerate() {
            let (events, goals) = line.split_once("->").unwrap();
            assert_eq!(self.step(events), goals.trim(), "at step {index}: {}", line.trim());
        }
    }

    fn explain(&self) -> Vec<String> {
        self.selector.explain(0, 0, self.facts())
    }

    /// Saves, forgets and loads.
    fn reload(&mut self) {
        let mut archive = Archive::default();
        self.selector.save(&mut archive);
        self.selector.reset(0, 0);
        self.selector.load(&archive, &[0]).unwrap();
    }
}
