//! Any graph is drawn with its boxes apart and numbered, and its text stays text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_reports::diagram::{Diagram, Edge, Node, Role};

fn diagram(labels: &[&str], edges: &[(usize, usize, bool)]) -> Diagram {
    let node =
        |label: &&str| Node { role: Role::Goal, label: (*label).into(), details: Vec::new() };
    let edge = |&(from, to, transition): &(usize, usize, bool)| Edge {
        from,
        to,
        label: if transition { labels[0].into() } else { String::new() },
        transition,
    };
    Diagram {
        title: labels[0].into(),
        nodes: labels.iter().map(node).collect(),
        edges: edges.iter().map(edge).collect(),
    }
}

/// The left, top, width and height of a node's box.
fn rectangle(svg: &str, node: usize) -> [f64; 4] {
    let (_, rest) = svg.split_once(&format!("data-node=\"{node}\"><rect")).unwrap();
    sides(rest)
}

fn sides(attributes: &str) -> [f64; 4] {
    [1, 3, 5, 7].map(|field| attributes.split('"').nth(field).unwrap().parse().unwrap())
}

#[test]
fn children_of_a_tree_keep_their_order_from_top_to_bottom() {
    let edges = [(0, 1, false), (0, 4, false), (0, 5, false), (1, 2, false), (1, 3, false)];
    let svg = diagram(&["root", "first", "x", "y", "second", "third"], &edges).to_svg().unwrap();
    let tops = [2, 3, 4, 5].map(|node| rectangle(&svg, node)[1]);
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
fn a_state_frames_those_inside_it_and_an_arrow_out_of_the_frame_names_its_end() {
    let edges = [(1, 2, false), (1, 3, false), (2, 3, true), (3, 4, true), (0, 1, true)];
    let svg = diagram(&["any", "fight", "chase", "strike", "rest"], &edges).to_svg().unwrap();
    let [left, top, width, height] = rectangle(&svg, 1);
    let is_inside = |node| {
        let [x, y, ..] = rectangle(&svg, node);
        (left..left + width).contains(&x) && (top..top + height).contains(&y)
    };
    assert_eq!([0, 2, 3, 4].map(is_inside), [false, true, true, false]);
    assert!(svg.contains(">to rest<"), "{svg}");
}

#[test]
fn markup_in_a_name_stays_text() {
    let drawn =
        diagram(&["</script><b>\"한글\" & =1+1\\N\u{1}", "b"], &[(0, 1, true), (1, 0, true)]);
    let (svg, dot) = (drawn.to_svg().unwrap(), drawn.to_dot());
    assert!(svg.contains("&lt;/script&gt;&lt;b&gt;&quot;한글&quot; &amp; =1+1"), "{svg}");
    assert!(!svg.contains("<b>") && !svg.contains('\u{1}'));
    assert!(dot.contains(r#"n0 [label="</script><b>\"한글\" &amp; =1+1\\N ""#), "{dot}");
    assert!(
        Diagram::wrote(svg.as_bytes())
            && Diagram::wrote(dot.as_bytes())
            && !Diagram::wrote(b"<svg>")
    );
}

#[test]
fn a_huge_tree_is_drawn_and_a_huge_tangle_is_refused() {
    let labels = vec!["n"; 5000];
    let mut edges: Vec<_> = (1..5000).map(|node| (node / 3, node, false)).collect();
    assert!(diagram(&labels, &edges).to_svg().is_ok());
    edges.push((9, 0, true));
    assert!(diagram(&labels, &edges).to_svg().unwrap_err().to_string().contains("over the limit"));
    let ring = (0..150).flat_map(|at| [(at, (at + 1) % 150, true), (at, at * 37 % 150, true)]);
    let long_arrows = diagram(&labels[..150], &ring.collect::<Vec<_>>()).to_svg().unwrap_err();
    assert!(long_arrows.to_string().contains("rows of boxes"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_overlaps_but_a_frame_and_what_it_holds(edges in prop::collection::vec((0..9_usize, 0..9_usize, any::<bool>()), 0..20)) {
        let labels = ["hunger > 80", "b", "a much longer name that has to wrap onto lines", "d", "e", "", "g", "h", "i"];
        let svg = diagram(&labels, &edges).to_svg().unwrap();
        prop_assert_eq!(&svg, &diagram(&labels, &edges).to_svg().unwrap());
        let transitions = edges.iter().filter(|edge| edge.2).count();
        prop_assert_eq!(svg.matches("edge transition").count(), transitions);
        prop_assert!(transitions > 0 || svg.matches("data-edge=").count() == edges.len());
        prop_assert!(!svg.contains("NaN"));
        // The first is the paper. Lengths are written to a tenth of a pixel.
        let drawn: Vec<_> = svg.split("<rect").skip(2).collect();
        for (later, earlier) in (0..drawn.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (a, b) = (sides(drawn[later]), sides(drawn[earlier]));
            let apart = [0, 1].iter().any(|&axis| a[axis] + a[axis + 2] <= b[axis] + 0.2 || b[axis] + b[axis + 2] <= a[axis] + 0.2);
            let inside = [0, 1].iter().all(|&axis| a[axis] >= b[axis] && a[axis] + a[axis + 2] <= b[axis] + b[axis + 2]);
            let is_frame = drawn[earlier].split('>').next().unwrap().contains(r#"rx="8""#);
            prop_assert!(apart || inside && is_frame, "{a:?} and {b:?}");
        }
    }
}
