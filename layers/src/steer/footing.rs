//! What the ground does to the awake: the height at which they meet others, and their pace.

use crate::Tick;
use crate::map::Map;
use crate::sets::AwakeSet;

/// Ticks between an agent's looks at the ground.
const EVERY: u32 = 4;
/// Steps of a storey byte in a metre. It wraps every 85 m.
const STEPS_IN_A_METRE: f32 = 3.0;
/// The storey byte, on a map with no heights, of someone who is where two levels join.
const AT_A_JOIN: i8 = i8::MIN;

/// How agents' storey bytes say who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Meeting {
    /// No levels join, and there are no such bytes.
    #[default]
    OneLevel,
    /// The byte is the level, or [`AT_A_JOIN`] for someone who meets everyone.
    AtJoins,
    /// The byte is the height.
    ByHeight,
}

impl Meeting {
    pub(crate) fn of(map: &Map) -> Self {
        match (map.has_heights(), map.levels_meet()) {
            (true, _) => Self::ByHeight,
            (false, true) => Self::AtJoins,
            (false, false) => Self::OneLevel,
        }
    }

    /// The most by which another's byte may be under `own`, and the most by which it may be over that.
    /// By height, that is from 1.3 to 1.7 m either way.
    #[inline(always)]
    pub(crate) fn span(self, own: i8) -> [u8; 2] {
        match self {
            Self::ByHeight => [4, 8],
            Self::AtJoins if own == AT_A_JOIN => [0, u8::MAX],
            _ => [0, 0],
        }
    }

    /// The byte of those whom everyone meets, whatever [`Self::span`] says.
    #[inline(always)]
    pub(crate) fn met_by_all(self) -> Option<i8> {
        (self == Self::AtJoins).then_some(AT_A_JOIN)
    }

    pub(crate) fn holds(self, own: i8, other: i8) -> bool {
        let [under, over] = self.span(own);
        (other.wrapping_sub(own) as u8).wrapping_add(under) <= over
            || self.met_by_all() == Some(other)
    }
}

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
                storeys[at] = match map.has_heights() {
                    true => {
                        (map.meeting_height(point, level) * STEPS_IN_A_METRE + 1e5) as i32 as i8
                    }
                    false if map.is_at_a_join(point, level) => AT_A_JOIN,
                    false => level,
                };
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
