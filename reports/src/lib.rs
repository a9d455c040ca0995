//! Throng's results format, statistics, plots and pages.
