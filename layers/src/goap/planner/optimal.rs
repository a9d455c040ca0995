//! The `astar` planner: a search for each requested goal, with walking in the cost.

use super::query::{Answer, Planner, PlannerSetup, Query};
use crate::Problem;
use crate::behaviour::plan::Plan;
use crate::behaviour::repertoire::{Aim, Repertoire};
use crate::goap::astar::{Domain, Search, Travel};

struct Optimal {
    /// By profession and goal.
    domains: Vec<Vec<Option<Domain>>>,
    search: Search,
}

pub(super) fn compile(setup: &PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem> {
    let domains =
        setup.repertoires.iter().map(|Repertoire { ranges, operators, goals, .. }| {
            let domain = |aim: &Aim| {
                Domain::new(ranges, operators, &aim.conditions).map_err(|p| p.at(&aim.origin))
            };
            goals.iter().map(|aim| aim.as_ref().map(domain).transpose()).collect()
        });
    let domains = domains.collect::<Result<_, _>>()?;
    Ok(Box::new(Optimal { domains, search: Search::new(setup.search_limit) }))
}

impl Travel for (&Query, &Repertoire) {
    #[inline]
    fn leg(&self, site: u8, operator: u16) -> Option<(u8, u32)> {
        self.0.travel(site, self.1.targets[usize::from(operator)])
    }
}

impl Planner for Optimal {
    fn plan(&mut self, repertoires: &[Repertoire], queries: &[Query], answers: &mut [Answer]) {
        for (query, answer) in queries.iter().zip(answers) {
            let profession = usize::from(query.profession);
            let repertoire = &repertoires[profession];
            let mut least = u32::MAX;
            *answer = Answer::default();
            for (goal, aim) in repertoire.aims(query.goals) {
                let Some(domain) = &self.domains[profession][usize::from(goal)] else { continue };
                let cost = self.search.run_with(domain, &query.values, &(query, repertoire));
                answer.expansions += self.search.expansions();
                answer.gave_up |= self.search.gave_up();
                if let Some(total) = cost.map(|cost| cost.saturating_add(aim.cost))
                    && total < least
                {
                    least = total;
                    answer.plan = Plan::new(goal, self.search.steps().iter().map(|&a| a as u8));
                }
            }
        }
    }
}
