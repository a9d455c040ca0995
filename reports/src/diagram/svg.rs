//! A laid-out diagram as SVG.

use super::geometry::{DETAIL_SIZE, LINE_HEIGHT, Layout, Point, TITLE_SIZE, Text};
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
        let machine = self.diagram.edges.iter().any(|edge| edge.transition);
        (0..self.diagram.edges.len()).try_for_each(|edge| self.edge(f, edge, machine))?;
        (0..self.diagram.edges.len()).try_for_each(|edge| self.label(f, edge))?;
        (0..self.diagram.nodes.len()).try_for_each(|node| self.node(f, node))?;
        writeln!(f, "</svg>")
    }
}

impl Picture<'_> {
    fn bounds(&self) -> [Point; 2] {
        let routes = self.layout.routes.iter();
        let labels = routes.clone().map(|route| &route.label).zip(self.labels);
        let boxes = self.layout.centres.iter().zip(self.texts);
        let corners = boxes.chain(labels.filter(|(_, text)| !text.lines.is_empty())).flat_map(
            |([x, y], text)| {
                [-0.5, 0.5].map(|side| [x + side * text.size[0], y + side * text.size[1]])
            },
        );
        let points = corners.chain(routes.flat_map(|route| route.points.iter().copied()));
        let grow = |[low, high]: [Point; 2], [[x, y], _]: [Point; 2]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        points.map(|point| [point; 2]).reduce(grow).unwrap_or_default()
    }

    /// In a machine, only transitions are arrows; what holds what is a dotted line.
    fn edge(&self, f: &mut Formatter<'_>, index: usize, machine: bool) -> fmt::Result {
        let edge = &self.diagram.edges[index];
        let points = &self.layout.routes[index].points;
        let [[x, y], .., before, tip] = points[..] else { return Ok(()) };
        let colour = if edge.transition { FAINT_INK } else { LINE };
        let (from, to) = (edge.from, edge.to);
        write!(f, r#"<g class="edge" data-edge="{index}" data-from="{from}" data-to="{to}">"#)?;
        write!(f, r#"<path fill="none" stroke="{colour}" stroke-width="1.2" d="M{x:.1} {y:.1}C"#)?;
        points[1..].iter().try_for_each(|[x, y]| write!(f, " {x:.1} {y:.1}"))?;
        if machine && !edge.transition {
            return writeln!(f, r#"" stroke-dasharray="2 4"/></g>"#);
        }
        let length = (tip[0] - before[0]).hypot(tip[1] - before[1]).max(f64::EPSILON);
        let [dx, dy] = [0, 1].map(|axis| (tip[axis] - before[axis]) / length);
        write!(f, r#""/><polygon fill="{colour}" points=""#)?;
        for (back, side) in [(0.0, 0.0), (7.0, 3.2), (7.0, -3.2)] {
            write!(
                f,
                "{:.1},{:.1} ",
                tip[0] - back * dx - side * dy,
                tip[1] - back * dy + side * dx
            )?;
        }
        writeln!(f, r#""/></g>"#)
    }

    fn label(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (text, centre) = (&self.labels[index], self.layout.routes[index].label);
        if text.lines.is_empty() {
            return Ok(());
        }
        write!(f, r#"<g class="edge-label">"#)?;
        rectangle(f, centre, text, r#"fill="white" fill-opacity="0.9""#)?;
        lines(f, centre, text)?;
        writeln!(f, "</g>")
    }

    fn node(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (text, centre) = (&self.texts[index], self.layout.centres[index]);
        let role = self.diagram.nodes[index].role;
        let Look { class, fill, stroke, corner } = role.look();
        let dashes = if role == Role::Foreign { r#" stroke-dasharray="5 3""# } else { "" };
        write!(f, r#"<g class="node {class}" data-node="{index}">"#)?;
        rectangle(
            f,
            centre,
            text,
            &format!(r#"rx="{corner}" fill="{fill}" stroke="{stroke}"{dashes}"#),
        )?;
        lines(f, centre, text)?;
        let (x, y) = (centre[0] + text.size[0] / 2.0, centre[1] - text.size[1] / 2.0 - 3.0);
        writeln!(f, r#"<text class="score" x="{x:.1}" y="{y:.1}" text-anchor="end"></text></g>"#)
    }
}

fn rectangle(f: &mut Formatter<'_>, centre: Point, text: &Text, paint: &str) -> fmt::Result {
    let [width, height] = text.size;
    let (x, y) = (centre[0] - width / 2.0, centre[1] - height / 2.0);
    write!(f, r#"<rect x="{x:.1}" y="{y:.1}" width="{width}" height="{height}" {paint}/>"#)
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
