//! NumPy arrays as boards and as costs.

mod common;

use common::{create_source, read_board, read_board_with};
use leapers::{Board, Square};
use leapers_formats::Interface;
use leapers_formats::read::{self, GridValues, Options};

/// Encodes an array of 2x3.
fn encode_npy(dtype: &str, fortran_order: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': (2, 3), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn an_array_is_a_board_by_its_values() {
    let gray_levels = encode_npy("|u1", "False", &[254, 205, 0, 0, 254, 254]);
    let error = read_board(&gray_levels).unwrap_err();
    assert!(error.contains("found 254 at (0,0) among the values 0, 205, 254") && error.contains("--open"), "{error}");
    assert_eq!(read_board_with("--open 254", &gray_levels).unwrap(), ".##/#..");
    let encode_floats = |values: [f32; 6]| encode_npy("<f4", "False", values.map(f32::to_le_bytes).as_flattened());
    assert_eq!(read_board(&encode_floats([1.0, 0.0, 1.0, 1.0, 1.0, 0.0])).unwrap(), ".#./..#");
    assert_eq!(read_board_with("--wall 0.1", &encode_floats([0.1, 0.2, 0.0, 1.0, 0.1, 9.0])).unwrap(), "#../.#.");
    assert!(read_board_with("--wall 0", &encode_floats([f32::NAN; 6])).unwrap_err().contains("found NaN at (0,0)"));
}

#[test]
fn a_start_on_a_wall_gets_the_opposite_convention_as_a_hint() {
    let array = encode_npy("|u1", "False", &[0, 1, 0, 0, 0, 0]);
    let file = read::read_board(&create_source(&array), &Options::default()).unwrap();
    let error =
        file.check_endpoint(Square::new(0, 0), leapers::Endpoint::Start, Interface::Command).unwrap_err().to_string();
    assert!(error.starts_with("the start (0,0) is on a wall") && error.ends_with("--wall 1"), "{error}");
    assert_eq!(read_board_with("--wall 1", &array).unwrap(), ".#./...");
}

#[test]
fn a_list_that_matches_no_element_is_an_error() {
    let array = encode_npy("|u1", "False", &[0, 255, 0, 0, 0, 0]);
    let error = read_board_with("--wall 1", &array).unwrap_err();
    assert!(error.contains("the values 0, 255") && error.ends_with("--open ..inf"), "{error}");
    assert_eq!(read_board_with("--open ..inf", &array).unwrap(), ".../...");
    assert_eq!(read_board_with("--wall 1", &encode_npy("|u1", "False", &[0; 6])).unwrap(), ".../...");
}

#[test]
fn an_array_of_costs_is_integer_or_float_by_its_type() {
    let read_values = |bytes: &[u8]| {
        read::read_grid(&create_source(bytes), None, read::Quantity::Cost, &Options::default()).unwrap().values
    };
    let integers = encode_npy(">i2", "True", [1i16, 4, 2, 0, 3, 600].map(i16::to_be_bytes).as_flattened());
    assert_eq!(read_values(&integers), GridValues::I16(vec![1, 2, 3, 4, 0, 600]));
    let float_values = [1.0, 0.5, f64::INFINITY, 2.0, 3.0, 4.0];
    assert_eq!(
        read_values(&encode_npy("<f8", "False", float_values.map(f64::to_le_bytes).as_flattened())),
        GridValues::F64(float_values.into())
    );
    let (board, source) = (Board::open(2, 3).unwrap(), create_source(&integers));
    let error =
        read::add_layers(Some(board.into()), None, Some(source), &Options::default()).err().unwrap().to_string();
    assert!(error.starts_with("file: found the cost 0 at (1,1)"), "{error}");
}
