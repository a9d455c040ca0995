//! What a change in a time, a count or an outcome amounts to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Worse beyond noise, and past the threshold.
    Regressed,
    /// Worse beyond noise, within the threshold.
    Worse,
    Better,
    /// It moved past the threshold, but something other than the code could explain that.
    Inconclusive(Doubt),
    Same,
}

/// Why a change proves nothing, in words that follow "inconclusive: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Doubt(pub(super) &'static str);

impl Doubt {
    pub(super) const NOISE: Self = Self("noise could explain it");
    pub(super) const MACHINE: Self = Self("the machine itself was slower");
    pub(super) const UNSETTLED: Self = Self("the times did not settle");
    pub(super) const ONE_SEED: Self = Self("one seed cannot show the noise");
    pub(super) const RESHUFFLED: Self = Self("another seed could move it as far");
    pub(super) const FEW: Self = Self("too few to judge");
    pub(super) const METHODS: Self = Self("timed by different methods");
    pub(super) const CACHES: Self = Self("warm caches on one side, cold on the other");
    pub(super) const SEEDS: Self = Self("the two sides share no seed");
    pub(super) const TIME_LIMIT: Self = Self("a run that was cut off has no counts");
}

impl Verdict {
    pub(super) fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Inconclusive(doubt) => Some(doubt),
            _ => None,
        }
    }
}
