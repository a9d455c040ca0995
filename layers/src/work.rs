//! Operation counts. Unlike times, they are the same on every machine.

macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Operations done, added up since the simulation began.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Work {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Work {
            /// Every counter under its field name.
            pub fn named(&self) -> Vec<(&'static str, u64)> {
                vec![$((stringify!($name), self.$name),)*]
            }

            /// Counters read from `value`, which is asked for each field name.
            #[doc(hidden)]
            pub fn from_named(value: impl Fn(&str) -> u64) -> Self {
                Self { $($name: value(stringify!($name)),)* }
            }

            /// What was done after `earlier` was read.
            pub fn since(&self, earlier: &Self) -> Self {
                Self { $($name: self.$name - earlier.$name,)* }
            }
        }

        impl std::ops::Add for Work {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self { $($name: self.$name.wrapping_add(other.$name),)* }
            }
        }
    };
}

counters! {
    /// Turns that agents had to select. One whose choice cannot have changed is not even visited.
    decisions,
    /// Of those, the ones that it worked out in full, and did not skip as unchanged.
    evaluations,
    /// Times an agent's requested goals changed.
    goal_switches,
    /// Goals reached.
    goals_completed,
    /// Requests that the planner's queue served, those with nothing to plan for included.
    plan_requests,
    /// Plans asked for and answered.
    plans,
    /// Of those, the ones that a cache answered.
    plan_cache_hits,
    /// Of the plans asked for, those for which a search gave up at `search_limit`.
    plans_given_up,
    /// Search nodes charged to the planning budget.
    plan_expansions,
    /// Agent-ticks spent queueing for the planner.
    plan_wait_ticks,
    /// Routes asked for and answered.
    route_searches,
    /// Of those, the ones shared from an earlier search.
    route_cache_hits,
    /// Of the searches, those that a navmesh or flow field could not answer and the lane graph did.
    route_fallbacks,
    /// Search nodes charged to the routing budget.
    route_expansions,
    /// Agent-ticks spent queueing for a route.
    route_wait_ticks,
    /// Of the routes, those that met an obstacle and were mended.
    detours,
    /// Pairs of agents that avoidance examined.
    neighbour_tests,
    /// Agents that entered after the start.
    spawns,
    /// Agent-ticks spent queueing to enter.
    spawn_wait_ticks,
}

impl std::ops::AddAssign for Work {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
