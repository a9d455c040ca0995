//! 3D levels and navmeshes are read in each format, baked, and walked as Detour walks them.

use crate::samples::{assert_says, map, map_refusal, options, plan, run};
use base64::Engine;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::json;
use throng_datasets::{TextFile, load, read_scenario};
use throng_sim::{Baking, Config, Errand, Group, Map, MapPlan, Scenario, Simulation, Start};

/// A floor of 10 by 6 m, as x, y up and z.
const SLAB: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 6.0], [10.0, 0.0, 6.0], [10.0, 0.0, 0.0]];
const SLAB_OBJ: &str = "v 0 0 0\nv 0 0 6\nv 10 0 6\nv 10 0 0\nf 1 2 3 4\n";

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

/// The slab as a mesh, then two translations for instances.
fn gltf(nodes: serde_json::Value) -> serde_json::Value {
    let data = base64::prelude::BASE64_STANDARD
        .encode(floats(&[SLAB.as_flattened(), &[0.0, 0.0, 0.0, 0.0, 5.0, 0.0]].concat()));
    json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 6 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "byteLength": 72, "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}

/// A navmesh of two slabs 3 m apart in height, and a one-way link from the upper to the lower.
fn mset() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    let upper = SLAB.map(|[x, _, z]| [x, 3.0, z]);
    let polygon = |first: u8| {
        [
            &[0; 4][..],
            &[first, 0, first + 1, 0, first + 2, 0, first + 3, 0],
            &[0; 16],
            &[1, 0, 4, 0],
        ]
        .concat()
    };
    let tile = [
        [b"VAND".to_vec(), words(&[7, 0, 0, 0, 0, 3, 8, 1, 2, 0, 2, 0, 1, 2]), vec![0; 40]]
            .concat(),
        [
            floats(SLAB.as_flattened()),
            floats(upper.as_flattened()),
            polygon(0),
            polygon(4),
            polygon(0),
            vec![0; 12],
        ]
        .concat(),
        [words(&[0, 0, 2 << 8]).repeat(2), vec![0, 1, 2, 0, 0, 2, 3, 0]].concat(),
        [floats(&[1.0, 3.0, 1.0, 2.0, 0.0, 1.0, 0.5]), words(&[2, 0])].concat(),
    ]
    .concat();
    [b"TESM".to_vec(), words(&[1, 1]), vec![0; 28], words(&[1, tile.len() as u32]), tile].concat()
}

fn spot(map: &Map, [x, y, z]: [f32; 3]) -> Option<(Vec2, i8)> {
    map.ground_near(Vec2::new(x, -z), y)
}

#[test]
fn nodes_are_placed_mirrored_and_instanced() {
    let instanced = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } });
    let nodes = json!([{ "translation": [100, 2, 0], "children": [1, 2] }, { "mesh": 0, "extensions": instanced }, { "mesh": 0, "scale": [-2, 1, 1] }]);
    let map = map("level.gltf", gltf(nodes).to_string());
    let found = [[105.0, 2.0, 3.0], [105.0, 7.0, 3.0], [82.0, 2.0, 3.0], [82.0, 7.0, 3.0]]
        .map(|it| spot(&map, it).is_some());
    assert_eq!(found, [true, true, true, false]);
    assert!((map.walkable_area() - 240.0).abs() < 12.0, "{}", map.walkable_area());
}

#[test]
fn a_navmesh_is_taken_as_it_is_with_its_links() {
    let map = map("level.bin", mset());
    let (top, bottom) =
        (spot(&map, [9.9, 3.0, 5.9]).unwrap(), spot(&map, [9.0, 0.0, 5.0]).unwrap());
    assert!(map.has_room(Vec2::new(9.95, -3.0), top.1, 0.2) && map.plan().links[0].one_way);
    let mut scenario = Scenario::new("drop", map);
    for (from, to) in [(top, bottom), (bottom, top)] {
        let mut group = Group::new(
            Start::Positions(vec![from.0]),
            Errand::Walk { targets: vec![to.0], range: 0.5, leave: true },
        );
        (group.level, group.goal_levels) = (from.1, vec![to.1]);
        scenario.groups.push(group);
    }
    assert_eq!(run(&scenario, 30.0).agents().map(|agent| agent.id.0).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_spiral_stair_is_climbed_from_its_foot_to_its_top() {
    let corner = |step: u32, radius: f32, height: u32| {
        let at = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 16.0) * radius;
        [at.x, 0.17 * height as f32, -at.y].map(f64::from)
    };
    let treads = (0..80).flat_map(|it| {
        [corner(it, 0.5, it), corner(it, 2.0, it), corner(it + 1, 2.0, it), corner(it + 1, 0.5, it)]
    });
    let indices: Vec<_> = (0..80)
        .flat_map(|it| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|at| 4 * it + at)))
        .collect();
    let plan =
        MapPlan::from_triangles(&treads.collect::<Vec<_>>(), &indices, &Baking::default()).unwrap();
    let mut tower = Scenario::new("tower", Map::new(plan).unwrap());
    let [foot, top] =
        [2, 78].map(|step| spot(&tower.map, corner(step, 1.25, step).map(|it| it as f32)).unwrap());
    for (from, to) in [(foot, top), (top, foot)] {
        let mut group = Group::new(
            Start::Positions(vec![from.0]),
            Errand::Walk { targets: vec![to.0], range: 0.4, leave: true },
        );
        (group.level, group.goal_levels) = (from.1, vec![to.1]);
        tower.groups.push(group);
    }
    for navigation in ["lanes", "navmesh", "flowfield"] {
        let mut config = Config::default();
        config.navigation = navigation.into();
        let (mut simulation, mut heights) = (Simulation::new(&tower, &config).unwrap(), [None; 2]);
        while !simulation.finished() {
            assert!(simulation.time() < 120.0, "{navigation}: {:?}", simulation.agents().next());
            simulation.tick();
            for agent in simulation.agents() {
                let before = heights[agent.id.0 as usize].replace(agent.height);
                assert!(
                    before.is_none_or(|it: f32| (it - agent.height).abs() < 0.3),
                    "{navigation}: {agent:?}"
                );
            }
        }
    }
}

