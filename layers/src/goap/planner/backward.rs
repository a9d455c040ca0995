//! The `backward` planner, after crashkonijn's GOAP for Unity: best first from the goal through
//! unmet conditions, to the first action that can run now.

use super::query::{Answer, Planner, PlannerSetup, Query};
use crate::Problem;
use crate::behaviour::plan::Plan;
use crate::behaviour::repertoire::Repertoire;
use crate::behaviour::rule::{Condition, Effect};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A condition, and the actions that provide for it.
struct Link {
    condition: Condition,
    providers: Vec<u8>,
}

/// One profession's links, by goal and by action.
struct Graph {
    goals: Vec<Vec<Link>>,
    actions: Vec<Vec<Link>>,
}

#[derive(Clone, Copy)]
struct Node {
    cost: u32,
    /// `None` for the goal itself.
    parent: Option<u32>,
    action: u8,
    goal: u8,
    /// Where it is done; 0 until some action in the chain has a target.
    site: u8,
    runnable: bool,
}

struct Backward {
    graphs: Vec<Graph>,
    frontier: Frontier,
}

struct Frontier {
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// By action.
    visits: Vec<Visit>,
}

/// What one search knows of an action. Many chains may lead to it, and only the cheapest is followed.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// Its estimate and whether it can run now, once worked out. Neither depends on the chain.
    outlook: Option<(Option<u32>, bool)>,
    /// The least total with which it has been opened.
    least: Option<u32>,
    closed: bool,
}

pub(super) fn compile(setup: &PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem> {
    let graph = |repertoire: &Repertoire| Graph {
        goals: (repertoire.goals.iter())
            .map(|aim| aim.as_ref().map_or(Vec::new(), |aim| links(repertoire, &aim.conditions)))
            .collect(),
        actions: repertoire.operators.iter().map(|it| links(repertoire, &it.conditions)).collect(),
    };
    let graphs: Vec<Graph> = setup.repertoires.iter().map(graph).collect();
    // Each goal and action is expanded at most once, so each link adds at most one node.
    let edges = |graph: &Graph| -> usize {
        graph.goals.iter().chain(&graph.actions).flatten().map(|link| link.providers.len()).sum()
    };
    let most = graphs.iter().map(edges).max().unwrap_or_default();
    let (nodes, open) = (Vec::with_capacity(most), BinaryHeap::with_capacity(most));
    let actions = graphs.iter().map(|graph| graph.actions.len()).max().unwrap_or_default();
    let visits = vec![Visit::default(); actions];
    Ok(Box::new(Backward { graphs, frontier: Frontier { nodes, open, visits } }))
}

/// A provider that works against another of `conditions` is left out, unless there is no other:
/// then the agent spends its money on food, and earns it back at the next resolve.
fn links(repertoire: &Repertoire, conditions: &[Condition]) -> Vec<Link> {
    let ranges = &repertoire.ranges;
    let effects = |action: &u8| repertoire.operators[usize::from(*action)].effects.iter();
    let link = |condition: &Condition| {
        let others = || conditions.iter().filter(|other| other.key != condition.key);
        let harms = |e: &Effect| others().any(|other| e.may_harm(other, ranges));
        let (harmful, harmless): (Vec<u8>, Vec<u8>) = repertoire
            .providers(condition)
            .map(|action| action as u8)
            .partition(|action| effects(action).any(harms));
        Link {
            condition: *condition,
            providers: if harmless.is_empty() { harmful } else { harmless },
        }
    };
    conditions.iter().map(link).collect()
}

/// One query's view of the graph.
struct Resolve<'a> {
    graph: &'a Graph,
    repertoire: &'a Repertoire,
    query: &'a Query,
}

