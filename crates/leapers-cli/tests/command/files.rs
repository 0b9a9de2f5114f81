//! A failed write loses no data.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use super::*;

fn run_shell(directory: &Path, script: &str) -> (i32, String) {
    let output = Command::new("bash").args(["-c", script, LEAPERS]).current_dir(directory).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

/// A directory whose only file, `out`, contains "old".
fn create_directory_with_old_file() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("out"), "old").unwrap();
    directory
}

/// Starts a long write to `out` after `prelude`, and sends `signal` once the temporary file exists.
fn signal_while_writing(directory: &Path, prelude: &str, signal: &str) -> Child {
    let script = format!("{prelude} exec $0 map 6000x6000 --from 0,0 -o out");
    let mut child = Command::new("bash").args(["-c", &script, LEAPERS]).current_dir(directory).spawn().unwrap();
    while fs::read_dir(directory).unwrap().count() < 2 {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    assert_eq!(run_shell(directory, &format!("kill -{signal} {}", child.id())).0, 0);
    child
}

#[test]
fn bad_input_or_a_failed_write_leaves_the_directory_unchanged() {
    for script in [
        "$0 map 3x3 --from 5,5 -o out",
        "ulimit -f 8; $0 map 500x500 --from 0,0 -o out",
        "ln -s new link; ulimit -f 8; $0 map 500x500 --from 0,0 -o link; status=$?; rm link; exit $status",
    ] {
        let directory = create_directory_with_old_file();
        assert_eq!(run_shell(directory.path(), script).0, 2, "{script}");
        assert_eq!(run_shell(directory.path(), "ls -A; cat out").1, "out\nold", "{script}");
    }
}

#[test]
fn a_signal_removes_the_temporary_file_and_then_terminates() {
    let directory = create_directory_with_old_file();
    assert_eq!(signal_while_writing(directory.path(), "", "TERM").wait().unwrap().signal(), Some(15));
    assert_eq!(run_shell(directory.path(), "ls -A; cat out").1, "out\nold");
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let directory = create_directory_with_old_file();
    assert!(signal_while_writing(directory.path(), "trap '' HUP;", "HUP").wait().unwrap().success());
    assert_eq!(run_shell(directory.path(), "ls -A; head -c 5 out").1, "out\n0 3 2");
}

#[test]
fn an_input_is_never_the_output() {
    for (content, arguments) in [
        ("S#G", "path in -o in"),
        ("S#G", "path - -o ./in <in"),
        ("S#G", "path in -o link"),
        ("1,2", "map 1x2 --from 0,0 --cost in -o in"),
        ("0 0 0 0", "distance 1x2 --pairs in -o in"),
        ("1\n1\n0 0\n0 0", "check poj-1915 --input in -o in -- true"),
        ("P1 1 1 0", "map ros.yaml --from 0,0 -o in"),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let resolve_path = |name| directory.path().join(name);
        fs::write(resolve_path("in"), content).unwrap();
        fs::write(resolve_path("ros.yaml"), "image: in\nfree_thresh: 0.2\noccupied_thresh: 0.6").unwrap();
        symlink("in", resolve_path("link")).unwrap();
        let (status, output_text) = run_shell(directory.path(), &format!("$0 {arguments}"));
        assert!(status == 2 && output_text.contains("would replace an input"), "{arguments}: {output_text}");
        assert_eq!(fs::read_to_string(resolve_path("in")).unwrap(), content);
    }
}

#[test]
fn a_symlink_resolves_to_a_new_file_or_a_stream() {
    let script = "ln -s /dev/stdout stream; $0 map 1x1 --from 0,0 -o stream >>out; \
                  ln -s new link; $0 map 1x2 --from 0,0 -o link; cat out new";
    assert_eq!(run_shell(create_directory_with_old_file().path(), script), (0, "old0\n0 -1\n".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_out_of_memory_is_an_error_and_leaves_no_temporary_file() {
    for kibibytes in (79_000..=175_000).step_by(8000) {
        let directory = create_directory_with_old_file();
        let (status, output_text) = run_shell(
            directory.path(),
            &format!("ulimit -v {kibibytes}; $0 map 4000x4000 --from 0,0 --format png -o out"),
        );
        assert!(status == 0 || status == 2 && output_text.contains("out of memory"), "{kibibytes}: {output_text}");
        assert_eq!(run_shell(directory.path(), "ls -A").1, "out\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_of_a_small_field_allocates_no_board_sized_array() {
    for board in ["20000x20000", "20000x20000 --wrap both", "1000000000x1000000000", "inf"] {
        let script = format!("ulimit -v 300000; $0 map {board} --from 0,0 --within 5 -o w.png");
        assert_eq!(run_shell(create_directory_with_old_file().path(), &script), (0, String::new()), "{board}");
    }
}

#[test]
fn a_signal_stops_a_check_and_then_terminates() {
    let directory = tempfile::tempdir().unwrap();
    let start_marker_file = directory.path().join("started");
    let solution = ["sh", "-c", "touch \"$0\"; exec sleep 60", start_marker_file.to_str().unwrap()];
    let mut check = Command::new(LEAPERS);
    let mut child = check.args(["check", "knightl", "--time-limit", "60", "--"]).args(solution).spawn().unwrap();
    while !start_marker_file.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    assert_eq!(run_shell(directory.path(), &format!("kill -TERM {}", child.id())).0, 0);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("file");
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file", directory.path().join("link.csv")).unwrap();
    assert_eq!(run_cli_in(directory.path(), "map 1x2 --from 0,0 -o link.csv", "").status, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), "0,-1\n");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_exits_without_an_error_message() {
    assert_eq!(
        run_shell(get_workspace_root(), "set -o pipefail; $0 map 900x900 --from 0,0 | head -c 3"),
        (0, "0 3".into())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_insufficient_memory_are_errors() {
    for (script, message) in [
        ("$0 map 9x9 --from 0,0 >/dev/full", "No space left"),
        ("ulimit -v 300000; $0 map 20000x20000 --from 0,0", "out of memory"),
        ("ulimit -v 300000; $0 path inf --from 0,0 --to 0,99999999 --piece king", "out of memory"),
    ] {
        let (status, output_text) = run_shell(get_workspace_root(), script);
        assert!(status == 2 && output_text.contains(message), "{script}: {output_text}");
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    for (arguments, expected_status) in [
        ("check knightl -- false", 1),
        ("check knightl --format json -- false", 1),
        ("distance 3x3 --piece knight --from 0,0 --to 1,1", 1),
        ("count 3x3 --piece knight --from 0,0 --to 1,1", 1),
        ("path 3x3 --piece knight --from 0,0 --to 1,1 --format json", 1),
        ("path 3x3 --piece knight --from 0,0 --to 1,1 --format png", 1),
        ("bridge 3x3 --piece knight --from 0,0 --to 1,1 --format json", 1),
        ("distance 3x3 --piece knight --from 0,0 --to 1,2", 0),
        ("map 300x300 --piece knight --from 0,0 --format png", 0),
        ("map 300x300 --piece knight --from 0,0 --format gif", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(LEAPERS).args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(expected_status), "{arguments}: {output:?}");
    }
}

#[test]
fn an_unsupported_extension_is_rejected_and_each_hint_works() {
    let directory = tempfile::tempdir().unwrap();
    let run_map =
        |options: &str| run_cli_in(directory.path(), &format!("map 1x2 --piece king --from 0,0 {options}"), "");
    let read_file = |name: &str| fs::read(directory.path().join(name)).unwrap();
    for name in ["a.jpg", "b.JPEG", "a.pdf", "a.Xlsx", "a.npz", "a.csv.gz", "a.html"] {
        let result = run_map(&format!("-o {name}"));
        let hint = "use one of .txt, .json, .csv, .npy, .tif, .png, .svg, .gif, or add --format text";
        assert!(result.status == 2 && result.stderr.contains(hint), "{result:?}");
        assert!(!directory.path().join(name).exists());
        assert_eq!(run_map(&format!("-o {name} --format text")).status, 0);
        assert_eq!(read_file(name), b"0 1\n");
    }
    for name in ["a.txt", "a.out", "a.dat", "a", "a.", "a.unknown", "pdf"] {
        assert_eq!(run_map(&format!("-o {name}")).status, 0);
        assert_eq!(read_file(name), b"0 1\n");
    }
    for (format, signature) in
        [("json", "{"), ("csv", "0,1"), ("npy", "NUMPY"), ("png", "PNG"), ("svg", "<svg"), ("gif", "GIF8")]
    {
        assert_eq!(run_map(&format!("-o a.{format}")).status, 0);
        assert!(String::from_utf8_lossy(&read_file(&format!("a.{format}"))).contains(signature), "{format}");
    }
    let result = run_cli_in(directory.path(), "check knightl -o report.pdf -- true", "");
    assert!(result.status == 2 && result.stderr.contains("use one of .txt, .json, or add"), "{result:?}");
}
