//! Throng's built-in scenarios and behaviours, and the readers for users' own.
