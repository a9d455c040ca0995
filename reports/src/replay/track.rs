//! A row of whole numbers through time, stored as its changes. `scripts/track.js` reads it.
//!
//! An entry is the frames since the last entry, the row's length, then for each changed cell the
//! cells since the last changed one and its difference, then a zero. Numbers are LEB128, and
//! differences are zigzagged first. A cell that the previous row lacked counts as zero.

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Track {
    bytes: Vec<u8>,
    frame: u32,
    row: Vec<i32>,
}

impl Track {
    /// From `frame` on, the row is `row`. Frames must not go back.
    pub(super) fn set(&mut self, frame: u32, row: &[i32]) {
        if !self.bytes.is_empty() && self.row == row {
            return;
        }
        write_number(&mut self.bytes, frame - self.frame);
        write_number(&mut self.bytes, row.len() as u32);
        self.frame = frame;
        self.row.resize(row.len(), 0);
        let mut passed = 0;
        for (cell, &value) in self.row.iter_mut().zip(row) {
            passed += 1;
            let change = value.wrapping_sub(std::mem::replace(cell, value));
            if change != 0 {
                write_number(&mut self.bytes, std::mem::take(&mut passed));
                write_number(&mut self.bytes, (change << 1 ^ change >> 31) as u32);
            }
        }
        self.bytes.push(0);
    }

    /// Keeps only what the row was on every frame that is a multiple of `step`.
    pub(super) fn thin(&mut self, step: u32) {
        let bytes = std::mem::take(self).bytes;
        let (mut rest, mut frame, mut row) = (bytes.as_slice(), 0, Vec::new());
        let mut pending = None;
        while !rest.is_empty() {
            frame += read_number(&mut rest);
            let kept = frame.next_multiple_of(step);
            if let Some(earlier) = pending.replace(kept).filter(|&earlier| earlier != kept) {
                self.set(earlier, &row);
            }
            read_changes(&mut rest, &mut row);
        }
        if let Some(last) = pending {
            self.set(last, &row);
        }
    }

    /// Appends its length, then itself.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        write_number(out, self.bytes.len() as u32);
        out.extend(&self.bytes);
    }
}

pub(super) fn write_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_number(rest: &mut &[u8]) -> u32 {
    let length = 1 + rest.iter().take_while(|&&byte| byte >= 0x80).count();
    let (digits, after) = rest.split_at(length);
    *rest = after;
    digits.iter().rev().fold(0, |number, byte| number << 7 | u32::from(byte & 0x7f))
}

fn read_changes(rest: &mut &[u8], row: &mut Vec<i32>) {
    row.resize(read_number(rest) as usize, 0);
    let mut passed = 0;
    while let gap @ 1.. = read_number(rest) {
        passed += gap as usize;
        let zigzag = read_number(rest);
        let change = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
        row[passed - 1] = row[passed - 1].wrapping_add(change);
    }
}

#[cfg(test)]
mod tests {
    use super::Track;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn thinning_a_track_gives_the_track_of_the_frames_kept(
            rows in vec(vec(prop_oneof![0..2, any::<i32>()], 0..4), 1..40),
            step in 1..6_u32,
        ) {
            let (mut whole, mut sparse) = (Track::default(), Track::default());
            let last = (rows.len() as u32 - 1) / step * step;
            for (frame, row) in (0..=last).zip(&rows) {
                whole.set(frame, row);
                if frame % step == 0 {
                    sparse.set(frame, row);
                }
            }
            whole.thin(step);
            prop_assert_eq!(whole, sparse);
        }
    }
}