#[test]
fn a_level_run_by_itself_keeps_its_rooms_and_not_their_larger_roof() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("house.OBJ");
    std::fs::write(
        &path,
        format!("{SLAB_OBJ}v -2 3 -2\nv -2 3 8\nv 12 3 8\nv 12 3 -2\nf 5 6 7 8\n"),
    )
    .unwrap();
    let scenario = load(&path.to_string_lossy(), &options(Some(8), &[])).unwrap();
    assert!(
        scenario.map.walkable_area() < 61.0
            && run(&scenario, 5.0).agents().all(|agent| agent.height.abs() < 0.1)
    );
}

#[test]
fn a_sliver_whose_edge_lies_between_two_rows_of_cells_is_baked() {
    let floor = "v 0 -3 0\nv 0 -3 4\nv 61 -3 4\nv 61 -3 0\nf 1 2 3 4\n";
    let sliver = "v 0 0 0\nv 61 0 4\nv 1.5 0 0\nf 5 6 7\n";
    let area = |text: &str| map("l.obj", text).walkable_area();
    assert_eq!(area(&format!("{floor}{sliver}")), area(floor));
}

#[test]
fn wrong_units_and_axes_are_named() {
    let room = |scale: f32, swap: bool| {
        let corners = SLAB.into_iter().chain([[0.0, 3.0, 0.0]]);
        let vertices =
            corners.map(|[x, y, z]| if swap { [x, -z, y] } else { [x, y, z] }.map(|it| it * scale));
        vertices.map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect::<String>()
            + "f 1 2 3 4\nf 1 2 5\n"
    };
    assert_says(&map_refusal("l.obj", room(100.0, false)), "`scale = 0.01`");
    assert_says(&map_refusal("l.obj", room(1000.0, false)), "`scale = 0.01`");
    assert_says(&map_refusal("l.obj", room(1.0, true)), "`up`");
    assert!(plan("l.obj", room(1.0, false)).notes.is_empty());

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("l.obj"), room(100.0, true)).unwrap();
    let text = "format = 1\nmap = { file = 'l.obj', scale = 0.01, up = 'z' }\ngroup = [{ positions = [[100, -100, 0]], target = [900, -500, 50] }]";
    std::fs::write(folder.path().join("s.toml"), text).unwrap();
    let scenario =
        load(&folder.path().join("s.toml").to_string_lossy(), &options(None, &[])).unwrap();
    assert!(
        run(&scenario, 12.0)
            .agents()
            .all(|agent| agent.position.distance(Vec2::new(9.0, -5.0)) < 0.3)
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let mut draco = gltf(json!([{ "mesh": 0 }]));
    draco["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_says(&map_refusal("l.gltf", draco.to_string()), "Draco");
    assert_says(
        &map_refusal("l.gltf", gltf(json!([{ "children": [0] }])).to_string()),
        "inside itself",
    );
    assert_says(&map_refusal("l.gltf", gltf(json!([{ "mesh": 3 }])).to_string()), "no such mesh");
    assert_says(
        &map_refusal("l.obj", SLAB_OBJ.replace("10 0 6", "10 x 6")),
        "l.obj:3: this line is not valid OBJ",
    );
    assert_says(&map_refusal("l.obj", SLAB_OBJ.replace("10 0 6", "10 nan 6")), "vertex 2");
    assert_says(&map_refusal("l.obj", SLAB_OBJ.replace("3 4", "3 9")), "does not have");
    let navmesh = mset();
    (4..navmesh.len())
        .step_by(7)
        .for_each(|cut| assert_says(&map_refusal("l.bin", &navmesh[..cut]), "cut off"));
}

fn level_file(name: &str) -> String {
    format!(
        "{}/levels/{name}",
        std::env::var("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the data folder")
    )
}

/// Metres up or down from a point to the nearest of an OBJ file's triangles.
fn off_the_mesh(triangles: &[[Vec3; 3]], point: Vec3) -> f32 {
    let gap = |[a, b, c]: &[Vec3; 3]| {
        let share = |from: &Vec3, to: &Vec3| (to.xz() - from.xz()).perp_dot(point.xz() - from.xz());
        let shares = Vec3::new(share(b, c), share(c, a), share(a, b));
        let shares = shares / shares.element_sum();
        shares
            .cmpge(Vec3::splat(-1e-3))
            .all()
            .then(|| (shares.dot(Vec3::new(a.y, b.y, c.y)) - point.y).abs())
    };
    triangles.iter().filter_map(gap).fold(f32::MAX, f32::min)
}

/// Walks a level's routes. Gives each one's length over Detour's, and points along them in the file's axes.
fn walk_routes(level: &str, file: &str, navigation: &str) -> (Vec<f32>, Vec<Vec3>) {
    let routes = std::fs::read_to_string(level_file(&format!("{level}.routes.csv"))).unwrap();
    let routes: Vec<Vec<&str>> =
        routes.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let group = |it: &Vec<&str>| {
        format!(
            "[[group]]\npositions = [[{}]]\ntarget = [{}]\nleave = true\n",
            it[..3].join(","),
            it[3..6].join(",")
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "format = 1\nmap.file = '{}'\n{}",
        level_file(file),
        routes.iter().map(group).collect::<String>()
    );
    std::fs::write(folder.path().join("s.toml"), text).unwrap();
    let scenario =
        read_scenario(&TextFile::read(folder.path().join("s.toml")).unwrap(), &options(None, &[]))
            .unwrap();
    let (mut config, origin) =
        (Config::default(), glam::DVec2::from(scenario.map.plan().origin).as_vec2());
    config.navigation = navigation.into();
    let (mut simulation, mut metres, mut points) =
        (Simulation::new(&scenario, &config).unwrap(), [0.3; 40], Vec::new());
    let mut last: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
    while !simulation.finished() {
        assert!(
            simulation.time() < 300.0,
            "{file}, {navigation}: {:?}",
            simulation.agents().next()
        );
        simulation.tick();
        for (agent, id) in simulation.agents().map(|agent| (agent, agent.id.0 as usize)) {
            metres[id] += std::mem::replace(&mut last[id], agent.position).distance(agent.position);
            let at = origin + agent.position;
            points.extend((simulation.ticks() % 97 == 0).then_some(Vec3::new(
                at.x,
                agent.height,
                -at.y,
            )));
        }
    }
    (
        routes
            .iter()
            .zip(metres)
            .map(|(route, metres)| metres / route[6].parse::<f32>().unwrap())
            .collect(),
        points,
    )
}

fn mean(ratios: &[f32]) -> f32 {
    ratios.iter().sum::<f32>() / ratios.len() as f32
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn real_levels_are_walked_as_detour_walks_them_and_on_their_own_triangles() {
    for level in ["nav_test", "dungeon", "undulating"] {
        let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
        let models = tobj::load_obj(level_file(&format!("{level}.obj")), &options).unwrap().0;
        let faces = models.iter().map(|it| &it.mesh).flat_map(|mesh| {
            let corner =
                |at: u32| glam::DVec3::from_slice(&mesh.positions[3 * at as usize..]).as_vec3();
            mesh.indices.as_chunks().0.iter().map(move |face: &[u32; 3]| face.map(corner))
        });
        let triangles: Vec<_> = faces.collect();
        for navigation in ["lanes", "navmesh", "flowfield"] {
            let (ratios, points) = walk_routes(level, &format!("{level}.obj"), navigation);
            let worst = ratios.iter().copied().fold(0.0, f32::max);
            let off =
                points.iter().map(|&point| off_the_mesh(&triangles, point)).fold(0.0, f32::max);
            println!(
                "{level}, {navigation}: {:.3} of Detour's length, {worst:.3} at worst, {off:.2} m off the mesh",
                mean(&ratios)
            );
            assert!(mean(&ratios) <= 1.05 && worst <= 1.25 && off <= 0.3);
        }
    }
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn the_dungeon_is_the_same_from_its_mesh_and_from_both_navmeshes() {
    let files = ["dungeon.obj", "dungeon-32bit.bin", "dungeon-64bit.bin"];
    let [mesh, narrow, wide] = files.map(|file| mean(&walk_routes("dungeon", file, "lanes").0));
    println!("routes over Detour's: {mesh:.3} from the mesh, {narrow:.3} from the navmesh");
    assert!(narrow == wide && (narrow / mesh - 1.0).abs() <= 0.05);
}
