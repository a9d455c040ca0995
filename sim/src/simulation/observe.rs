//! Reading a simulation. Nothing here changes it.

use super::Simulation;
use crate::charges::{self, Charges, Drive};
use crate::components::{Body, Destination, Membership, Slice, Status};
use crate::movers::Navigating;
use crate::routes::Routes;
use crate::schedule::LAYERS;
use crate::sets::{Pose, Surroundings, pose};
use crate::tiers::Tiers;
use crate::wakes::Visits;
use crate::{Config, Scenario, decide};
use specs::{ReadExpect, ReadStorage};
use std::ops::ControlFlow;
use std::time::Duration;
use throng_layers::map::Map;
use throng_layers::navigation::{Rider, Rides};
use throng_layers::sets::AwakeSet;
use throng_layers::steer;
use throng_layers::{AgentId, MoveStatus, Problem, Tick, Tier, Vec2, Work};

/// One agent's body and movement, as of the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentView {
    /// Its name for life.
    pub id: AgentId,
    /// The index of the scenario's group that it came with.
    pub group: Option<usize>,
    /// Metres.
    pub position: Vec2,
    /// Metres per second.
    pub velocity: Vec2,
    /// The level that it is on.
    pub level: i8,
    /// Metres: the height of its feet. It is 0 on a map that gives none.
    pub height: f32,
    /// The link that it is on, as an index into those of the map's plan.
    pub link: Option<u32>,
    /// Metres: its standing radius while it stands.
    pub radius: f32,
    /// Its free walking speed, in metres per second.
    pub speed: f32,
    /// Its level of detail.
    pub tier: Tier,
    /// Whether its tier moves on every tick, with avoidance.
    pub awake: bool,
    /// How its walk is going.
    pub status: MoveStatus,
    /// Where it is bound.
    pub destination: Option<Vec2>,
    /// The leader of its party, which may be itself. A follower has its leader's `status` and `destination`.
    pub leader: Option<AgentId>,
    /// Whether the game or a script moves its body.
    pub is_moved: bool,
    /// Whether it waits to be handed back after an order.
    pub is_ordered: bool,
    /// Metres, whether it stands or not.
    #[doc(hidden)]
    pub body_radius: f32,
    /// Changes with each new destination.
    #[doc(hidden)]
    pub order: u16,
}

system_data! {
    struct Seen<'a> {
        around: Surroundings<'a>,
        tiers: ReadExpect<'a, Tiers>,
        rides: ReadExpect<'a, Rides>,
        charges: ReadExpect<'a, Charges>,
        groups: ReadStorage<'a, Membership>,
        bodies: ReadStorage<'a, Body>,
        orders: ReadStorage<'a, Destination>,
        status: ReadStorage<'a, Status>,
    }
}

/// Always inlined, so that a caller works out only the fields that it reads.
#[inline(always)]
fn view(
    Seen { around, tiers, rides, charges, groups, bodies, orders, status }: &Seen<'_>,
    slot: usize,
) -> AgentView {
    let (guide, drive) = (charges::guide(&around.parties, charges, slot), charges.drive(slot));
    let (body, destination, tier) =
        (bodies.slice()[slot], orders.slice()[guide], tiers.roster.tier(slot));
    let Pose { position, velocity } = pose(&around.whereabouts(), &around.awake, slot, body.speed);
    let awake = tiers.is_awake(tier);
    let (map, level, rider) = (&**around.map, around.levels.slice()[slot], rides.rider(slot));
    let on_link = |rider: &Rider| {
        let [from, to] = rider.passage.ends(map).map(|(point, level)| map.height(point, level));
        let seconds = around.tick.index.saturating_sub(rider.began) as f32 * around.tick.dt;
        from + (to - from) * (seconds / map.plan().links[rider.passage.link()].seconds).min(1.0)
    };
    let steering = if awake && rider.is_none() && !charges.is_moved(slot) {
        steer::towards(&around.targets.slice()[slot], position, around.tick.dt)
    } else {
        velocity
    };
    AgentView {
        id: around.ids.slice()[slot],
        group: usize::from(groups.slice()[slot]).checked_sub(1),
        position,
        velocity,
        level,
        height: rider.map_or_else(|| map.height(position, level), on_link),
        link: rider.map(|rider| rider.passage.link() as u32),
        radius: if steer::stands(steering) { body.standing_radius } else { body.radius },
        speed: body.speed,
        tier,
        awake,
        status: status.slice()[if rider.is_some() { slot } else { guide }],
        leader: around.parties.of(slot).map(|party| around.ids.slice()[party.members[0] as usize]),
        is_moved: charges.is_moved(slot),
        is_ordered: matches!(drive, Some(Drive::Ordered)),
        body_radius: body.radius,
        destination: destination.arrival.map(|_| destination.point),
        order: destination.order,
    }
}

impl Simulation {
    /// What is being simulated.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The layer choices.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The scenario's map.
    pub fn map(&self) -> &Map {
        &self.scenario.map
    }

    /// Steps taken.
    pub fn ticks(&self) -> u32 {
        self.world.fetch::<Tick>().index
    }

    /// Simulated seconds since the start.
    pub fn time(&self) -> f64 {
        self.world.fetch::<Tick>().time()
    }

    /// Agents present.
    pub fn len(&self) -> usize {
        self.world.fetch::<Tiers>().agents()
    }

    /// Whether no agent is present.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether everyone has left and nobody is still to come. Traffic never finishes.
    pub fn finished(&self) -> bool {
        self.is_empty() && !self.director.expects_more() && self.scenario.traffic.count == 0
    }

