//! Every variant of a text file is read as the original is, or fails with the location and the cause.

mod boards;
#[path = "../common/mod.rs"]
mod common;
mod costs;
mod pairs;

use common::{create_source, read_board, read_board_with};
use leapers::{Board, Piece, Search, Size, Square};
use leapers_formats::Interface;
use leapers_formats::read::{self, Options, Source};

fn expand_lines(text: &str) -> String {
    text.replace('/', "\n")
}

fn read_distances(bytes: &[u8]) -> Result<String, String> {
    let (board, source) = (Board::from_mask(2, 3, &[1, 1, 0, 1, 1, 1]).unwrap(), create_source(bytes));
    let file = read::add_layers(Some(board.into()), None, Some(source), &Options::default())
        .map_err(|error| error.to_string())?;
    let field = Search::new(&file.board, &Piece::leaper(0, 1).unwrap()).unwrap().field::<i64>(Square::new(0, 0), None);
    Ok(format!("{:?}", field.unwrap().values()))
}

fn read_pairs(bytes: &[u8]) -> Result<String, String> {
    let formatted_pairs = read::read_pairs(&create_source(bytes), None, |pairs| {
        Ok(pairs.iter().flatten().map(Square::to_string).collect())
    });
    formatted_pairs.map_err(|error| error.to_string())
}

type Reader = fn(&[u8]) -> Result<String, String>;

