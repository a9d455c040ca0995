//! A laid-out diagram as SVG.

use super::geometry::{DETAIL_SIZE, LINE_HEIGHT, Layout, Point, Route, TITLE_SIZE, Text};
use super::{Diagram, Look, Role};
use std::fmt::{self, Formatter, Write};

pub(super) const OPENING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="diagram""#;
const MARGIN: f64 = 16.0;
const INK: &str = "#1c2430";
const FAINT_INK: &str = "#46505e";
const LINE: &str = "#8a93a0";

pub(super) struct Picture<'a> {
    pub(super) diagram: &'a Diagram,
    pub(super) texts: &'a [Text],
    pub(super) labels: &'a [Text],
    pub(super) layout: Layout,
}

/// Text that stays text, without the characters that XML cannot hold.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char('\u{fffd}'),
            _ => f.write_char(character),
        })
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [[left, top], [right, bottom]] = self.bounds();
        let (x, y) = ((left - MARGIN).floor(), (top - MARGIN).floor());
        let (width, height) = ((right + MARGIN - x).ceil(), (bottom + MARGIN - y).ceil());
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            f,
            r#"{OPENING} {size} viewBox="{x} {y} {width} {height}" role="img" aria-label="{}" font-family="system-ui, sans-serif" font-size="{DETAIL_SIZE}" text-anchor="middle">"#,
            Escaped(&self.diagram.title)
        )?;
        writeln!(f, r#"<rect class="paper" x="{x}" y="{y}" {size} fill="white"/>"#)?;
        // Frames go down first, each before those inside it.
        let mut nodes: Vec<_> = (0..self.texts.len()).collect();
        let height = |node: usize| self.layout.sizes[node][1] - self.texts[node].size[1];
        nodes.sort_by(|&a, &b| height(b).total_cmp(&height(a)));
        let (frames, boxes) = nodes.split_at(nodes.partition_point(|&node| height(node) > 0.0));
        frames.iter().try_for_each(|&node| self.node(f, node))?;
        (0..self.diagram.edges.len()).try_for_each(|edge| self.edge(f, edge))?;
        boxes.iter().try_for_each(|&node| self.node(f, node))?;
        writeln!(f, "</svg>")
    }
}

impl Picture<'_> {
    fn bounds(&self) -> [Point; 2] {
        let routes = self.layout.routes.iter();
        let boxes = self.layout.centres.iter().copied().zip(self.layout.sizes.iter().copied());
        let corners = boxes.chain(routes.clone().zip(self.labels).flat_map(writing)).flat_map(
            |([x, y], [width, height])| {
                [-0.5, 0.5].map(|side| [x + side * width, y + side * height])
            },
        );
        let points = corners.chain(routes.flat_map(|route| route.points.iter().copied()));
        let grow = |[low, high]: [Point; 2], [[x, y], _]: [Point; 2]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        points.map(|point| [point; 2]).reduce(grow).unwrap_or_default()
    }

    fn edge(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (edge, route) = (&self.diagram.edges[index], &self.layout.routes[index]);
        let [[x, y], .., before, tip] = route.points[..] else { return Ok(()) };
        let (class, colour) =
            if edge.transition { ("edge transition", FAINT_INK) } else { ("edge", LINE) };
        let (from, to) = (edge.from, edge.to);
        write!(f, r#"<g class="{class}" data-edge="{index}" data-from="{from}" data-to="{to}">"#)?;
        write!(f, r#"<path fill="none" stroke="{colour}" stroke-width="1.2" d="M{x:.1} {y:.1}C"#)?;
        route.points[1..].iter().try_for_each(|[x, y]| write!(f, " {x:.1} {y:.1}"))?;
        let length = (tip[0] - before[0]).hypot(tip[1] - before[1]).max(f64::EPSILON);
        let [dx, dy] = [0, 1].map(|axis| (tip[axis] - before[axis]) / length);
        write!(f, r#""/><polygon fill="{colour}" points=""#)?;
        for (back, side) in [(0.0, 0.0), (7.0, 3.2), (7.0, -3.2)] {
            let (x, y) = (tip[0] - back * dx - side * dy, tip[1] - back * dy + side * dx);
            write!(f, "{x:.1},{y:.1} ")?;
        }
        write!(f, r#""/>"#)?;
        let label = &self.labels[index];
        if !label.lines.is_empty() {
            rectangle(f, route.label, label.size, r#"rx="3" fill="white""#)?;
            lines(f, route.label, label)?;
        }
        if let Some((centre, text)) = &route.signpost {
            let paint = format!(r#"rx="10" fill="white" stroke="{LINE}" stroke-dasharray="3 2""#);
            rectangle(f, *centre, text.size, &paint)?;
            lines(f, *centre, text)?;
        }
        writeln!(f, "</g>")
    }

    fn node(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (text, centre) = (&self.texts[index], self.layout.centres[index]);
        let (role, size) = (self.diagram.nodes[index].role, self.layout.sizes[index]);
        let Look { class, fill, stroke, corner } = role.look();
        let (fill, corner) = if size == text.size { (fill, corner) } else { ("white", 8.0) };
        let dashes = if role == Role::Foreign { r#" stroke-dasharray="5 3""# } else { "" };
        write!(f, r#"<g class="node {class}" data-node="{index}">"#)?;
        let paint = format!(r#"rx="{corner}" fill="{fill}" stroke="{stroke}"{dashes}"#);
        rectangle(f, centre, size, &paint)?;
        let (left, top) = (centre[0] - size[0] / 2.0, centre[1] - size[1] / 2.0);
        lines(f, [left + text.size[0] / 2.0, top + text.size[1] / 2.0], text)?;
        if self.diagram.edges.iter().any(|edge| edge.to == index && edge.is_initial()) {
            let (x, y) = (left + 7.0, top + 7.0);
            write!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{INK}"/>"#)?;
        }
        let (x, y) = (left + size[0], top - 3.0);
        writeln!(f, r#"<text class="score" x="{x:.1}" y="{y:.1}" text-anchor="end"></text></g>"#)
    }
}

/// The centres and sizes of an edge's label and signpost, where it has them.
fn writing((route, label): (&Route, &Text)) -> impl Iterator<Item = (Point, Point)> + use<> {
    let drawn = !label.lines.is_empty() && !route.points.is_empty();
    let signpost = route.signpost.as_ref().map(|(centre, text)| (*centre, text.size));
    drawn.then_some((route.label, label.size)).into_iter().chain(signpost)
}

fn rectangle(f: &mut Formatter<'_>, centre: Point, size: Point, paint: &str) -> fmt::Result {
    let [width, height] = size;
    let (x, y) = (centre[0] - width / 2.0, centre[1] - height / 2.0);
    write!(f, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {paint}/>"#)
}

fn lines(f: &mut Formatter<'_>, [x, y]: Point, text: &Text) -> fmt::Result {
    let first_baseline = y - LINE_HEIGHT * (text.lines.len() as f64 / 2.0 - 0.77);
    for (index, line) in text.lines.iter().enumerate() {
        write!(f, r#"<text x="{x:.1}" y="{:.1}" "#, first_baseline + LINE_HEIGHT * index as f64)?;
        if index < text.titles {
            write!(f, r#"fill="{INK}" font-size="{TITLE_SIZE}" font-weight="600""#)?;
        } else {
            write!(f, r#"fill="{FAINT_INK}""#)?;
        }
        write!(f, ">{}</text>", Escaped(line))?;
    }
    Ok(())
}