impl Resolve<'_> {
    /// The providers that have a target, and would narrow the link's gap from where it is now.
    fn providers<'a>(&'a self, link: &'a Link) -> impl Iterator<Item = usize> + 'a {
        let now = |key: u16| self.query.values[usize::from(key)];
        link.providers.iter().map(|&action| usize::from(action)).filter(move |&action| {
            let after = |key: u16| {
                let effects = self.repertoire.operators[action].effects.iter();
                let range = self.repertoire.ranges[usize::from(key)];
                effects.filter(|e| e.key == key).fold(now(key), |value, e| e.applied(value, range))
            };
            let target = self.repertoire.targets[action];
            target.is_none_or(|target| self.query.sites[usize::from(target) + 1].is_some())
                && link.condition.gap(after) < link.condition.gap(now)
        })
    }

    fn unmet<'a>(&'a self, links: &'a [Link]) -> impl Iterator<Item = &'a Link> {
        links.iter().filter(|link| !self.query.meets(&link.condition))
    }

    /// The cheapest provider of each unmet link, added up. `None` if one has no provider.
    fn estimate(&self, links: &[Link]) -> Option<u32> {
        self.unmet(links).try_fold(0_u32, |sum, link| {
            let costs = self.providers(link).map(|action| self.repertoire.operators[action].cost);
            Some(sum.saturating_add(costs.min()?))
        })
    }

    /// The node for doing `action` before `later`, and its estimated total.
    fn before(&self, later: &Node, action: usize, visit: &mut Visit) -> Option<(Node, u32)> {
        let links = &self.graph.actions[action];
        let (site, leg) = self.query.travel(later.site, self.repertoire.targets[action])?;
        let leg = if later.site == 0 { 0 } else { leg };
        let cost = later.cost.saturating_add(self.repertoire.operators[action].cost + leg);
        let (_, approach) = self.query.travel(0, site.checked_sub(1))?;
        let outlook = || (self.estimate(links), self.unmet(links).next().is_none());
        let (estimate, runnable) = *visit.outlook.get_or_insert_with(outlook);
        let total = cost.saturating_add(approach).saturating_add(estimate?);
        Some((Node { cost, action: action as u8, site, runnable, ..*later }, total))
    }
}

impl Frontier {
    fn expand(&mut self, resolve: &Resolve<'_>, links: &[Link], from: Node, index: Option<u32>) {
        for action in resolve.unmet(links).flat_map(|link| resolve.providers(link)) {
            let visit = &mut self.visits[action];
            if !visit.closed
                && let Some((node, total)) = resolve.before(&from, action, visit)
                && visit.least.is_none_or(|least| total < least)
            {
                visit.least = Some(total);
                self.open.push(Reverse((total, self.nodes.len() as u32)));
                self.nodes.push(Node { parent: index, ..node });
            }
        }
    }

    fn answer(&mut self, resolve: &Resolve<'_>) -> Answer {
        self.nodes.clear();
        self.open.clear();
        self.visits.fill(Visit::default());
        let mut expansions = 0;
        for (goal, aim) in resolve.repertoire.aims(resolve.query.goals) {
            let links = &resolve.graph.goals[usize::from(goal)];
            let root =
                Node { cost: aim.cost, parent: None, action: 0, goal, site: 0, runnable: false };
            expansions += 1;
            if resolve.estimate(links).is_some() {
                self.expand(resolve, links, root, None);
            }
        }
        while let Some(Reverse((_, index))) = self.open.pop() {
            let node = self.nodes[index as usize];
            if node.runnable {
                let later = |node: &Node| node.parent.map(|parent| self.nodes[parent as usize]);
                let chain = std::iter::successors(Some(node), later).map(|node| node.action);
                return Answer {
                    plan: Plan::new(node.goal, chain),
                    expansions,
                    ..Answer::default()
                };
            }
            let action = usize::from(node.action);
            if !std::mem::replace(&mut self.visits[action].closed, true) {
                expansions += 1;
                self.expand(resolve, &resolve.graph.actions[action], node, Some(index));
            }
        }
        Answer { expansions, ..Answer::default() }
    }
}

impl Planner for Backward {
    fn plan(&mut self, repertoires: &[Repertoire], queries: &[Query], answers: &mut [Answer]) {
        for (query, answer) in queries.iter().zip(answers) {
            let profession = usize::from(query.profession);
            let (graph, repertoire) = (&self.graphs[profession], &repertoires[profession]);
            *answer = self.frontier.answer(&Resolve { graph, repertoire, query });
        }
    }

    fn plans_whole(&self) -> bool {
        false
    }
}
