//! From elements to nodes: kinds, ports, pre-conditions and each node's bits of state.

use super::expand::{Expanded, Placed, Value};
use super::{Compiled, Field, Kind, Node, Status, survey, watch};
use crate::Problem;
use crate::goal::TreeNode;
use crate::goal::compiler::Compiler;
use crate::goal::condition::{Condition, Jump, Operand, Program, literal};
use Status::{Failure, Skipped, Success};

#[derive(Clone, Copy, PartialEq)]
enum Children {
    None,
    One,
    Some,
}

/// Every node that can run, with its ports.
const NODES: [(&str, Children, &[&str]); 24] = [
    ("Sequence", Children::Some, &[]),
    ("Fallback", Children::Some, &[]),
    ("ReactiveSequence", Children::Some, &[]),
    ("ReactiveFallback", Children::Some, &[]),
    ("SequenceWithMemory", Children::Some, &[]),
    ("SequenceStar", Children::Some, &[]),
    ("Parallel", Children::Some, &["success_count", "failure_count"]),
    ("ParallelAll", Children::Some, &["max_failures"]),
    ("Inverter", Children::One, &[]),
    ("ForceSuccess", Children::One, &[]),
    ("ForceFailure", Children::One, &[]),
    ("Repeat", Children::One, &["num_cycles"]),
    ("RetryUntilSuccessful", Children::One, &["num_attempts"]),
    ("Timeout", Children::One, &["msec"]),
    ("Delay", Children::One, &["delay_msec"]),
    ("KeepRunningUntilFailure", Children::One, &[]),
    ("RunOnce", Children::One, &["then_skip"]),
    ("SubTree", Children::One, &[]),
    ("ScriptCondition", Children::None, &["code"]),
    ("AlwaysSuccess", Children::None, &[]),
    ("AlwaysFailure", Children::None, &[]),
    ("Sleep", Children::None, &["msec"]),
    ("Achieve", Children::None, &["goal"]),
    ("Pursue", Children::None, &["goal"]),
];

/// Pre-conditions in the order they are checked. `_while` closes its gate when it is false.
pub(super) const GATES: [(&str, Status); 4] =
    [("_failureIf", Failure), ("_successIf", Success), ("_skipIf", Skipped), ("_while", Skipped)];
pub(super) const POST_CONDITIONS: [&str; 4] = ["_onSuccess", "_onFailure", "_onHalted", "_post"];

pub(super) fn is_foreign(node: &TreeNode) -> bool {
    NODES.iter().all(|(kind, ..)| *kind != node.kind)
}

/// The complaint about a name that is close to one of ours.
pub(super) fn slip(kind: &str) -> Option<Problem> {
    let problem = Problem::unknown("node", kind, NODES.map(|(kind, ..)| kind));
    problem.message.ends_with('?').then_some(problem)
}

pub(super) fn unknown_node(kind: &str) -> Problem {
    slip(kind).unwrap_or_else(|| {
        let known = NODES.map(|(kind, ..)| kind).join(", ");
        Problem::new(format!("the node `{kind}` belongs to another program; Throng runs {known}"))
    })
}

pub(super) fn truth(text: &str) -> Option<bool> {
    literal(text).filter(|value| [0.0, 1.0].contains(value)).map(|value| value == 1.0)
}

/// A node's conditions, kept for working out watches.
pub(super) struct Conditions {
    pub(super) gates: Vec<(Condition, Status)>,
    pub(super) keep: Condition,
    pub(super) code: Condition,
}

pub(super) fn build(expanded: &Expanded<'_>, compiler: &mut Compiler<'_>) -> Compiled {
    let mut program = Program::default();
    let mut bits = Bits::default();
    let (mut nodes, mut conditions) = (Vec::new(), Vec::new());
    for placed in &expanded.nodes {
        let mut element = Element { expanded, placed, compiler };
        let held = element.conditions();
        let kind = element.shape().and_then(|()| element.kind(program.add(&held.code)));
        let kind = compiler.keep(kind, &placed.source.origin).unwrap_or(Kind::Constant(Failure));
        nodes.push(Node {
            kind,
            children: placed.children.clone(),
            gates: held.gates.iter().map(|(gate, status)| (program.add(gate), *status)).collect(),
            keep: program.add(&held.keep),
            running: bits.take(u32::from(!matches!(kind, Kind::Check(_) | Kind::Constant(_)))),
            memory: bits.take(largest_memory(kind, placed.children.len() as u32)),
            finished: Field::default(),
            watch: 0,
        });
        conditions.push(held);
    }
    for (index, placed) in expanded.nodes.iter().enumerate() {
        if matches!(nodes[index].kind, Kind::Parallel { .. } | Kind::ParallelAll { .. }) {
            placed.children.iter().for_each(|&child| nodes[child].finished = bits.take(2));
        }
    }
    let watches = watch::assign(&mut nodes, &conditions);
    let outline = survey::outline(expanded);
    Compiled { nodes, program, watches, words: usize::from(bits.word) + 1, outline }
}

