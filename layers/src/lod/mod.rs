//! Simulation level of detail: which agents each layer runs for on this tick.
