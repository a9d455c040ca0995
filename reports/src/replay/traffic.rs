//! Roads and vehicles, and their rows. `scripts/traffic.js` reads them back.

use super::centimetres;
use super::frame::SPEED_STEPS;
use super::stage::line;
use serde::Serialize;

/// Lights in one cell of a row, at two bits each.
const LIGHTS_IN_A_CELL: usize = 15;

/// The middle line of one lane, or of one way through a junction.
#[derive(Clone, Debug, Serialize)]
pub struct Road {
    /// Metres.
    #[serde(serialize_with = "line")]
    pub points: Vec<[f32; 2]>,
    /// As for [`Ground`](super::Ground).
    pub level: i8,
}

/// Where a lane ends at a light.
#[derive(Clone, Debug, Serialize)]
pub struct StopLine(#[serde(serialize_with = "line")] pub [[f32; 2]; 2]);

/// What a light shows.
#[derive(Clone, Copy, Debug)]
pub enum Aspect {
    /// Go.
    Green,
    /// Stop if you can.
    Yellow,
    /// Stop.
    Red,
}

/// One vehicle in one [`Frame`](super::Frame).
#[derive(Clone, Copy, Debug)]
pub struct Vehicle {
    /// Its name while it is on the map.
    pub id: u32,
    /// Its middle, in metres.
    pub position: [f32; 2],
    /// Degrees anticlockwise from +x.
    pub heading: f32,
    /// Metres per second.
    pub speed: f32,
    /// Its length and width, in metres.
    pub size: [f32; 2],
    /// Which it is on.
    pub storey: u8,
}

impl Vehicle {
    pub(super) fn row(&self) -> [i32; 7] {
        let ([x, y], [length, width]) =
            (self.position.map(centimetres), self.size.map(centimetres));
        let [heading, speed] = [self.heading, self.speed * SPEED_STEPS].map(|it| it.round() as i32);
        [x, y, heading, speed, length, width, self.storey.into()]
    }
}

pub(super) fn lights_row(lights: &[Aspect]) -> Vec<i32> {
    let cell = |some: &[Aspect]| some.iter().rev().fold(0, |bits, &it| bits << 2 | it as i32);
    lights.chunks(LIGHTS_IN_A_CELL).map(cell).collect()
}
