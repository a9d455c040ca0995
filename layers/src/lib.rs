//! The algorithms of Throng: goal selection, planning, navigation, avoidance and level of detail.
