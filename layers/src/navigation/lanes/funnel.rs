//! The length of a taut string through gates, kept up gate by gate, so that a search over a floor can
//! weigh the way that will be walked and not the zigzag between the gates' middles.

use glam::Vec2;

/// The string as far as its last sure corner, and the next two corners on each side of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Funnel {
    apex: Vec2,
    /// To the apex.
    pub(super) cost: f32,
    /// Left, then right.
    sides: [[Vec2; 2]; 2],
}

/// Positive if `point` lies outside the ray from `from` through `corner`, on that side of a funnel.
#[inline]
fn outside(side: usize, from: Vec2, corner: Vec2, point: Vec2) -> f32 {
    (corner - from).perp_dot(point - from) * [1.0, -1.0][side]
}

impl Funnel {
    pub(super) fn at(apex: Vec2, cost: f32) -> Self {
        Self { apex, cost, sides: [[apex; 2]; 2] }
    }

    /// Bends the string round every corner that hides `points[side]`.
    #[inline]
    fn bend(&mut self, points: [Vec2; 2]) {
        for side in [0, 0, 1, 1] {
            let [corner, next] = self.sides[side];
            if outside(side, self.apex, corner, points[side]) > 0.0 {
                self.cost += self.apex.distance(corner);
                (self.apex, self.sides) = (corner, [[corner; 2]; 2]);
                self.sides[side] = [next; 2];
            }
        }
    }

    /// The funnel beyond a gate, which is given by its left and right end.
    #[inline]
    pub(super) fn through(mut self, gate: [Vec2; 2]) -> Self {
        self.bend([gate[1], gate[0]]);
        for (side, end) in gate.into_iter().enumerate() {
            let [corner, next] = self.sides[side];
            if outside(side, self.apex, corner, end) <= 0.0 {
                self.sides[side] = [end; 2];
            } else if outside(side, corner, next, end) <= 0.0 {
                self.sides[side][1] = end;
            }
        }
        self
    }

    /// The cost of the string to a point of its last gate, or of the cell beyond.
    #[inline]
    pub(super) fn to(mut self, point: Vec2) -> f32 {
        self.bend([point; 2]);
        self.cost + self.apex.distance(point)
    }

    /// The least cost to `goal` by way of the gate last passed, if a metre beyond it costs `rate`.
    #[inline]
    pub(super) fn estimate(self, [left, right]: [Vec2; 2], goal: Vec2, rate: f32) -> f32 {
        let gate = right - left;
        let [before, beyond] = [self.apex, goal].map(|it| gate.perp_dot(it - left).abs());
        let [from, to] = [self.apex, goal].map(|it| gate.dot(it - left));
        // A goal on the near side is reached as its mirror image would be.
        let along =
            (from * beyond + to * before) / ((before + beyond) * gate.length_squared() + 1e-9);
        let point = left + gate * along.clamp(0.0, 1.0);
        self.to(point) + rate * point.distance(goal)
    }
}
