//! Copying the traffic into the caller's array.

use crate::pointers::{column, make_room, output};
use crate::simulation::{Game, throng_simulation, with};
use crate::space::throng_vec3;
use throng_sim::VehicleView;

/// A vehicle's size.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum VehicleKind {
    Car = 0,
    Van = 1,
    Lorry = 2,
}

/// One vehicle, in the engine's axes and units.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_vehicle {
    /// Its name while it is on the map. Vehicles are counted apart from agents.
    pub(crate) id: u32,
    /// The road under its middle.
    pub(crate) position: throng_vec3,
    /// From its rear to its front, of length 1.
    pub(crate) forward: throng_vec3,
    pub(crate) speed: f32,
    pub(crate) length: f32,
    pub(crate) width: f32,
    pub(crate) kind: VehicleKind,
    /// The map's level that it is on.
    pub(crate) level: i8,
    /// Whether it takes a step on every tick, and sees people.
    pub(crate) awake: bool,
}

impl Game {
    fn vehicle(&self, view: &VehicleView) -> throng_vehicle {
        throng_vehicle {
            id: view.id,
            position: self.on_ground(view.position, view.level),
            forward: self.space.engine_direction(view.heading),
            speed: self.space.units(view.speed),
            length: self.space.units(view.length),
            width: self.space.units(view.width),
            kind: match view.kind {
                throng_sim::VehicleKind::Van => VehicleKind::Van,
                throng_sim::VehicleKind::Lorry => VehicleKind::Lorry,
                _ => VehicleKind::Car,
            },
            level: view.level,
            awake: view.awake,
        }
    }
}

/// Copies every vehicle. `count` gets how many there are, even if they do not fit. There are never more
/// than the summary's `most_vehicles`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_vehicles(
    simulation: *const throng_simulation,
    vehicles: *mut throng_vehicle,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let count = output(count, "count")?;
            if capacity > 0 {
                output(vehicles, "vehicles")?;
            }
            let (cells, mut seen) = (column(vehicles, capacity), 0);
            for view in game.crowd.vehicles() {
                if let Some(cell) = cells.get_mut(seen) {
                    cell.write(game.vehicle(&view));
                }
                seen += 1;
            }
            make_room(seen, capacity, count)
        })
    }
}
