//! The replay: one self-contained page that plays a run back and shows what each agent thinks.
//!
//! Start a [`Recording`] from a [`Stage`], push a [`Frame`] whenever [`Thinning`] asks for one, and
//! take the page. The same viewer shows a running simulation through [`live_script`].

mod bundle;
mod changes;
mod frame;
mod live;
mod page;
mod recording;
mod stage;
mod thinning;
mod track;
mod traffic;

pub use changes::{Changes, Item, Obstacle};
pub use frame::{Frame, Mind, NodeMark, Sighting, Step};
pub use live::live_script;
pub use page::{OPENING, Page};
pub use recording::Recording;
pub use stage::{Crossing, Ground, Key, Lane, Link, Place, Profession, Relief, Stage, Viewer};
pub use thinning::Thinning;
pub use traffic::{Aspect, Road, StopLine, Vehicle};

/// The page keeps lengths as whole centimetres.
fn centimetres(metres: f32) -> i32 {
    (metres * 100.0).round() as i32
}
