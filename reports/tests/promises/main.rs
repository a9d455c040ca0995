//! What the reports crate promises, one module each.

mod compare_by_work;
mod compare_finds_regressions;
mod contest_findings;
mod diagrams;
mod findings_hold;
mod methods_and_caches;
mod noise;
mod report_in_a_browser;
mod report_is_honest;
mod results_format;
mod shards_merge;
mod synthetic;
mod traffic;
