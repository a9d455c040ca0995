//! The ground for each kind of walker, baked before the first of that kind comes in.

use super::Finder;
use crate::Problem;
use crate::map::{Ground, Map};
use std::sync::Arc;

/// Kinds kept baked. Beyond it the least recently used is dropped, which costs time and nothing else.
const MOST_KINDS: usize = 64;

/// Walkers who can go the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::navigation) struct Kind {
    /// The avoided tags that the map has.
    pub(in crate::navigation) avoided: u32,
    /// The radius, rounded up to twentieths of a metre.
    pub(in crate::navigation) size: u32,
}

impl Kind {
    const USUAL: Self = Self { avoided: 0, size: 4 };

    /// A centimetre under the radius, so that a way as wide as the body is not shrunk to nothing.
    fn margin(self) -> f32 {
        self.size as f32 / 20.0 - 0.01
    }
}

type Baked<F> = (Ground, <F as Finder>::Baked);

type Baking<F> = Result<Arc<Baked<F>>, Problem>;

#[derive(Clone)]
pub(in crate::navigation) struct Grounds<F: Finder> {
    /// The most recently used last.
    baked: Vec<(Kind, Baking<F>)>,
    /// Every tag on the map.
    tags: u32,
}

fn bake<F: Finder>(map: &Map, closed: &[bool], kind: Kind) -> Baking<F> {
    let ground = Ground::new(map, closed, kind.avoided, kind.margin());
    F::bake(map, &ground).map(|baked| Arc::new((ground, baked)))
}

impl<F: Finder> Grounds<F> {
    /// Bakes the usual kind at once, so that a map that the finder cannot take is refused.
    pub(super) fn new(map: &Map, closed: &[bool]) -> Result<Self, Problem> {
        Ok(Self {
            baked: vec![(Kind::USUAL, Ok(bake::<F>(map, closed, Kind::USUAL)?))],
            tags: map.lanes().iter().fold(0, |tags, lane| tags | lane.tags),
        })
    }

    pub(super) fn kind(&self, radius: f32, avoided: u32) -> Kind {
        let size = (radius * 20.0 - 0.2).ceil() as u32;
        Kind { avoided: avoided & self.tags, size: size.max(Kind::USUAL.size) }
    }

    pub(super) fn get(
        &mut self,
        map: &Map,
        closed: &[bool],
        kind: Kind,
    ) -> Result<&Baked<F>, &Problem> {
        if let Some(at) = self.baked.iter().position(|entry| entry.0 == kind) {
            self.baked[at..].rotate_left(1);
        } else {
            if self.baked.len() == MOST_KINDS {
                self.baked.drain(..1);
            }
            self.baked.push((kind, bake::<F>(map, closed, kind)));
        }
        self.baked[self.baked.len() - 1].1.as_deref()
    }

    pub(super) fn clear(&mut self) {
        self.baked.clear();
    }
}
