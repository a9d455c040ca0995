//! From a level file's own axes and units to the map's metres, and back.

use serde::{Deserialize, Serialize};

/// The axis that points up in a level's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Up {
    /// As in glTF, OBJ, Recast, Unity and Godot. The map's y is then the file's z, negated, so that a
    /// right-handed level is seen from above and not in a mirror.
    #[serde(alias = "Y")]
    Y,
    /// As in Unreal and Blender, and on the map itself.
    #[default]
    #[serde(alias = "Z")]
    Z,
}

/// How a level's file gives a point in space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axes {
    /// Metres in one of its units.
    pub scale: f64,
    /// Its vertical.
    pub up: Up,
}

impl Default for Axes {
    fn default() -> Self {
        Self { scale: 1.0, up: Up::Z }
    }
}

impl Axes {
    /// A point of the file as x, y and height, in metres.
    pub fn to_map(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self.up {
            Up::Y => [x, -z, y],
            Up::Z => [x, y, z],
        }
        .map(|it| it * self.scale)
    }

    /// The reverse of [`Self::to_map`].
    pub fn from_map(self, [x, y, height]: [f64; 3]) -> [f64; 3] {
        match self.up {
            Up::Y => [x, height, -y],
            Up::Z => [x, y, height],
        }
        .map(|it| it / self.scale)
    }
}
