//! From named states to numbered ones, with their nesting, timers and watches.

use super::{Arrow, Compiled, Node, describe};
use crate::Problem;
use crate::goal::compiler::Compiler;
use crate::goal::condition::{Condition, Jump, Program, Watches};
use crate::goal::{Goals, Machine, Transition};

const MOST_STATES: usize = 1024;
const MOST_TRANSITIONS: usize = 16_384;
const MOST_DEPTH: usize = 256;

/// The number of the state called `name`.
fn find(machine: &Machine, name: &str) -> Result<usize, Problem> {
    let mut names = machine.states.iter().map(|state| &*state.name);
    let known = names.clone();
    names
        .position(|held| held == name)
        .map(|i| i + 1)
        .ok_or_else(|| Problem::unknown("state", name, known))
}

/// Each state's transitions, the machine's own first.
pub(super) fn transitions(machine: &Machine) -> impl Iterator<Item = &[Transition]> {
    std::iter::once(&machine.any[..]).chain(machine.states.iter().map(|s| &s.transitions[..]))
}

pub(super) fn build(machine: &Machine, compiler: &mut Compiler<'_>) -> Option<Compiled> {
    compiler.count("states", machine.states.len(), MOST_STATES, &machine.origin).then_some(())?;
    let arrows = transitions(machine).map(<[_]>::len).sum::<usize>().max(1);
    compiler.count("transitions", arrows, MOST_TRANSITIONS, &machine.origin).then_some(())?;
    let mut nodes = compiler.keep(nest(machine), &machine.origin)?;
    compiler.keep(find_leaves(machine, &mut nodes), &machine.origin)?;
    give_goals(machine, &mut nodes, compiler);

    let mut program = Program::default();
    let mut conditions = Vec::new();
    for (owner, written) in transitions(machine).enumerate() {
        let arrows =
            written.iter().filter_map(|t| arrow(machine, owner, t, &mut program, compiler));
        let whens: Vec<Condition>;
        (nodes[owner].arrows, whens) = arrows.unzip();
        conditions.push(whens);
    }
    let words = give_timers(&mut nodes);
    let outline = describe::outline(machine, &nodes);
    let mut compiled = Compiled { nodes, program, watches: Watches::default(), words, outline };
    give_watches(&mut compiled, &conditions);
    for state in unreachable(&compiled.nodes).map(|node| &machine.states[node - 1]) {
        let message =
            format!("the state `{}` is unreachable: no transition leads to it", state.name);
        compiler.dead.push(Problem::new(message).at(&state.origin));
    }
    Some(compiled)
}

fn nest(machine: &Machine) -> Result<Vec<Node>, Problem> {
    let mut parents = vec![0];
    for state in &machine.states {
        let place = |problem: Problem| problem.at(&state.origin);
        if find(machine, &state.name)? != parents.len() {
            return Err(place(Problem::new(format!(
                "the state `{}` is defined twice",
                state.name
            ))));
        }
        parents
            .push(state.parent.as_ref().map_or(Ok(0), |name| find(machine, name)).map_err(place)?);
    }
    let node = |index: usize| {
        let outwards = std::iter::successors(Some(index), |&at| (at != 0).then(|| parents[at]));
        let mut path: Vec<usize> = outwards.take(MOST_DEPTH + 1).collect();
        if path.last() != Some(&0) {
            let state = &machine.states[index - 1];
            let fault = match path[..MOST_DEPTH].contains(&path[MOST_DEPTH]) {
                true => "has parents that form a ring".to_owned(),
                false => format!("nests more than {MOST_DEPTH} deep"),
            };
            return Err(
                Problem::new(format!("the state `{}` {fault}", state.name)).at(&state.origin)
            );
        }
        path.reverse();
        Ok(Node { path, ..Node::default() })
    };
    (0..parents.len()).map(node).collect()
}

