//! A report as plain data, from which the page, the summary and the terminal's findings are written.

use crate::numbers::interval;
use crate::plots::Plot;
use crate::statistics::Estimate;

const MOST_FINDINGS_ON_A_TOPIC: usize = 4;
const LONGEST_WHOLE_WORD: usize = 24;

/// One answer on the first screen.
pub(super) struct Finding {
    pub(super) topic: String,
    pub(super) text: String,
    /// The scenario and stack for which it holds.
    pub(super) setting: String,
    /// The id of the section that holds its evidence.
    pub(super) section: &'static str,
    /// It follows all that are not.
    pub(super) minor: bool,
}

pub(super) struct Section {
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    pub(super) findings: Vec<Finding>,
    pub(super) blocks: Vec<Block>,
}

pub(super) enum Block {
    Heading(String),
    Text(String),
    /// Sentences, and the scenario and stack for which they hold.
    Answer(String, String),
    /// How to read what is above it.
    Note(String),
    Command(String),
    /// Side by side where there is room.
    Plots(Vec<Plot>),
    Table(Table),
}

impl Section {
    pub(super) fn new(id: &'static str, title: &'static str) -> Self {
        Self { id, title, findings: Vec::new(), blocks: Vec::new() }
    }

    /// Puts an answer on the first screen. Further answers on a topic follow the main findings.
    pub(super) fn finding(&mut self, topic: &str, text: &str, setting: &str) {
        let earlier = self.findings.iter().filter(|finding| finding.topic == topic).count();
        if earlier < MOST_FINDINGS_ON_A_TOPIC {
            let [topic, text, setting] = [topic, text, setting].map(String::from);
            self.findings.push(Finding {
                topic,
                text,
                setting,
                section: self.id,
                minor: earlier > 0,
            });
        }
    }

    /// Gives an answer both here and on the first screen.
    pub(super) fn answer(&mut self, topic: &str, text: &str, setting: &str) {
        self.finding(topic, text, setting);
        self.blocks.push(Block::Answer(text.to_owned(), setting.to_owned()));
    }

    pub(super) fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub(super) fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Explains the section, if there is anything in it.
    pub(super) fn note(&mut self, text: impl Into<String>) {
        if !self.blocks.is_empty() {
            self.blocks.push(Block::Note(text.into()));
        }
    }

    pub(super) fn plot(&mut self, plot: Plot) {
        match self.blocks.last_mut() {
            Some(Block::Plots(plots)) => plots.push(plot),
            _ => self.blocks.push(Block::Plots(vec![plot])),
        }
    }

    pub(super) fn first_plot(&self) -> Option<Plot> {
        self.blocks.iter().find_map(|block| match block {
            Block::Plots(plots) => Some(Plot { name: "lead".to_owned(), ..plots.first()?.clone() }),
            _ => None,
        })
    }

    pub(super) fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub(super) text: String,
    /// Smaller, beneath: an interval or a condition.
    pub(super) note: String,
    /// What it sorts by, if it is a number.
    pub(super) number: Option<f64>,
    /// It shows a fault.
    pub(super) alarm: bool,
    /// It goes without saying, so a column of such cells is left out.
    pub(super) obvious: bool,
}

impl Cell {
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn number(value: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        Self { text: value.map(show).unwrap_or_default(), number: value, ..Self::default() }
    }

    pub(super) fn estimate(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> Self {
        let note = estimate.map(|estimate| interval(estimate, &show));
        Self::number(estimate.map(|estimate| estimate.value), show).noted(note)
    }

    pub(super) fn noted(self, note: impl Into<Option<String>>) -> Self {
        Self { note: note.into().unwrap_or_default(), ..self }
    }

    /// Whether it holds a word so long that the page must break it to keep the table on paper.
    pub(super) fn must_break(&self) -> bool {
        let mut words = self.text.split(' ').chain(self.note.split(' '));
        words.any(|word| word.chars().count() > LONGEST_WHOLE_WORD)
    }

    pub(super) fn alarm_if(self, alarm: bool) -> Self {
        Self { alarm, ..self }
    }
}

pub(super) struct Column {
    pub(super) name: String,
    pub(super) unit: String,
    pub(super) numeric: bool,
}

pub(super) struct Table {
    pub(super) caption: String,
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<Cell>>,
    /// For each row, words that the page's filter finds though no cell shows them.
    pub(super) keywords: Vec<String>,
    /// It also goes in the Markdown summary.
    pub(super) in_summary: bool,
}

/// Builds a table with a row for each item, a column at a time.
pub(super) struct TableOf<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<'a, T> TableOf<'a, T> {
    pub(super) fn new(caption: impl Into<String>, items: &'a [T]) -> Self {
        let rows = items.iter().map(|_| Vec::new()).collect();
        let (caption, keywords) = (caption.into(), vec![String::new(); items.len()]);
        let table = Table { caption, columns: Vec::new(), rows, keywords, in_summary: false };
        Self { items, table }
    }

    /// Adds a column, unless no row has anything for it. `head` is a name, or "name|unit".
    pub(super) fn column(mut self, head: &str, cell: impl Fn(&T) -> Cell) -> Self {
        let cells: Vec<Cell> = self.items.iter().map(cell).collect();
        if cells.iter().any(|cell| !cell.text.is_empty() && !cell.obvious) {
            let (name, unit) = head.rsplit_once('|').unwrap_or((head, ""));
            let numeric = cells.iter().any(|cell| cell.number.is_some());
            self.table.columns.push(Column { name: name.into(), unit: unit.into(), numeric });
            for (row, cell) in self.table.rows.iter_mut().zip(cells) {
                row.push(if cell.text.is_empty() { Cell::text("–") } else { cell });
            }
        }
        self
    }

    pub(super) fn found_by(mut self, keywords: impl Fn(&T) -> String) -> Self {
        self.table.keywords = self.items.iter().map(keywords).collect();
        self
    }

    pub(super) fn in_summary(mut self, wanted: bool) -> Self {
        self.table.in_summary = wanted;
        self
    }

    pub(super) fn done(self) -> Table {
        self.table
    }
}
