//! `cargo generate-bindings` writes the C header and the C# declarations. With `--check` it writes
//! nothing, and fails if either is out of date.

use cbindgen::{Config, DocumentationStyle, Language, RenameRule, Style};
use heck::ToSnakeCase;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const HEADER: &str = "c/include/throng.h";
const DECLARATIONS: &str = "unity/Runtime/Native.g.cs";
/// Enums that cross as plain integers, so that no signature names them.
const UNNAMED: [&str; 3] = ["Status", "NameList", "Progress"];

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let bindings = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let only_check = std::env::args().any(|argument| argument == "--check");
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("throng.rs");
    let text = sources(&bindings.join("c/src"))?;
    fs::write(&source, &text)?;

    let rules = fs::read_to_string(bindings.join("c/rules.txt"))?;
    for (path, text) in
        [(HEADER, header(&source, &text, &rules)?), (DECLARATIONS, declarations(&source)?)]
    {
        let old = fs::read_to_string(bindings.join(path)).unwrap_or_default();
        if comparable(&old) == comparable(&text) {
            continue;
        } else if only_check {
            return Err(
                format!("bindings/{path} is out of date: run `cargo generate-bindings`").into()
            );
        }
        fs::write(bindings.join(path), text)?;
    }
    Ok(())
}

/// A file's lines, with its delegates last and sorted: csbindgen orders them differently each time.
fn comparable(text: &str) -> Vec<&str> {
    let (mut delegates, others): (Vec<_>, Vec<_>) =
        text.lines().partition(|line| line.contains(" delegate "));
    delegates.sort_unstable();
    [others, delegates].concat()
}

/// The library's modules as one file, with all that crosses the boundary public.
fn sources(folder: &Path) -> Outcome<String> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Outcome<Vec<PathBuf>>>()?;
    paths.retain(|path| !path.ends_with("lib.rs") && !path.ends_with("web.rs"));
    paths.sort_by_key(|path| (!path.ends_with("simulation.rs"), path.clone()));
    let mut all = String::new();
    for path in paths {
        let text = fs::read_to_string(path)?.replace("pub(crate)", "pub");
        all.extend(
            text.lines().filter(|line| !line.starts_with("//!")).flat_map(|line| [line, "\n"]),
        );
    }
    Ok(all)
}

fn header(source: &Path, text: &str, rules: &str) -> Outcome<String> {
    let rules: String =
        rules.lines().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect();
    let mut config = Config {
        header: Some(format!("/*\n{rules} */")),
        language: Language::C,
        include_guard: Some("THRONG_H".into()),
        sys_includes: ["stdbool.h", "stddef.h", "stdint.h"].map(String::from).into(),
        ..Config::default()
    };
    (config.no_includes, config.cpp_compat, config.usize_is_size_t) = (true, true, true);
    (config.style, config.documentation_style) = (Style::Both, DocumentationStyle::Doxy);
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.include = UNNAMED.map(String::from).into();
    for name in text.lines().filter_map(|line| line.strip_prefix("pub enum ")?.split(' ').next()) {
        config.export.rename.insert(name.into(), format!("throng_{}", name.to_snake_case()));
    }
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(source).generate()?.write(&mut header);
    Ok(String::from_utf8(header)?)
}

/// With delegates and `UIntPtr`, since IL2CPP and older Unity lack what replaced them.
fn declarations(source: &Path) -> Outcome<String> {
    let written = source.with_extension("cs");
    csbindgen::Builder::default()
        .input_extern_file(source)
        .always_included_types(UNNAMED)
        .csharp_namespace("Throng")
        .csharp_class_name("Native")
        .csharp_dll_name("throng_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .csharp_generate_const_filter(|name| name.starts_with("THRONG_"))
        .generate_csharp_file(&written)?;
    // The wrapper uses the enums as they are.
    Ok(fs::read_to_string(written)?.replace("internal enum", "public enum"))
}
