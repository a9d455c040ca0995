//! The choices for each layer, by name. Another crate adds its own with one call.

use std::any::Any;
use std::sync::Arc;
use throng_layers::avoidance::{AVOIDANCES, Avoidance, AvoidanceFactory};
use throng_layers::goal::{SELECTORS, Selector, SelectorFactory, SelectorSetup};
use throng_layers::goap::{Extensions, PLANNERS, Planner, PlannerFactory, PlannerSetup};
use throng_layers::lod::{LODS, Lod, LodFactory};
use throng_layers::map::Map;
use throng_layers::navigation::{NAVIGATORS, Navigator, NavigatorFactory};
use throng_layers::{Problem, Shared, Simd};

/// One way to do a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice<F> {
    /// As written in a [`Config`](crate::Config) and on the command line.
    pub name: String,
    /// One line on what it is.
    pub summary: String,
    /// Makes it. For one that was added as a closure this only panics: call `make`.
    pub factory: F,
    closure: Option<Shared<dyn Any + Send + Sync>>,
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
        self.put(Choice { name: name.into(), summary: summary.into(), factory, closure: None });
    }

    fn put(&mut self, choice: Choice<F>) {
        match self.choices.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&choice.name)) {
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

/// Lets the choices on one axis be closures.
macro_rules! closures {
    ($factory:ty, ($($argument:ident: $type:ty),*) -> $made:ty) => {
        impl Choices<$factory> {
            /// As [`Self::add`], for a closure, which can carry state.
            pub fn add_closure(
                &mut self,
                name: &str,
                summary: &str,
                make: impl Fn($($type),*) -> $made + Send + Sync + 'static,
            ) {
                let make: Box<dyn Fn($($type),*) -> $made + Send + Sync> = Box::new(make);
                let factory: $factory = |$(_: $type),*| panic!("a closure is called through `make`");
                let closure = Some(Shared::<dyn Any + Send + Sync>::new(Arc::new(make)));
                self.put(Choice { name: name.into(), summary: summary.into(), factory, closure });
            }
        }

        impl Choice<$factory> {
            /// Makes it, with its function or its closure.
            pub fn make(&self, $($argument: $type),*) -> $made {
                let closure = self.closure.as_deref().and_then(|it| {
                    it.downcast_ref::<Box<dyn Fn($($type),*) -> $made + Send + Sync>>()
                });
                closure.map_or_else(|| (self.factory)($($argument),*), |it| it($($argument),*))
            }
        }
    };
}

closures!(SelectorFactory, (setup: &SelectorSetup<'_>) -> Result<Box<dyn Selector>, Problem>);
closures!(PlannerFactory, (setup: &PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem>);
closures!(NavigatorFactory, (map: &Arc<Map>) -> Result<Box<dyn Navigator>, Problem>);
closures!(AvoidanceFactory, (map: &Arc<Map>, simd: Simd) -> Box<dyn Avoidance>);
closures!(LodFactory, () -> Box<dyn Lod>);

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
