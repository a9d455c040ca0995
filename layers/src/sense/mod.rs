//! The `sense` layer: needs drift, and sensors write keys and remembered targets.

mod keys;
mod needs;
mod pass;
pub(crate) mod seeker;
mod shortage;
mod span;
