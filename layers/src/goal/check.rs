//! Finding the faults of a policy without running it.

use super::compiler::Compiler;
use super::crowd::Logic;
use super::{Policy, bt, fsm, goap, utility};
use crate::Problem;
use crate::keys::KeyNames;

impl Policy {
    /// The selectors that it is written for.
    #[doc(hidden)]
    pub fn selectors(&self) -> Vec<&'static str> {
        fn written<L: Logic>(policy: &Policy) -> Option<&'static str> {
            L::source(policy).map(|_| L::NAME)
        }
        let all = [
            written::<bt::Compiled>,
            written::<fsm::Compiled>,
            written::<utility::Compiled>,
            written::<goap::Compiled>,
        ];
        all.iter().filter_map(|written| written(self)).collect()
    }

    /// Everything wrong with it, for every selector: unknown names, bad conditions and numbers,
    /// states that nothing leads to, and aims that no step serves.
    #[doc(hidden)]
    pub fn check(&self, keys: &KeyNames, goals: &[String]) -> Vec<Problem> {
        fn faults<L: Logic>(policy: &Policy, keys: &KeyNames, goals: &[String]) -> Vec<Problem> {
            let mut compiler = Compiler::new(Some((keys, goals)), 1.0);
            L::source(policy).and_then(|source| L::compile(source, &mut compiler));
            // A misspelt target leaves a state unreachable too; say only the cause.
            if compiler.problems.is_empty() { compiler.dead } else { compiler.problems }
        }
        let all = [
            faults::<bt::Compiled>,
            faults::<fsm::Compiled>,
            faults::<utility::Compiled>,
            faults::<goap::Compiled>,
        ];
        all.iter().flat_map(|faults| faults(self, keys, goals)).collect()
    }
}
