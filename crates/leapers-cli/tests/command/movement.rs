//! `--lengths`, `--walk`, `--pay`, `--wrap`, multiple endpoints, and boards too large to store.

use super::*;

const MOVING_AI: &str = "type octile/height 3/width 3/map/.@./.../...";

#[test]
fn each_movement_option_affects_the_output() {
    for (arguments, input, status, expected_output) in [
        ("map 2x3 --from 0,0 --piece king --lengths 2,3", "", 0, "0 2 4/2 3 5/"),
        ("map 2x2 --from 0,0 --piece king --lengths euclidean", "", 0, "0 1/1 1.4142135623730951/"),
        ("map 1x3 --from 0,1 --moves '0,1 0,-1' --lengths 5,0.5", "", 0, "0.5 0 5/"),
        ("map 2x2 --from 0,0 --piece hex", "", 0, "0 1/1 2/"),
        ("map - --piece rook", "S..#.", 0, "0 1 1 -1 -1/"),
        ("map 1x4 --from 0,0 --piece 4-way --wrap cols", "", 0, "0 1 2 1/"),
        ("map 1x4 --from 0,0 --piece 4-way --wrap rows", "", 0, "0 1 2 3/"),
        ("distance - --piece horse", "S#./..G", 1, "-1/"),
        ("distance - --piece king --walk --from 0,0 --to 2,2", "..#/.#./#..", 1, "-1/"),
        ("distance - --from 0,0 --to 0,2", MOVING_AI, 0, "4/"),
        ("distance - --from 1,0 --to 2,2", MOVING_AI, 0, "2.414213562373095/"),
        ("distance - --from 1,0 --to 2,2 --lengths 2,3", MOVING_AI, 0, "5/"),
        ("map --cost - --from 0,0 --piece wazir", "1 2 4", 0, "0 2 6/"),
        ("map --cost - --to 0,0 --piece wazir", "1 2 4", 0, "0 1 3/"),
        ("map --cost - --from 0,0 --piece wazir --pay mean --within 4.4", "1 2 4", 0, "0 1.5 -1/"),
        ("map --cost - --from 0,0 --piece wazir --format csv", "1 0.1 inf 1", 0, "0,0.1,-1,-1/"),
        ("map 1x3 --to 0,1 --moves 0,1", "", 0, "1 0 -1/"),
        ("map - --to G --piece wazir", "S.G", 0, "2 1 0/"),
        ("distance 1x9 --from 0,0 --from 0,5 --to 0,8 --to 0,3 --piece king", "", 0, "2/"),
        ("path - --piece king", "S...GS..G", 0, "0,5/0,4/"),
        ("distance --cost examples/costs.csv --pairs - --piece wazir", "0 0 1 1/1 1 0 0", 0, "6/2/"),
        ("distance 1x3 --pairs - --moves 0,1 --lengths 0.25", "0 0 0 2/0 1 0 0", 0, "0.5/-1/"),
        ("count 3x3 --from 0,0 --to 1,2 --piece king --lengths 2,3", "", 0, "2/"),
    ] {
        assert_output(arguments, input, status, expected_output);
    }
}

#[test]
fn json_output_contains_weighted_distances() {
    for (arguments, input, expected_output) in [
        ("map --cost - --from 0,0 --piece king", "1 .5 inf", r#"{"rows":1,"cols":3,"distances":[[0,0.5,-1]]}"#),
        (
            "map inf --from -3,5 --moves 0,1 --within 2.5",
            "",
            r#"{"rows":1,"cols":3,"origin":[-3,5],"distances":[[0,1,2]]}"#,
        ),
        (
            "path 1x2 --from 0,0 --to 0,1 --moves 0,1 --lengths 1.5",
            "",
            r#"{"jumps":1,"cost":1.5,"path":[[0,0],[0,1]]}"#,
        ),
        ("distance 1x2 --from 0,0 --to 0,1 --moves 0,1 --lengths 1e-9", "", r#"{"distance":1e-9}"#),
        ("distance 1x2 --pairs - --moves 0,1 --lengths 1.5", "0 0 0 1/0 1 0 0", r#"{"distances":[1.5,-1]}"#),
        ("count --cost - --from 0,0 --to 1,1 --piece wazir", "1 2/3 4", r#"{"cost":6,"count":"1"}"#),
    ] {
        assert_output(&format!("{arguments} --format json"), input, 0, &format!("{expected_output}/"));
    }
}

#[test]
fn float_distances_in_npy_are_float64_with_infinity() {
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(run_cli_in(directory.path(), "map --cost - --from 0,0 --piece king -o out.npy", "1 .5 inf").status, 0);
    let bytes = std::fs::read(directory.path().join("out.npy")).unwrap();
    assert!(String::from_utf8_lossy(&bytes[..128]).contains("f8', 'fortran_order': False, 'shape': (1, 3)"));
    assert_eq!(bytes[128..], [0.0, 0.5, f64::INFINITY].map(f64::to_ne_bytes).concat());
}

#[test]
fn tie_breaking_keeps_a_king_path_in_one_row() {
    let row: String = (0..9).map(|column| format!("4,{column}/")).collect();
    let directory = tempfile::tempdir().unwrap();
    let board = directory.path().join("board");
    std::fs::write(&board, "#........\n".to_owned() + &".........\n".repeat(8)).unwrap();
    let arguments = format!("path '{}' --from 4,0 --to 4,8 --piece king", board.display());
    assert_output(&arguments, "", 0, &row);
    assert_output(&format!("{arguments} --cost -"), &"111111111/".repeat(9), 0, &row);
}

#[test]
fn short_range_queries_succeed_on_huge_boards() {
    assert_output("distance 1000000000x2 --from 0,0 --to 4,0 --piece knight+0,1", "", 0, "2/");
    assert_output("distance 50000x50000 --from 0,0 --to 1,30000 --piece 1,30000", "", 0, "1/");
    assert_output("distance inf --from 0,0 --to 1,1 --piece knight+0,1", "", 0, "2/");
    assert_output("count inf --from 0,0 --to 1,1", "", 0, "2/");
}

#[test]
fn an_invalid_rule_or_cost_is_rejected_with_a_hint() {
    for (arguments, input, message) in [
        ("map 3x3 --from 0,0 --piece king --lengths 2", "", "expected 2: one for each size"),
        ("map 3x3 --from 0,0 --lengths -1", "", "above 0"),
        ("map 3x3 --from 0,0 --piece rook --walk", "", "remove it"),
        ("map 3x3 --from 0,0 --pay double", "", "landing or mean"),
        ("map 3x3 --from 0,0 --within -1", "", "0 or more"),
        ("map 3x3 --from 0,0 --to 1,1", "", "cannot be used with"),
        ("map inf --from 0,0 --within 1 --wrap both", "", "no edges"),
        ("map --from 0,0", "", "BOARD"),
        ("map --cost - --from 0,0", "1 .5/nan 1", "line 2, column 1: found the cost NaN at (1,0)"),
        ("map --cost - --from 0,0", "1 0", "to make this square a wall, write inf here"),
        ("map --cost - --from 0,0 --piece king", "inf 1", "the start (0,0) is on a wall"),
        ("distance --cost - --pairs - --piece king", "1 1", "only one file"),
        ("count 3x3 --from 0,0 --to 1,1 --piece octile", "", "use integer lengths"),
        ("count 3x3 --from 0,0 --to 1,1 --to 2,2", "", "give --to once"),
        ("bridge - --wrap cols", "S~G", "does not support"),
    ] {
        assert_rejected(arguments, input, message);
    }
}
