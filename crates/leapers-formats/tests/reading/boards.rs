//! Maps and grids of walls.

use super::*;

/// Each row has the options, the file, and its board. `/` ends a line.
#[track_caller]
fn assert_boards(rows: &[(&str, &str, &str)]) {
    for &(options, text, expected) in rows {
        assert_eq!(
            read_board_with(options, expand_lines(text).as_bytes()).as_deref(),
            Ok(expected),
            "{text:?} {options}"
        );
    }
}

#[test]
fn spaces_within_a_map_are_squares() {
    assert_boards(&[
        ("", "S .G/#. #", "S..G/#..#"),
        ("", "###/# ###/#S G#/#####", "###../#.###/#S.G#/#####"),
        ("", "  ###/###.#/#S G#/###", "..###/###.#/#S.G#/###.."),
        ("", " ###/##S#/####", ".###/##S#/####"),
        ("", "S#/  /#G", "S#/../#G"),
        ("", "S# /##G", "S#./##G"),
        ("", "  #####  /  S   #/  ### G /  #####", "#####/S...#/###.G/#####"),
        ("--open .", " .. ./.. ..", "#..#./..#.."),
    ]);
}

#[test]
fn lists_name_characters_in_a_map_and_values_in_a_grid() {
    assert_boards(&[
        ("--wall 255", "0 2 5 0/255 25 55 0", "..../#..."),
        ("--wall -1", "1 -1/11 0", ".#/.."),
        ("--wall 54..83,90", "53,54,83/84,90,91", ".##/.#."),
        ("--open ..-1,7..", "-2,-1,0/6,7,8", "..#/#.."),
        ("--wall 0.5..", "0.25 0.5 1e3", ".##"),
        ("--wall 12", "0123/3210", ".##./.##."),
        ("--wall #", "S~G", "S~G"),
        ("--wall ~", "S~G", "S#G"),
        ("--open .~", "S~x.G", "S.#.G"),
        ("--wall 1,#", "# 1 1/0 0 1", "###/..#"),
        ("--wall 12,#", "12,#,0/0,#,12", "##./.##"),
        ("--wall X", "XXXXX/X 1 X/XXXXX", "#####/#...#/#####"),
        ("--wall 1 --spaces open", "1111/1  1/1 11", "####/#..#/#.##"),
        ("--wall 0", "1,1,S/0,1,0/D,1,1", "..S/#.#/..."),
        ("", "S10/111/01G", "S.#/.../#.G"),
        ("", "S 1/0 G", "S./#G"),
        ("", "True,False/FALSE,TRUE", ".#/#."),
        ("", "1.0/0.0/1.0", "./#/."),
    ]);
}

