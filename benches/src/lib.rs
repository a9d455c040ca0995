//! Throng's measuring harness: sweeps, budget search and validation.
