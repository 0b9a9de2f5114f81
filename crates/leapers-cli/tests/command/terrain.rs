use super::*;

/// A directory with these files, in whose content `/` ends a line.
pub fn create_files(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text.replace('/', "\n")).unwrap());
    directory
}

#[test]
fn a_long_move_pays_for_its_line() {
    let arguments = "distance --cost - --from 0,0 --to 1,2 --piece knight --pay mean";
    assert_output(arguments, "1 1000 1/1 1000 1", 0, "1/");
    assert_output(&format!("{arguments} --walk"), "1 1000 1/1 1000 1", 0, "500.5/");
}

#[test]
fn a_corner_rule_overrides_that_of_the_name() {
    for (options, one_wall, two_walls) in [
        ("", "1.4142135623730951", "-1"),
        ("--cut-corners none", "2", "-1"),
        ("--cut-corners both", "1.4142135623730951", "1.4142135623730951"),
        ("--walk=false", "1.4142135623730951", "1.4142135623730951"),
    ] {
        for (board, expected) in [("S#/.G", one_wall), ("S#/#G", two_walls)] {
            assert_eq!(
                run_cli(&format!("distance - --piece terrain {options}"), board).stdout.trim(),
                expected,
                "{options}"
            );
        }
    }
}

#[test]
fn spacing_and_zero_costs_set_the_distance() {
    assert_output("distance 2x2 --piece terrain --spacing 3,4 --from 0,0 --to 1,1", "", 0, "5/");
    assert_output("map --cost - --piece 4-way --from 0,0 --zero-cost free", "1 0 0 2", 0, "0 0 0 2/");
    assert_output("map --cost - --piece 4-way --from 0,0 --zero-cost wall", "1 1 0 2", 0, "0 1 -1 -1/");
    assert_output("map --cost - --piece 4-way --from 0,0 --nodata -9", "1 1 -9 2", 0, "0 1 -1 -1/");
}

#[test]
fn uphill_differs_from_downhill() {
    let directory = create_files(&[("slopes.csv", "slope,factor/-1,1/0,2/1,6")]);
    let run =
        |options: &str| run_cli_in(directory.path(), &format!("map --elevation - {options}"), "0,1,2\n0,1,2\n").stdout;
    let options = "--moves '0,1 0,-1' --lengths euclidean";
    assert_eq!(run(&format!("{options} --slope-cost slopes.csv --from 0,1")), "1 0 6\n-1 -1 -1\n");
    assert_eq!(run(&format!("{options} --slope-cost -1:1,0:2,1:6 --to 0,1")), "6 0 1\n-1 -1 -1\n");
    assert_eq!(run("--piece 4-way --max-climb 0.5 --from 0,1"), "1 0 -1\n2 1 -1\n");
    assert_eq!(run("--piece 4-way --max-drop 0 --from 0,1"), "-1 0 1\n-1 1 2\n");
}

#[test]
fn every_form_of_links_gives_the_same_map() {
    for links in [
        "0 0 0 4 2",
        "0,0,0,4,2/",
        "0,0 0,4 2",
        "a1 e1 2",
        "cost,r1,c1,r2,c2/2,0,0,0,4",
        "0;0;0;4;2,0",
        "# ferry/0\t0\t0\t4\t2",
    ] {
        assert_output("map 1x6 --piece 4-way --from 0,0 --links -", links, 0, "0 1 2 3 2 3/");
    }
    assert_output("map 2x2 --piece 4-way --from 0,0 --blocked-moves -", "0 0 0 1", 0, "0 3/1 2/");
    assert_output("map 2x2 --piece 4-way --to 0,0 --blocked-moves -", "0 0 0 1", 0, "0 1/1 2/");
}

#[test]
fn invalid_terrain_is_rejected_with_its_value() {
    for (arguments, input, message) in [
        ("examples/maze.txt --piece king --links -", "0 0 0 1 1/0 0 0 4 1", "line 2, column 1: (0,4) is a wall"),
        ("3x3 --links -", "0 0 1 1 0", "found the cost 0"),
        ("3x3 --links -", "0 0 1 1", "expected R1 C1 R2 C2 COST"),
        ("3x3 --blocked-moves -", "0 0 9 9", "line 1, column 1: the square (9,9) is off"),
        ("3x3 --piece terrain --max-climb 1 --elevation -", "5 6/7 8", "2x2 heights, expected 3x3"),
        ("--piece terrain --elevation -", "5 6/7 8", "`elevation` needs a piece that uses it"),
        ("--piece terrain --max-climb 1 --elevation -", "0,1,2/5,9,6/4,4,7", "first row that counts 0,1,2"),
        ("3x3 --piece terrain --slope-cost tobler", "", "`slope_cost` needs a board with an `elevation`"),
        ("3x3 --piece terrain --slope-cost -", "1 2/0 1", "line 2, column 1: found the slope 0 after 1"),
        ("3x3 --piece king --spacing 1,2", "", "`spacing` needs Euclidean lengths"),
        ("3x3 --piece king --cut-corners one", "", "`cut_corners` needs a piece that walks"),
        ("--piece king --cost -", "1 0 1", "--zero-cost wall or --zero-cost free"),
        ("3x3 --zero-cost wall", "", "applies only to costs"),
        ("3x3 --nodata 1", "", "applies only to a raster"),
    ] {
        assert_rejected(&format!("map --from 0,0 {arguments}"), input, message);
    }
}
