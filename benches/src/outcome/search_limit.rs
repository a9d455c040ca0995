//! Noticing a planner that gives up, which leaves agents idle at the full price of a search.

use throng_reports::numbers::count;
use throng_reports::results::Measurement;

pub(crate) fn search_limit_warning(run: &Measurement) -> Option<String> {
    let (given_up, plans) = (*run.work.get("plans_given_up")?, *run.work.get("plans")?);
    (given_up > 0).then(|| {
        format!(
            "The planner gave up on {} of {} plans at its `search_limit`, so agents went without \
             plans that may exist. Raise it with `--set behaviour.planning.search_limit=N`, split \
             the goal into nearer ones, or try `--planner backward`.",
            count(given_up),
            count(plans)
        )
    })
}
