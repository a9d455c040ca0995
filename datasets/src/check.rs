//! Saying what an input file holds, having read it as a run would.

use crate::load::{self, Input};
use crate::{Kind, LoadOptions, TextFile, map, scenario, tree_xml};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use throng_layers::goap::Behaviour;
use throng_layers::map::Map;
use throng_layers::{Origin, Problem};
use throng_sim::{Config, Errand, Group, Scenario, Simulation};

const MOST_GROUPS_LISTED: usize = 12;

/// Describes a scenario, a behaviour, a behaviour tree or a map, or says what is wrong with it.
pub fn check(path: &Path) -> Result<String, Problem> {
    let name = path.to_string_lossy();
    let options = LoadOptions::default();
    if !path.exists() && crate::built_ins().any(|(known, _)| known.eq_ignore_ascii_case(&name)) {
        return describe_scenario(&crate::load(&name, &options)?, &Origin::new(name, 0));
    }
    match Input::open(path)? {
        Input::Toml(file) if Kind::of(&file)? == Kind::Behaviour => {
            let described = crate::behaviour::describe(&file)?;
            Ok([vec![described], warnings(&crate::read_behaviour(&file)?)].concat().join("\n"))
        }
        Input::Toml(file) => {
            describe_scenario(&scenario::read_scenario(&file, &options)?, &file.whole())
        }
        Input::Other(bytes) if is_tree(&name, &bytes) => {
            tree_xml::describe_tree(&TextFile::from_disk(path, bytes)?)
        }
        Input::Other(bytes) => {
            let read = map::read(&name, bytes)?;
            let format = read.1.name();
            let (scenario, _) = load::on_a_map(&name, read, &options)?;
            let crowd = counted(scenario.agents(), "agent");
            let heading = format!("{format}. Run by itself, it has {crowd} living as in `town`.");
            Ok([vec![heading], describe_map(&scenario.map)].concat().join("\n"))
        }
    }
}

fn is_tree(name: &str, bytes: &[u8]) -> bool {
    let name = name.to_lowercase();
    (name.ends_with(".xml") || name.ends_with(".btproj")) && map::Format::sniffed(bytes).is_none()
}

fn describe_scenario(scenario: &Scenario, origin: &Origin) -> Result<String, Problem> {
    // Only placing the crowd shows that it fits, and that its professions and keys exist.
    let simulation =
        Simulation::new(scenario, &Config::default()).map_err(|problem| problem.at(origin))?;
    let Scenario { name, seconds, groups, viewers, events, .. } = scenario;
    let mut lines = vec![format!(
        "A scenario, `{name}`: {} for {seconds} s, with {} and {}.",
        counted(scenario.agents(), "agent"),
        counted(viewers.len(), "viewer"),
        counted(events.len(), "timed event"),
    )];
    lines.extend(groups.iter().take(MOST_GROUPS_LISTED).map(describe_group));
    if let Some(more @ 1..) = groups.len().checked_sub(MOST_GROUPS_LISTED) {
        lines.push(format!("  and {}", counted(more, "more group")));
    }
    lines.extend(describe_map(&scenario.map));
    lines.extend(out_of_reach(scenario, &simulation));
    lines.extend(scenario.behaviour.iter().flat_map(warnings));
    Ok(lines.join("\n"))
}

fn warnings(behaviour: &Behaviour) -> Vec<String> {
    tree_xml::warnings(behaviour).iter().map(|warning| format!("  warning: {warning}")).collect()
}

fn describe_group(group: &Group) -> String {
    let errand = match &group.errand {
        Errand::Exit(_) => "walking to an exit".to_owned(),
        Errand::Walk { .. } => "walking to a target".to_owned(),
        Errand::Roam(metres) => format!("roaming within {metres} m"),
        Errand::Profession(name) => format!("living as `{name}`"),
        _ => "standing".to_owned(),
    };
    let late = (group.enters_at > 0.0).then(|| format!(", from {} s", group.enters_at));
    let party = group.party.map(|[least, most]| format!(", in parties of {least} to {most}"));
    let (ever, last) = (group.due_by(f64::INFINITY), group.last_arrival());
    let rate = (!group.rate.is_empty()).then(|| format!("; {ever} have come by {last:.0} s"));
    let path =
        (!group.path.is_empty()).then(|| ", once it is no longer moved along its path".to_owned());
    let more: String = [path, party, late, rate].into_iter().flatten().collect();
    format!("  group: {} {errand}{more}", group.start.count())
}

