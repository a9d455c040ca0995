//! An agent that can have no place is told so, and that is not mistaken for there being none.

use super::{run, single_minded, square, start};
use throng_sim::AgentId;

/// Why the last of `agents` cannot drink, when the action also has `keys`.
fn why(agents: u32, wells: &[[f32; 2]], keys: &str, seconds: u32) -> String {
    let behaviour = single_minded(&format!(
        "key = [{{ name = 'drunk' }}, {{ name = 'cup' }}]
         target = [{{ name = 'well', place = 'well', within = 60, queue = 0 }}]
         goal = [{{ name = 'aim', conditions = ['drunk'] }}]
         action = [{{ name = 'drink', target = 'well', effects = ['drunk'], {keys} }}]"
    ));
    let mut simulation = start(&square(&behaviour, agents as usize, wells), "backward");
    run(&mut simulation, seconds);
    simulation.explain(AgentId(agents - 1)).unwrap().to_string()
}

#[test]
fn a_full_place_is_told_from_a_depleted_a_missing_and_a_useless_one() {
    let (near, other, long) = ([4.0, 24.0], [30.0, 9.0], "seconds = 99");
    for (explanation, expected) in [
        (why(2, &[near], long, 2), "the well is full, with 1 of 1 slots taken and 0 in its queue"),
        (why(3, &[near, other], long, 2), "every well within 60 m is full; the nearest has 1 of 1"),
        (why(2, &[near], "depletes = 99", 12), "0 of 1 slots taken, 1 depleted"),
        (why(2, &[], long, 2), "finds no `well`"),
        (why(2, &[near], "conditions = ['cup']", 2), "nothing can meet `cup`: no action"),
    ] {
        assert!(explanation.contains(expected), "{explanation}");
    }
}
