//! Throng as a C library. `include/throng.h` and the C# declarations are generated from these
//! sources, doc comments included, by `cargo generate-bindings`.
//!
//! Each function checks its arguments, changes axes, and makes one call to the Rust API. Its safety
//! contract is the rules at the top of the header, which `rules.txt` holds.

#![expect(unsafe_code, reason = "this is the boundary with C")]
#![expect(non_camel_case_types, reason = "types have their C names, so one search finds every use")]

mod agents;
mod boundary;
mod callbacks;
mod control;
mod events;
mod inspect;
mod level;
mod measure;
mod options;
mod orders;
mod places;
mod pointers;
mod setup;
mod simulation;
mod space;
mod vehicles;
#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "measure"))]
mod web;
mod world;
