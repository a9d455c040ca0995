//! The calibration workload: a fixed piece of work with a crowd tick's mix of sorting, arithmetic,
//! branching and searching.
//!
//! It calls nothing in the simulation, so tuning that never moves a projection's anchor. Any edit
//! here strands every stored profile: raise the profile format and time the anchor again.

use crate::host::cpu_time::ThreadTime;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

const POINTS: usize = 8192;
/// Cells along each side of the square, which wraps round.
const SIDE: usize = 64;
const STEPS: usize = 6;

/// Runs the workload once, and returns the milliseconds that this thread spent on a processor.
pub(crate) fn time_once() -> f64 {
    let began = ThreadTime::now();
    black_box(run(black_box(1)));
    began.elapsed().as_secs_f64() * 1e3
}

fn run(mut state: u32) -> u32 {
    let mut coordinate = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 24) as f32 * SIDE as f32
    };
    let mut points: Vec<[f32; 2]> = (0..POINTS).map(|_| [coordinate(), coordinate()]).collect();
    let mut checksum = 0_u32;
    for step in 0..STEPS {
        let starts = sort_by_cell(&mut points);
        points = points.iter().map(|&point| pushed(point, &points, &starts)).collect();
        checksum = checksum.wrapping_mul(31).wrapping_add(search(&starts, step * SIDE));
    }
    checksum
}

fn cell_of([x, y]: [f32; 2]) -> usize {
    (y as usize % SIDE) * SIDE + x as usize % SIDE
}

/// A counting sort. Returns where each cell's points start.
fn sort_by_cell(points: &mut [[f32; 2]]) -> Vec<usize> {
    let mut starts = vec![0; SIDE * SIDE + 1];
    for &point in &*points {
        starts[cell_of(point)] += 1;
    }
    for cell in 1..starts.len() {
        starts[cell] += starts[cell - 1];
    }
    let unsorted = points.to_vec();
    for point in unsorted {
        starts[cell_of(point)] -= 1;
        points[starts[cell_of(point)]] = point;
    }
    starts
}

fn pushed([x, y]: [f32; 2], points: &[[f32; 2]], starts: &[usize]) -> [f32; 2] {
    let (column, row) = (x as usize % SIDE, y as usize % SIDE);
    let mut push = [0.0, 0.0];
    for row in row.saturating_sub(1)..(row + 2).min(SIDE) {
        let (first, last) = (column.saturating_sub(1), (column + 2).min(SIDE));
        for other in &points[starts[row * SIDE + first]..starts[row * SIDE + last]] {
            let (dx, dy) = (x - other[0], y - other[1]);
            let squared = dx * dx + dy * dy + 0.01;
            let strength = 0.02 / (squared * squared.sqrt());
            push = [push[0] + dx * strength, push[1] + dy * strength];
        }
    }
    [x + push[0], y + push[1]].map(|moved| moved.abs().min(SIDE as f32 - 0.5))
}

/// Dijkstra's search over the cells, where a crowded cell costs more. Returns the summed costs.
fn search(starts: &[usize], from: usize) -> u32 {
    const CELLS: usize = SIDE * SIDE;
    let mut costs = vec![u32::MAX; CELLS];
    let mut open = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((cost, cell))) = open.pop() {
        for next in [1, CELLS - 1, SIDE, CELLS - SIDE].map(|step| (cell + step) % CELLS) {
            let cost = cost + 1 + (starts[next + 1] - starts[next]) as u32;
            if cost < costs[next] {
                costs[next] = cost;
                open.push(Reverse((cost, next)));
            }
        }
    }
    costs.iter().sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_workload_is_the_one_that_the_anchor_timed() {
        assert_eq!(super::run(1), 884_312_233);
    }
}
