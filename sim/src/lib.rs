//! A layered crowd simulation on specs, to embed in a game.
