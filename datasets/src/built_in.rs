//! The data files that are compiled into the binary, from this crate's `data` folder.

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../data/", $path)))),*]
    };
}

/// Each file's path within `data`, and its text. `throng init` writes them all.
#[rustfmt::skip]
pub(crate) const FILES: &[(&str, &str)] = embed![
    // Scenarios: each is a built-in, named by its file.

    // Behaviours and trees, under `behaviours/`.

];
