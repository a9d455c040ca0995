//! Recent routes, in a table that follows the crowd up to a limit, and never the map.

use super::search::Query;
use crate::navigation::store::{Handle, Store};
use crate::random::mix;

/// A crowd uses about this many routes for each agent, within these bounds.
const ENTRIES_EACH: usize = 3;
const ENTRIES: [usize; 2] = [1 << 13, 1 << 16];
/// A larger crowd hits even the largest table one time in ten, which does not pay for reading it.
const LARGEST_CROWD: usize = 400_000;

/// A route (empty if there is none), and the expansions that finding it took. A hit is charged the
/// same, so the cache saves time and changes nothing else.
pub(super) type Found = (Handle, u32);

pub(super) struct Cache(Vec<Option<(Query, Found)>>);

/// Each query that a cache holds, with its route's links and its expansions.
pub(in crate::navigation) struct Contents(Vec<(Query, Vec<u32>, u32)>);

impl Default for Cache {
    fn default() -> Self {
        Self(vec![None; ENTRIES[0]])
    }
}

impl Cache {
    fn entry(&self, query: &Query) -> usize {
        let ends = u64::from(query.from) << 32 | u64::from(query.to);
        let walker = u64::from(query.avoided) << 32 | u64::from(query.width);
        let points = query
            .ends
            .iter()
            .flat_map(|end| end.to_array())
            .fold(0, |bits, it| bits << 16 | u64::from(it as u16));
        mix(mix(mix(ends) ^ walker) ^ points) as usize & (self.0.len() - 1)
    }

    /// Grows for a crowd of `agents`, and then starts empty. Returns its entries.
    pub(super) fn fit(&mut self, agents: usize, routes: &mut Store) -> usize {
        let entries = (ENTRIES_EACH * agents).clamp(ENTRIES[0], ENTRIES[1]).next_power_of_two();
        if entries > self.0.len() && agents <= LARGEST_CROWD {
            self.clear(routes);
            self.0 = vec![None; entries];
        }
        self.0.len()
    }

    pub(super) fn get(&self, query: &Query) -> Option<Found> {
        self.0[self.entry(query)].filter(|(asked, _)| asked == query).map(|(_, found)| found)
    }

    /// Takes over the hold on `found`'s route.
    pub(super) fn put(&mut self, query: Query, found: Found, routes: &mut Store) {
        let entry = self.entry(&query);
        if let Some((_, (evicted, _))) = self.0[entry].replace((query, found)) {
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
