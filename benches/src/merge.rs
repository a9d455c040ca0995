//! Bringing results folders together: to draw them as one, or to set two against each other.

use crate::DeviceProfile;
use crate::folder::{Folder, problem};
use crate::stored::positive;
use std::path::{Path, PathBuf};
use throng_datasets::TextFile;
use throng_layers::Problem;
use throng_reports::results::{FILE_NAME, Results};
use throng_reports::{By, Comparison, Report};

/// Merges results folders into `out`, and draws them there.
///
/// A folder that holds a device profile, as `throng calibrate` leaves it, adds that device: every
/// other calibrated machine's times are projected onto it.
pub fn merge_folders(folders: &[PathBuf], out: &Path) -> Result<Report, Problem> {
    let parts: Vec<Results> = folders
        .iter()
        .map(|path| Results::read(path).map_err(problem))
        .collect::<Result<_, _>>()?;
    let mut projected = Results::default();
    for (path, part) in folders.iter().zip(&parts) {
        let profile = path.join(DeviceProfile::FILE_NAME);
        if !profile.is_file() {
            continue;
        }
        let hosts = parts.iter().filter(|other| !other.trials.is_empty());
        let hosts = hosts
            .flat_map(|other| &other.calibrations)
            .filter(|host| part.calibrations.iter().all(|device| device.machine != host.machine));
        for profile in DeviceProfile::read(&TextFile::read(&profile)?)? {
            projected.devices.extend(hosts.clone().map(|host| profile.projected_from(host)));
        }
    }
    let merged = Results::merge(parts.into_iter().chain([projected]));

    let mut folder = Folder::open(out)?;
    let held = folder.results();
    let kept = Results::merge([merged.clone(), held.clone()]).trials == merged.trials
        && held.calibrations.iter().all(|held| {
            merged.calibrations.iter().any(|calibration| calibration.machine == held.machine)
        });
    if !kept {
        return Err(folder.refuse(format!(
            "its {FILE_NAME} holds results that would be lost; merge it too, or give another --out \
             folder"
        )));
    }
    folder.rewrite(merged)?;
    throng_reports::write_report(folder.results(), out).map_err(problem)
}

/// What changed from one results folder to another. A regression is a slowdown, more work or a
/// worse outcome past `threshold_percent`.
pub fn compare_folders(
    by: By,
    old: &Path,
    new: &Path,
    threshold_percent: f64,
) -> Result<Comparison, Problem> {
    let threshold = positive("threshold", threshold_percent, 10_000.0)? / 100.0;
    let (old, new) = (Results::read(old).map_err(problem)?, Results::read(new).map_err(problem)?);
    throng_reports::compare_by(by, &old, &new, threshold).map_err(problem)
}
