//! `cargo build-page` compiles the C library to WebAssembly, and packs it with the page's scripts
//! and the replay's viewer into `target/throng.html`.

use base64::prelude::{BASE64_STANDARD, Engine};
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// Each comes after those that it imports.
const WORKER: [&str; 2] = ["library", "worker"];
const PAGE: [&str; 8] =
    ["parts", "engine", "choices", "answers", "measure", "costs", "play", "main"];

fn main() -> ExitCode {
    let built = build().inspect_err(|error| eprintln!("error: {error}"));
    if built.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn build() -> Result<(), Box<dyn Error>> {
    let web = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = web.ancestors().nth(2).ok_or("the workspace is two folders up")?;
    let target =
        env::var_os("CARGO_TARGET_DIR").map_or(Ok(root.join("target")), std::path::absolute)?;
    let compiled = Command::new("cargo")
        .args([
            "rustc",
            "--release",
            "-p",
            "throng-c",
            "--crate-type",
            "cdylib",
            "--target",
            TARGET,
        ])
        .args(["--config", ".cargo/web.toml", "--target-dir"])
        .arg(&target)
        // These would replace the flags in web.toml.
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .current_dir(root)
        .status()?;
    if !compiled.success() {
        return Err(
            format!("the library did not build; it needs `rustup target add {TARGET}`").into()
        );
    }

    let wasm = fs::read(target.join(TARGET).join("release/throng_c.wasm"))?;
    let packed = BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&wasm, 9));
    let mut html = fs::read_to_string(web.join("page.html"))?;
    for (slot, text) in [
        ("/* library */", packed),
        ("/* script */", throng_reports::replay::live_script() + "\n" + &bundle(web, &PAGE)?),
        ("/* worker */", bundle(web, &WORKER)?),
        ("/* style */", fs::read_to_string(web.join("page.css"))?),
    ] {
        html = html.replacen(slot, &text, 1);
    }
    let page = target.join("throng.html");
    fs::write(&page, &html)?;
    println!("{} ({:.1} MB)", page.display(), html.len() as f64 / 1e6);
    Ok(())
}

/// Scripts as one, since a page that opens from disk cannot import. For this, an import takes one
/// line, and no two scripts share a top-level name.
fn bundle(web: &Path, names: &[&str]) -> std::io::Result<String> {
    let read = |name| fs::read_to_string(web.join(format!("scripts/{name}.js")));
    let all = names.iter().map(read).collect::<Result<String, _>>()?;
    let kept = all.split_inclusive('\n').filter(|line| !line.starts_with("import "));
    Ok(kept.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect())
}
