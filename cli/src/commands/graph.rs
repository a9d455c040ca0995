use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use throng_benches::{Drawing, Harness};
use throng_layers::{Origin, Problem};
use throng_reports::diagram::Diagram;

const EXAMPLES: &str = "\
Examples:
  throng graph town
  throng graph behaviours/workshop.toml --profession smith --only fsm,actions --out smith
  throng graph guard.xml --out guard.svg";

/// Draw selectors and action graphs as SVG and DOT
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Graph {
    /// A behaviour file, a tree file, or a scenario by its name or file
    source: String,
    /// A folder for every diagram in both formats, or one .svg or .dot file for a single diagram
    #[arg(long, value_name = "PATH", default_value = "throng-diagrams")]
    out: PathBuf,
    /// Draw only these professions, or these trees of a project
    #[arg(long, alias = "tree", value_name = "NAMES", value_delimiter = ',')]
    profession: Vec<String>,
    /// Draw only these: bt, fsm, utility, goap, or actions for the GOAP graph
    #[arg(long, alias = "selector", value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
}

impl Graph {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let mut drawings = Harness::default().drawings(&self.source)?;
        keep(&mut drawings, "profession", &self.profession, |drawing| &drawing.subject)?;
        keep(&mut drawings, "diagram", &self.only, |drawing| &drawing.part)?;
        let ending = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        let files = match (ending.to_str(), &drawings[..]) {
            (Some("svg"), [only]) => {
                let picture =
                    only.diagram.to_svg().map_err(|error| Problem::new(error.to_string()))?;
                vec![(self.out, picture)]
            }
            (Some("dot"), [only]) => vec![(self.out, only.diagram.to_dot())],
            (Some("svg" | "dot"), _) => {
                let remedy = "choose one with --profession and --only, or give --out a folder";
                return Err(Problem::new(format!(
                    "there are {} diagrams; {remedy}",
                    drawings.len()
                ))
                .into());
            }
            _ => in_folder(&self.out, &drawings),
        };
        files.iter().try_for_each(|(path, _)| replaceable(path))?;
        for (path, text) in files {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder.and_then(|()| std::fs::write(&path, text)).map_err(|error| {
                Problem::new(format!("cannot write the file: {error}")).at(&origin(&path))
            })?;
            writeln!(out, "{}", path.display())?;
        }
        Ok(Verdict::Done)
    }
}

fn keep(
    drawings: &mut Vec<Drawing>,
    what: &str,
    wanted: &[String],
    name: fn(&Drawing) -> &String,
) -> Result<(), Problem> {
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let known: BTreeSet<&str> = drawings.iter().map(|drawing| &**name(drawing)).collect();
    if let Some(unknown) =
        wanted.iter().find(|wanted| !known.iter().any(|known| same(known, wanted)))
    {
        return Err(Problem::unknown(what, unknown, known));
    }
    drawings.retain(|drawing| {
        wanted.is_empty() || wanted.iter().any(|wanted| same(name(drawing), wanted))
    });
    Ok(())
}

fn in_folder(folder: &Path, drawings: &[Drawing]) -> Vec<(PathBuf, String)> {
    let mut taken = BTreeSet::new();
    let mut files = Vec::new();
    for Drawing { subject, part, diagram, .. } in drawings {
        // Names are a user's text, and some file systems ignore letter case.
        let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
        let subject: String = subject.chars().map(plain).take(48).collect();
        let mut stem = format!("{}-{part}", if subject.is_empty() { "tree" } else { &subject });
        if !taken.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{}", files.len());
        }
        match diagram.to_svg() {
            Ok(picture) => files.push((folder.join(format!("{stem}.svg")), picture)),
            Err(error) => terminal::warn(format!("no SVG of {stem}: {error}")),
        }
        files.push((folder.join(format!("{stem}.dot")), diagram.to_dot()));
    }
    files
}

/// A diagram from an earlier run is replaced; any other file is left alone.
fn replaceable(path: &Path) -> Result<(), Problem> {
    let mut start = Vec::new();
    let read = |file: std::fs::File| file.take(256).read_to_end(&mut start);
    if !path.exists()
        || path.is_file()
            && std::fs::File::open(path).and_then(read).is_ok()
            && Diagram::wrote(&start)
    {
        return Ok(());
    }
    Err(Problem::new(
        "this is not one of Throng's diagrams, so it is not replaced; give another --out",
    )
    .at(&origin(path)))
}

fn origin(path: &Path) -> Origin {
    Origin::new(path.to_string_lossy(), 0)
}
