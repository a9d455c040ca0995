//! XML text as a flat list of elements, each with its depth and line.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use throng_layers::goal::TreeNode;
use throng_layers::{Origin, Problem};

/// `root`, a `BehaviorTree`, and the 256 levels that BehaviorTree.CPP allows inside it.
const MOST_DEPTH: usize = 258;
const MOST_ATTRIBUTES: usize = 256;

/// The elements of `text`, which starts at `start`, in document order; at most `room` of them.
pub(super) fn elements(text: &str, start: &Origin, room: usize) -> Result<Vec<TreeNode>, Problem> {
    let mut reader = Reader::from_str(text);
    let mut lines = Lines { text, offset: 0, origin: start.clone() };
    let mut elements: Vec<TreeNode> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let place = lines.at(reader.error_position() as usize);
            Problem::new(format!("this is not well-formed XML: {error}")).at(&place)
        })?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let origin = lines.at(offset);
                let refuse = |message: String| Problem::new(message).at(&origin);
                if open.len() == MOST_DEPTH {
                    return Err(refuse(format!(
                        "the tree nests more than {} deep",
                        MOST_DEPTH - 2
                    )));
                }
                if elements.len() == room {
                    return Err(refuse(format!(
                        "there are over {} elements",
                        super::MOST_ELEMENTS
                    )));
                }
                let (kind, attributes) =
                    (tag.name().0.to_owned(), attributes(tag).map_err(refuse)?);
                elements.push(TreeNode {
                    kind,
                    attributes,
                    depth: open.len() as u16,
                    origin,
                    __non_exhaustive: (),
                });
                open.extend(matches!(event, Event::Start(_)).then_some(elements.len() - 1));
            }
            Event::End(_) => drop(open.pop()),
            // Only the editor's notes hold text. Elsewhere it is a tag that lost its bracket.
            Event::Text(words)
                if !words.trim().is_empty()
                    && open
                        .get(1)
                        .is_none_or(|&section| elements[section].kind == "BehaviorTree") =>
            {
                let shown: String =
                    words.trim().chars().take_while(|c| *c != '\n').take(40).collect();
                let place = lines.at(offset + words.len() - words.trim_start().len());
                return Err(Problem::new(format!("expected a tag, found `{shown}`")).at(&place));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match open.last().map(|&index| &elements[index]) {
        Some(TreeNode { kind, origin, .. }) => {
            Err(Problem::new(format!("`<{kind}>` is never closed; is the file cut off?"))
                .at(origin))
        }
        None => Ok(elements),
    }
}

fn attributes(tag: &BytesStart<'_>) -> Result<Vec<(String, String)>, String> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let kind = tag.name().0;
        let attribute =
            attribute.map_err(|error| format!("a bad attribute in `<{kind}>`: {error}"))?;
        if attributes.len() == MOST_ATTRIBUTES {
            return Err(format!("`<{kind}>` has over {MOST_ATTRIBUTES} attributes"));
        }
        let name = attribute.key.0;
        let value = unescape(&attribute.value).map_err(|error| format!("in `{name}`: {error}"))?;
        attributes.push((name.to_owned(), value));
    }
    Ok(attributes)
}

/// Resolves entities. A bare `&` stays, as BehaviorTree.CPP's parser lets people write `a && b`.
fn unescape(raw: &str) -> Result<String, quick_xml::escape::EscapeError> {
    let mut parts = raw.split('&');
    let mut strict = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
        let entity = after.len() < part.len() && after.starts_with(';');
        strict.push_str(if entity { "&" } else { "&amp;" });
        strict.push_str(part);
    }
    Ok(quick_xml::escape::unescape(&strict)?.replace(['\n', '\t', '\r'], " "))
}

/// Counts lines as the reader moves forward.
struct Lines<'a> {
    text: &'a str,
    offset: usize,
    origin: Origin,
}

impl Lines<'_> {
    fn at(&mut self, offset: usize) -> Origin {
        let passed = self.text.as_bytes().get(self.offset..offset).unwrap_or_default();
        self.origin.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.offset += passed.len();
        self.origin.clone()
    }
}
