//! End-to-end tests of the `leapers` binary.

#[cfg(unix)]
mod check;
mod defaults;
mod examples;
#[cfg(unix)]
mod files;
mod generate;
#[cfg(unix)]
mod injected_bugs;
mod layers;
mod matrix;
mod movement;
mod pictures;
mod queries;
mod rasters;
mod solve;
#[cfg(unix)]
mod sources;
mod terrain;
#[allow(dead_code, reason = "it is compiled separately, and declared here so that lints cover it")]
mod test_solution;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const LEAPERS: &str = env!("CARGO_BIN_EXE_leapers");

fn get_workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

#[derive(Debug)]
struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

fn run_cli_in(directory: &Path, arguments: &str, input: &str) -> CommandOutput {
    let tokens = shlex::split(arguments).unwrap();
    let mut command = Command::new(LEAPERS);
    command.args(tokens.iter().map(|token| if token == "leapers" { LEAPERS } else { token })).current_dir(directory);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    CommandOutput { status: output.status.code().unwrap(), stdout, stderr }
}

/// In `input`, `/` ends a line.
fn run_cli(arguments: &str, input: &str) -> CommandOutput {
    run_cli_in(get_workspace_root(), arguments, &input.replace('/', "\n"))
}

#[track_caller]
fn assert_output(arguments: &str, input: &str, status: i32, expected_output: &str) {
    let result = run_cli(arguments, input);
    assert_eq!(
        (result.status, result.stdout, result.stderr),
        (status, expected_output.replace('/', "\n"), String::new()),
        "{arguments}"
    );
}

#[track_caller]
fn assert_rejected(arguments: &str, input: &str, message: &str) {
    let result = run_cli(arguments, input);
    assert!(
        result.status == 2 && result.stdout.is_empty() && result.stderr.contains(message),
        "{arguments} < {input}: {result:?}"
    );
}

/// Returns the names of the entries of `directory`, sorted.
fn list_file_names(directory: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
