//! Grids of costs.

use super::*;

#[test]
fn costs_are_integers_or_floats_and_need_no_board() {
    for (text, size, expected) in [
        ("1 2.0/3e0 4", "2x2", "I64([1, 2, 3, 4])"),
        ("1 2.5/inf .5", "2x2", "F64([1.0, 2.5, inf, 0.5])"),
        ("5;1,5/1000;1,000", "2x2", "F64([5.0, 1.5, 1000.0, 1.0])"),
        ("11637517/13813736", "2x8", "I64([1, 1, 6, 3, 7, 5, 1, 7, 1, 3, 8, 1, 3, 7, 3, 6])"),
        ("3/1.5/2.5/3.5", "4x1", "F64([3.0, 1.5, 2.5, 3.5])"),
        ("3/100/20/5", "4x1", "I64([3, 100, 20, 5])"),
        ("\t1\t1/\t1\t9", "2x2", "I64([1, 1, 1, 9])"),
        ("west,east/5,1/2,1/7,1", "3x2", "I64([5, 1, 2, 1, 7, 1])"),
        ("5/120", "2x1", "I64([5, 120])"),
        ("2/5 6/7 8", "2x2", "I64([5, 6, 7, 8])"),
        ("1,2,3/5,6,7", "2x3", "I64([1, 2, 3, 5, 6, 7])"),
        ("V1,V2/1,5/2,7", "2x2", "I64([1, 5, 2, 7])"),
        ("1 3/116", "1x3", "I64([1, 1, 6])"),
        (",0,1/0,1,1/1,0,1", "2x2", "I64([1, 1, 0, 1])"),
        ("0,1,2/5,6,7", "1x3", "I64([5, 6, 7])"),
        ("# metres/1 2 3", "1x3", "I64([1, 2, 3])"),
        ("1 2 3/# metres", "1x3", "I64([1, 2, 3])"),
    ] {
        let text = expand_lines(text);
        let source = create_source(text.as_bytes());
        let costs = read::read_grid(&source, None, read::Quantity::Cost, &Options::default()).unwrap();
        assert_eq!((costs.size.to_string(), format!("{:?}", costs.values)), (size.into(), expected.into()));
    }
    let (column, source) = (Board::open(2, 1).unwrap(), create_source(b"116\n138"));
    assert_eq!(
        read::read_grid(&source, Some(&column), read::Quantity::Cost, &Options::default()).unwrap().values,
        read::GridValues::I64(vec![116, 138])
    );
    for under_wall in ["nan", "#", "0.5"] {
        assert_eq!(
            read_distances(format!("1 2 {under_wall}\n3 4 5").as_bytes()).as_deref(),
            Ok("[0, 2, -1, 3, 6, 11]")
        );
    }
}

#[test]
fn missing_values_are_never_dropped() {
    for (text, message) in [
        (",,/1,1,1/1,9,1", "line 1, column 1: found a row of empty cells"),
        ("1,1,1/1,9,1/,,", "line 3, column 1: found a row of empty cells"),
        ("1;1/;/1;9", "line 2, column 1: found a row of empty cells"),
        ("\t/1\t1/1\t9", "line 1, column 1: found a row of empty cells"),
        ("\"\"/1/9", "line 1, column 1: found a row of empty cells"),
        ("# costs/,/1,1", "line 2, column 1: found a row of empty cells"),
        (",0,1/0,,/1,1,1", "line 2, column 2: found an empty cell"),
        (",0,1/0,1,1/1,,", "line 3, column 2: found an empty cell"),
        ("V1,V2,V3/1,1,/1,1,", "line 2, column 4: found an empty cell"),
        (",5,9/2,1,1/4,1,1", "line 1, column 1: found an empty cell"),
        ("NA,NA/1,1", "line 1, column 1: found \"NA\""),
    ] {
        for error in [read_costs("file", text, None), read_board_with("--wall 9", expand_lines(text).as_bytes())] {
            assert!(error.as_ref().is_err_and(|error| error.contains(message)), "{text:?}: {error:?}");
        }
    }
}

#[test]
fn every_hint_leads_to_the_expected_costs() {
    for (text, hint, corrected_text, expected) in [
        ("1,,2/3,4,5", "inf among costs", "1,inf,2/3,4,5", "2x3 [1.0, inf, 2.0, 3.0, 4.0, 5.0]"),
        (",/1,9", "inf among costs", "inf,inf/1,9", "2x2 [inf, inf, 1.0, 9.0]"),
        ("1\u{a0}500\t2/3\t4", "thousands separator", "1500\t2/3\t4", "2x2 [1500, 2, 3, 4]"),
        ("1\u{202f}500 2/3\u{202f}000 4", "thousands separator", "1500 2/3000 4", "2x2 [1500, 2, 3000, 4]"),
        ("1\u{a0}500/2\u{a0}000", "thousands separator", "2 1/1500/2000", "2x1 [1500, 2000]"),
        (
            "y,west,east/45.0,5,9/45.5,4,7",
            "rename it to index",
            "index,west,east/45.0,5,9/45.5,4,7",
            "2x2 [5, 9, 4, 7]",
        ),
        ("west,east/5,9/4,7", "remove the header line", "5,9/4,7", "2x2 [5, 9, 4, 7]"),
        (",10,50/3,5,9/7,4,7", "write index in it", "index,10,50/3,5,9/7,4,7", "2x2 [5, 9, 4, 7]"),
        (",10/3,5", "inf among costs", "inf,10/3,5", "2x2 [inf, 10.0, 3.0, 5.0]"),
        ("12/34", "\"2 1\"", "2 1/12/34", "2x1 [12, 34]"),
        ("12/34", "\"2 2\"", "2 2/12/34", "2x2 [1, 2, 3, 4]"),
        ("2/12/34", "\"2 2\"", "2 2/12/34", "2x2 [1, 2, 3, 4]"),
        ("2/12/34", "\"3 1\"", "3 1/2/12/34", "3x1 [2, 12, 34]"),
    ] {
        let error = read_costs("file", text, None).expect_err(text);
        assert!(error.contains(hint), "{text:?}: {error}");
        assert_eq!(read_costs("file", corrected_text, None).as_deref(), Ok(expected));
    }
}

#[test]
fn an_empty_outer_column_of_costs_is_not_dropped() {
    let error = read_costs("a.csv", "5,9,/4,7,", None).unwrap_err();
    assert!(error.contains("fill it (inf is a wall)") && error.contains("remove those delimiters"), "{error}");
    assert_eq!(read_costs("a.csv", "5,9,inf/4,7,inf", None).unwrap(), "2x3 [5.0, 9.0, inf, 4.0, 7.0, inf]");
    let board = Board::open(2, 2).unwrap();
    for (text, board) in
        [("5,9/4,7", None), ("5,9,/4,7,", Some(&board)), ("2 2/5,9,/4,7,", None), ("V1,V2,/5,9,/4,7,", None)]
    {
        assert_eq!(read_costs("a.csv", text, board).as_deref(), Ok("2x2 [5, 9, 4, 7]"), "{text}");
    }
    assert!(read_costs("a.tsv", "\t5\t9/\t4\t7", None).unwrap_err().contains("found an empty cell"));
}
