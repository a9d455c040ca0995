//! A diagram in Graphviz's DOT language.

use super::{Diagram, Look, Role};
use std::fmt::{self, Formatter, Write};

pub(super) const OPENING: &str = "// Drawn by Throng.";

pub(super) struct Dot<'a>(pub(super) &'a Diagram);

/// The inside of a quoted string. Graphviz reads backslashes and HTML entities there.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            '&' => f.write_str("&amp;"),
            '\0'..' ' => f.write_char(' '),
            _ => f.write_char(character),
        })
    }
}

impl fmt::Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Diagram { title, nodes, edges } = self.0;
        let machine = self.0.is_machine();
        writeln!(f, "{OPENING}\ndigraph \"{}\" {{", Escaped(title))?;
        writeln!(f, "  {}", if machine { "rankdir=TB;" } else { "rankdir=LR; ordering=out;" })?;
        writeln!(f, "  node [shape=box, fontname=\"sans-serif\", fontsize=12];")?;
        writeln!(f, "  edge [fontname=\"sans-serif\", fontsize=10];")?;
        for (index, node) in nodes.iter().enumerate() {
            let Look { fill, stroke, .. } = node.role.look();
            let style = match node.role {
                Role::Control | Role::Action => "filled",
                Role::Condition | Role::Goal => "filled,rounded",
                Role::Foreign => "dashed,rounded",
            };
            write!(f, "  n{index} [label=\"{}", Escaped(&node.label))?;
            node.details.iter().try_for_each(|line| write!(f, "\\n{}", Escaped(line)))?;
            writeln!(f, "\", style=\"{style}\", fillcolor=\"{fill}\", color=\"{stroke}\"];")?;
        }
        for edge in edges {
            let holds =
                if machine && !edge.transition { ", style=dotted, arrowhead=none" } else { "" };
            writeln!(
                f,
                "  n{} -> n{} [label=\"{}\"{holds}];",
                edge.from,
                edge.to,
                Escaped(&edge.label)
            )?;
        }
        writeln!(f, "}}")
    }
}
