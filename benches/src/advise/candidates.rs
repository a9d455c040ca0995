//! Which stacks to try next, from those tried so far.

use super::ladder::{self, Rung};
use super::recipe::{Lod, Recipe, layers_of};
use super::trials::{Change, Trials};
use crate::{Axis, choices};
use throng_reports::advice::{Stack, Swap};

/// Shares of the budget to aim for. Fresh seeds cost a few percent more or less than the first.
const AIMS: [f64; 2] = [0.94, 0.85];
/// A swap must bring the tick under this share to be worth a change of architecture.
const WORTH_SWAPPING: f64 = 0.93;
/// The share of a map's diagonal at which LOD is taken to leave everyone awake.
const EVERYONE_AWAKE: f64 = 0.6;
/// Where caps decide who is awake, the distances are this much longer, so as not to.
const ROOM_FOR_CAPS: f64 = 1.3;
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
        let rungs = ladder::rungs(self.diagonal()).into_iter();
        let within = rungs.filter(|&metres| metres as f32 != self.own_metres()).map(Lod::Within);
        let full = Recipe::default();
        let is_useful = |lod: &Lod| match *lod {
            // A rung also shows where the caps of `budget` should be.
            Lod::Within(metres) => [lod.clone(), Lod::Nearest { metres, agents: 1 }]
                .into_iter()
                .any(|lod| self.allows(&full.with_lod(lod))),
            _ => self.allows(&full.with_lod(lod.clone())),
        };
        let lods = within.chain(named).filter(is_useful);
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
    pub(super) fn changes_to(&self, base: &Recipe) -> Vec<Change> {
        let thinks = self.inquiry.inputs.scenario.behaviour.is_some();
        let mut changes = Vec::new();
        for (axis, asked) in layers_of(&mut self.combination(base)) {
            let is_idle = !thinks && matches!(axis, Axis::Selector | Axis::Planner);
            if !is_idle && !self.question.pinned.contains(&axis) {
                let names = choices::names(self.inquiry.harness.registry(), axis);
                let others = names.into_iter().filter(|name| name != asked);
                changes.extend(
                    others.map(|name| Change { recipe: base.with_layer(axis, name), axis }),
                );
            }
        }
        let slowest = self.slower_looks(base).pop();
        changes.extend(slowest.map(|recipe| Change { recipe, axis: Axis::Avoidance }));
        changes
    }

    /// The stacks that should just fit, with the asked layers and with the swaps worth making.
    pub(super) fn refinements(
        &self,
        base: &Recipe,
        changes: &[Change],
        swaps: &[Swap],
    ) -> Vec<Recipe> {
        let (full, stacks) = (Recipe::default(), self.stacks());
        let of_base = stacks.iter().find(|(recipe, _)| recipe == base).map(|(_, stack)| stack);
        let (fits, works) = of_base.map_or((false, false), |it| (it.fits, it.faults.is_empty()));
        if fits && works && *base == full {
            return Vec::new();
        }
        let (swapped, cost) =
            best_swaps(changes, swaps, if works { WORTH_SWAPPING } else { f64::INFINITY });
        let mut recipes = Vec::new();
        for (layers, cost) in [(full, 1.0), (swapped, cost)] {
            // The times so far are of the asked layers, so the budget is stretched to suit these.
            let budget_ms = self.question.budget.ms / cost;
            recipes.extend(
                self.just_fitting(&stacks, budget_ms).into_iter().map(|it| layers.with_lod(it)),
            );
            recipes.push(layers.with_lod(base.lod.clone()));
            let full_ms = stacks[0].1.p99_ms;
            if full_ms <= budget_ms {
                recipes.push(layers.clone());
            } else if full_ms * (1.0 - MOST_SAVED_BY_LOOKS) <= budget_ms {
                // The only saving there is, where LOD makes a crowd drift.
                recipes.extend(self.slower_looks(&layers));
            }
            if !fits {
                recipes.extend(self.slower_looks(&layers.with_lod(base.lod.clone())).pop());
            }
        }
        recipes.retain(|recipe| self.allows(recipe));
        recipes
    }

    /// LOD settings that should take a little less than `budget_ms`, by the times of `stacks`.
    fn just_fitting(&self, stacks: &[(Recipe, Stack)], budget_ms: f64) -> Vec<Lod> {
        let rung = |(recipe, stack): &(Recipe, Stack)| {
            let metres = match &recipe.lod {
                Lod::Within(metres) => f64::from(*metres),
                Lod::Named(name) if name == "distance" => self.own_metres().into(),
                Lod::Off => EVERYONE_AWAKE * f64::from(self.diagonal()),
                _ => return None,
            };
            Some(Rung { metres, ms: stack.p99_ms, awake_share: stack.awake_share })
        };
        let mut rungs: Vec<Rung> = stacks.iter().filter_map(rung).collect();
        rungs.sort_by(|a, b| a.metres.total_cmp(&b.metres));
        let reached = AIMS.map(|aim| ladder::reaching(&rungs, aim * budget_ms));
        let metres = |metres: f64| ladder::round_down(metres) as u32;
        // Caps hold the cost steady where the crowd round a viewer comes and goes.
        let capped = reached[1].map(|rung| Lod::Nearest {
            metres: metres(ROOM_FOR_CAPS * rung.metres),
            agents: ladder::round_down(rung.awake_share * self.inquiry.inputs.crowd() as f64)
                .max(3),
        });
        reached
            .iter()
            .flatten()
            .map(|rung| Lod::Within(metres(rung.metres)))
            .chain(capped)
            .collect()
    }

    /// Within which the scenario's own LOD keeps agents awake.
    fn own_metres(&self) -> f32 {
        self.inquiry.inputs.scenario.lod.distances[1]
    }
}

/// For each layer, the cheapest swap that works and costs at most `dearest`; and their cost together.
fn best_swaps(changes: &[Change], swaps: &[Swap], dearest: f64) -> (Recipe, f64) {
    let working = changes.iter().zip(swaps).filter(|(_, swap)| swap.faults.is_empty());
    let mut priced: Vec<_> =
        working.filter_map(|(change, swap)| Some((change, swap.cost?))).collect();
    priced.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut recipe, mut together) = (Recipe::default(), 1.0);
    for (Change { recipe: changed, axis }, cost) in priced {
        let is_open = cost <= dearest && !recipe.layers.contains_key(axis);
        if let Some(choice) = changed.layers.get(axis).filter(|_| is_open) {
            (recipe, together) = (recipe.with_layer(*axis, choice), together * cost);
        }
    }
    (recipe, together)
}
