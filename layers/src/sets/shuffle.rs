//! A new order for the rows of the awake set, which every column then takes up in place.

const GONE: u32 = u32::MAX;

/// Some rows moving, and some going.
#[derive(Debug, Default)]
pub struct Shuffle {
    swaps: Vec<[u32; 2]>,
    /// Rows afterwards.
    len: usize,
    /// By old row. Between shuffles every row maps to itself.
    new_rows: Vec<u32>,
    /// The entries of `new_rows` that may not.
    touched: Vec<u32>,
    scratch: Vec<u32>,
}

impl Shuffle {
    /// Rearranges one column.
    pub fn apply<T>(&self, column: &mut Vec<T>) {
        self.swaps.iter().for_each(|&[a, b]| column.swap(a as usize, b as usize));
        column.truncate(self.len);
    }

    /// Where a row has gone, if it is still there.
    #[inline]
    pub fn new_row(&self, old: u32) -> Option<u32> {
        Some(self.new_rows[old as usize]).filter(|&row| row != GONE)
    }

    /// The rows that now hold someone else.
    pub(super) fn changed_rows(&self) -> impl Iterator<Item = usize> {
        self.touched.iter().filter_map(|&old| self.new_row(old)).map(|row| row as usize)
    }

    pub(super) fn reserve(&mut self, rows: usize) {
        self.new_rows.reserve(rows);
        self.touched.reserve(crate::usual_room(rows));
        self.swaps.reserve(crate::usual_room(rows));
    }

    fn begin(&mut self, rows: usize, len: usize) {
        self.touched.drain(..).for_each(|row| self.new_rows[row as usize] = row);
        self.new_rows.extend(self.new_rows.len() as u32..rows as u32);
        self.swaps.clear();
        self.len = len;
    }

    /// Fills `holes` among `rows` with the last ones.
    pub(super) fn close(&mut self, rows: usize, holes: &[u32]) {
        self.begin(rows, rows - holes.len());
        holes.iter().for_each(|&hole| self.new_rows[hole as usize] = GONE);
        self.touched.extend(holes);
        let mut last = rows;
        for &hole in holes.iter().filter(|&&hole| (hole as usize) < self.len) {
            last = (0..last)
                .rfind(|&row| self.new_rows[row] != GONE)
                .expect("a row is left for each hole");
            self.new_rows[last] = hole;
            self.touched.push(last as u32);
            self.swaps.push([hole, last as u32]);
        }
    }

    /// Puts the rows from `first` on in the order that `order` names them.
    pub(super) fn arrange(&mut self, rows: usize, first: usize, order: impl Iterator<Item = u32>) {
        self.begin(rows, rows);
        for (old, new) in order.zip(first as u32..) {
            self.new_rows[old as usize] = new;
            self.touched.push(old);
        }
        self.scratch.clear();
        self.scratch.extend(&self.new_rows[first..][..self.touched.len()]);
        for at in 0..self.scratch.len() {
            while self.scratch[at] as usize != first + at {
                let to = self.scratch[at];
                self.swaps.push([(first + at) as u32, to]);
                self.scratch.swap(at, to as usize - first);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shuffle;

    fn applied(shuffle: &Shuffle, rows: u32) -> Vec<u32> {
        let mut column: Vec<u32> = (0..rows).collect();
        shuffle.apply(&mut column);
        for old in 0..rows {
            assert_eq!(
                shuffle.new_row(old).map(|row| row as usize),
                column.iter().position(|&it| it == old)
            );
        }
        column
    }

    #[test]
    fn holes_close_and_a_window_takes_its_order() {
        let mut shuffle = Shuffle::default();
        shuffle.close(7, &[5, 1, 6, 0]);
        assert_eq!(applied(&shuffle, 7), [3, 4, 2]);
        shuffle.arrange(7, 2, [4, 5, 2, 3].into_iter());
        assert_eq!(applied(&shuffle, 7), [0, 1, 4, 5, 2, 3, 6]);
    }
}