fn encode_variants(text: &str) -> Vec<Vec<u8>> {
    let encode_utf_16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let texts = [
        text.into(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "  \n"),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        format!("\n{}\n", text.replace('\n', "\n\n")),
        format!("\u{feff}{text}"),
        text.trim_end().into(),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([encode_utf_16(u16::to_le_bytes), encode_utf_16(u16::to_be_bytes)])
        .collect()
}

fn format_variants(text: &str) -> Vec<String> {
    let format_cells = |cell: &dyn Fn(&str) -> String, separator: &str, end: &str| {
        text.lines().map(|line| line.split(' ').map(cell).collect::<Vec<_>>().join(separator) + end).collect()
    };
    vec![
        text.into(),
        format_cells(&str::to_owned, ",", "\n"),
        format_cells(&str::to_owned, ";", ";\n"),
        format_cells(&str::to_owned, ", ", ",\n"),
        format_cells(&|cell| format!("\"{cell}\""), ",", "\n"),
        format_cells(&|cell| format!("{cell}.0"), " ", "\n"),
        format_cells(&|cell| format!("{:.18e}", cell.parse::<f64>().unwrap()).replace('e', "e+0"), " ", "\n"),
    ]
}

#[test]
fn numbers_read_identically_in_every_encoding() {
    for (read, text, expected) in [
        (read_board as Reader, "1 0 1\n0 1 1\n", ".#./#.."),
        (read_board, "1 0 1 1 0 0 1\n0 1 1 0 1 0 0\n", ".#..##./#..#.##"),
        (read_board, "2 3 1 2\n3 0 2\n1 1 4\n", "S~#/..G"),
        (read_distances, "1 20 -7\n300 4 1234567\n", "[0, 20, -1, 300, 24, 1234591]"),
        (read_pairs, "0 1 -2 30\n123456789 5 6 1234567890123\n", "(0,1)(-2,30)(123456789,5)(6,1234567890123)"),
    ] {
        for bytes in format_variants(text).iter().flat_map(|text| encode_variants(text)) {
            assert_eq!(read(&bytes).as_deref(), Ok(expected), "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn characters_read_identically_in_every_encoding() {
    for (options, text, expected) in [
        ("", "S.#\n~.G\n", "S.#/~.G"),
        ("", "S . #\n~ . G\n", "S.#/~.G"),
        ("", "\"S\",\".\",\"#\"\n\"~\",\".\",\"G\"\n", "S.#/~.G"),
        ("", "\"S.#\",\n\"~.G\",\n", "S.#/~.G"),
        ("", "#S #\n# G#\n", "#S.#/#.G#"),
        ("", "  #S #\n  # G#\n", "#S.#/#.G#"),
        ("", "  S.#\n  ..G\n", "S.#/..G"),
        ("", "2 3\nS.#\n..G\n", "S.#/..G"),
        ("", "101\n011\n", ".#./#.."),
        ("", "type octile\nheight 2\nwidth 3\nmap\n.G@\nTS.\n", "..#/#.."),
        ("--wall *", "S*o\n*oG\n", "S#./#.G"),
        ("--wall 1", "0 1 3\n1 0 4\n", ".#./#.."),
        ("--wall %", "%%%%%\n%  P%\n%.% %\n%%%%%\n", "#####/#...#/#.#.#/#####"),
        ("--wall #", "  ####\n###  #\n#@$ .#\n#####\n", "..####/###..#/#....#/#####."),
        ("--wall +-|", "+  +--+\n|     |\n+--+  +\n", "#..####/#.....#/####..#"),
        ("--wall #", "## ##\nS   G\n#####\n", "##.##/S...G/#####"),
        ("--wall █", "███\n█ █\n███\n", "###/#.#/###"),
    ] {
        for bytes in encode_variants(text) {
            assert_eq!(
                read_board_with(options, &bytes).as_deref(),
                Ok(expected),
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn python_gets_its_own_option_syntax_and_the_files_name() {
    let source = Source { name: "my--wall.txt".into(), bytes: b"S *G"[..].into() };
    let options = Options { interface: Interface::Python, ..Options::default() };
    let error = read::read_board(&source, &options).err().unwrap().to_string();
    assert!(error.starts_with("my--wall.txt, line 1") && error.contains("wall=,"), "{error}");
    let error = read::read_board(&common::create_source(b"S ~ G"), &options).err().unwrap().to_string();
    assert!(error.contains(r#"spaces="ignore""#), "{error}");
}

#[test]
fn ambiguous_input_is_an_error_with_its_location() {
    for (read, text, message) in [
        (read_board as Reader, ".../../...", "line 2, column 1: found a row of length 2"),
        (read_board, "1 1 1/1 1", "line 2, column 1: found a row of length 2"),
        (read_board, "1,1,1,7,1,1", "line 1, column 7: found \"7\""),
        (read_board, "1,,1/1,0,1", "line 1, column 3: found an empty cell"),
        (read_board, ",1/1,1", "line 1, column 1: found an empty cell"),
        (read_board, "1\t1\t0/1\t\t1", "line 2, column 3: found an empty cell"),
        (read_board, "1\t1/\t/1\t1", "line 2, column 1: found a row of empty cells"),
        (read_board, "my map/1 0/0 1", "line 1, column 1: found \"my\""),
        (read_board, "1 0/0.5 1", "line 2, column 1: found the fraction"),
        (read_board, "1,0 0,0/1,0 1,0", "one kind of delimiter"),
        (read_board, &format!("10 10{}", "/1111".repeat(10)), "line 1, column 1: found a header of 10x10 above 10x4"),
        (read_board, "99999999999 99999999999/#", "past the limit of 2^31 - 1"),
        (read_board, "type octile/height 3/width 1/map/./", "expected row 2 of 3"),
        (read_board, "type octile/height 1/width 2/map/.?", "line 5, column 2: found \"?\""),
        (read_board, "type hex/height 1/width 1/map/.", "line 1, column 6: found \"hex\""),
        (read_board, "type octile/height 99999/width 99999/map/.", "2^31 - 1"),
        (read_board, "version 1/0 m 1 1 0 0 0 0 0", "a scenario"),
        (read_board, "PK\x03\x04\0arr_0.npy", "an .npz archive: save the one array with np.save"),
        (read_board, "PK\x03\x04\0[Content_Types].xml", ".xlsx: save the sheet as CSV"),
        (read_board, "<?xml version=\"1.0\"?>/<map version=\"1.10\">", "(.tmx): export its tile layer as CSV"),
        (read_board, "{ \"layers\": [] }", "JSON"),
        (read_board, "\x01\0", "not UTF-8 text"),
        (read_board, "", "the end of the file"),
        (|bytes| read_board_with("--wall 1-5", bytes), "1 2 3", "--wall: found \"1-5\""),
        (read_distances, "1 0 1/1 1 1", "line 1, column 3: found the cost 0 at (0,1)"),
        (read_distances, "111/101", "line 2, column 2: found the cost 0 at (1,1)"),
        (read_distances, "5;1.000;1/1;1;1", "line 1, column 3: found 1.000 between semicolons"),
        (read_distances, "1 1/1 1/1 1", "found a grid of 3x2 costs, expected 2x3"),
        (read_pairs, "0 0 1/1 0 0 1 1", "line 1, column 1: found only 3 of 4 values"),
        (read_pairs, "0 0 1 true", "line 1, column 7: found \"true\""),
        (read_pairs, "0 0 1 1 1", "line 1, column 9: found more than 4 values"),
        (read_pairs, "my pairs/0,0,1,1", "title line"),
        (read_pairs, "0,1,2,3/0,0,7,7", "a data frame's header"),
        (read_pairs, "0;0;1.000;2.000", "write 1000 or 1,000"),
    ] {
        let error = read(expand_lines(text).as_bytes()).expect_err(text);
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

fn create_text_source(name: &str, text: &str) -> Source<'static> {
    Source { name: name.into(), bytes: expand_lines(text).into_bytes().into() }
}

/// Formats the costs as their size and their values.
fn read_costs(name: &str, text: &str, board: Option<&Board>) -> Result<String, String> {
    let source = create_text_source(name, text);
    let costs = read::read_grid(&source, board, read::Quantity::Cost, &Options::default())
        .map_err(|error| error.to_string())?;
    Ok(match costs.values {
        read::GridValues::I64(values) => format!("{} {values:?}", costs.size),
        read::GridValues::F64(values) => format!("{} {values:?}", costs.size),
        other => panic!("text was read as {other:?}"),
    })
}

#[test]
fn data_frame_labels_are_skipped() {
    let board = Board::open(2, 3).unwrap();
    for text in [
        r#""V1","V2","V3"/5,9,2/4,7,3"#,
        r#""","V1","V2","V3"/"1",5,9,2/"2",4,7,3"#,
        r#""";"V1";"V2";"V3"/"1";5;9;2,0/"2";4;7;3"#,
        r#""V1" "V2" "V3"/"1" 5 9 2/"2" 4 7 3"#,
        r#""cost; m, 1","cost; m, 2",east/5,9,2/4,7,3"#,
        "column_0,column_1,column_2/5,9,2/4,7,3",
        "index,column_0,column_1,column_2/0,5,9,2/1,4,7,3",
        "X,V1,V2,V3/1,5,9,2/2,4,7,3",
        ",x,y,z/0,5,9,2/1,4,7,3",
        ",1st,2nd,3rd/3,5,9,2/7,4,7,3",
        ",2020-01,2020-02,2020-03/0,5,9,2/1,4,7,3",
        ",10,20,50/0,5,9,2/1,4,7,3",
        "A,B,C/5,9,2/4,7,3",
        ",1,2,3/1,5,9,2/2,4,7,3",
        ",10,20,30/7,5,9,2/8,4,7,3",
        ",a,b,c/north,5,9,2/south,4,7,3",
        "row,0,1,2/0,5,9,2/1,4,7,3",
        "\t0\t1\t2/0\t5\t9\t2/1\t4\t7\t3",
        "0,1,2/5,9,2/4,7,3",
    ] {
        for (name, board) in [("file", None), ("file.csv", None), ("file", Some(&board))] {
            assert_eq!(read_costs(name, text, board).as_deref(), Ok("2x3 [5, 9, 2, 4, 7, 3]"), "{text}");
        }
        assert_eq!(
            read_board_with("--wall 7..", expand_lines(text).as_bytes()).is_ok_and(|rows| rows == ".#./.#."),
            !text.starts_with('0'),
            "{text}"
        );
    }
    for text in [
        "1,2,3/5,9,2/4,7,3",
        "0,5,9,2/1,4,7,3",
        "y,west,mid,east/45.0,5,9,2/45.5,4,7,3",
        "west,mid,east/5,9,2/4,7,3",
        ",10,20,50/3,5,9,2/7,4,7,3",
    ] {
        assert_eq!(read_costs("file", text, Some(&board)).as_deref(), Ok("2x3 [5, 9, 2, 4, 7, 3]"), "{text}");
    }
}

#[test]
fn the_extension_selects_the_format() {
    let read_named_file = |name, text| {
        let file = read::read_board(&create_text_source(name, text), &Options::default());
        file.map(|file| common::format_board(&file)).unwrap_or_else(|error| error.to_string())
    };
    for (name, text, expected) in [
        ("a.map", "type octile/height 1/width 2/map/.T", ".#"),
        ("a.map", "S#/.G", "S#/.G"),
        ("a.csv", "1 0/0 1", ".#/#."),
        ("a.csv", "V1/1/0", "./#"),
        ("a.CSV", "type,image:/1,0", ".#"),
        ("a.tsv", "west, m\teast, m/1\t0", ".#"),
    ] {
        assert_eq!(read_named_file(name, text), expected);
    }
    for (name, message) in
        [("a.YML", "ROS"), ("a.scen", "scenario"), ("a.json", "JSON"), ("a.png", "rename it to .txt")]
    {
        assert!(read_named_file(name, "S.G").contains(message), "{name}");
    }
    assert_eq!(read_named_file("a.txt", "S.G"), "S.G");
    assert_eq!(read_costs("a.csv", "12/34", None).as_deref(), Ok("2x1 [12, 34]"));
    let pairs =
        read::read_pairs(&create_text_source("a.scen", "0 m 4 3 1 0 3 2 2.8"), None, |pairs| Ok(pairs.to_vec()));
    assert_eq!(pairs.unwrap(), [[Square::new(0, 1), Square::new(2, 3)]]);
}

#[test]
fn random_text_never_panics() {
    let fragments = [
        "0", "1", "2", "500", "1.5", "V1", "a1", "S", "#", "# ", ",", ",", ";", "\t", " ", "\"", "\n", "\n", "\r",
        "\u{a0}", "█", "\u{feff}", "sep=",
    ];
    let (mut rng, board) = (fastrand::Rng::with_seed(1), Board::open(2, 2).unwrap());
    for _ in 0..10_000 {
        let text: String = (0..rng.usize(..14)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
        let source = create_text_source(["file", "file.csv", "file.tsv"][rng.usize(..3)], &text);
        let _ = read::read_board(&source, &Options { wall: rng.bool().then_some("1"), ..Options::default() });
        let _ = read::add_layers(
            rng.bool().then(|| board.clone().into()),
            None,
            Some(source.borrow()),
            &Options::default(),
        );
        let _ = read::read_pairs(&source, board.size(), |_| Ok(()));
    }
}
