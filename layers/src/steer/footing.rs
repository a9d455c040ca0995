//! What the ground does to the awake: the height at which they meet others, and their pace.

use crate::Tick;
use crate::map::Map;
use crate::sets::AwakeSet;

/// Ticks between an agent's looks at the ground.
const EVERY: u32 = 4;
/// Steps of a storey byte in a metre. It wraps every 85 m.
const STEPS_IN_A_METRE: f32 = 3.0;
/// Agents meet if their bytes differ by at most this: from 1.3 to 1.7 m of height.
pub(crate) const MEETING_STEPS: u8 = 4;

/// Brings storeys and paces up to date, and slows the steering by them.
pub fn tread(tick: &Tick, map: &Map, awake: &mut AwakeSet) {
    let changes_pace = map.changes_pace();
    if !changes_pace && !map.levels_meet() {
        return;
    }
    let AwakeSet { rows, ids, positions, levels, storeys, paces, steering, .. } = awake;
    let columns = (&mut storeys[..], &mut paces[..], &mut steering[..]);
    tick.each(rows, columns, |chunk, (storeys, paces, steering)| {
        let mut listed = [0; crate::batch::BLOCK];
        for slots in chunk.slots.chunks(listed.len()) {
            let is_due = |row: usize| {
                ids[row].0.wrapping_add(tick.index).is_multiple_of(EVERY)
                    | (paces[row - chunk.base] == 0.0)
            };
            for (row, at) in crate::batch::those(slots, chunk.base, &mut listed, is_due).indices() {
                let (point, level) = (positions[row], levels[row]);
                storeys[at] =
                    (map.meeting_height(point, level) * STEPS_IN_A_METRE + 1e5) as i32 as i8;
                paces[at] = if changes_pace {
                    map.pace(point, level, steering[at].normalize_or_zero())
                } else {
                    1.0
                };
            }
        }
        if changes_pace {
            chunk.indices().for_each(|(_, at)| steering[at] *= paces[at]);
        }
    });
}
