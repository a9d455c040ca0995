//! The generated town: a grid of blocks that grows with the crowd, so that each agent has the same
//! pavement, places and signals around it at any size.

mod block;
mod layout;
mod roads;

use super::tags;
use block::Block;
use layout::{Layout, PAVEMENT_WIDTH};
use throng_layers::Random;
use throng_layers::map::{MapPlan, Signal, Street};

/// Square metres of pavement and crossing for each agent, unless the scenario says otherwise.
pub(crate) const AREA_PER_AGENT: f32 = 3.2;
/// The same where there are vehicles. A denser crowd blocks the corners while it waits for them.
pub(crate) const AREA_AMONG_TRAFFIC: f32 = 10.0;
/// The same for each vehicle, which gives about 15 to a kilometre of lane.
pub(crate) const AREA_PER_VEHICLE: f32 = 146.0;

/// Seconds. A red of ten gathers about five people, who leave most of the corner free.
const CYCLE: f32 = 26.0;
const OPEN: f32 = 16.0;

/// A town with about `area` square metres of pavement. It has two blocks at least.
pub(crate) fn generate(area: f32, seed: u64) -> MapPlan {
    let layout = Layout::new(area, seed);
    let mut plan =
        MapPlan { tags: tags::names(), roads: roads::roads(&layout), ..MapPlan::default() };
    for row in 0..layout.rows.len() {
        for column in 0..layout.columns.len() {
            let block = Block::new(&layout, column, row);
            let mut random = Random::keyed(seed, "town block", &[column as u32, row as u32]);
            block.pave(&mut plan);
            if layout.is_square(column, row) {
                block.open_square(&mut plan);
            } else {
                block.build(&mut plan, &mut random);
            }
            cross_roads(&layout, [column, row], &mut plan, &mut random);
        }
    }
    plan.places.shrink_to_fit();
    plan
}

/// Joins the newest block to the ones west and south of it, at both ends of each road.
fn cross_roads(
    layout: &Layout,
    [column, row]: [usize; 2],
    plan: &mut MapPlan,
    random: &mut Random,
) {
    // A block's nodes run anticlockwise from its south-west corner.
    let corner = |column, row, corner| ((row * layout.columns.len() + column) * 4) as u32 + corner;
    let mut cross = |ends, avenue: bool| {
        let signal = avenue.then(|| {
            let offset = random.between(0.0, CYCLE);
            plan.signals.push(Signal { cycle: CYCLE, open: OPEN, offset, __non_exhaustive: () });
            plan.signals.len() as u32 - 1
        });
        let width = PAVEMENT_WIDTH;
        plan.streets.push(Street {
            ends,
            width,
            tags: tags::CROSSING,
            signal,
            ..Street::default()
        });
    };
    if column > 0 {
        for (there, here) in [(1, 0), (2, 3)] {
            let ends = [corner(column - 1, row, there), corner(column, row, here)];
            cross(ends, layout.columns[column].after_avenue);
        }
    }
    if row > 0 {
        for (there, here) in [(3, 0), (2, 1)] {
            let ends = [corner(column, row - 1, there), corner(column, row, here)];
            cross(ends, layout.rows[row].after_avenue);
        }
    }
}
