//! The numbers of the force model.

use serde::{Deserialize, Serialize};

/// The numbers of the `force` avoidance. The defaults come from `benches/examples/fit.rs`, and are
/// the ones that every benchmark and `throng validate` use.
///
/// Forces are given as the velocity that they add once the agent has relaxed to them. A *gap* is
/// the distance between two bodies, not between their centres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ForceParameters {
    /// Seconds in which velocity follows a change of mind.
    pub relaxation: f32,
    /// From 0 to 1: how far predictions trust where people want to go over where they are going.
    pub intent: f32,
    /// Seconds kept to the person ahead.
    pub time_gap: f32,
    /// Metres kept to the person ahead at a standstill.
    pub standstill_gap: f32,
    /// Metres per second that a blocked walker still tries for, so that no jam is final.
    pub creep: f32,
    /// The share of an oncoming person's speed added to the limit that they impose.
    pub oncoming_relief: f32,
    /// The same for someone going the same way.
    pub following_relief: f32,
    /// The same for the speed of someone crossing the line of travel.
    pub crossing_relief: f32,
    /// Sideways offset, in summed radii, from which someone ahead begins to be out of the way.
    pub path_width: f32,
    /// Metres per second added to their limit for each summed radius beyond that.
    pub path_relief: f32,
    /// Metres of gap within which people ahead count as crowding.
    pub crowding_range: f32,
    /// The crowding at which a walker goes at half pace.
    pub crowding_half: f32,
    /// The share of the pace that no crowding takes away.
    pub crowding_floor: f32,
    /// How much an oncoming person crowds, against 1 for any other.
    pub crowding_oncoming: f32,
    /// Seconds ahead that collisions are foreseen.
    pub horizon: f32,
    /// Metres of gap wanted at the closest approach.
    pub passing_gap: f32,
    /// Metres per second for each metre short of that.
    pub prediction: f32,
    /// The share of prediction that acts along the line of travel.
    pub prediction_braking: f32,
    /// Metres by which oncoming people are imagined further left, which settles head-on meetings.
    pub passing_bias: f32,
    /// Metres per second to the right, for each oncoming person in the way.
    pub side_preference: f32,
    /// Metres of sideways gap within which they are in the way.
    pub side_gap: f32,
    /// Metres per second sideways, for both of two in line when the one behind is the faster.
    pub overtaking: f32,
    /// Metres per second forwards, for the one in front.
    pub urging: f32,
    /// Metres of gap within which both act.
    pub overtaking_range: f32,
    /// Metres of gap within which people push apart.
    pub separation_gap: f32,
    /// Metres per second for each metre short of that.
    pub separation: f32,
    /// How much people behind count, against 1 for those ahead.
    pub behind: f32,
    /// Metres of gap within which a wall pushes.
    pub wall_gap: f32,
    /// Metres per second for each metre short of that.
    pub wall: f32,
    /// Metres per second: the most that all pushes add up to.
    pub strongest_push: f32,
    /// Metres per second of random sidestep for someone held to a standstill.
    pub fidget: f32,
    /// The share of a push that someone standing gives way to.
    pub give_way: f32,
}

impl Default for ForceParameters {
    fn default() -> Self {
        Self {
            relaxation: 0.244,
            intent: 0.614,
            time_gap: 0.535,
            standstill_gap: 0.064,
            creep: 0.165,
            oncoming_relief: 0.505,
            following_relief: 0.2,
            crossing_relief: 1.038,
            path_width: 0.438,
            path_relief: 4.049,
            crowding_range: 1.32,
            crowding_half: 4.117,
            crowding_floor: 0.197,
            crowding_oncoming: 0.323,
            horizon: 1.736,
            passing_gap: 0.267,
            prediction: 2.861,
            prediction_braking: 0.658,
            passing_bias: 0.052,
            side_preference: 0.072,
            side_gap: 0.087,
            overtaking: 0.2,
            urging: 0.2,
            overtaking_range: 1.3,
            separation_gap: 0.171,
            separation: 2.769,
            behind: 0.756,
            wall_gap: 0.172,
            wall: 2.285,
            strongest_push: 1.428,
            fidget: 0.058,
            give_way: 0.4,
        }
    }
}
