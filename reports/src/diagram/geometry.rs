//! Text broken into lines and measured, and where a layout puts things. All lengths are pixels.

use super::{Diagram, Edge, Node};

pub(super) type Point = [f64; 2];

pub(super) const TITLE_SIZE: f64 = 13.0;
pub(super) const DETAIL_SIZE: f64 = 11.0;
pub(super) const LINE_HEIGHT: f64 = 15.0;
const LONGEST_LINE: usize = 34;
const LONGEST_LABEL: usize = 20;
const MOST_LINES: usize = 12;

/// The lines of a box or of an edge's label.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) lines: Vec<String>,
    /// How many of them are the title.
    pub(super) titles: usize,
    /// With its margin.
    pub(super) size: Point,
}

impl Text {
    pub(super) fn of_node(node: &Node) -> Self {
        let title = wrap(&node.label, LONGEST_LINE);
        let details = node.details.iter().flat_map(|line| wrap(line, LONGEST_LINE));
        Self::new(title.len(), title.into_iter().chain(details).collect(), [24.0, 14.0])
    }

    pub(super) fn of_edge(edge: &Edge) -> Self {
        Self::new(0, wrap(&edge.label, LONGEST_LABEL), [6.0, 2.0])
    }

    pub(super) fn of_signpost(diagram: &Diagram, edge: &Edge) -> Self {
        Self::new(
            0,
            wrap(&format!("to {}", diagram.nodes[edge.to].label), LONGEST_LABEL),
            [14.0, 6.0],
        )
    }

    fn new(titles: usize, mut lines: Vec<String>, margin: Point) -> Self {
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES - 1);
            lines.push("…".to_owned());
        }
        let widths = lines.iter().enumerate().map(|(index, line)| {
            // A title is bold, and so a little wider.
            let size = if index < titles { TITLE_SIZE * 1.1 } else { DETAIL_SIZE };
            size * line.chars().map(ems).sum::<f64>()
        });
        let width = widths.fold(0.0, f64::max).ceil() + margin[0];
        Self { size: [width, LINE_HEIGHT * lines.len() as f64 + margin[1]], lines, titles }
    }
}

/// A generous width for a character, since the reader's font is not known.
fn ems(character: char) -> f64 {
    match character {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '\'' | '!' => 0.33,
        'f' | 'r' | 't' | '(' | ')' | '"' | '-' => 0.43,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{1100}'.. => 1.0,
        'A'..='Z' | '<' | '>' | '=' | '&' | '+' => 0.78,
        _ => 0.62,
    }
}

/// A comparison, such as `hunger >= 80`, counts as one word.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut follows_sign) = (Vec::<String>::new(), false);
    for word in text.split_whitespace() {
        let is_sign = word.chars().all(|character| "<>=!".contains(character));
        match words.last_mut() {
            Some(last) if (is_sign || follows_sign) && last.len() + word.len() < LONGEST_LINE => {
                *last += &format!(" {word}");
            }
            _ => words.push(word.to_owned()),
        }
        follows_sign = is_sign;
    }
    words
}

/// Breaks at spaces, and inside a word only if it is longer than any line.
fn wrap(text: &str, longest: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words(text) {
        for piece in word.chars().collect::<Vec<_>>().chunks(LONGEST_LINE) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.len() < longest => {
                    line.push(' ');
                    line.extend(piece);
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}

/// An edge as cubic Bézier curves, from its tail to its head.
#[derive(Clone, Default)]
pub(super) struct Route {
    /// The start, then two control points and an end for each curve. Empty if it is not drawn.
    pub(super) points: Vec<Point>,
    /// The centre of its label.
    pub(super) label: Point,
    /// The centre and the text of the sign that it ends at, in place of its head.
    pub(super) signpost: Option<(Point, Text)>,
}

impl Route {
    pub(super) fn shift(&mut self, [dx, dy]: Point) {
        let signpost = self.signpost.iter_mut().map(|(centre, _)| centre);
        for [x, y] in self.points.iter_mut().chain([&mut self.label]).chain(signpost) {
            (*x, *y) = (*x + dx, *y + dy);
        }
    }
}

pub(super) struct Layout {
    /// Of each node.
    pub(super) centres: Vec<Point>,
    /// Of each node: that of its text, unless it is a frame around others.
    pub(super) sizes: Vec<Point>,
    /// Of each edge.
    pub(super) routes: Vec<Route>,
}

impl Layout {
    /// With nothing placed yet.
    pub(super) fn of(texts: &[Text], edges: usize) -> Self {
        let sizes = texts.iter().map(|text| text.size).collect();
        Self { centres: vec![[0.0; 2]; texts.len()], sizes, routes: vec![Route::default(); edges] }
    }
}
