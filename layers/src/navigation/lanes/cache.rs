//! Recent routes, in a table of fixed size: memory does not grow with the map.

use super::search::Query;
use crate::navigation::store::{Handle, Store};
use crate::random::mix;

const ENTRIES: usize = 1 << 13;

/// A route (empty if there is none), and the expansions that finding it took. A hit is charged the
/// same, so the cache saves time and changes nothing else.
pub(super) type Found = (Handle, u32);

pub(super) struct Cache(Vec<Option<(Query, Found)>>);

/// Each query that a cache holds, with its route's links and its expansions.
pub(in crate::navigation) struct Contents(Vec<(Query, Vec<u32>, u32)>);

impl Default for Cache {
    fn default() -> Self {
        Self(vec![None; ENTRIES])
    }
}

fn entry(query: &Query) -> usize {
    let ends = u64::from(query.from) << 32 | u64::from(query.to);
    let walker = u64::from(query.avoided) << 32 | u64::from(query.width);
    mix(mix(ends) ^ walker) as usize % ENTRIES
}

impl Cache {
    pub(super) fn get(&self, query: &Query) -> Option<Found> {
        self.0[entry(query)].filter(|(asked, _)| asked == query).map(|(_, found)| found)
    }

    /// Takes over the hold on `found`'s route.
    pub(super) fn put(&mut self, query: Query, found: Found, routes: &mut Store) {
        if let Some((_, (evicted, _))) = self.0[entry(&query)].replace((query, found)) {
            routes.release(evicted);
        }
    }

    pub(super) fn contents(&self, routes: &Store) -> Contents {
        let held = self.0.iter().flatten();
        Contents(
            held.map(|&(query, (route, cost))| (query, routes.get(route).to_vec(), cost)).collect(),
        )
    }

    pub(super) fn fill(&mut self, contents: &Contents, routes: &mut Store) {
        for (query, links, expansions) in &contents.0 {
            self.put(*query, (routes.add(links), *expansions), routes);
        }
    }

    pub(super) fn clear(&mut self, routes: &mut Store) {
        for (_, (route, _)) in self.0.iter_mut().filter_map(Option::take) {
            routes.release(route);
        }
    }
}
