//! Measure how many agents fit a frame budget, and which AI architecture to pick.

fn main() {}
