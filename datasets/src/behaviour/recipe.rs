//! A crafting chain of any length, to show how each planner grows with its plans.
//!
//! The goal is the last part. Each step turns the part before it into its own, and can be done in
//! several ways, each dearer than the last. So every action bears on the goal, and none can be left
//! out before the search. The script is the cheapest way.

use crate::TextFile;
use throng_layers::Problem;

/// As many as a behaviour can hold.
const MOST_ACTIONS: u32 = 255;

const POLICY: &str = r#"[policy.crafter]
bt.xml = '<root BTCPP_format="4"><BehaviorTree ID="crafter"><Pursue goal="craft"/></BehaviorTree></root>'
fsm.state = [{ name = 'craft', goal = 'craft' }]
utility.option = [{ goal = 'craft' }]
goap = { flags = ['done'], aim = [{ want = 'done' }], step = [{ goal = 'craft', sets = { done = true } }] }"#;

/// The behaviour file whose best plan has `depth` steps, with `ways` actions for each.
pub(crate) fn generated_recipe(depth: u32, ways: u32) -> Result<TextFile, Problem> {
    if !(1..=MOST_ACTIONS).contains(&depth.saturating_mul(ways)) {
        return Err(Problem::new(format!(
            "`depth` times `ways` is the number of actions, and must be from 1 to {MOST_ACTIONS}, \
             not {depth} times {ways}"
        )));
    }
    let each = |part: &dyn Fn(u32) -> String| (1..=depth).map(part).collect::<String>();
    let keys = each(&|step| format!("{{ name = 'part_{step}' }}, "));
    let script = each(&|step| format!("'make_{step}_1', "));
    let actions = each(&|step| (1..=ways).map(|way| action(step, way)).collect());
    let text = format!(
        "format = 1
name = 'recipe'
key = [{keys}]
goal = [{{ name = 'craft', conditions = ['part_{depth}'], then = ['not part_{depth}'], script = [{script}] }}]
action = [\n{actions}]
profession = [{{ name = 'crafter' }}]
{POLICY}"
    );
    Ok(TextFile::new(format!("the generated recipe of {depth} steps"), text))
}

/// Its time varies, so that the crowd does not plan in step.
fn action(step: u32, way: u32) -> String {
    let rule = match step - 1 {
        0 => "effects = ['part_1']".to_owned(),
        last => {
            format!("conditions = ['part_{last}'], effects = ['part_{step}', 'not part_{last}']")
        }
    };
    format!("{{ name = 'make_{step}_{way}', cost = {way}, {rule}, seconds = [0.1, 0.7] }},\n")
}
