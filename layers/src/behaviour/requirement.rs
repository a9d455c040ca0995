//! A list of conditions with its `or`s multiplied out.

use super::rule::Condition;
use super::statement::pairings;
use crate::Problem;
use crate::goal::Goals;

/// It holds when all the conditions of any one *way* do. A planner sees each way of a goal as a goal,
/// and each way of an action as an action, so it needs to know nothing of `or`.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// At least one.
    pub(crate) ways: Vec<Vec<Condition>>,
}

impl Requirement {
    /// From lists of which each must have a condition that holds.
    pub(crate) fn new(clauses: Vec<Vec<Condition>>) -> Result<Self, Problem> {
        let mut ways = vec![Vec::new()];
        for clause in clauses {
            ways = pairings(&ways, &clause.into_iter().map(|it| vec![it]).collect::<Vec<_>>());
            let mut kept: Vec<Vec<Condition>> = Vec::new();
            for way in ways {
                let covers = |other: &Vec<Condition>| other.iter().all(|it| way.contains(it));
                if !kept.iter().any(covers) {
                    kept.retain(|other| !way.iter().all(|it| other.contains(it)));
                    let firsts = (0..way.len()).filter(|&at| !way[..at].contains(&way[at]));
                    kept.push(firsts.map(|at| way[at]).collect());
                }
            }
            ways = kept;
            if ways.len() > Goals::MOST * Goals::MOST {
                break;
            }
        }
        let most = Goals::MOST;
        let refusal =
            || Problem::new(format!("with its `or`s, a list can be met in at most {most} ways"));
        (ways.len() <= most).then_some(Self { ways }).ok_or_else(refusal)
    }

    #[inline]
    pub(crate) fn holds(&self, value: impl Fn(u16) -> i32) -> bool {
        self.ways.iter().any(|way| way.iter().all(|condition| condition.holds(&value)))
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.ways.iter().flatten()
    }
}