fn find_leaves(machine: &Machine, nodes: &mut [Node]) -> Result<(), Problem> {
    let whole = (&machine.initial, &machine.origin);
    let initials =
        std::iter::once(whole).chain(machine.states.iter().map(|s| (&s.initial, &s.origin)));
    let mut first = Vec::new();
    for (outer, (initial, origin)) in initials.enumerate() {
        let inside = |node: &Node| node.path.iter().rev().skip(1).any(|&at| at == outer);
        first.push(match initial {
            None => nodes.iter().position(|node| node.path.iter().nth_back(1) == Some(&outer)),
            Some(name) => {
                let state = find(machine, name).map_err(|problem| problem.at(origin))?;
                let message = format!("the initial state `{name}` is not inside this one");
                Some(
                    Some(state)
                        .filter(|&s| inside(&nodes[s]))
                        .ok_or(Problem::new(message).at(origin))?,
                )
            }
        });
    }
    for (index, node) in nodes.iter_mut().enumerate() {
        node.leaf = std::iter::successors(Some(index), |&at| first[at]).last().unwrap_or(index);
    }
    Ok(())
}

fn give_goals(machine: &Machine, nodes: &mut [Node], compiler: &mut Compiler<'_>) {
    let own: Vec<Goals> =
        machine.states.iter().map(|s| compiler.goals(&s.goals, &s.origin)).collect();
    for (state, node) in machine.states.iter().zip(&mut nodes[1..]) {
        let origin = &state.origin;
        node.entry = state.entry.as_ref().map(|goal| compiler.goals([goal], origin));
        node.exit = state.exit.as_ref().map(|goal| compiler.goals([goal], origin));
        for goal in node.path[1..].iter().rev().flat_map(|&at| own[at - 1].iter()) {
            node.goals.insert(goal);
            if node.goals.iter().all(|held| held != goal) {
                let most = Goals::MOST;
                compiler
                    .refuse(format!("with the states around it, it has over {most} goals"), origin);
            }
        }
    }
}

fn arrow(
    machine: &Machine,
    owner: usize,
    transition: &Transition,
    program: &mut Program,
    compiler: &mut Compiler<'_>,
) -> Option<(Arrow, Condition)> {
    let origin = &transition.origin;
    let condition = compiler.condition(transition.when.as_deref(), origin);
    if owner == 0 && transition.after.is_some() {
        compiler.refuse("an any-state transition has no state to time, so no `after`", origin);
    }
    let after = transition.after.map_or(0, |seconds| compiler.duration("after", seconds, origin));
    let to = compiler.keep(find(machine, &transition.to), origin)?;
    Some((Arrow { to, when: program.add(&condition), on: transition.on, after }, condition))
}

/// States that are never active together share a word. Returns the words that an agent needs.
fn give_timers(nodes: &mut [Node]) -> usize {
    let timed: Vec<bool> = nodes.iter().map(|n| n.arrows.iter().any(|a| a.after > 0)).collect();
    for (node, _) in nodes.iter_mut().zip(&timed).filter(|(_, timed)| **timed) {
        node.timer = Some(node.path.iter().filter(|&&at| timed[at]).count());
    }
    1 + nodes.iter().filter_map(|node| node.timer).max().unwrap_or(0)
}

/// An agent stays in an innermost state while no transition that waits on keys or time fires.
fn give_watches(compiled: &mut Compiled, conditions: &[Vec<Condition>]) {
    let mut watches = Watches::default();
    for leaf in 1..compiled.nodes.len() {
        if compiled.nodes[leaf].leaf != leaf {
            continue;
        }
        let quiet = compiled.nodes[leaf].path.iter().rfold(Jump::TRUE, |inner, &owner| {
            let arrows = compiled.nodes[owner].arrows.iter().zip(&conditions[owner]);
            arrows.filter(|(arrow, _)| arrow.on.is_none()).rfold(inner, |later, (arrow, when)| {
                let stays = arrow.after == 0 && compiled.stays(owner, arrow.to, leaf);
                watches.branch(when, if stays { inner } else { Jump::FALSE }, later)
            })
        });
        compiled.nodes[leaf].watch = watches.add(quiet);
    }
    compiled.watches = watches.finish();
}

fn unreachable(nodes: &[Node]) -> impl Iterator<Item = usize> {
    let mut reached = vec![false; nodes.len()];
    let mut targets = vec![0];
    while let Some(target) = targets.pop() {
        for &at in &nodes[nodes[target].leaf].path {
            if !std::mem::replace(&mut reached[at], true) {
                targets.extend(nodes[at].arrows.iter().map(|arrow| arrow.to));
            }
        }
    }
    (0..nodes.len()).filter(move |&node| !reached[node])
}