    /// Every agent present: in order of id, until a newcomer takes the place of one who left.
    pub fn agents(&self) -> impl Iterator<Item = AgentView> {
        let seen: Seen<'_> = self.world.system_data();
        let tiers = self.world.fetch::<Tiers>();
        (0..tiers.roster.slots()).filter(move |&slot| tiers.roster.is_live(slot)).map(
            #[inline(always)]
            move |slot| view(&seen, slot),
        )
    }

    /// One agent, if it is present.
    pub fn agent(&self, agent: AgentId) -> Result<AgentView, Problem> {
        Ok(view(&self.world.system_data(), self.slot(agent)?))
    }

    /// The points at which an agent will turn on the rest of its way, ending at its destination.
    /// Until it has a route, that is the destination alone. A follower has its leader's.
    pub fn route(&self, agent: AgentId) -> Result<Vec<Vec2>, Problem> {
        let mut points = Vec::new();
        self.route_while(agent, &mut |point| {
            points.push(point);
            ControlFlow::Continue(())
        })?;
        Ok(points)
    }

    /// Works out the points of [`Self::route`] one by one, until `visit` breaks off.
    #[doc(hidden)]
    pub fn route_while(
        &self,
        agent: AgentId,
        visit: &mut dyn FnMut(Vec2) -> ControlFlow<()>,
    ) -> Result<(), Problem> {
        let (around, routes): (Surroundings<'_>, Routes<'_>) = self.world.system_data();
        routes.trace(around.whereabouts(), self.slot(agent)?, visit);
        Ok(())
    }

    /// Where the viewers were on the last tick.
    pub fn viewers(&self) -> Vec<Vec2> {
        self.world.fetch::<Tiers>().viewpoints.iter().map(|viewpoint| viewpoint.position).collect()
    }

    /// A flag for each of the map's lanes, set if it is closed.
    pub fn closed_lanes(&self) -> Vec<bool> {
        self.world.fetch::<Navigating>().closed.clone()
    }

    /// Agents in each tier, in the order of [`Tier::ALL`].
    pub fn tiers(&self) -> [usize; 4] {
        self.world.fetch::<Tiers>().roster.counts()
    }

    /// The wall time that each of [`LAYERS`] took in the last tick. They add up to the whole tick.
    pub fn layer_times(&self) -> [Duration; LAYERS.len()] {
        self.stopwatch.layers
    }

    /// The agents that each of [`LAYERS`] ran for in the last tick. Those of `avoid` are awake.
    #[doc(hidden)]
    pub fn layer_agents(&self) -> [usize; LAYERS.len()] {
        let awake = self.world.fetch::<AwakeSet>().rows.len();
        self.by_layer(awake, <[u32]>::len)
    }

    /// [`Self::layer_agents`] for each tier. It reads the tier of everyone who was visited.
    #[doc(hidden)]
    pub fn layer_agents_by_tier(&self) -> [[usize; 4]; LAYERS.len()] {
        let tiers = self.world.fetch::<Tiers>();
        let by_tier = Tier::ALL.map(|tier| {
            let awake = usize::from(tiers.is_awake(tier)) * tiers.roster.counts()[tier as usize];
            self.by_layer(awake, |slots| {
                slots.iter().filter(|&&slot| tiers.roster.tier(slot as usize) == tier).count()
            })
        });
        std::array::from_fn(|layer| by_tier.map(|counts| counts[layer]))
    }

    fn by_layer(&self, awake: usize, count: impl Fn(&[u32]) -> usize) -> [usize; LAYERS.len()] {
        let Visits { reviewed, thinkers, errand_runners, near, far } = &*self.world.fetch();
        let [reviewed, thinkers, errand_runners, near, far] =
            [reviewed, thinkers, errand_runners, near, far].map(|list| count(list));
        [
            reviewed,
            thinkers,
            thinkers,
            thinkers,
            thinkers + errand_runners,
            near + far,
            awake,
            awake,
            awake,
        ]
    }

    /// Operations done since the start.
    pub fn work(&self) -> Work {
        *self.world.fetch::<Work>()
    }

    /// A digest of the time and of every agent's position, velocity, destination, keys and goals.
    /// It leaves out how a choice reached them, so two selectors with one policy give one hash.
    pub fn state_hash(&self) -> u64 {
        // FNV-1a over words, with a rotation so that high bits reach low ones.
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut word =
            |word: u64| hash = (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29);
        // Adding zero makes -0.0 into 0.0, which processors' `min` and `max` do not agree on.
        let bits =
            |v: Vec2| u64::from((v.x + 0.0).to_bits()) << 32 | u64::from((v.y + 0.0).to_bits());
        word(u64::from(self.ticks()));
        let seen: Seen<'_> = self.world.system_data();
        let mut slots: Vec<u32> = seen.tiers.live_slots().map(|slot| slot as u32).collect();
        slots.sort_unstable_by_key(|&slot| seen.around.ids.slice()[slot as usize]);
        for agent in slots.iter().map(|&slot| view(&seen, slot as usize)) {
            let small = [agent.level as u8, agent.tier as u8, agent.status as u8, 0];
            word(u64::from(agent.id.0) << 32 | u64::from(u32::from_le_bytes(small)));
            [agent.position, agent.velocity, agent.destination.unwrap_or_default()]
                .map(bits)
                .into_iter()
                .for_each(&mut word);
        }
        decide::hash(&self.world, &slots, &mut word);
        crate::traffic::hash(&self.world, &mut word);
        hash
    }
}
