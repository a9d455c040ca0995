//! The cheapest whole plan over integer keys, by A*. It can be used without the rest of the stack.
//!
//! ```
//! use throng_layers::goap::astar::{Domain, Search};
//! use throng_layers::goap::{Comparison, Condition, Effect, Operation, Operator};
//!
//! let [has_apple, hunger] = [0, 1];
//! let pick = Operator {
//!     conditions: vec![],
//!     effects: vec![Effect { key: has_apple, operation: Operation::Set(1) }],
//!     cost: 2,
//! };
//! let eat = Operator {
//!     conditions: vec![Condition::new(has_apple, Comparison::AtLeast, 1)],
//!     effects: vec![Effect { key: hunger, operation: Operation::Add(-50) }],
//!     cost: 1,
//! };
//! let goal = [Condition::new(hunger, Comparison::Below, 20)];
//! let domain = Domain::new(&[[0, 1], [0, 100]], &[pick, eat], &goal)?;
//! let mut search = Search::new(1000);
//! assert_eq!(search.run(&domain, &[0, 90]), Some(4));
//! assert_eq!(search.steps(), [0, 1, 1]);
//! # Ok::<(), throng_layers::Problem>(())
//! ```

mod domain;
mod search;

pub use domain::Domain;
pub use search::Search;
pub(super) use search::Travel;
