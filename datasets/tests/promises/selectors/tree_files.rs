//! Tree files are read as their editors save them, within limits.

use super::Agent;
use throng_datasets::{TextFile, check, read_tree};
use throng_layers::Problem;
use throng_layers::goal::Policy;

pub(super) const GROOT: &str = include_str!("groot.xml");

pub(super) fn agent(file: &TextFile) -> Agent {
    Agent::of("bt", &Policy { bt: Some(read_tree(file, None).unwrap()), ..Policy::default() })
}

/// What `throng check` says of the first file, with the folder left out.
pub(super) fn checked(files: &[(&str, &str)]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let short = |text: String| text.replace(&format!("{}/", folder.path().display()), "");
    check(&folder.path().join(files[0].0))
        .map(short)
        .map_err(|problem: Problem| short(problem.to_string()))
}

pub(super) fn document(body: &str) -> String {
    format!("<root BTCPP_format=\"4\">\n{body}</root>")
}

#[test]
fn a_groot_file_runs_with_its_default_ports_however_its_lines_end() {
    for text in [GROOT.to_owned(), format!("\u{feff}{}", GROOT.replace('\n', "\r\n"))] {
        agent(&TextFile::new("t.xml", text)).play("hunger=80 -> wander; hunger=81 -> eat");
    }
}

#[test]
fn a_version_3_file_runs() {
    let text = r#"<root main_tree_to_execute="Main">
      <BehaviorTree ID="Main"><SequenceStar>
        <SubTree ID="Check" level="hunger"/>
        <Parallel success_threshold="1" failure_threshold="2"><Action ID="Achieve" goal="a"/><Action ID="Pursue" goal="b"/></Parallel>
        <SubTreePlus ID="Do" __autoremap="1" what="c"/>
      </SequenceStar></BehaviorTree>
      <BehaviorTree ID="Check"><Condition ID="ScriptCondition" code="level > 5"/></BehaviorTree>
      <BehaviorTree ID="Do"><RetryUntilSuccesful num_attempts="2"><Achieve goal="{what}" _while="hunger"/></RetryUntilSuccesful></BehaviorTree>
    </root>"#;
    agent(&TextFile::new("t.xml", text)).play("-> ; hunger=6 -> a+b; done -> c; failed -> c");
}

#[test]
fn another_programs_tree_is_described_with_its_leaves() {
    let main = document(
        "<include path='door.xml'/><include path='./door.xml'/>\n<BehaviorTree ID='Main'><Sequence>\n<Script code='n := 1'/>\n<SubTree ID='Door'/></Sequence></BehaviorTree>",
    );
    let door = document(
        "<BehaviorTree ID='Door'><RecoveryNode tries='2'>\n<Action ID='OpenDoor' _post='n += 1'/><Sleep msec='x'/></RecoveryNode></BehaviorTree>",
    );
    let said = checked(&[("main.xml", &main), ("door.xml", &door)]).unwrap();
    let expected = "a behaviour tree `Main` of 6 nodes
  Sequence
    Script (code: n := 1)
    SubTree Door
      RecoveryNode (tries: 2)
        OpenDoor (post: n += 1)
        Sleep (msec: x)
BehaviorTree.CPP nodes that are not supported:
  Script (main.xml:4; a selector reads keys and never writes them)
Leaves that belong to another program:
  OpenDoor (door.xml:3)
Control nodes that belong to another program:
  RecoveryNode (door.xml:2)
Also not supported:
  door.xml:3: `msec` must be a whole number";
    assert!(said.contains(expected), "{said}");
}

#[test]
fn broken_files_are_refused_with_their_line() {
    let cases = [
        (
            GROOT[..GROOT.find("</ReactiveFallback>").unwrap()].to_owned(),
            "t.xml:6: `<ReactiveFallback>` is never closed",
        ),
        (
            GROOT.replace("</ReactiveSequence>", "</Sequence>"),
            "t.xml:21: this is not well-formed XML",
        ),
        (
            GROOT.replace("<Achieve goal", "Achieve goal"),
            "t.xml:20: expected a tag, found `Achieve",
        ),
        (
            GROOT.replace("ReactiveSequence", "ReactiveSequense"),
            "t.xml:18: unknown node `ReactiveSequense`; did you mean",
        ),
        (
            GROOT.replace("format=\"4\"", "format=\"5\""),
            "t.xml:2: BTCPP_format `5` is not supported",
        ),
        (
            GROOT.replace("execute=\"Main\"", "execute=\"Mian\""),
            "t.xml:2: unknown tree `Mian`; did you mean `Main`?",
        ),
        (document("<include path='gone.xml'/>"), "t.xml:2: cannot include gone.xml: no such file"),
        (document("<include path='t.xml'/>"), "t.xml:2: `t.xml` includes itself"),
    ];
    for (text, message) in cases {
        let said = checked(&[("t.xml", &text)]).unwrap_err();
        assert!(said.starts_with(message), "{said}");
    }
}

#[test]
fn depth_and_expansion_are_limited() {
    let nested = |levels: usize| {
        let (open, close) =
            ("<ForceSuccess>".repeat(levels - 1), "</ForceSuccess>".repeat(levels - 1));
        document(&format!("<BehaviorTree ID='t'>{open}<Achieve goal='a'/>{close}</BehaviorTree>"))
    };
    agent(&TextFile::new("t.xml", nested(256))).play("-> a; done -> a");
    assert!(checked(&[("t.xml", &nested(257))]).unwrap_err().contains("more than 256 deep"));

    let doubling = (0..40).map(|level| {
        let call = format!("<SubTree ID='t{}'/>", level + 1);
        format!("<BehaviorTree ID='t{level}'><Sequence>{call}{call}</Sequence></BehaviorTree>")
    });
    let last = "<BehaviorTree ID='t40'><AlwaysSuccess/></BehaviorTree>";
    let bomb = document(&(doubling.collect::<String>() + last));
    assert!(checked(&[("t.xml", &bomb)]).unwrap_err().contains("over 10000 nodes"));
}
