//! Choices set aside for a while after they failed, so that an agent gets on with something else.

/// Words of an agent's state: the tick at which all come back (0 if none is aside), then a bit each.
pub(super) struct Cooldown<W>(pub(super) W);

/// The words needed for so many choices.
pub(super) fn words(choices: usize) -> usize {
    1 + choices.div_ceil(32)
}

impl<W: AsRef<[u32]>> Cooldown<W> {
    #[inline]
    pub(super) fn any(&self) -> bool {
        self.0.as_ref().first().is_some_and(|&until| until != 0)
    }

    #[inline]
    pub(super) fn holds(&self, choice: usize) -> bool {
        self.0.as_ref().get(1 + choice / 32).is_some_and(|bits| bits >> (choice % 32) & 1 == 1)
    }
}

impl Cooldown<&mut [u32]> {
    #[inline]
    pub(super) fn expire(&mut self, now: u32) {
        if self.any() && now >= self.0[0] {
            self.0.fill(0);
        }
    }

    pub(super) fn set_aside(&mut self, choice: usize, now: u32, steps: u32) {
        self.0[0] = self.0[0].max(now.saturating_add(steps.max(1)));
        self.0[1 + choice / 32] |= 1 << (choice % 32);
    }
}
