//! Which stacks to try next, from those tried so far.

use super::ladder::{self, Rung};
use super::recipe::{Lod, Recipe, layers_of};
use super::trials::Trials;
use crate::{Axis, choices};
use throng_reports::advice::{Stack, Swap};

/// Shares of the budget to aim for. Fresh seeds cost a few percent more or less than the first.
const AIMS: [f64; 2] = [0.94, 0.85];
/// A swap must bring the tick under this share to be worth a change of architecture.
const WORTH_SWAPPING: f64 = 0.93;
/// Looks are tried at these multiples of the scenario's own interval.
const SLOWER_LOOKS: [f64; 2] = [1.5, 2.0];
/// Looking less often never saves more than this share of a tick.
const MOST_SAVED_BY_LOOKS: f64 = 0.3;

impl Trials<'_> {
    /// Whether `recipe` keeps what the question pins.
    pub(super) fn allows(&self, recipe: &Recipe) -> bool {
        let (asked, ours) = (&self.inquiry.point.combination, self.combination(recipe));
        let is_set =
            |key: &String| asked.parameters.keys().any(|set| set.eq_ignore_ascii_case(key));
        (ours.lod == asked.lod || !self.question.pinned.contains(&Axis::Lod))
            && !recipe.parameters(&ours.avoidance).keys().any(is_set)
    }

    fn diagonal(&self) -> f32 {
        let [low, high] = self.inquiry.inputs.scenario.map.bounds();
        low.distance(high)
    }

    /// The full stack, then LOD at several distances, and each choice of it as the scenario sets it.
    pub(super) fn lod_ladder(&self) -> Vec<Recipe> {
        let names = choices::names(self.inquiry.harness.registry(), Axis::Lod);
        let named = names.into_iter().filter(|&name| name != "off").map(|it| Lod::Named(it.into()));
        let within: Vec<Lod> =
            ladder::rungs(self.diagonal()).into_iter().map(Lod::Within).collect();
        let full = Recipe::default();
        let is_useful = |lod: &Lod| match *lod {
            // A rung also shows where the caps of `budget` should be.
            Lod::Within(metres) => [lod.clone(), Lod::Nearest { metres, agents: 1 }]
                .into_iter()
                .any(|lod| self.allows(&full.with_lod(lod))),
            _ => self.allows(&full.with_lod(lod.clone())),
        };
        let lods = within.into_iter().chain(named).filter(is_useful);
        [full.clone()].into_iter().chain(lods.map(|lod| full.with_lod(lod))).collect()
    }

    /// The stacks that the question allows, truest first.
    pub(super) fn ranked(&self) -> Vec<(Recipe, Stack)> {
        let mut stacks = self.stacks();
        stacks.retain(|(recipe, _)| self.allows(recipe));
        stacks.sort_by_key(|(recipe, stack)| {
            let percent = (100.0 * stack.detail).round() as u32;
            (std::cmp::Reverse(percent), recipe.compromises().len(), (1e6 * stack.p99_ms) as u64)
        });
        stacks
    }

    /// The truest that fits and works; or else the cheapest that works; or else the full stack.
    pub(super) fn best_so_far(&self) -> Recipe {
        let mut working = self.ranked();
        working.retain(|(_, stack)| stack.faults.is_empty());
        let cheapest = || working.iter().min_by(|a, b| a.1.p99_ms.total_cmp(&b.1.p99_ms));
        let best = working.iter().find(|(_, stack)| stack.fits).or_else(cheapest);
        best.map(|(recipe, _)| recipe.clone()).unwrap_or_default()
    }

    /// `recipe` with each slower look rate that the question allows.
    fn slower_looks(&self, recipe: &Recipe) -> Vec<Recipe> {
        let own_s = self.own_look_s(&self.combination(recipe).avoidance);
        let dt = f64::from(self.inquiry.inputs.scenario.dt);
        let slower = |times: f64| Some((own_s? * times / dt).ceil() * dt).filter(|&it| it <= 1.0);
        let seconds = SLOWER_LOOKS.into_iter().filter_map(slower);
        let recipes = seconds.map(|seconds| recipe.with_look((1e3 * seconds).round() as u32));
        recipes.filter(|recipe| self.allows(recipe)).collect()
    }

    /// `base` with each other choice of each free layer, and with the slowest looks.
    pub(super) fn changes_to(&self, base: &Recipe) -> Vec<(String, Recipe)> {
        let thinks = self.inquiry.inputs.scenario.behaviour.is_some();
        let mut recipes = Vec::new();
        for (axis, asked) in layers_of(&mut self.combination(base)) {
            let is_idle = !thinks && matches!(axis, Axis::Selector | Axis::Planner);
            if !is_idle && !self.question.pinned.contains(&axis) {
                let names = choices::names(self.inquiry.harness.registry(), axis);
                let others = names.into_iter().filter(|name| name != asked);
                recipes.extend(others.map(|name| base.with_layer(axis, name)));
            }
        }
        recipes.extend(self.slower_looks(base).pop());
        recipes.into_iter().map(|recipe| (recipe.with_lod(Lod::Off).name(), recipe)).collect()
    }

    /// The stacks that should just fit, with the asked layers and with the swaps worth making.
    pub(super) fn refinements(
        &self,
        base: &Recipe,
        changes: &[(String, Recipe)],
        swaps: &[Swap],
    ) -> Vec<Recipe> {
        let stacks = self.stacks();
        let find =
            |wanted: &Recipe| stacks.iter().find(|(recipe, _)| recipe == wanted).map(|it| &it.1);
        let (full, budget_ms) = (Recipe::default(), self.question.budget.ms);
        if find(&full).is_some_and(|it| it.fits && it.faults.is_empty()) && self.allows(&full) {
            return Vec::new();
        }
        let mends = find(base).is_some_and(|stack| !stack.faults.is_empty());
        let mut worthwhile: Vec<(f64, &Recipe)> = (changes.iter().zip(swaps))
            .filter_map(|((_, recipe), swap)| {
                Some((swap.cost.filter(|_| swap.faults.is_empty())?, recipe))
            })
            .filter(|(cost, _)| mends || *cost <= WORTH_SWAPPING)
            .collect();
        worthwhile.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut swapped, mut swapped_cost) = (full.clone(), 1.0);
        for (cost, recipe) in worthwhile {
            let new = recipe.layers.iter().find(|(axis, _)| !swapped.layers.contains_key(axis));
            if let Some((&axis, choice)) = new {
                (swapped, swapped_cost) = (swapped.with_layer(axis, choice), swapped_cost * cost);
            }
        }

        let rung = |(recipe, stack): &(Recipe, Stack)| {
            let metres = match recipe.lod {
                Lod::Within(metres) => f64::from(metres),
                Lod::Off => f64::from(self.diagonal()) * 0.6,
                _ => return None,
            };
            Some(Rung { metres, ms: stack.p99_ms, awake_share: stack.awake_share })
        };
        let mut rungs: Vec<Rung> = stacks.iter().filter_map(rung).collect();
        rungs.sort_by(|a, b| a.metres.total_cmp(&b.metres));
        let mut recipes = Vec::new();
        let mut families = vec![(full.clone(), 1.0)];
        families.extend((swapped != full).then_some((swapped, swapped_cost)));
        for (layers, cost) in families {
            let reached = AIMS.map(|aim| ladder::reaching(&rungs, aim * budget_ms / cost));
            let metres = |rung: &Rung, wider: f64| ladder::round_down(rung.metres * wider) as u32;
            recipes.extend(
                reached.iter().flatten().map(|it| layers.with_lod(Lod::Within(metres(it, 1.0)))),
            );
            // Caps hold the cost steady where the crowd round a viewer comes and goes.
            recipes.extend(reached[0].map(|rung| {
                let agents =
                    ladder::round_down(rung.awake_share * self.inquiry.inputs.crowd() as f64);
                layers.with_lod(Lod::Nearest { metres: metres(&rung, 1.3), agents: agents.max(3) })
            }));
            // Looking less often is the last resort, or the only one where LOD makes a crowd drift.
            let unfit = stacks.iter().filter(|(_, it)| it.faults.is_empty() || mends);
            let unfit = unfit.filter(|(_, it)| it.p99_ms * cost > AIMS[0] * budget_ms);
            let nearest = unfit.min_by(|a, b| a.1.p99_ms.total_cmp(&b.1.p99_ms));
            let any_fits = find(base).is_some_and(|it| it.fits && it.faults.is_empty());
            if let Some((recipe, stack)) = nearest {
                let within_reach = stack.p99_ms * cost * (1.0 - MOST_SAVED_BY_LOOKS) <= budget_ms;
                if !any_fits || within_reach && recipe.lod == Lod::Off {
                    recipes.extend(self.slower_looks(&layers.with_lod(recipe.lod.clone())));
                }
            }
            recipes.push(layers.with_lod(base.lod.clone()));
            if find(&full).is_some_and(|stack| stack.p99_ms * cost <= budget_ms) {
                recipes.push(layers);
            }
        }
        recipes.retain(|recipe| self.allows(recipe));
        recipes
    }
}
