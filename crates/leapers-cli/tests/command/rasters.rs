//! The Python tests check the files that GDAL writes and reads.

use super::terrain::create_files;
use super::*;

const HEADER: &str = "ncols 3/nrows 2/xllcorner 100/yllcorner 200/cellsize 10/NODATA_value -9/";

fn create_rasters() -> tempfile::TempDir {
    let point = |x| format!(r#"{{"type":"Feature","geometry":{{"type":"Point","coordinates":[{x},215]}}}}"#);
    create_files(&[
        ("cost.asc", &format!("{HEADER}1 3 1/1 -9 1")),
        ("shifted.asc", &format!("{}1 1 1/1 1 1", HEADER.replace("100", "105"))),
        ("points.geojson", &format!(r#"{{"type":"FeatureCollection","features":[{},{}]}}"#, point(105), point(125))),
        ("points.csv", "name,Y,X/\"a, b\",215,105/c,215,125"),
        ("line.geojson", r#"{"type":"LineString","coordinates":[[105,215],[125,215]]}"#),
    ])
}

#[test]
fn every_form_of_an_ascii_grid_gives_the_same_map() {
    let grids = [
        format!("{HEADER}1 3 1/1 -9 1"),
        format!("\u{feff}{HEADER}1 3 1/1 -9 1/").replace('/', "\r\n").to_uppercase(),
        "NROWS 2/NCOLS 3/XLLCENTER 105/YLLCENTER 205/DX 10,0/DY 10/1,0 3 1 1/-9999 1".into(),
    ];
    for grid in grids {
        assert_output("map --cost - --from-xy 101,219 --cut-corners none", &grid, 0, "0 20 40/10 -1 50/");
    }
}

#[test]
fn points_are_read_from_each_kind_of_file() {
    let directory = create_rasters();
    for name in ["points.geojson", "points.csv"] {
        let run =
            |arguments: &str| run_cli_in(directory.path(), &format!("{arguments} {name} --cost cost.asc"), "").stdout;
        assert_eq!(run("matrix --sites"), "0,40\n40,0\n");
        assert_eq!(run("map --within 15 --layer nearest --to-file"), "0 -1 1\n0 -1 1\n");
    }
}

#[test]
fn a_written_geotiff_has_the_values_and_the_grid() {
    let directory = create_rasters();
    let run = |arguments: &str| run_cli_in(directory.path(), arguments, "");
    assert_eq!(run("map --cost cost.asc --cut-corners none --from 0,0 -o time.tif").status, 0);
    assert_eq!(
        run("map --cost time.tif --zero-cost free --piece 4-way --from-xy 105,215").stdout,
        "0 20 60\n10 -1 110\n"
    );
}

#[test]
fn a_snapped_path_is_written_through_the_centers() {
    let result = run_cli_in(
        create_rasters().path(),
        "path --cost cost.asc --from-xy 112,205 --snap 7 --to 0,0 --format geojson",
        "",
    );
    let feature = &serde_json::from_str::<serde_json::Value>(&result.stdout).unwrap()["features"][0];
    assert_eq!(feature["geometry"]["coordinates"].to_string(), "[[105.0,205.0],[105.0,215.0]]");
    assert_eq!(feature["properties"]["distance"], 10.0);
}

#[test]
fn a_ros_map_takes_metres_and_counts_squares() {
    let description = "image: map.pgm/resolution: 0.5/origin: [-1.0, 2, 0.0]/occupied_thresh: 0.65/free_thresh: 0.2";
    let directory = create_files(&[("map.yaml", description), ("map.pgm", "P2 3 2 255/254 254 254/0 0 254")]);
    assert_eq!(run_cli_in(directory.path(), "distance map.yaml --from-xy -0.9,2.9 --to-xy 0.4,2.1", "").stdout, "3\n");
}

#[test]
fn invalid_rasters_and_points_are_rejected() {
    let directory = create_rasters();
    for (arguments, input, message) in [
        ("map --cost cost.asc --from-xy 0,0", "", "spans x 100 to 130 and y 200 to 220"),
        ("map --cost cost.asc --to-xy 115,205", "", "give --snap"),
        ("map --cost cost.asc --to-xy 115,205 --snap 9", "", "no open square is within 9 map units"),
        ("map --cost cost.asc --to 0,0 --snap 9", "", "--snap applies only"),
        ("map --cost cost.asc --to-file line.geojson", "", "feature 0: found \"LineString\""),
        ("map --cost cost.asc --to-file -", "x,y\n105,215\n9,9", "line 3, column 1: the point 9,9 is outside"),
        ("map --cost cost.asc --to-file -", "105.5,215.5", "must name the columns x and y"),
        ("map --cost cost.asc --to 0,0 --band 2", "", "no raster with a band 2"),
        ("map --cost cost.asc --elevation shifted.asc --max-climb 1 --to 0,0", "", "like the other raster"),
        ("map cost.asc --to 0,0", "", "give the file as --cost or --elevation"),
        ("map --cost - --to 0,0", &format!("{HEADER}1 1 1/1").replace('/', "\n"), "there are only 4"),
        ("map --cost - --to 0,0", "ncols 2000000000 nrows 2000000000", "2^31 - 1"),
        ("map 3x3 --from-xy 1,1", "", "no map coordinates"),
        ("path 3x3 --from 0,0 --to 1,2 --format geojson", "", "no map coordinates"),
    ] {
        let result = run_cli_in(directory.path(), arguments, input);
        assert!(result.status == 2 && result.stderr.contains(message), "{arguments}: {result:?}");
    }
}
