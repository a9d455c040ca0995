//! Speed against density, in one-way and two-way corridors.

use super::runner::{Runner, corners, mean, outline, scene};
use super::{Check, Role};
use throng_reports::validation::Point;
use throng_sim::{Errand, Group, Problem, Start};

const SOURCE: &str = "Pedestrian Dynamics Data Archive, Forschungszentrum Jülich \
                      (doi:10.34735/ped.da), measured with PedPy 1.5.1";
/// Metres per second from a measurement that pass, for each run and on average.
const TOLERANCE: f64 = 0.2;
const MEAN_TOLERANCE: f64 = 0.12;

/// A corridor full of people.
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub(super) two_way: bool,
    /// Metres.
    pub(super) width: f64,
    /// People per m².
    pub(super) density: f64,
}

/// A filmed run: its name in the archive, its corridor, the speed in m/s, and its part in the fit.
type Filmed = (&'static str, Corridor, f64, Role);

const fn one_way(density: f64) -> Corridor {
    Corridor { two_way: false, width: 1.8, density }
}

const fn two_way(width: f64, density: f64) -> Corridor {
    Corridor { two_way: true, width, density }
}

const FILMED: [Filmed; 8] = [
    ("uo-050-180-180", one_way(0.50), 1.34, Role::Fitted),
    ("uo-100-180-180", one_way(1.14), 1.21, Role::Fitted),
    ("uo-180-180-180", one_way(1.68), 0.96, Role::HeldOut),
    ("uo-180-180-095", one_way(2.44), 0.44, Role::Fitted),
    ("uo-180-180-070", one_way(3.06), 0.34, Role::Fitted),
    ("bo-360-050-050", two_way(3.6, 0.44), 1.48, Role::Fitted),
    ("bi_corr_400_b_03", two_way(4.1, 0.97), 1.04, Role::HeldOut),
    ("bo-360-160-160", two_way(3.6, 1.88), 0.71, Role::Fitted),
];

impl Corridor {
    /// The mean speed in its middle, at `stretch` times the usual length.
    ///
    /// It starts evenly full, and is measured after the crowd has settled and before the emptiness
    /// spreading from its ends arrives. A longer corridor is thus also a longer run.
    pub(super) fn speed(self, runner: &mut Runner<'_>, stretch: f32) -> Result<f64, Problem> {
        // A thin crowd needs more length, to hold a fair sample of walking speeds.
        let length = stretch * if self.density < 1.2 { 120.0 } else { 60.0 };
        let (width, seconds) = (self.width as f32, 0.27 * length);
        let people = (self.density * f64::from(width * length)).round() as usize;
        let group = |count, exit: f32| {
            let start = Start::Area { rings: vec![outline([0.0, 0.0, length, width])], count };
            Group::new(start, Errand::Exit(vec![outline([exit, 0.0, exit + 1.0, width])]))
        };
        let groups = match self.two_way {
            true => vec![group(people / 2, -3.0), group(people.div_ceil(2), length + 2.0)],
            false => vec![group(people, length + 2.0)],
        };
        let scenario = scene(&[[-3.0, 0.0, length + 3.0, width]], seconds, groups)?;
        let middle = corners([0.4 * length, 0.0, 0.62 * length, width]);
        let [speed] = runner.measure(
            |_| Ok(scenario.clone()),
            |run| [run.tracks.traffic(middle, run.frame_at(0.4 * seconds)..=run.frames).speed],
        )?;
        Ok(speed)
    }

    fn check(
        self,
        runner: &mut Runner<'_>,
        run: &str,
        measured: f64,
        role: Role,
    ) -> Result<Check, Problem> {
        let ways = if self.two_way { "two-way" } else { "one-way" };
        let name = format!("speed (m/s), {ways} at {:.2} /m², {run}", self.density);
        let range = [measured - TOLERANCE, measured + TOLERANCE];
        let mut check = Check::new(name, self.speed(runner, 1.0)?, Some(range[0]), Some(range[1]));
        let point = if self.two_way { Point::TwoWay } else { Point::OneWay };
        (check.measured, check.role, check.point) =
            (Some(measured), role, Some(point(self.density)));
        check.source = SOURCE.into();
        Ok(check)
    }
}

pub(super) fn check(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    let (mut checks, fitting) = (Vec::new(), runner.fitting());
    for (run, corridor, speed, role) in FILMED {
        if role == Role::Fitted || !fitting {
            checks.push(corridor.check(runner, run, speed, role)?);
        }
    }
    if fitting {
        return Ok(checks);
    }
    let error =
        mean(checks.iter().zip(FILMED).map(|(check, filmed)| (check.value - filmed.2).abs()));
    checks.push(Check::new("mean error of those (m/s)", error, None, Some(MEAN_TOLERANCE)));
    for (name, stretch) in [("half", 0.5), ("twice", 2.0)] {
        checks.push(at_another_length(runner, name, stretch)?);
    }
    for pair in FILMED.windows(2).filter(|pair| pair[0].1.two_way == pair[1].1.two_way) {
        let corridor =
            Corridor { density: pair[0].1.density.midpoint(pair[1].1.density), ..pair[0].1 };
        let mut check = corridor.check(
            runner,
            "between two runs",
            pair[0].2.midpoint(pair[1].2),
            Role::HeldOut,
        )?;
        // Nobody filmed it: only the range comes from the runs on either side.
        check.measured = None;
        checks.push(check);
    }
    Ok(checks)
}

fn at_another_length(runner: &mut Runner<'_>, name: &str, stretch: f32) -> Result<Check, Problem> {
    let mut worst = 0.0;
    for (_, corridor, speed, _) in FILMED {
        worst = f64::max(worst, (corridor.speed(runner, stretch)? - speed).abs());
    }
    let mut check = Check::new(
        format!("largest error (m/s) at {name} the length"),
        worst,
        None,
        Some(TOLERANCE),
    );
    check.role = Role::HeldOut;
    Ok(check)
}
