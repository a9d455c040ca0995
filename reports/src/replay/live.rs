//! The viewer inside another page, fed by a simulation as it runs.

use super::bundle::{joined, page};
use super::frame::{length_first, route_row};
use super::{Frame, Vehicle, centimetres};

/// A script that defines `LiveView` (`scripts/host.js`), to which a page gives
/// [`Stage::to_json`](super::Stage::to_json) and then each [`Frame::live_cells`].
pub fn live_script() -> String {
    // Escaped, the viewer's own tags cannot end the script element that holds it.
    let viewer = serde_json::Value::from(page(None)).to_string().replace('<', "\\u003c");
    joined(&[include_str!("scripts/host.js")]).replace("\"THE VIEWER'S PAGE\"", &viewer)
}

impl Frame {
    /// The rows that a recording would store, unpacked, as `scripts/feed.js` reads them. Only one
    /// agent's route and mind are kept.
    pub fn live_cells(&self) -> Vec<i32> {
        let mut cells = vec![self.index as i32];
        cells.extend(self.world_rows().into_iter().flat_map(length_first));
        cells.extend(length_first(self.vehicles.iter().flat_map(Vehicle::row).collect()));
        cells.push(self.agents.len() as i32);
        for agent in &self.agents {
            cells.push(agent.id as i32);
            cells.extend(agent.velocity.map(centimetres));
            cells.extend(agent.motion_row());
            cells.extend(agent.state_row());
        }
        let routed = self.agents.iter().find_map(|agent| Some((agent, agent.route.as_ref()?)));
        if let Some((agent, route)) = routed {
            cells.push(agent.id as i32);
            cells.extend(length_first(route_row(route)));
            cells.extend(agent.mind.iter().flat_map(|mind| mind.row(self.index)));
        }
        cells
    }
}
