//! Sets that are joined one pair at a time: union-find with path halving.

/// A group is named by its lowest member.
#[derive(Debug)]
pub struct Groups(Vec<u32>);

impl Groups {
    /// Each member in a group of its own.
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).collect())
    }

    /// The group that a member is in.
    pub fn of(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// Joins one group to another, which keeps its name.
    pub(super) fn put_into(&mut self, group: u32, other: u32) {
        self.0[group as usize] = other;
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, members: [u32; 2]) -> bool {
        let [a, b] = members.map(|member| self.of(member));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
