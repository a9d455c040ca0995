//! Navigation: from a destination to the point to walk at now.
