//! The storeys of a station meet only by its stairs, although they share one `layer`.

use crate::throng::Desk;

const STATION: &str = "<osm>
<node id='1' lat='0' lon='-0.0004492'/><node id='2' lat='0' lon='0.0004492'/>
<node id='3' lat='-0.0004522' lon='0'/><node id='4' lat='0.0004522' lon='0'/>
<way id='1'><nd ref='1'/><nd ref='2'/><tag k='highway' v='corridor'/>LAYER<tag k='level' v='-1'/></way>
<way id='2'><nd ref='3'/><nd ref='4'/><tag k='highway' v='corridor'/>LAYER<tag k='level' v='-2'/></way>
<way id='3'><nd ref='2'/><nd ref='4'/><tag k='highway' v='steps'/>LAYER<tag k='level' v='-2;-1'/></way>
</osm>";

#[test]
fn a_target_on_the_storey_below_is_reached_by_the_stairs() {
    let desk = Desk::new();
    desk.write("station.osm", STATION.replace("LAYER", "<tag k='layer' v='-1'/>"));
    let walker = "positions = [[-10, 0]], level = -1, target = [0, -10], speed = 1.4, leave = true";
    let map = "format = 1\nseconds = 200\nmap.file = 'station.osm'";
    desk.write("s.toml", format!("{map}\ngroup = [{{ {walker} }}]"));
    for navigation in ["lanes", "navmesh"] {
        let run = desk.json(&format!("run s.toml --navigation {navigation}"));
        let metres = 1.4 * run["ticks"].as_f64().unwrap() / 30.0;
        assert!(run["outcome"]["exited"] == 1 && (175.0..200.0).contains(&metres), "{metres}");
    }
}
