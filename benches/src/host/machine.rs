//! Naming the machine and the build.

use super::cores::{pinned, present};
use std::sync::OnceLock;
use throng_reports::results::Machine;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) const PROFILE: &str = if cfg!(debug_assertions) { "debug" } else { "release" };

pub(crate) fn machine() -> Machine {
    static PROCESSOR: OnceLock<String> = OnceLock::new();
    let name = PROCESSOR.get_or_init(|| processor().unwrap_or_else(|| "unknown processor".into()));
    Machine {
        cpu: pinned().map_or_else(|| name.clone(), |core| format!("{name}, core {core}")),
        cores: present().len() as u32,
        arch: std::env::consts::ARCH.to_owned(),
        os: if cfg!(target_family = "wasm") { "browser" } else { std::env::consts::OS }.to_owned(),
    }
}

pub(super) fn build_warning() -> Option<String> {
    let text = "This is a debug build, so its times say little; build with --release.";
    cfg!(debug_assertions).then(|| text.to_owned())
}

fn processor() -> Option<String> {
    if cfg!(target_os = "macos") {
        let asked =
            std::process::Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output();
        return Some(String::from_utf8_lossy(&asked.ok()?.stdout).trim().to_owned());
    }
    match std::fs::read_to_string("/proc/cpuinfo") {
        Ok(text) => name_in_cpuinfo(&text),
        Err(_) => std::env::var("PROCESSOR_IDENTIFIER").ok(),
    }
}

fn name_in_cpuinfo(text: &str) -> Option<String> {
    let values = |key: &'static str| {
        let fields = text.lines().filter_map(|line| line.split_once(':'));
        fields.filter(move |(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    };
    let Some(name) = values("Hardware").chain(values("model name")).next() else {
        // A recent Arm kernel gives only a part number for each core.
        let mut parts: Vec<&str> = values("CPU part").collect();
        parts.dedup();
        return (!parts.is_empty()).then(|| format!("Arm {}", parts.join(" + ")));
    };
    // A hypervisor may give one bare name to several generations.
    match (values("cpu family").next(), values("model").next()) {
        (Some(family), Some(model)) if !name.contains(|c: char| c.is_ascii_digit()) => {
            Some(format!("{name}, family {family} model {model}"))
        }
        _ => Some(name.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::name_in_cpuinfo;

    #[test]
    fn unlike_processors_get_unlike_names() {
        for (text, name) in [
            (
                "cpu family\t: 25\nmodel\t: 1\nmodel name\t: AMD EPYC\n",
                "AMD EPYC, family 25 model 1",
            ),
            ("cpu family : 6\nmodel : 9\nmodel name : Core i7-9700\n", "Core i7-9700"),
            ("CPU part : 0x805\nHardware : Qualcomm SM8150\n", "Qualcomm SM8150"),
            ("CPU part : 0xd05\nCPU part : 0xd05\nCPU part : 0xd41\n", "Arm 0xd05 + 0xd41"),
        ] {
            assert_eq!(name_in_cpuinfo(text).as_deref(), Some(name));
        }
    }
}
