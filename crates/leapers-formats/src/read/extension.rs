//! The file name extensions that select a text format.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extension {
    Csv,
    Tsv,
    Yaml,
    Scenario,
    /// The content selects the format. This includes `.map`, which is also used for character maps.
    Other,
}

impl Extension {
    pub fn from_name(name: &str) -> Self {
        match get_lowercase_extension(name).as_str() {
            "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "yaml" | "yml" => Self::Yaml,
            "scen" => Self::Scenario,
            _ => Self::Other,
        }
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }
}

pub(super) fn get_extension(name: &str) -> &str {
    Path::new(name).extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub(super) fn get_lowercase_extension(name: &str) -> String {
    get_extension(name).to_ascii_lowercase()
}
