//! One policy of any size, written for all four selectors, to show how each grows with its goals.
//!
//! Every goal but the last answers a need. It is taken up when the need passes 80 and kept until it
//! is under 20, and an earlier need comes first. The last goal is to wander.

use crate::TextFile;
use std::ops::RangeInclusive;
use throng_layers::Problem;

const GOALS: RangeInclusive<usize> = 2..=64;
const POINTS_PER_SECOND: f64 = 6.0;

/// The behaviour file of the policy with this many goals.
pub(crate) fn generated_behaviour(goals: usize) -> Result<TextFile, Problem> {
    if !GOALS.contains(&goals) {
        let (least, most) = GOALS.into_inner();
        return Err(Problem::new(format!("`goals` must be from {least} to {most}, not {goals}")));
    }
    let needs = goals - 1;
    let parts = [world, tree, machine, utility, agenda].map(|part| part(needs));
    Ok(TextFile::new(format!("the generated policy of {goals} goals"), parts.join("\n")))
}

/// What `line` gives for each need, numbered from 1.
fn each(needs: usize, line: impl Fn(usize) -> String) -> String {
    (1..=needs).map(|need| line(need) + "\n").collect()
}

/// The needs share one total rate, so that agents change goal as often at every size.
fn world(needs: usize) -> String {
    let rate = POINTS_PER_SECOND / needs as f64;
    let keys = each(needs, |n| {
        format!("{{ name = 'need_{n}', rate = {rate:?}, start = [0, 80], urgent = 90 }},")
    });
    let goals =
        each(needs, |n| format!("{{ name = 'goal_{n}', conditions = ['need_{n} < 20'] }},"));
    let actions = each(needs, |n| {
        format!(
            "{{ name = 'serve_{n}', effects = ['need_{n} -= 25'], until = ['need_{n} < 20'], seconds = 1 }},"
        )
    });
    format!(
        "format = 1
name = 'generated'
need = [\n{keys}]
key = [{{ name = 'wandered' }}]
target = [{{ name = 'nearby', point = 'random', within = 10, of = 'home' }}]
goal = [\n{goals}{{ name = 'wander', conditions = ['wandered'], then = ['not wandered'] }},\n]
action = [\n{actions}{{ name = 'stroll', target = 'nearby', range = 1.5, effects = ['wandered'], seconds = 1 }},\n]
profession = [{{ name = 'generated' }}]"
    )
}

fn tree(needs: usize) -> String {
    let leaves = each(needs, |n| {
        format!(r#"<Pursue goal="goal_{n}" _skipIf="need_{n} &lt;= 80" _while="need_{n} >= 20"/>"#)
    });
    format!(
        r#"[policy.generated.bt]
xml = '''<root BTCPP_format="4"><BehaviorTree ID="generated"><ReactiveFallback>
{leaves}<Pursue goal="wander"/>
</ReactiveFallback></BehaviorTree></root>'''"#
    )
}

/// Nested, so that a state needs one transition, not one for each goal that outranks it.
fn machine(needs: usize) -> String {
    let parent =
        |n: usize| if n == 1 { String::new() } else { format!(" parent = 'met_{}',", n - 1) };
    let states = each(needs, |n| {
        let parent = parent(n);
        format!(
            "{{ name = 'met_{n}',{parent} transitions = [{{ when = 'need_{n} > 80', to = 'goal_{n}' }}] }},
{{ name = 'goal_{n}',{parent} goal = 'goal_{n}', transitions = [{{ when = 'need_{n} < 20', to = 'met_{n}' }}] }},"
        )
    });
    let last = parent(needs + 1);
    format!(
        "[policy.generated.fsm]\nstate = [\n{states}{{ name = 'wander',{last} goal = 'wander' }},\n]"
    )
}

/// Between 20 and 80 a need scores under wandering, unless inertia lifts it to its whole weight.
fn utility(needs: usize) -> String {
    let options = each(needs, |n| {
        let curve =
            format!("{{ key = 'need_{n}', points = [[19, 0], [20, 0.01], [80, 0.01], [81, 1]] }}");
        format!(
            "{{ goal = 'goal_{n}', weight = {}, inertia = 1, consider = [{curve}] }},",
            needs + 2 - n
        )
    });
    format!("[policy.generated.utility]\noption = [\n{options}{{ goal = 'wander' }},\n]")
}

fn agenda(needs: usize) -> String {
    let aims = each(needs, |n| format!("{{ want = 'need_{n} < 20', when = 'need_{n} > 80' }},"));
    let steps = each(needs, |n| format!("{{ goal = 'goal_{n}', sets = {{ need_{n} = 0 }} }},"));
    format!(
        "[policy.generated.goap]
flags = ['amused']
aim = [\n{aims}{{ want = 'amused' }},\n]
step = [\n{steps}{{ goal = 'wander', sets = {{ amused = true }} }},\n]"
    )
}