#[test]
fn headers_labels_and_comments_are_not_squares() {
    assert_boards(&[
        ("--wall #", "1 3/##A", "##."),
        ("", "3 4/1 0 1 1/1 1 1 1/0 0 1 1", ".#../..../##.."),
        ("", "2 3/#S#/# G", "#S#/#.G"),
        ("", "2 2/1 0/0 1", ".#/#."),
        ("--wall 1", "3 3/001/000/000", "..#/.../..."),
        ("--wall 2", "1,2/0,1", ".#/.."),
        ("", "1 1/1 0/0 1", "../.#/#."),
        ("", &format!("10 10{}", "/1111111110".repeat(10)), &[".........#"; 10].join("/")),
        ("", ",0,1/0,1,1/1,0,1", "../#."),
        ("", "\t0\t1/0\t1\t1/1\t0\t1", "../#."),
        ("", r#""","V1","V2"/"1",1,1/"2",0,1"#, "../#."),
        ("", ",x,y,z/0,1,1,1/1,1,0,1", ".../.#."),
        ("", ",a/0,1/1,0", "./#"),
        ("", "\t1\t1/\t0\t1", "../#."),
        ("", "0,1,2,3/0,0,1,1", "##.."),
        ("", "0,1/1,1/2,0", "././#"),
        ("", "# my map/# 2 rows/1 0/0 1/# the end", ".#/#."),
        ("", "1 0 1/# the end", ".#."),
        ("", "2 4/# ##/# S#", "#.##/#.S#"),
        ("", "sep=;/1;0/0;1", ".#/#."),
        ("", "1,0;0,0/1,0;1,0", ".#/.."),
        ("", "4/S..#/..../.##./...G", "S..#/..../.##./...G"),
        ("", "3/101/111/001", ".#./.../##."),
        ("", "2/1,0/0,1", ".#/#."),
        ("--wall *", "2/S*/oG", "S#/.G"),
        ("", "10/S1/0G", ".#/S./#G"),
        ("", "1/0", "./#"),
        ("", "V1,V2/S,./#,G", "S./#G"),
        ("", ",0,1/0,S,./1,#,G", "S./#G"),
        ("", ",1,2,3,4/1,1,1,0,1/2,1,1,1,1/3,0,1,1,1", "..#./..../#..."),
    ]);
}

/// Each row has a file that is rejected, the hint in its error message, the options and file after applying that
/// hint, and the expected board.
#[test]
fn every_hint_leads_to_the_expected_board() {
    let (open, ignore) = ("--spaces open", "--spaces ignore");
    let moving_ai_map = "type octile/height 1/width 5/map/.EPTW";
    let (data_frame, title) = ("0,1,2/0,0,0/1,1,1", "Level 1/########/#@ $  .#/#####");
    for (options, text, hint, extra_options, corrected_text, expected) in [
        ("", "S# /## /G# ", open, open, None, "S#./##./G#."),
        ("", "S# /## /G# ", ignore, ignore, None, "S#/##/G#"),
        ("", " #S/ ##/ #G", open, open, None, ".#S/.##/.#G"),
        ("", " #S/ ##/ #G", ignore, ignore, None, "#S/##/#G"),
        ("", "S#//#G/", open, open, None, "S#/../#G"),
        ("", "S#//#G", ignore, ignore, None, "S#/#G"),
        ("", "S#/#G/  ", open, open, None, "S#/#G/.."),
        ("", "S. / .G", open, open, None, "S../..G"),
        ("", "S ~ ~ G", ignore, ignore, None, "S~~G"),
        ("", "S ~ ~ G", open, open, None, "S.~.~.G"),
        ("", "S ## /## G ", "remove that", "", Some("S ##/## G"), "S.##/##.G"),
        ("", "../.*", "--wall", "--wall *", None, "../.#"),
        ("", "../.*", "--open", "--open .", None, "../.#"),
        ("", "0 255/255 0", "--open", "--open 255", None, "#./.#"),
        ("", "1 7/3 4", "--wall", "--wall 7", None, ".#/.."),
        ("", "2 3/1111/1011", "make it 2 4", "", Some("2 4/1111/1011"), "..../.#.."),
        ("--wall 1", data_frame, "header=False", "", Some("0,0,0/1,1,1"), ".../###"),
        ("--wall 1", data_frame, "\"3 3\"", "", Some("3 3/0,1,2/0,0,0/1,1,1"), ".#./.../###"),
        ("--wall 1", "0,1/1,0/2,0", "index=False", "", Some("1/0/0"), "#/./."),
        ("--wall 1", "0,1/1,0/2,0", "\"3 2\"", "", Some("3 2/0,1/1,0/2,0"), ".#/#./.."),
        ("--wall 1", "a,b/0,1", "title line", "", Some("0,1"), ".#"),
        ("--wall #", title, "remove it", "", Some(&title[8..]), "########/#......#/#####..."),
        ("--wall #", "; 1//####/#  #", "title", "", Some("####/#  #"), "####/#..#"),
        ("--wall #", "ONE/####/#  #", "title", "", Some("####/#  #"), "####/#..#"),
        ("--wall #", "a b/## #", open, open, None, "..../##.#"),
        ("", "1,1/,/1,1", "remove the line", "", Some("1,1/1,1"), "../.."),
        ("", ",/1,1", "fill them (0 is a wall", "", Some("0,0/1,1"), "##/.."),
        ("--wall 1", "0 255/255 0", "the values 0, 255", "--wall 255", None, ".#/#."),
        ("--open 1", "0 255/255 0", "--open ..inf", "--open ..inf", None, "../.."),
        ("", moving_ai_map, "--wall", "--wall E", None, ".#.#~"),
        ("", moving_ai_map, "--open", "--open E", None, "..##~"),
        ("", moving_ai_map, "--open", "--open EPTW", None, "....."),
        ("", moving_ai_map, "--wall", "--wall .", None, "#..#~"),
        ("--wall 1..3", "0123/3210", "list each", "--wall 123", None, ".###/###."),
        ("--wall F", "TRUE,FALSE", "as 1 or 0", "--wall 0", None, ".#"),
        ("", "[[1, 0],/ [0, 1]]", "without brackets", "", Some("1, 0,/ 0, 1"), ".#/#."),
    ] {
        let error = read_board_with(options, expand_lines(text).as_bytes()).expect_err(text);
        assert!(error.contains(hint), "{text:?}: {error}");
        assert_boards(&[(&format!("{options} {extra_options}"), corrected_text.unwrap_or(text), expected)]);
    }
}

#[test]
fn a_moving_ai_map_marks_the_octile_piece() {
    let file =
        read::read_board(&create_source(b"type octile\nheight 1\nwidth 1\nmap\n."), &Options::default()).unwrap();
    assert_eq!(file.piece.as_deref(), Some("octile"));
}
