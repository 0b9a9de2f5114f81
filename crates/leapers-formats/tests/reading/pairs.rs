//! Files of pairs of squares.

use super::*;

#[test]
fn pairs_are_read_from_lists_data_frames_and_scenarios() {
    for text in [
        "0 1 2 3",
        "0,1;2,3",
        "0,1 2,3",
        "0 1\t\t2 3",
        "\t0\t1\t2\t3",
        "r1,c1,r2,c2/0,1,2,3",
        "r0 c0 r1 c1/0 1 2 3",
        ",start_col,start_row,goal_col,goal_row/0,1,0,3,2",
        "id;From Row;From Col;To Row;To Col;note/7;0;1;2;3;a note",
        r#""","V1","V2","V3","V4"/"1",0,1,2,3"#,
        r#""V1" "V2" "V3" "V4"/"1" 0 1 2 3"#,
        "column_0,column_1,column_2,column_3/0,1,2,3",
        r#"goal,start/"2,3","0,1""#,
        "# r1 c1 r2 c2/0 1 2 3",
        "0 1 2 3/# the end",
        ",0,1,2,3/0,0,1,2,3",
        "version 1/7\tmy map.map\t4\t3\t1\t0\t3\t2\t2.82843",
    ] {
        assert_eq!(read_pairs(expand_lines(text).as_bytes()).as_deref(), Ok("(0,1)(2,3)"), "{text}");
    }
    let error =
        read::read_pairs(&create_source(b"version 1\n0 m 4 3 0 0 0 0 0"), Some(Size { rows: 4, cols: 3 }), |_| Ok(()));
    assert!(error.unwrap_err().to_string().contains("a map of 3x4, but the board is 4x3"));
}

#[test]
fn every_hint_leads_to_the_expected_pairs() {
    for (text, hint, corrected_text, expected) in [
        ("x1,y1,x2,y2/1,0,3,2", "rename them", "c1,r1,c2,r2/1,0,3,2", "(0,1)(2,3)"),
        ("0,1,2,3/0,0,7,7", "header=False", "0,0,7,7", "(0,0)(7,7)"),
        ("0,1,2,3/0,0,7,7", "r1,c1,r2,c2", "r1,c1,r2,c2/0,1,2,3/0,0,7,7", "(0,1)(2,3)(0,0)(7,7)"),
    ] {
        let error = read_pairs(expand_lines(text).as_bytes()).expect_err(text);
        assert!(error.contains(hint), "{text:?}: {error}");
        assert_eq!(read_pairs(expand_lines(corrected_text).as_bytes()).as_deref(), Ok(expected));
    }
}

#[test]
fn pairs_accept_chess_names() {
    let read = |text, size| read::read_pairs(&create_text_source("file", text), size, |pairs| Ok(pairs.to_vec()));
    let size = Some(Size { rows: 8, cols: 8 });
    for text in ["a1 h8", "A1,H8", "from,to/a1,h8", "# moves/a1\th8"] {
        assert_eq!(read(text, size).unwrap(), [[Square::new(7, 0), Square::new(0, 7)]], "{text}");
    }
    assert!(read("a1 h8/a1 i9", size).unwrap_err().to_string().contains("line 2, column 4: i9 is off the 8x8 board"));
    assert!(read("a1 h8", None).unwrap_err().to_string().contains("chess names need a board"));
}
