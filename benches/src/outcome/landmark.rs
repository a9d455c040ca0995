//! Metres gained along a route, measured against a point some way ahead on it. The rest of a long
//! route is the same from one look to the next, and is never read.

use super::Person;
use glam::Vec2;
use std::ops::ControlFlow;

/// Seconds of free walking to a new landmark, at least. Nobody gets so far between two looks, not
/// even with a far agent's longest step.
const AHEAD: f32 = 16.0;
/// Metres within which a route must pass a landmark. The berth that an agent gives a corner depends
/// on the side from which it comes.
const PASSING: f32 = 1.0;
/// Metres by which a route may change in length while the agent stands.
const SLACK: f32 = 0.5;

/// Hears of each point of a route in turn, until it breaks off.
pub(super) type Visit<'a> = dyn FnMut(Vec2) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Landmark {
    point: Vec2,
    /// Metres to it along the route.
    metres: f32,
}

impl Landmark {
    /// The metres gained towards `old`, and the landmark for the next look. There is no gain if the
    /// route has changed, which is not walking. `moved` is the straight distance since the last look.
    pub(super) fn renew(
        old: Option<Self>,
        moved: f32,
        person: &Person,
        route: impl FnOnce(&mut Visit<'_>),
    ) -> (Option<f32>, Self) {
        let (possible, ahead) = (2.0 * moved + SLACK, AHEAD * f32::from(person.speed) / 100.0);
        let mut last = Self { point: person.position, metres: 0.0 };
        let (mut new, mut gain, mut nearest) = (None, None, PASSING);
        route(&mut |point| {
            let (length, leg) = (last.point.distance(point), point - last.point);
            if let Some(old) = old {
                let along = (old.point - last.point).dot(leg) / length.max(f32::MIN_POSITIVE);
                let along = along.clamp(0.0, length);
                let gap = last.point.move_towards(point, along).distance(old.point);
                let gained = old.metres - (last.metres + along);
                if gap < nearest && gained.abs() <= possible {
                    (gain, nearest) = (Some(gained), gap);
                }
            }
            last = Self { point, metres: last.metres + length };
            new = new.or((last.metres >= ahead).then_some(last));
            let is_past = |old: Self| point == old.point || last.metres > old.metres + possible;
            match new.is_some() && old.is_none_or(is_past) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        (gain, new.unwrap_or(last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gain from the first route to the second, each of which starts where the agent is.
    fn gain(routes: [&[[f32; 2]]; 2]) -> Option<f32> {
        let moved = Vec2::from(routes[0][0]).distance(routes[1][0].into());
        let look = |old, route: &[[f32; 2]]| {
            Landmark::renew(old, moved, &Person::at(0, route[0][0], route[0][1]), |visit| {
                let _ = route[1..].iter().try_for_each(|&point| visit(point.into()));
            })
        };
        look(Some(look(None, routes[0]).1), routes[1]).0
    }

    #[test]
    fn metres_count_round_corners_and_backwards() {
        let route = [[0.0, 0.0], [2.0, 0.0], [2.0, 30.0], [90.0, 30.0]];
        assert_eq!(gain([&route, &[[2.0, 3.0], [2.0, 30.0], [90.0, 30.0]]]), Some(5.0));
        assert_eq!(gain([&route, &[[-1.0, 0.0], [2.0, 0.0], [2.0, 30.0]]]), Some(-1.0));
    }

    #[test]
    fn a_short_cut_is_not_walking() {
        let route = [[0.0, 0.0], [0.0, 40.0], [40.0, 40.0]];
        assert_eq!(gain([&route, &[[0.0, 4.0], [40.0, 40.0]]]), None);
    }

    #[test]
    fn only_the_near_part_of_a_long_route_is_read() {
        let mut read = 0;
        Landmark::renew(None, 0.0, &Person::at(0, 0.0, 0.0), |visit| {
            let mut points = (1..1000_u16).map(|x| Vec2::X * f32::from(x)).inspect(|_| read += 1);
            let _ = points.try_for_each(visit);
        });
        assert_eq!(read, 23);
    }
}