fn largest_memory(kind: Kind, children: u32) -> u32 {
    match kind {
        Kind::Ordered { .. } | Kind::Memory { .. } => 2 * children - 1,
        Kind::Loop { times, .. } => times.unwrap_or(0),
        Kind::Timeout { .. } | Kind::Delay { .. } => u32::MAX,
        Kind::RunOnce { .. } => 2,
        _ => 0,
    }
}

/// Hands out fields, none of which straddles two words.
#[derive(Default)]
struct Bits {
    word: u16,
    used: u32,
}

impl Bits {
    fn take(&mut self, largest: u32) -> Field {
        let width = u32::BITS - largest.leading_zeros();
        if width == 0 {
            return Field::default();
        }
        if self.used + width > u32::BITS {
            *self = Self { word: self.word + 1, used: 0 };
        }
        let shift = self.used as u8;
        self.used += width;
        Field { word: self.word, shift, mask: u32::MAX >> (u32::BITS - width) }
    }
}

struct Element<'a, 'b> {
    expanded: &'a Expanded<'a>,
    placed: &'a Placed<'a>,
    compiler: &'a mut Compiler<'b>,
}

impl<'a> Element<'a, '_> {
    fn condition(&mut self, text: Option<&str>) -> Condition {
        let (expanded, Placed { source, scope, .. }) = (self.expanded, self.placed);
        self.compiler.condition_with(text, &source.origin, |compiler, name| {
            match expanded.name(*scope, name)? {
                Value::Key(key) => compiler.key(key).map(Operand::Key),
                Value::Literal(text) => literal(text).map(Operand::Number).ok_or_else(|| {
                    let remedy = format!("pass a key as `{{{text}}}`");
                    Problem::new(format!("the port `{name}` is the text `{text}`; {remedy}"))
                }),
            }
        })
    }

    fn conditions(&mut self) -> Conditions {
        let source = self.placed.source;
        let written = |name| source.attribute(name).filter(|text| !text.trim().is_empty());
        let keep = self.condition(written("_while"));
        let gates = GATES.iter().filter(|(name, _)| written(name).is_some());
        let gates = gates
            .map(|&(name, status)| match name {
                "_while" => (Condition::Not(Box::new(keep.clone())), status),
                _ => (self.condition(written(name)), status),
            })
            .collect();
        let code = source.attribute("code").filter(|_| source.kind == "ScriptCondition");
        Conditions { gates, keep, code: self.condition(code) }
    }

    /// Checks the number of children and the names of the attributes.
    fn shape(&self) -> Result<(), Problem> {
        let TreeNode { kind, attributes, .. } = self.placed.source;
        let Some((_, children, ports)) = NODES.iter().find(|(name, ..)| name == kind) else {
            return Ok(());
        };
        let count = self.placed.children.len();
        let (fits, wanted) = match children {
            Children::None => (count == 0, "no children"),
            Children::One => (count == 1, "one child"),
            Children::Some => (count > 0, "at least one child"),
        };
        if !fits {
            return Err(Problem::new(format!("`{kind}` takes {wanted}, not {count}")));
        }
        let common = ["name", "ID", "_autoremap"].into_iter().chain(GATES.map(|(gate, _)| gate));
        let known = ports.iter().copied().chain(common);
        for (name, value) in attributes {
            if POST_CONDITIONS.contains(&&**name) && !value.trim().is_empty() {
                let why = "a selector reads keys and never writes them";
                return Err(Problem::new(format!("the script `{name}` is not supported: {why}")));
            }
            if name == "_autoremap" && truth(value).is_none() {
                return Err(Problem::new(format!("`{name}` must be true or false, not `{value}`")));
            }
            if known.clone().all(|known| known != name) {
                // Editors keep their own state under names with an underscore; a slip is near ours.
                let problem = Problem::unknown("attribute", name, known.clone());
                let editors = name.starts_with('_') && !problem.message.ends_with('?');
                if !editors && (kind != "SubTree" || name.starts_with('_')) {
                    return Err(problem);
                }
            }
        }
        Ok(())
    }

    fn port(&self, name: &'a str, default: Option<&'a str>) -> Result<&'a str, Problem> {
        let source = self.placed.source;
        let text = source.attribute(name).filter(|text| !text.trim().is_empty()).or(default);
        let text = text.ok_or_else(|| Problem::new(format!("`{}` needs `{name}`", source.kind)))?;
        match self.expanded.port(self.placed.scope, name, text)? {
            Value::Literal(text) => Ok(text),
            Value::Key(key) => Err(Problem::new(format!(
                "`{name}` cannot be read from the key `{key}`; give a value, here or on the SubTree"
            ))),
        }
    }

    fn whole(
        &self,
        name: &'a str,
        default: Option<&'a str>,
        range: [i32; 2],
    ) -> Result<i32, Problem> {
        let text = self.port(name, default)?;
        let [least, most] = range;
        let value = text.parse().ok().filter(|value: &f64| {
            value.fract() == 0.0 && (f64::from(least)..=f64::from(most)).contains(value)
        });
        value.map(|value| value as i32).ok_or_else(|| {
            Problem::new(format!(
                "`{name}` must be a whole number from {least} to {most}, not `{text}`"
            ))
        })
    }

    /// A number of children, where -1 is all of them.
    fn threshold(&self, name: &'a str, default: &'a str) -> Result<(u32, bool), Problem> {
        let children = self.placed.children.len() as i32;
        let given = self.whole(name, Some(default), [-children - 1, children])?;
        Ok((if given < 0 { children + given + 1 } else { given } as u32, given < 0))
    }

    fn times(&self, name: &'a str) -> Result<Option<u32>, Problem> {
        Ok(u32::try_from(self.whole(name, None, [-1, i32::MAX])?).ok())
    }

    fn steps(&self, name: &'a str) -> Result<u32, Problem> {
        Ok(self.compiler.steps(f64::from(self.whole(name, None, [0, i32::MAX])?) / 1000.0))
    }

    fn kind(&mut self, code: Jump) -> Result<Kind, Problem> {
        let source = self.placed.source;
        Ok(match &*source.kind {
            "Sequence" => Kind::Ordered { go_on: Success },
            "Fallback" => Kind::Ordered { go_on: Failure },
            "ReactiveSequence" => Kind::Reactive { go_on: Success },
            "ReactiveFallback" => Kind::Reactive { go_on: Failure },
            "SequenceWithMemory" => Kind::Memory { star: false },
            "SequenceStar" => Kind::Memory { star: true },
            "Parallel" => {
                let (successes, skipped_succeed) = self.threshold("success_count", "-1")?;
                let (failures, _) = self.threshold("failure_count", "1")?;
                Kind::Parallel { successes, failures, skipped_succeed }
            }
            "ParallelAll" => Kind::ParallelAll { failures: self.threshold("max_failures", "1")?.0 },
            "Inverter" => Kind::Map { success: Failure, failure: Success },
            "ForceSuccess" => Kind::Map { success: Success, failure: Success },
            "ForceFailure" => Kind::Map { success: Failure, failure: Failure },
            "SubTree" => Kind::Map { success: Success, failure: Failure },
            "KeepRunningUntilFailure" => Kind::KeepRunning,
            "Repeat" => Kind::Loop { go_on: Success, times: self.times("num_cycles")? },
            "RetryUntilSuccessful" => {
                Kind::Loop { go_on: Failure, times: self.times("num_attempts")? }
            }
            "Timeout" => match self.steps("msec")? {
                // BehaviorTree.CPP starts no timer for a limit of zero.
                0 => Kind::Map { success: Success, failure: Failure },
                steps => Kind::Timeout { steps },
            },
            "Delay" => Kind::Delay { steps: self.steps("delay_msec")? },
            "Sleep" => Kind::Delay { steps: self.steps("msec")? },
            "RunOnce" => {
                let text = self.port("then_skip", Some("true"))?;
                let refusal = format!("`then_skip` must be true or false, not `{text}`");
                Kind::RunOnce { then_skip: truth(text).ok_or(Problem::new(refusal))? }
            }
            "ScriptCondition" => self.port("code", None).map(|_| Kind::Check(code))?,
            "AlwaysSuccess" => Kind::Constant(Success),
            "Achieve" | "Pursue" => {
                let names = self.port("goal", None)?.split([';', ',']).map(str::trim);
                let goals = self.compiler.goals(names, &source.origin);
                Kind::Request { goals, ends: source.kind == "Achieve" }
            }
            _ => Kind::Constant(Failure),
        })
    }
}
