//! The option syntax of the command and of Python, for error messages that suggest an option.

use leapers::Endpoint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interface {
    #[default]
    Command,
    Python,
}

impl Interface {
    /// `--wall`, or `wall=`.
    pub fn format_option(self, name: &str) -> String {
        match self {
            Self::Command => format!("--{}", name.replace('_', "-")),
            Self::Python => format!("{name}="),
        }
    }

    /// `--wall 1`, or `wall="1"`.
    pub fn format_assignment(self, name: &str, value: &str) -> String {
        match self {
            Self::Command => format!("{} {value}", self.format_option(name)),
            Self::Python => format!("{name}={value:?}"),
        }
    }

    /// `--nodata=-1`, or `nodata=-1`.
    pub fn format_number_assignment(self, name: &str, value: f64) -> String {
        format!("{}{name}={value}", if self == Self::Command { "--" } else { "" })
    }

    /// The option that sets `endpoint`.
    pub fn format_endpoint_option(self, endpoint: Endpoint) -> &'static str {
        match (self, endpoint) {
            (Self::Command, Endpoint::Start) => "--from R,C",
            (Self::Command, Endpoint::Goal) => "--to R,C",
            (Self::Python, Endpoint::Start) => "start=(row, column)",
            (Self::Python, Endpoint::Goal) => "goal=(row, column)",
        }
    }
}
