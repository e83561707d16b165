//! The table of languages, and where their toolchains are on this host.