fn describe_map(map: &Map) -> Vec<String> {
    let (plan, [low, high]) = (map.plan(), map.bounds());
    let corner = |at: glam::Vec2| {
        format!(
            "({:.1}, {:.1})",
            plan.origin[0] + f64::from(at.x),
            plan.origin[1] + f64::from(at.y)
        )
    };
    let metres: f32 = map.lanes()[..plan.streets.len()].iter().map(|lane| lane.length).sum();
    let mut lines = vec![
        format!(
            "  ground: {:.0} m², from {} to {}",
            map.walkable_area(),
            corner(low),
            corner(high)
        ),
        format!(
            "  ways: {} ({:.2} km), {}, {}",
            counted(plan.streets.len(), "street"),
            metres.abs() / 1000.0,
            counted(plan.floors.len(), "floor"),
            counted(map.crossings().len(), "signalled crossing"),
        ),
    ];
    let lane_km = plan.roads.lane_metres() / 1000.0;
    lines.extend((lane_km > 0.0).then(|| format!("  roads: {lane_km:.2} km of lane for vehicles")));
    lines.extend(describe_storeys(map));
    let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
    map.places().iter().for_each(|place| *kinds.entry(&place.kind).or_default() += 1);
    let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    lines.extend((!kinds.is_empty()).then(|| format!("  places: {}", kinds.join(", "))));
    lines.extend(plan.notes.iter().map(|note| format!("  note: {note}")));
    lines.extend(plan.credit.iter().map(|credit| format!("  credit: {credit}")));
    lines
}

fn describe_storeys(map: &Map) -> Vec<String> {
    let (size, islands, links) =
        (map.bounds()[1] - map.bounds()[0], map.islands(), map.plan().links.len());
    let mut lines = vec![format!("  size: {:.1} by {:.1} m", size.x, size.y)];
    if map.has_heights() {
        let heights: Vec<_> = map.storeys().iter().map(|height| format!("{height:.1}")).collect();
        lines.push(format!("  storeys: {}, at heights of {} m", heights.len(), heights.join(", ")));
    }
    lines.extend((links > 0).then(|| format!("  links: {links}")));
    let share = 100.0 * islands.first().map_or(0.0, |it| it.1)
        / islands.iter().map(|island| island.1).sum::<f32>();
    lines.push(match islands.len() {
        0 | 1 => "  islands: 1, so all the ground is joined".to_owned(),
        count => format!(
            "  islands: {count}, which no way joins; the main one has {share:.0}% of the ground"
        ),
    });
    lines
}

/// Warnings of places on ground that nobody starts on.
fn out_of_reach(scenario: &Scenario, simulation: &Simulation) -> Vec<String> {
    let map = &*scenario.map;
    let homes: BTreeSet<_> =
        simulation.agents().map(|agent| map.island(agent.position, agent.level)).collect();
    let main = map.islands().first().map(|island| island.0);
    let is_reached = |island: Option<u32>| {
        homes.contains(&island) || (island == main && simulation.len() < scenario.agents())
    };
    let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
    for place in
        map.places().iter().filter(|place| !is_reached(map.island(place.slots[0], place.level)))
    {
        *kinds.entry(&place.kind).or_default() += 1;
    }
    let warning = |(kind, count): (&str, usize)| {
        format!(
            "  warning: nobody can reach {}: no way leads there from where anyone starts",
            counted(count, &format!("`{kind}` place"))
        )
    };
    kinds.into_iter().map(warning).collect()
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
