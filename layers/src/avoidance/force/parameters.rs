//! The numbers of the force model.

use serde::{Deserialize, Serialize};

/// The numbers of the `force` avoidance. The defaults are fitted as docs/movement.md says, and are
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
    /// The share of the pace that crowding takes away only slowly.
    pub crowding_tail: f32,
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
    /// The same for a walker with someone standing in front.
    pub detour: f32,
    /// Metres of gap within which they do.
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
            relaxation: 0.189,
            intent: 0.689,
            time_gap: 0.306,
            standstill_gap: 0.192,
            creep: 0.314,
            oncoming_relief: 1.103,
            crossing_relief: 1.227,
            path_width: 0.802,
            path_relief: 7.421,
            crowding_range: 1.605,
            crowding_half: 5.53,
            crowding_tail: 0.255,
            crowding_oncoming: 0.074,
            horizon: 2.426,
            passing_gap: 0.294,
            prediction: 1.085,
            prediction_braking: 1.075,
            passing_bias: 0.162,
            side_preference: 0.094,
            side_gap: 0.424,
            overtaking: 0.195,
            detour: 0.6,
            overtaking_range: 1.666,
            separation_gap: 0.123,
            separation: 3.056,
            behind: 1.0,
            wall_gap: 0.149,
            wall: 3.233,
            strongest_push: 0.937,
            fidget: 0.078,
            give_way: 0.4,
        }
    }
}
