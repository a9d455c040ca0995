//! Standing room, as square columns that each hold a span of floor for every storey.

use glam::Vec2;

/// No span, sheet or patch.
pub(super) const NONE: u32 = u32::MAX;
/// The four sides of a column, anticlockwise.
pub(super) const SIDES: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// Its eight neighbours, likewise.
pub(super) const RING: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

#[derive(Clone, Copy)]
struct Span {
    column: u32,
    height: f32,
    /// Another in its column.
    next: u32,
}

/// No span is ever in an outermost column, so every span has eight neighbouring columns.
pub(super) struct Spans {
    /// The corner of the first column.
    pub(super) low: Vec2,
    /// Metres along a column's side.
    pub(super) side: f32,
    pub(super) width: u32,
    /// Metres between the heights of neighbours that are one ground.
    step: f32,
    firsts: Vec<u32>,
    spans: Vec<Span>,
}

impl Spans {
    pub(super) fn new(low: Vec2, side: f32, [width, depth]: [u32; 2], step: f32) -> Self {
        Self {
            low,
            side,
            width,
            step,
            firsts: vec![NONE; (width * depth) as usize],
            spans: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, column: u32, height: f32) {
        let next = std::mem::replace(&mut self.firsts[column as usize], self.spans.len() as u32);
        self.spans.push(Span { column, height, next });
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn all(&self) -> std::ops::Range<u32> {
        0..self.spans.len() as u32
    }

    pub(super) fn columns(&self) -> usize {
        self.firsts.len()
    }

    #[inline]
    pub(super) fn height(&self, span: u32) -> f32 {
        self.spans[span as usize].height
    }

    /// The column at an offset from a span's own.
    #[inline]
    pub(super) fn column(&self, span: u32, [x, y]: [i32; 2]) -> u32 {
        self.spans[span as usize].column.wrapping_add_signed(y * self.width as i32 + x)
    }

    /// The x and y of a span's column.
    #[inline]
    pub(super) fn place(&self, span: u32) -> [u32; 2] {
        let column = self.spans[span as usize].column;
        [column % self.width, column / self.width]
    }

    pub(super) fn centre(&self, span: u32) -> Vec2 {
        self.low + (Vec2::from(self.place(span).map(|it| it as f32)) + 0.5) * self.side
    }

    /// The number of columns in so many metres.
    pub(super) fn steps(&self, metres: f32) -> u32 {
        (metres / self.side).round().max(1.0) as u32
    }

    /// A span of a column that passes a test.
    #[inline(always)]
    fn find(&self, column: u32, test: impl Fn(u32, f32) -> bool) -> Option<u32> {
        let mut at = self.firsts[column as usize];
        while let Some(span) = self.spans.get(at as usize) {
            if test(at, span.height) {
                return Some(at);
            }
            at = span.next;
        }
        None
    }

    /// The span that one steps onto from `span`, in the column at an offset.
    #[inline(always)]
    pub(super) fn beside(&self, span: u32, offset: [i32; 2]) -> Option<u32> {
        let own = self.height(span);
        self.find(self.column(span, offset), |_, height| (height - own).abs() <= self.step)
    }

    #[inline]
    pub(super) fn neighbours(&self, span: u32) -> impl Iterator<Item = u32> {
        SIDES.into_iter().filter_map(move |side| self.beside(span, side))
    }

    /// Whether `test` holds for a span that cannot be on one sheet with `span`: over or under it, or
    /// beside it and more than a step away.
    #[inline]
    pub(super) fn clashes(&self, span: u32, test: impl Fn(u32) -> bool) -> bool {
        let own = self.height(span);
        let within = |offset: [i32; 2]| self.step * (offset[0].abs() + offset[1].abs()) as f32;
        let clashes_at = |offset| {
            let is_clash =
                |other, height: f32| (height - own).abs() > within(offset) && test(other);
            self.find(self.column(span, offset), is_clash).is_some()
        };
        clashes_at([0, 0]) || RING.into_iter().any(clashes_at)
    }

    fn retain(&mut self, keep: &[bool]) {
        self.firsts.fill(NONE);
        for (span, _) in std::mem::take(&mut self.spans).into_iter().zip(keep).filter(|it| *it.1) {
            self.add(span.column, span.height);
        }
    }

    /// Drops the spans on the brink of a drop, so that a gap parts them from the ground below.
    pub(super) fn drop_brinks(&mut self) {
        let is_brink = |span: u32| {
            let foot = self.height(span) - self.step;
            SIDES.into_iter().any(|side| {
                self.beside(span, side).is_none()
                    && self.find(self.column(span, side), |_, height| height < foot).is_some()
            })
        };
        self.retain(&self.all().map(|span| !is_brink(span)).collect::<Vec<_>>());
    }

    /// Drops strips under three columns wide, such as the tops of railings.
    pub(super) fn drop_strips(&mut self) {
        let is_inner: Vec<bool> = self
            .all()
            .map(|span| RING.into_iter().all(|it| self.beside(span, it).is_some()))
            .collect();
        let keeps = |span: u32| {
            is_inner[span as usize]
                || RING
                    .into_iter()
                    .filter_map(|it| self.beside(span, it))
                    .any(|it| is_inner[it as usize])
        };
        self.retain(&self.all().map(keeps).collect::<Vec<_>>());
    }

    /// Adds a column all round the ground, but never joins ground across a wall, however thin: a span
    /// is added only where it has one unbroken run of neighbours (Kong and Rosenfeld's simple points).
    pub(super) fn thicken(&mut self, headroom: f32) {
        for span in self.all() {
            for side in SIDES {
                let (column, own) = (self.column(span, side), self.height(span));
                if self.find(column, |_, height| (height - own).abs() < headroom).is_some() {
                    continue;
                }
                let ring = RING.map(|[x, y]| {
                    self.find(self.column(span, [side[0] + x, side[1] + y]), |_, height| {
                        (height - own).abs() < headroom
                    })
                });
                let runs =
                    (0..8).filter(|&at| ring[at].is_some() && ring[(at + 1) % 8].is_none()).count();
                let is_level =
                    ring.iter().flatten().all(|&it| (self.height(it) - own).abs() <= self.step);
                // With more neighbours it is the end of a thin wall, which would be eaten away.
                if runs == 1 && is_level && ring.iter().flatten().count() <= 5 {
                    self.add(column, own);
                }
            }
        }
    }
}
