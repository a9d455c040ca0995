//! From the stacks tried to the pick, what it gives up, and what else is worth having.

use super::recipe::{Recipe, tables};
use super::trials::Trials;
use crate::host;
use throng_layers::Problem;
use throng_reports::advice::{Advice, Compromise, Stack};
use throng_reports::numbers::count;
use throng_reports::results::{Basis, Method};

impl Trials<'_> {
    /// Confirms the stacks that fit and work, truest first, until one holds on fresh seeds.
    pub(super) fn verdict(&mut self) -> Result<Advice, Problem> {
        let (asked, device) = (&self.inquiry.point.combination, self.inquiry.device());
        let mut advice = Advice {
            scenario: asked.scenario.clone(),
            agents: asked.agents,
            budget_ms: self.question.budget.ms,
            basis: if device.is_some() { Basis::Projected } else { Basis::Measured },
            device: device.map(|device| device.name),
            machine: host::machine(),
            cache: asked.cache,
            method: Method::BestOfReplays,
            stretch: self.stretch.clone(),
            watched_s: self.watched_s(),
            warnings: self.inquiry.warnings(&[]),
            ..Advice::default()
        };
        let mut refuted: Vec<Stack> = Vec::new();
        for (recipe, first) in self.ranked() {
            if !first.fits || !first.faults.is_empty() {
                continue;
            }
            let (stack, stretch, warnings) = self.confirm(&recipe)?;
            if stack.fits && stack.faults.is_empty() {
                advice.settings = tables(&recipe.parameters(&stack.combination.avoidance));
                advice.compromises = self.compromises(&recipe)?;
                (advice.fits, advice.flags) = (true, stack.flags.clone());
                (advice.pick, advice.stretch, advice.warnings) = (Some(stack), stretch, warnings);
                break;
            }
            refuted.push(stack);
        }

        // What fresh seeds showed of a stack replaces what the first did.
        let latest = |(_, stack): (Recipe, Stack)| {
            refuted.iter().find(|it| it.flags == stack.flags).cloned().unwrap_or(stack)
        };
        advice.tried = self.stacks().into_iter().map(latest).collect();
        let allowed: Vec<Stack> = self.ranked().into_iter().map(latest).collect();
        advice.front = front(&allowed, &advice.flags);
        if let [fault, ..] = &advice.tried[0].faults[..] {
            advice.warnings.push(format!(
                "The crowd fails even on the full stack, which drift is measured from: {fault}. \
                 Watch it with `throng run --replay`."
            ));
        }
        if !advice.fits {
            advice.remedies = remedies(&advice, &allowed);
        }
        Ok(advice)
    }

    /// Times the pick without each of its compromises in turn.
    fn compromises(&mut self, pick: &Recipe) -> Result<Vec<Compromise>, Problem> {
        let undone = pick.compromises();
        self.try_all(undone.iter().map(|(_, without)| without.clone()).collect())?;
        let stacks = self.stacks();
        let find =
            |wanted: &Recipe| stacks.iter().find(|(recipe, _)| recipe == wanted).map(|it| &it.1);
        let priced = |(name, without): (String, Recipe)| {
            let both = [find(&without)?, find(pick)?];
            Some(Compromise {
                name,
                p99_ms: both.map(|stack| stack.p99_ms),
                detail: both.map(|stack| stack.detail),
                drift: both.map(|stack| stack.drift),
            })
        };
        Ok(undone.into_iter().filter_map(priced).collect())
    }
}

/// Of `ranked`, the working stacks that are clearly cheaper than every truer one, but for the pick.
fn front(ranked: &[Stack], pick: &[String]) -> Vec<Stack> {
    const CLEARLY: f64 = 0.95;
    let (mut front, mut cheapest_ms) = (Vec::new(), f64::INFINITY);
    for stack in ranked.iter().filter(|stack| stack.faults.is_empty()) {
        if stack.p99_ms < CLEARLY * cheapest_ms || stack.flags == pick {
            cheapest_ms = cheapest_ms.min(stack.p99_ms);
            front.extend((stack.flags != pick).then(|| stack.clone()));
        }
    }
    front
}

/// What would fit: more time, fewer agents, or putting up with a fault.
fn remedies(advice: &Advice, ranked: &[Stack]) -> Vec<String> {
    let mut remedies = Vec::new();
    let working = ranked.iter().filter(|stack| stack.faults.is_empty());
    if let Some(cheapest) = working.min_by(|a, b| a.p99_ms.total_cmp(&b.p99_ms)) {
        // A margin for other seeds, rounded up to two digits.
        let step = 10_f64.powf(cheapest.p99_ms.log10().floor() - 1.0);
        let needed_ms = ((1.05 * cheapest.p99_ms / step).ceil() * step) as f32;
        remedies.push(format!(
            "A budget of {needed_ms} ms, for the cheapest stack that works: {}.",
            cheapest.name
        ));
        let fewer =
            super::ladder::round_down(advice.agents as f64 * advice.budget_ms / cheapest.p99_ms);
        remedies.push(format!(
            "A smaller crowd: at most about {} agents on that stack, if cost falls with the crowd. \
             `throng budget` with its flags measures how many: {}",
            count(fewer),
            cheapest.flags.join(" ")
        ));
    }
    let mildest = ranked.iter().filter(|stack| stack.fits).min_by_key(|stack| stack.faults.len());
    remedies.extend(mildest.map(|stack| {
        format!(
            "Putting up with a fault. With {}, the tick fits, but there is this: {}. --drift and \
             --stuck say how much is allowed.",
            stack.name,
            stack.faults.join("; ")
        )
    }));
    if remedies.is_empty() {
        let text =
            "No stack works or fits with this many agents. Try fewer, or more room for them.";
        remedies.push(text.to_owned());
    }
    remedies
}
