//! Where walkers may go, after the OpenStreetMap wiki's pages for `access`, `barrier` and `locked`.

use super::extract::Tags;

/// Whether `foot` lets walkers onto a way that is meant for others.
pub(super) fn invites_walkers(tags: &Tags) -> bool {
    matches!(
        tags.get("foot"),
        "yes" | "designated" | "official" | "permissive" | "destination" | "customers"
    )
}

/// Whether the public may walk here. `foot` overrides `access`.
pub(super) fn may_walk(tags: &Tags) -> bool {
    const BARRED: [&str; 8] = [
        "no",
        "private",
        "permit",
        "military",
        "emergency",
        "delivery",
        "agricultural",
        "forestry",
    ];
    let barred = |key| tags.get(key).split(';').all(|value| BARRED.contains(&value.trim()));
    invites_walkers(tags) || !(barred("foot") || barred("access"))
}

/// Whether a way's tags keep walkers off it, whatever its kind.
pub(super) fn is_barred(way: &Tags) -> bool {
    !may_walk(way) || way.has("motorroad") || has_sidepath(way)
}

/// Whether walkers must use the path that is mapped beside a way.
pub(super) fn has_sidepath(way: &Tags) -> bool {
    way.get("foot") == "use_sidepath"
}

/// Whether a node stops the walkers on the ways through it. A gate that says nothing is open.
pub(super) fn is_shut(node: &Tags) -> bool {
    let solid = matches!(
        node.get("barrier"),
        "fence" | "wall" | "retaining_wall" | "city_wall" | "hedge" | "ditch"
    );
    let opening = node.has("entrance") || node.has("door");
    let walled = solid && !opening && node.get("access").is_empty();
    (node.has("barrier") || opening)
        && !invites_walkers(node)
        && (walled || node.get("locked") == "yes" || !may_walk(node))
}
