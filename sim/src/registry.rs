//! The choices for each layer, by name. Another crate adds its own with one call.

use throng_layers::Problem;
use throng_layers::avoidance::{AVOIDANCES, AvoidanceFactory};
use throng_layers::goal::{SELECTORS, SelectorFactory};
use throng_layers::goap::{Extensions, PLANNERS, PlannerFactory};
use throng_layers::lod::{LODS, LodFactory};
use throng_layers::navigation::{NAVIGATORS, NavigatorFactory};

/// One way to do a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice<F> {
    /// As written in a [`Config`](crate::Config) and on the command line.
    pub name: String,
    /// One line on what it is.
    pub summary: String,
    /// Makes it.
    pub factory: F,
}

/// The choices on one axis. The first is the default.
#[derive(Clone, Debug)]
pub struct Choices<F> {
    axis: &'static str,
    choices: Vec<Choice<F>>,
}

impl<F: Copy> Choices<F> {
    fn of(axis: &'static str, built_in: &[(&str, &str, F)]) -> Self {
        let mut choices = Self { axis, choices: Vec::new() };
        built_in.iter().for_each(|&(name, summary, factory)| choices.add(name, summary, factory));
        choices
    }

    /// Adds a choice, or replaces the one with this name.
    pub fn add(&mut self, name: &str, summary: &str, factory: F) {
        let choice = Choice { name: name.into(), summary: summary.into(), factory };
        match self.choices.iter_mut().find(|known| known.name.eq_ignore_ascii_case(name)) {
            Some(known) => *known = choice,
            None => self.choices.push(choice),
        }
    }

    /// Every choice.
    pub fn iter(&self) -> impl Iterator<Item = &Choice<F>> {
        self.choices.iter()
    }

    /// The choice called `name`, in any letter case.
    pub fn find(&self, name: &str) -> Result<&Choice<F>, Problem> {
        let found = self.iter().find(|choice| choice.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Problem::unknown(self.axis, name, self.iter().map(|choice| &*choice.name))
        })
    }
}

/// Every layer's choices. The default holds the built-in ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Registry {
    /// Goal selection.
    pub selectors: Choices<SelectorFactory>,
    /// Planning.
    pub planners: Choices<PlannerFactory>,
    /// Kinds of sensor and action that behaviours can name.
    pub extensions: Extensions,
    /// Navigation.
    pub navigators: Choices<NavigatorFactory>,
    /// Avoidance.
    pub avoidances: Choices<AvoidanceFactory>,
    /// Level of detail.
    pub lods: Choices<LodFactory>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            selectors: Choices::of("selector", SELECTORS),
            planners: Choices::of("planner", PLANNERS),
            extensions: Extensions::default(),
            navigators: Choices::of("navigation", NAVIGATORS),
            avoidances: Choices::of("avoidance", AVOIDANCES),
            lods: Choices::of("lod", LODS),
        }
    }
}
