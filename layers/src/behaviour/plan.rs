//! A plan, as an agent holds it.

/// Actions towards one goal, in the order of doing them. A longer plan is cut short, and the agent
/// plans again when it runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(crate) goal: u8,
    /// Ended by 255.
    pub(crate) steps: [u8; Self::LONGEST],
}

impl Plan {
    pub(crate) const LONGEST: usize = 11;
    /// No plan.
    pub const NONE: Self = Self { goal: u8::MAX, steps: [u8::MAX; Self::LONGEST] };

    /// A plan for `goal`.
    pub fn new(goal: u8, actions: impl IntoIterator<Item = u8>) -> Self {
        let mut plan = Self { goal, ..Self::NONE };
        plan.steps.iter_mut().zip(actions).for_each(|(step, action)| *step = action);
        plan
    }

    /// The actions.
    pub fn actions(&self) -> impl Iterator<Item = u8> + use<> {
        self.steps.into_iter().take_while(|&action| action != u8::MAX)
    }

    pub(crate) fn first(&self) -> Option<u8> {
        self.actions().next()
    }

    pub(crate) fn drop_first(&mut self) {
        *self = Self::new(self.goal, self.actions().skip(1));
    }
}

/// The place in a goal's script at which a plan was cut short. The default is the top of any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bookmark {
    pub(crate) goal: u8,
    /// Little-endian, so that it needs no alignment and fits in a mind's padding.
    step: [u8; 2],
}

impl Bookmark {
    pub(crate) const TOP: Self = Self { goal: 0, step: [0; 2] };

    pub(crate) fn new(goal: u8, step: u16) -> Self {
        Self { goal, step: step.to_le_bytes() }
    }

    pub(crate) fn step(self) -> u16 {
        u16::from_le_bytes(self.step)
    }

    pub(crate) fn to_bits(self) -> u32 {
        u32::from(self.goal) << 16 | u32::from(self.step())
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        Self::new((bits >> 16) as u8, bits as u16)
    }
}
