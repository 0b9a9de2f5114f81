use super::*;

#[test]
fn every_form_of_sites_gives_the_same_matrix() {
    for sites in ["0 0/1 2", "0,0/1,2/", "0\t0/1\t2", "a3/c2", "name,col,row/A,0,0/B,2,1", ",0,1/0,0,0/1,1,2"] {
        assert_output("matrix 3x4 --sites - --piece 4-way", sites, 0, "0,3/3,0/");
    }
}

#[test]
fn each_row_of_the_matrix_is_a_start() {
    let arguments = "matrix 1x3 --sites - --moves 0,1";
    assert_output(&format!("{arguments} --format csv"), "0 0/0 2", 0, "0,2/-1,0/");
    let arguments = &format!("{arguments} --format json");
    assert_output(arguments, "0 0/0 2", 0, r#"{"rows":2,"cols":2,"distances":[[0,2],[-1,0]]}/"#);
    assert_output(arguments, "", 0, r#"{"rows":0,"cols":0,"distances":[]}/"#);
}

#[test]
fn npy_output_has_the_shape_and_the_distances() {
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(run_cli_in(directory.path(), "matrix inf --sites - -o matrix.npy", "0 0\n1 1").status, 0);
    let bytes = std::fs::read(directory.path().join("matrix.npy")).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("i8', 'fortran_order': False, 'shape': (2, 2)"));
    assert_eq!(bytes[128..], [0i64, 2, 2, 0].map(i64::to_ne_bytes).concat());
}

#[test]
fn invalid_sites_are_rejected_with_their_line() {
    for (sites, message) in [
        ("0 0/0 4", "line 2, column 1: the square (0,4) is on a wall"),
        ("row,col/0,0/9,99", "line 3, column 1: the square (9,99) is off"),
        ("0 0/1", "line 2, column 1: found only 1 of 2 values"),
        ("0 0 1", "line 1, column 5: found more than 2 values"),
        ("x,y/0,0", "such as row,col"),
    ] {
        assert_rejected("matrix examples/maze.txt --piece king --sites -", sites, message);
    }
}
